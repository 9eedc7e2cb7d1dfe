"""The gate for CI: a floor under accuracy, and a limit on its drop from a stored report."""

import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from numbers import Real
from pathlib import Path
from typing import Any, Literal, NamedTuple
from xml.etree import ElementTree

from adventure_allennlp.errors import InputError
from adventure_allennlp.files import StrPath, read_pieces

# A report's JSON: by model, and then by set.
Scores = Mapping[str, Mapping[str, Mapping[str, Any]]]
# One accuracy for every set, or one for each set that is named. The key None stands for the rest.
Floors = float | Mapping[str | None, float]

# 0.9 - 0.88 is a little over 0.02 in floating point.
_ROUNDING = 1e-9
_NOT_XML = re.compile("[\0-\b\v\f\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Check(NamedTuple):
    """One limit on one model and set."""

    model: str
    set: str
    kind: Literal["fail_under", "max_drop"]
    status: Literal["passed", "failed", "skipped"]
    message: str


class Gate:
    """Limits for the named models and sets. A mistake in them is raised before any scoring."""

    def __init__(
        self,
        models: Sequence[str],
        sets: Sequence[str],
        *,
        fail_under: Floors | None = None,
        baseline: StrPath | Scores | None = None,
        max_drop: float | None = None,
    ) -> None:
        if baseline is None and max_drop is not None:
            raise InputError("--max-drop needs --baseline, the JSON of an earlier report.")
        self._floors = _floors(fail_under, sets)
        self._max_drop = _fraction(max_drop or 0, "--max-drop")
        self._baseline = None if baseline is None else _matched(baseline, models, sets)

    def check(self, scores: Scores) -> list[Check]:
        checks = []
        for model, by_set in scores.items():
            checks += [_floor(model, name, by_set[name], at) for name, at in self._floors.items()]
            if self._baseline is not None:
                checks += _drops(model, by_set, self._baseline.get(model, {}), self._max_drop)
        return checks


def verdict(checks: Sequence[Check]) -> str:
    """One sentence for all of them."""
    statuses = [check.status for check in checks]
    failed, skipped = statuses.count("failed"), statuses.count("skipped")
    made = len(checks) - skipped
    outcome = "failed" if failed else "passed"
    count = f"{failed or made} of {made} check{'s' * (made != 1)} {outcome}"
    return f"The gate {outcome}: {count}" + (
        f", and {skipped} could not be made." if skipped else "."
    )


def junit(checks: Sequence[Check]) -> str:
    """JUnit XML, with a test case for each check."""
    statuses = [check.status for check in checks]
    counts = {
        "tests": str(len(checks)),
        "failures": str(statuses.count("failed")),
        "errors": "0",
        "skipped": str(statuses.count("skipped")),
    }
    root = ElementTree.Element("testsuites", counts)
    suite = ElementTree.SubElement(root, "testsuite", counts, name="adventure report")
    tags = {"failed": "failure", "skipped": "skipped"}
    for check in checks:
        name = f"{check.set}: {check.kind.replace('_', '-')}"
        case = ElementTree.SubElement(suite, "testcase", classname=check.model, name=name)
        if tag := tags.get(check.status):
            ElementTree.SubElement(case, tag, message=check.message).text = check.message
        else:
            ElementTree.SubElement(case, "system-out").text = check.message
    ElementTree.indent(root)
    text = _NOT_XML.sub("\ufffd", ElementTree.tostring(root, encoding="unicode"))
    return f'<?xml version="1.0" encoding="utf-8"?>\n{text}\n'


def _floor(model: str, name: str, result: Mapping[str, Any], floor: float) -> Check:
    passed = result["accuracy"] >= floor - _ROUNDING
    message = f"Accuracy is {_shown(result)}, {'not ' * passed}under the floor of {floor:g}."
    return Check(model, name, "fail_under", "passed" if passed else "failed", message)


def _drops(
    model: str, new: Mapping[str, Any], old: Mapping[str, Any], limit: float
) -> Iterator[Check]:
    for name in {**new, **old}:
        if name in new and name in old:
            yield _drop(model, name, new[name], old[name], limit)
        elif name in old:
            yield Check(model, name, "max_drop", "skipped", "Only the baseline has this set.")
        else:
            lacks = "set" if old else "model"
            yield Check(model, name, "max_drop", "skipped", f"The baseline lacks this {lacks}.")


def _drop(
    model: str, name: str, new: Mapping[str, Any], old: Mapping[str, Any], limit: float
) -> Check:
    drop = old["accuracy"] - new["accuracy"]
    passed = drop <= limit + _ROUNDING
    message = f"Accuracy went from {_shown(old)} to {_shown(new)}: "
    if drop > 0:
        message += f"a drop of {drop:.4f}, {'within' if passed else 'past'} the limit of {limit:g}."
    else:
        message += "no drop."
    if old.get("n", new["n"]) != new["n"]:
        message += f" The set had {old['n']} pairs, and now has {new['n']}."
    if old.get("two_way", new["two_way"]) != new["two_way"]:
        # Two classes are the easier task, so such a change could hide any drop.
        passed = False
        message += " Just one is scored as entailed or not, so they cannot be compared."
    return Check(model, name, "max_drop", "passed" if passed else "failed", message)


def _shown(result: Mapping[str, Any]) -> str:
    low, high = result["interval"]
    return f"{result['accuracy']:.4f} (95% interval {low:.4f} to {high:.4f})"


def _floors(given: Floors | None, sets: Sequence[str]) -> dict[str, float]:
    if given is None:
        return {}
    by_set: Mapping[str | None, float] = given if isinstance(given, Mapping) else {None: given}
    for name, value in by_set.items():
        _fraction(value, "--fail-under")
        if name is not None and name not in sets:
            raise InputError(f"--fail-under {name}: no such set. The sets are {', '.join(sets)}.")
    floors = {name: by_set.get(name, by_set.get(None)) for name in sets}
    return {name: floor for name, floor in floors.items() if floor is not None}


def _fraction(value: Any, option: str) -> float:
    if not _is_fraction(value):
        in_per_cent = isinstance(value, int | float) and 1 < value <= 100
        advice = (
            f"For {value:g}%, write {value / 100:g}" if in_per_cent else "Write one such as 0.5"
        )
        raise InputError(f"{option} is {value!r}, not a fraction from 0 to 1. {advice}.")
    return float(value)


def _is_fraction(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and 0 <= float(value) <= 1


def _matched(baseline: StrPath | Scores, models: Sequence[str], sets: Sequence[str]) -> Scores:
    """The baseline's scores, under the names of the models that they will be set against."""
    is_file = isinstance(baseline, str | os.PathLike)
    place = f"The baseline {baseline}" if is_file else "The baseline"
    scores = _read(baseline) if isinstance(baseline, str | os.PathLike) else baseline
    if not _is_report(scores):
        raise InputError(
            f"{place} is not a report's figures, {{model: {{set: scores}}}}. Make one with "
            "`adventure report --json`."
        )
    if len(scores) == len(models) == 1:
        scores = dict(zip(models, scores.values(), strict=True))
    # A gate that compares nothing would always pass.
    if not (shared := [model for model in models if model in scores]):
        raise InputError(
            f"{place} has the models {', '.join(scores)}, and this report has {', '.join(models)}. "
            "They are matched by name, so name yours with NAME=MODEL."
        )
    old_sets = dict.fromkeys(name for model in shared for name in scores[model])
    if old_sets.keys().isdisjoint(sets):
        raise InputError(
            f"{place} has the sets {', '.join(old_sets)}, and this report has {', '.join(sets)}. "
            "They are matched by name, so name yours with --data NAME=FILE."
        )
    return scores


def _read(path: StrPath) -> Any:
    text = "".join(piece for _, piece in read_pieces(Path(path).expanduser()))
    try:
        return json.loads(text.removeprefix("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"The baseline {path} is not JSON ({error}). Make one with `adventure report --json`."
        ) from None


def _is_report(scores: Any) -> bool:
    def filled(value: Any) -> bool:
        return isinstance(value, Mapping) and bool(value)

    def is_result(result: Any) -> bool:
        interval = result.get("interval") if filled(result) else None
        has_interval = isinstance(interval, list) and len(interval) == 2
        return has_interval and all(
            map(_is_fraction, [result.get("accuracy"), *result["interval"]])
        )

    return filled(scores) and all(
        filled(by_set) and all(map(is_result, by_set.values())) for by_set in scores.values()
    )
