"""Labels as data sets spell and number them."""

import re
import reprlib
from collections.abc import Mapping, Sequence
from functools import lru_cache
from unicodedata import normalize

from adventure_allennlp.errors import InputError
from adventure_allennlp.pairs.pair import Label

# The names of 0, 1, 2 and so on, or a name for each value.
LabelNames = Sequence[str] | Mapping[str, str]

_SPELLINGS = {
    Label.ENTAILMENT: "entailment entails entail entailed supports supported consistent faithful",
    Label.NEUTRAL: "neutral notenoughinfo notenoughinformation nei",
    Label.CONTRADICTION: "contradiction contradicts contradict contradictory contradicted "
    "refutes refuted",
    Label.NOT_ENTAILMENT: "notentailment nonentailment notentails notentailed unsupported "
    "notsupported inconsistent hallucinated unfaithful",
}
_LABELS = {name: label for label, names in _SPELLINGS.items() for name in names.split()}
# SNLI writes "-" where its annotators disagreed, and Hugging Face's copies write -1.
WITHDRAWN = ("-", "-1")
_INTEGER = re.compile(r"(-?\d+)(?:\.0+)?")


@lru_cache(64)
def spelled_label(text: str) -> Label | None:
    """Only marks that mean nothing are passed over, so `-entailment` spells no label."""
    name = re.sub(r"^[¬!~]\s*", "not", normalize("NFKC", text).casefold().strip(" .*\"'[]()"))
    return _LABELS.get(re.sub(r"(?<=\w)[\s_.‐–-]+", "", name))


class LabelParser:
    """Reads label values, with the user's own names for them taking first place."""

    def __init__(self, names: LabelNames | None = None) -> None:
        self.named: dict[str, Label] = {}
        for value, name in names.items() if isinstance(names, Mapping) else enumerate(names or ()):
            if not (label := spelled_label(name)):
                raise InputError(f"{name!r} in the label names is not one of {', '.join(Label)}.")
            self.named[label_text(value)] = label

    def recognises(self, value: str) -> bool:
        """Whether `value` looks like a label, and not like the name of a column."""
        text = label_text(value)
        return bool(text in (*self.named, "-") or spelled_label(text) or _INTEGER.fullmatch(text))

    def __call__(self, value: object) -> Label | None:
        """The label that `value` stands for, or None if it says that there is none."""
        text = label_text(value)
        label = self.named.get(text) or (spelled_label(text) if isinstance(value, str) else None)
        if label or text in ("", *WITHDRAWN):
            return label
        shown = f"the label {reprlib.repr(value)}"
        if self.named:
            raise InputError(f"{shown} has no name. The label names cover {', '.join(self.named)}.")
        if _INTEGER.fullmatch(text):
            raise InputError(
                f"{shown} is a number, and data sets number their labels differently. "
                "Look up what the numbers mean in yours, and say so with --label-names "
                "0=LABEL,1=LABEL,... (`label_names` in a config)."
            )
        raise InputError(
            f"{shown} is not one of {', '.join(Label)}. Correct it, or say what it "
            "means with --label-names VALUE=LABEL,... (`label_names` in a config)."
        )


def label_text(value: object) -> str:
    text = "" if value is None else str(value).strip().casefold()
    # pandas writes 1.0 for 1 in a column that has gaps.
    return integer[1] if (integer := _INTEGER.fullmatch(text)) else text
