"""spaCy's parser and its recogniser of names, which share a tokenizer and a vocabulary."""

from functools import cache
from typing import TYPE_CHECKING

from thinc.api import use_ops
from threadpoolctl import ThreadpoolController

from adventure_allennlp.resources import PARSER, load_spacy

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

BATCH = 128

_UNUSED = ("attribute_ruler", "lemmatizer", "senter")


def parsed(texts: "list[str] | list[Doc]") -> list["Doc"]:
    if not texts:
        return []
    nlp, threads = _parser()
    with threads.limit(limits=1, user_api="blas"):  # The matrices are too small to share out.
        return list(nlp.pipe(texts, batch_size=BATCH))


def entities(text: str) -> dict[str, str]:
    """Each name in a text, with spaCy's label for it."""
    nlp, _ = _parser()
    unused = [*_UNUSED, *nlp.pipe_names, "tokenizer", "vocab"]
    doc = load_spacy(PARSER, exclude=unused, vocab=nlp.vocab)(nlp.make_doc(text))
    return {each.text: each.label_ for each in reversed(doc.ents)}


@cache
def _parser() -> tuple["Language", ThreadpoolController]:
    # NumPy's BLAS parses half as fast again as the one that spaCy brings.
    with use_ops("numpy", use_blis=False):
        return load_spacy(PARSER, exclude=[*_UNUSED, "ner"]), ThreadpoolController()
