"""The gate for CI: a floor under accuracy, and a limit on any fall from a stored report."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import sqrt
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
_ONE_SIDED_95 = 1.645
# Nobody means to allow a fall of 50 points, and many write 0.5 or 1 for half a point or one.
_AMBIGUOUS_DROP = 0.5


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
        drop = settings.max_drop or 0
        if isinstance(drop, int | float) and drop >= _AMBIGUOUS_DROP:
            raise InputError(
                f"--max-drop {drop:g} would allow a fall of {100 * drop:g} points, since it is a "
                f"fraction. For {drop:g} in a hundred, write {drop / 100:g}."
            )
        self._max_drop = _fraction(drop, "--max-drop")
        self._sets = {each.name: each for each in sets}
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
            status: Any = "failed"
            if not old:
                known = ", ".join(self._baseline)
                message = f"The baseline lacks this model. It has {known}: give NAME=MODEL."
            elif name not in new:
                message = f"The baseline's set {name} is missing. Give --data {name}=FILE."
            elif name not in old:
                status, message = "skipped", "This set is new since the baseline."
            else:
                passed, message = _compare(old[name], new[name], self._sets[name], self._max_drop)
                status = "passed" if passed else "failed"
            yield Check(model, name, "max_drop", status, message)


def verdict(checks: Sequence[Check]) -> str:
    """One sentence for all of them."""
    counts = Counter(check.status for check in checks)
    made = counts["passed"] + counts["failed"]
    outcome: Any = "failed" if counts["failed"] else "passed"
    rest = f", and {counts['skipped']} could not be made" if counts["skipped"] else ""
    return (
        f"The gate {outcome}: {counts[outcome]} of {made} check{'s' * (made != 1)} {outcome}{rest}."
    )


def recall_fell(old: float, new: float, support: int, limit: float) -> bool:
    """Whether it fell past the limit by more than chance would explain in so few pairs."""
    mean = (old + new) / 2
    noise = _ONE_SIDED_95 * sqrt(2 * mean * (1 - mean) / support)
    return old - new > limit + noise + _ROUNDING


def _compare(old: Figures, new: Figures, pair_set: PairSet, limit: float) -> tuple[bool, str]:
    old = old.as_scored_today() if new.two_way else old
    advice = "If that is meant, store a new baseline."
    if old.two_way != new.two_way:  # Two classes are the easier task, which could hide any drop.
        return False, f"Only one is scored as entailed or not, so they cannot be compared. {advice}"
    if (old.n, old.support) != (new.n, new.support) or not old.are_of(pair_set):
        sizes = f"it had {old.n:,} pairs, and has {new.n:,}"
        return False, f"The set's sentences or labels have changed: {sizes}. {advice}"
    drop = old.accuracy - new.accuracy
    held = drop <= limit + _ROUNDING
    size = f"a drop of {drop:.4f}, {'within' if held else 'past'} the limit of {limit:g}"
    falls = [
        f" The recall of {label} fell from {was:.4f} to {now:.4f}, on {n:,} pairs."
        for label, n in new.support.items()
        if recall_fell(was := old.recall.get(label, 1), now := new.recall[label], n, limit)
    ]
    message = f"Accuracy went from {old} to {new}: {size if drop > 0 else 'no drop'}."
    return held and not falls, message + "".join(falls)


def _fraction(value: Any, option: str) -> float:
    if not isinstance(value, Real) or isinstance(value, bool) or not 0 <= float(value) <= 1:
        raise InputError(f"{option} is {value!r}, not a fraction from 0 to 1. For 80%, write 0.8.")
    return float(value)
