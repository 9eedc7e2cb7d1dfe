"""Which round of training to keep, if any."""

from collections.abc import Callable
from typing import Any

import numpy as np

from adventure_allennlp.classifiers import Classifier, require_label_order
from adventure_allennlp.harden.plan import ROUNDS, Plan
from adventure_allennlp.report.answers import Answers, answer

# So that a drop of just the limit is within it.
_ROUNDING = 1e-9

Scores = dict[str, Any]


class Judge:
    def __init__(self, plan: Plan, source: Classifier) -> None:
        pairs = plan.dev or plan.held_out
        self.checked = [pair for pair in pairs if pair.label] or pairs
        self.generated = plan.generate()
        self._settings, self._source = plan.settings, source
        self._before = source.probabilities(self.checked)
        require_label_order(source, self.checked, self._before, plan.source.name)

    def choose(self, load: Callable[[int], Classifier]) -> tuple[int | None, list[Scores]]:
        """The best round on generated pairs of those that qualify, and every round's scores."""
        table: list[Scores] = []
        for number in range(ROUNDS + 1):
            gain = answer(load(number) if number else self._source, self.generated).accuracy
            unchecked = dict.fromkeys(("accuracy", "agreement", "qualifies"))
            table.append({"round": number, "generated": gain, **unchecked})
        table[0] |= self._check(self._before) | {"qualifies": None}
        for row in sorted(table[:0:-1], key=lambda row: -row["generated"]):
            row |= self._check(load(row["round"]).probabilities(self.checked))
            if row["qualifies"]:
                return row["round"], table
        return None, table

    def _check(self, after: np.ndarray) -> Scores:
        """Agreement is the probability that two models share: 1 less their total variation."""
        agreement = float(np.minimum(after, self._before).sum(1).mean())
        if not self.checked[0].label:
            qualifies = agreement >= self._settings.min_agreement - _ROUNDING
            return {"accuracy": None, "agreement": agreement, "qualifies": qualifies}
        was, now = (
            Answers(self.checked, self._source.labels, p).accuracy for p in (self._before, after)
        )
        qualifies = was - now <= self._settings.max_drop + _ROUNDING
        return {"accuracy": now, "agreement": agreement, "qualifies": qualifies}
