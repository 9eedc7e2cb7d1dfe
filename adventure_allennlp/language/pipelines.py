"""spaCy's parser and its recogniser of names, which share a tokenizer and a vocabulary."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from thinc.api import Config, use_ops
from threadpoolctl import ThreadpoolController

from adventure_allennlp.resources import PARSER, load_spacy

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

BATCH = 128

_UNUSED = ["attribute_ruler", "lemmatizer", "ner", "senter"]


def parsed(texts: "list[str] | list[Doc]") -> list["Doc"]:
    if not texts:
        return []
    nlp, threads = _parser()
    with threads.limit(limits=1, user_api="blas"):  # The matrices are too small to share out.
        return list(nlp.pipe(texts, batch_size=BATCH))


def entities(text: str) -> dict[str, str]:
    """Each name in a text, with spaCy's label for it."""
    doc = _recogniser()(_parser()[0].make_doc(text))
    return {each.text: each.label_ for each in reversed(doc.ents)}


@cache
def _parser() -> tuple["Language", ThreadpoolController]:
    # NumPy's BLAS parses half as fast again as the one that spaCy brings.
    with use_ops("numpy", use_blis=False):
        return load_spacy(PARSER, exclude=_UNUSED), ThreadpoolController()


@cache
def _recogniser() -> Any:
    """Just that component, since a second pipeline would take as long to load as the first."""
    nlp, _ = _parser()
    folder = Path(str(nlp.path))
    settings = dict(Config().from_disk(folder / "config.cfg")["components"]["ner"])
    recogniser: Any = nlp.create_pipe(settings.pop("factory"), config=settings)
    return recogniser.from_disk(folder / "ner", exclude=["vocab"])
