"""The gate for CI: a floor under accuracy, and a limit on its drop from a stored report."""

from collections import Counter
from collections.abc import Iterator, Sequence
from numbers import Real
from typing import Any, Literal, NamedTuple

from adventure_allennlp.errors import InputError
from adventure_allennlp.report.baseline import Figures, read_baseline
from adventure_allennlp.report.findings import Scores
from adventure_allennlp.report.names import for_each
from adventure_allennlp.report.sets import PairSet
from adventure_allennlp.report.settings import Settings

# 0.9 - 0.88 is a little over 0.02 in floating point.
_ROUNDING = 1e-9


class Check(NamedTuple):
    """One limit on one model and set."""

    model: str
    set: str
    kind: Literal["fail_under", "max_drop"]
    status: Literal["passed", "failed", "skipped"]
    message: str


class Gate:
    """Limits for the named models and sets. A mistake in them is raised before any scoring."""

    def __init__(self, models: Sequence[str], sets: Sequence[PairSet], settings: Settings) -> None:
        names, baseline = [each.name for each in sets], settings.baseline
        if baseline is None and settings.max_drop is not None:
            raise InputError("--max-drop needs --baseline, the JSON of an earlier report.")
        floors = for_each(names, settings.fail_under, "--fail-under", "set")
        self._floors = {name: _fraction(floor, "--fail-under") for name, floor in floors.items()}
        self._max_drop = _fraction(settings.max_drop or 0, "--max-drop")
        self._baseline = None if baseline is None else read_baseline(baseline, models, names)

    def check(self, scores: Scores) -> list[Check]:
        return [check for model, by_set in scores.items() for check in self._checks(model, by_set)]

    def _checks(self, model: str, by_set: dict[str, dict[str, Any]]) -> Iterator[Check]:
        new = {name: Figures(**result) for name, result in by_set.items()}
        for name, floor in self._floors.items():
            passed = new[name].accuracy >= floor - _ROUNDING
            message = f"Accuracy is {new[name]}, {'not ' * passed}under the floor of {floor:g}."
            yield Check(model, name, "fail_under", "passed" if passed else "failed", message)
        if self._baseline is None:
            return
        old = self._baseline.get(model, {})
        for name in new | old:
            if name in new and name in old:
                passed, message = _drop(old[name], new[name], self._max_drop)
                yield Check(model, name, "max_drop", "passed" if passed else "failed", message)
            else:
                side = "the baseline" if name in old else "this report"
                yield Check(model, name, "max_drop", "skipped", f"Only {side} has this.")


def verdict(checks: Sequence[Check]) -> str:
    """One sentence for all of them."""
    counts = Counter(check.status for check in checks)
    made = counts["passed"] + counts["failed"]
    outcome: Any = "failed" if counts["failed"] else "passed"
    rest = f", and {counts['skipped']} could not be made" if counts["skipped"] else ""
    return (
        f"The gate {outcome}: {counts[outcome]} of {made} check{'s' * (made != 1)} {outcome}{rest}."
    )


def _drop(old: Figures, new: Figures, limit: float) -> tuple[bool, str]:
    if old.two_way != new.two_way:  # Two classes are the easier task, which could hide any drop.
        return False, "Just one report scores it as entailed or not, so they cannot be compared."
    drop = old.accuracy - new.accuracy
    passed = drop <= limit + _ROUNDING
    size = f"a drop of {drop:.4f}, {'within' if passed else 'past'} the limit of {limit:g}"
    return passed, f"Accuracy went from {old} to {new}: {size if drop > 0 else 'no drop'}."


def _fraction(value: Any, option: str) -> float:
    if not isinstance(value, Real) or isinstance(value, bool) or not 0 <= float(value) <= 1:
        raise InputError(f"{option} is {value!r}, not a fraction from 0 to 1. For 80%, write 0.8.")
    return float(value)
