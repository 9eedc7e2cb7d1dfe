"""One step of the reasoning behind a label."""

from typing import Any, NamedTuple

_KEYS = ("from", "to", "words", "operators", "sentences", "reason", "rests_on")


class Step(NamedTuple):
    """An edit from `old` to `new`, and what it does to the sentence.

    `words` is how the two relate, `operators` are those above them, `sentences` is how the
    sentences then relate, and `reason` says all that in words. `rests_on` is "one_scene" or
    "gold_label" where the step needs that convention or the label of the original pair.
    """

    old: str
    new: str
    words: str
    operators: tuple[str, ...]
    sentences: str
    reason: str
    rests_on: str | None = None

    def to_record(self) -> dict[str, Any]:
        record = {key: value for key, value in zip(_KEYS, self, strict=True) if value is not None}
        return record | {"operators": list(self.operators)}

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> "Step":
        """Raises `KeyError` or `TypeError` for what is no step."""
        old, new, words, operators, sentences, reason = (record[key] for key in _KEYS[:-1])
        texts = [old, new, words, sentences, reason, record.get("rests_on") or "", *operators]
        if not all(isinstance(text, str) for text in texts):
            raise TypeError(record)
        return cls(old, new, words, tuple(operators), sentences, reason, record.get("rests_on"))
