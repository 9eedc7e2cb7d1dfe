"""What kind of thing a name names. The recogniser is loaded late, and shown only a few words."""

import re
from collections.abc import Sequence

from wordfreq import zipf_frequency

from adventure_allennlp.knowledge import senses
from adventure_allennlp.resources import load_spacy

NAME = re.compile(r"(?<![\w'’-])(?<![.!?] )[A-Z][a-z]+(?: [A-Z][a-z]+)*(?![\w-])")

_KINDS = {"PERSON": "person", "ORG": "organisation"}
_UNUSED = ["attribute_ruler", "lemmatizer", "parser", "senter", "tagger", "tok2vec"]


def kinds_of_names(mentions: Sequence[tuple[str, str, int]]) -> list[str | None]:
    """For each name, with a text and its place in that: "person", "country" and so on, or None."""
    kinds = [senses.kind_of_place(name) for name, _, _ in mentions]
    open_ = [i for i, kind in enumerate(kinds) if not kind and _is_only_a_name(mentions[i][0])]
    if open_:
        docs = load_spacy("en_core_web_sm", exclude=_UNUSED).pipe(mentions[i][1] for i in open_)
        for i, doc in zip(open_, docs, strict=True):
            name, text, start = mentions[i]
            labels = [e.label_ for e in doc.ents if (e.start_char, e.text) == (start, name)]
            if labels and not text[:start].lower().endswith("the "):
                kinds[i] = _KINDS.get(labels[0])
    return kinds


def _is_only_a_name(name: str) -> bool:
    """The recogniser takes many a capitalised word for a name, and cannot tell what "Ford" is."""
    words = name.lower().split()
    return len(words) <= 2 and all(
        zipf_frequency(word, "en") > 2 and not senses.is_common_word(word) for word in words
    )
