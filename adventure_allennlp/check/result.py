"""The result of `check`: its figures, its gate and its page."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from adventure_allennlp.check.settings import Settings
from adventure_allennlp.check.tally import Tally
from adventure_allennlp.check.verdicts import CheckedAnswer, pieces
from adventure_allennlp.files import StrPath, written
from adventure_allennlp.pages import render
from adventure_allennlp.pages.wording import in_frame, percent


class FittedCut(NamedTuple):
    threshold: float
    # On the folds that it was not fitted to.
    figures: dict[str, Any]
    held_out: dict[int, float]


class Limit(NamedTuple):
    passed: bool
    message: str


@dataclass(repr=False)
class CheckResult:
    model: str
    threshold: float
    cut: FittedCut | None
    tally: Tally
    answers: list[CheckedAnswer] = field(repr=False)
    settings: Settings

    @cached_property
    def summary(self) -> dict[str, Any]:
        """Figures only, so it is safe to publish."""
        tally = self.tally
        found = {
            "model": self.model,
            "n": tally.count,
            "supported": tally.supported / tally.count,
            "flagged": tally.count - tally.supported,
            "no_claim": tally.claim_nothing,
            "threshold": self.threshold,
        }
        if len(passed := tally.passed()):
            found |= tally.labelled().figures(passed)
        return found | ({"dev": self.cut.figures} if self.cut else {})

    def checks(self) -> Iterator[Limit]:
        """A limit that there was nothing to measure for is failed."""
        summary, settings = self.summary, self.settings
        if (floor := settings.fail_under) and summary["no_claim"] == summary["n"]:
            yield Limit(False, "No answer makes a claim.")
        elif floor:
            said = f"{percent(summary['supported'])}% of the answers are supported"
            yield Limit(summary["supported"] >= floor, f"{said}; the floor is {percent(floor)}%.")
        for name, limit, kind, fate in (
            ("false_alarms", settings.max_false_alarms, "good", "are flagged"),
            ("missed", settings.max_missed, "bad", "pass"),
        ):
            if limit is None:
                continue
            if name not in summary:
                yield Limit(False, f"No answer is labelled {kind}, so its limit is unchecked.")
            elif 2 * (summary["good"] + summary["bad"]) < summary["n"]:
                yield Limit(False, "Most answers have no label. Gate on a file of those that do.")
            else:
                said = f"{percent(summary[name])}% of the {kind} answers {fate}"
                yield Limit(summary[name] <= limit, f"{said}; the limit is {percent(limit)}%.")

    @property
    def passed(self) -> bool:
        return all(check.passed for check in self.checks())

    def findings(self) -> Iterator[str]:
        """The figures in words, the plainest first."""
        summary = self.summary
        yield f"Flagged {summary['flagged']:,} of {summary['n']:,} answers."
        if "good" in summary:
            yield (
                "By your labels, it flagged {good_flagged:,} of {good:,} good answers, and missed "
                "{bad_passed:,} of {bad:,} bad ones."
            ).format_map(summary)
        if summary["no_claim"]:
            yield f"Answers that make no claim, and so pass: {summary['no_claim']:,}."
        if "auc" in summary:
            auc, accuracy = _figure(summary, "auc"), _figure(summary, "balanced_accuracy")
            yield f"AUC {auc}; balanced accuracy {accuracy}."
        if self.cut:
            dev = self.cut.figures
            yield (
                f"The cut {self.threshold:.4f} was fitted on the dev data. On folds that it was "
                f"not fitted to, balanced accuracy is {_figure(dev, 'balanced_accuracy')}, false "
                f"alarms are {_figure(dev, 'false_alarms')} and misses {_figure(dev, 'missed')}."
            )

    def to_json(self, path: StrPath | None = None) -> str:
        return written(json.dumps(self.summary, indent=2) + "\n", path)

    def to_html(self, path: StrPath | None = None) -> str:
        curve = self.tally.labelled().curve() if "auc" in self.summary else []
        return written(render("check.html", "check", result=self, curve=curve, pieces=pieces), path)

    def _repr_html_(self) -> str:
        return in_frame("Checked answers", self.to_html())

    def __repr__(self) -> str:
        gate = [f"{'Passed' if passed else 'FAILED'}: {said}" for passed, said in self.checks()]
        return "\n".join([*self.findings(), *gate])


def _figure(figures: dict[str, Any], name: str) -> str:
    interval = " to ".join(map(percent, figures["intervals"].get(name, ())))
    return percent(figures[name]) + f" ({interval})" * bool(interval)
