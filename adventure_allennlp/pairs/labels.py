"""Labels as data sets spell and number them."""

import re
import reprlib
from collections.abc import Mapping, Sequence

from adventure_allennlp.errors import InputError
from adventure_allennlp.pairs.pair import Label
from adventure_allennlp.pairs.tables import simplify

# The names of 0, 1, 2 and so on, or a name for each value.
LabelNames = Sequence[str] | Mapping[str, str]

_SPELLINGS = {
    Label.ENTAILMENT: ("entailment", "entails", "entail", "entailed"),
    Label.NEUTRAL: ("neutral",),
    Label.CONTRADICTION: ("contradiction", "contradicts", "contradict", "contradictory"),
    Label.NOT_ENTAILMENT: ("notentailment", "nonentailment", "notentails", "notentailed"),
}
_LABELS = {spelling: label for label, spellings in _SPELLINGS.items() for spelling in spellings}
# SNLI writes "-" where its annotators disagreed, and Hugging Face's copies write -1.
_NO_LABEL = ("", "-", "-1")
_INTEGER = re.compile(r"(-?\d+)(?:\.0+)?")


class LabelParser:
    """Reads label values, with the user's own names for them taking first place."""

    def __init__(self, names: LabelNames | None = None) -> None:
        self._named: dict[str, Label] = {}
        given = names.items() if isinstance(names, Mapping) else enumerate(names or ())
        for value, name in given:
            if simplify(name) not in _LABELS:
                raise InputError(f"{name!r} in the label names is not one of {', '.join(Label)}.")
            self._named[_text(value)] = _LABELS[simplify(name)]

    def has_name_for(self, value: object) -> bool:
        return _text(value) in self._named

    def recognises(self, value: str) -> bool:
        """Whether `value` looks like a label, and not like the name of a column."""
        text = _text(value)
        if text in self._named or simplify(text) in _LABELS:
            return True
        return text == "-" or _INTEGER.fullmatch(text) is not None

    def spells(self, value: str) -> bool:
        """Whether `value` is the name of a label, and not a number or a dash."""
        return simplify(value) in _LABELS

    def marks_none(self, value: object) -> bool:
        """Whether `value` says outright that there is no label, which a blank may not mean to."""
        return not self.has_name_for(value) and _text(value) in _NO_LABEL[1:]

    def __call__(self, value: object) -> Label | None:
        """The label that `value` stands for, or None if it says that there is none."""
        text = _text(value)
        if text in self._named:
            return self._named[text]
        if text in _NO_LABEL:
            return None
        if isinstance(value, str) and simplify(text) in _LABELS:
            return _LABELS[simplify(text)]
        shown = reprlib.repr(value)
        if self._named:
            raise InputError(
                f"the label {shown} has no name. The label names cover {', '.join(self._named)}."
            )
        if _INTEGER.fullmatch(text):
            raise InputError(
                f"the label {shown} is a number, and data sets number their labels differently. "
                "Look up what the numbers mean in yours, and say so with --label-names "
                "0=LABEL,1=LABEL,... (`label_names` in a config)."
            )
        raise InputError(
            f"the label {shown} is not one of {', '.join(Label)}. Correct it, or say what it "
            "means with --label-names VALUE=LABEL,... (`label_names` in a config)."
        )


def _text(value: object) -> str:
    text = "" if value is None else str(value).strip().casefold()
    # pandas writes 1.0 for 1 in a column that has gaps.
    return integer[1] if (integer := _INTEGER.fullmatch(text)) else text
