"""Gathering runs into a table's cells: one for each set, row and size."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from statistics import fmean, stdev
from typing import Any

from adventure_allennlp.experiments.runner import Outcome, Status
from adventure_allennlp.experiments.spec import Spec


@dataclass(frozen=True)
class Cell:
    """Figures are in per cent, and None where there are too few runs to give them."""

    set_name: str
    row: str
    size: str
    published: float | None
    outcomes: list[Outcome]

    @property
    def scores(self) -> list[dict[str, Any]]:
        return [run.scores[self.set_name] for run in self.outcomes if self.set_name in run.scores]

    @property
    def status(self) -> str:
        """How many seeds have a score or, if none has, why."""
        if not self.outcomes:
            return "no such set"
        if not self.scores:
            return min((run.status for run in self.outcomes), key=list(Status).index).value
        failed = sum(
            run.status == Status.FAILED and self.set_name not in run.scores for run in self.outcomes
        )
        seeds = f"{len(self.scores)} seed{'s' * (len(self.scores) > 1)}"
        return f"{seeds}, {failed} failed" if failed else seeds

    @property
    def spread(self) -> float | None:
        """The sample standard deviation of accuracy over seeds."""
        accuracies = [each["accuracy"] for each in self.scores]
        return 100 * stdev(accuracies) if len(accuracies) > 1 else None

    @property
    def interval(self) -> tuple[float, float] | None:
        """One run's 95% interval, averaged over seeds: the doubt that the set's size leaves."""
        if not self.scores:
            return None
        lows, highs = zip(*(each["interval"] for each in self.scores), strict=True)
        return 100 * fmean(lows), 100 * fmean(highs)

    def mean(self, score: str) -> float | None:
        return 100 * fmean(each[score] for each in self.scores) if self.scores else None


def list_cells(spec: Spec, outcomes: Sequence[Outcome]) -> list[Cell]:
    set_names = dict.fromkeys(each.name for outcome in outcomes for each in outcome.run.sets)
    return [
        Cell(
            set_name,
            row.name,
            size.name,
            row.published.get(set_name, {}).get(size.name),
            [
                outcome
                for outcome in outcomes
                if (outcome.run.row, outcome.run.size) == (row.name, size.name)
                and any(each.name == set_name for each in outcome.run.sets)
            ],
        )
        for set_name, row, size in product(set_names, spec.rows, spec.sizes)
    ]
