"""One step of the reasoning behind a label."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

_TEXT_KEYS = ("from", "to", "words", "sentences", "reason")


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
        record = {
            "from": self.old,
            "to": self.new,
            "words": self.words,
            "operators": list(self.operators),
            "sentences": self.sentences,
            "reason": self.reason,
        }
        return record | {"rests_on": self.rests_on} if self.rests_on else record


def steps_in(value: object) -> tuple[Step, ...] | None:
    """The steps in a `steps` field, or None if it holds something else of the user's."""
    if isinstance(value, str) and value.startswith("["):  # A table's cell holds them as JSON.
        try:
            value = json.loads(value)
        except (ValueError, RecursionError):
            return None
    if not isinstance(value, list) or not all(map(_is_step, value)):
        return None
    return tuple(
        Step(
            each["from"],
            each["to"],
            each["words"],
            tuple(each["operators"]),
            each["sentences"],
            each["reason"],
            each.get("rests_on"),
        )
        for each in value
    )


def _is_step(value: object) -> bool:
    return (
        isinstance(value, Mapping)
        and isinstance(operators := value.get("operators"), list)
        and all(isinstance(text, str) for text in (*map(value.get, _TEXT_KEYS), *operators))
        and isinstance(value.get("rests_on"), str | None)
    )
