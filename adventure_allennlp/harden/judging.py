"""Which weights to keep: the best round's, averaged with the source's if it forgot too much."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from adventure_allennlp.classifiers import Classifier
from adventure_allennlp.harden.plan import ROUNDS, Plan
from adventure_allennlp.harden.settings import Settings
from adventure_allennlp.pairs import Pair
from adventure_allennlp.report.answers import Answers, answer

# How much of the trained weights to try. The whole forgets twice as much as the first, and the last
# is so near the source as to pass a usual limit.
SHARES = (0.75, 0.5, 0.25, 0.1, 0.03, 0.01)
# With fewer right answers than this to lose, accuracy alone would miss a real loss.
_ENOUGH_RIGHT = 200
# A drop is noise if McNemar's two-sided p is over this. It is lax, since backing off costs little.
_NOISE = 0.2
# So that a drop of just the limit is within it.
_ROUNDING = 1e-9

Scores = dict[str, Any]


class Comparison(NamedTuple):
    """What the report shows, and the figures that join the summary."""

    before: Classifier
    after: Classifier
    sets: dict[str, list[Pair]]
    figures: Scores


class Guard:
    """Pairs, labelled or not, on which a model must not fall behind the `source`."""

    def __init__(self, pairs: Sequence[Pair], source: Classifier) -> None:
        self.pairs, self.before = pairs, source.probabilities(pairs)
        self._labels = source.labels
        self._labelled = np.array([pair.label is not None for pair in pairs])
        self._was = self._answers(self.before)
        # Where a label says that the source is wrong, a change is no loss.
        self._to_hold = ~self._labelled
        self._to_hold[self._labelled] = self._was.correct

    def check(self, after: np.ndarray, settings: Settings) -> Scores:
        """Agreement is the probability that two models share: 1 less their total variation."""
        shared = np.minimum(after, self.before).sum(1)[self._to_hold]
        agreement = float(shared.mean()) if len(shared) else 1.0
        accuracy, forgot = None, False
        if self._labelled.any():
            now = self._answers(after)
            accuracy, change = now.accuracy, now.versus(self._was)
            is_noise = change["p_value"] > _NOISE and settings.max_drop >= 0
            forgot = -change["difference"] > settings.max_drop + _ROUNDING and not is_noise
        if self._was.correct.sum() < _ENOUGH_RIGHT:
            forgot |= agreement < settings.min_agreement - _ROUNDING
        return {"accuracy": accuracy, "agreement": agreement, "qualifies": not forgot}

    def _answers(self, probabilities: np.ndarray) -> Answers:
        labelled = [pair for pair in self.pairs if pair.label]
        return Answers(labelled, self._labels, probabilities[self._labelled])


class Judge:
    """It is made before training, so that data on which nothing can be judged stops the run."""

    # The rounds to choose from, and the shares of the best to try in turn.
    rounds: Sequence[int] = range(1, ROUNDS + 1)
    shares: Sequence[float] = SHARES

    def __init__(self, plan: Plan, source: Classifier) -> None:
        self.generated = plan.generate()
        self._plan, self._settings, self._source = plan, plan.settings, source
        self._own, self._general = Guard(plan.checked, source), Guard(plan.general, source)

    def gain(self, model: Classifier) -> float:
        """What the best round is the best at."""
        return answer(model, self.generated).accuracy

    def choose(
        self, load: Callable[[int, float], Classifier]
    ) -> tuple[Classifier | None, list[Scores]]:
        """The model to keep, if any, and the table: the source, each round, then each average.

        `load` gives a round's model, with a share of its trained weights.
        """
        table: list[Scores] = []

        def add(model: Classifier, number: int, share: float) -> Scores:
            row = {"round": len(table), "of_round": number, "share": share}
            unchecked = dict.fromkeys(("accuracy", "agreement", "general", "qualifies"))
            table.append(row | {"generated": self.gain(model)} | unchecked)
            return table[-1]

        add(self._source, 0, 1).update(self._check(self._own.before, self._general.before))
        table[0]["qualifies"] = None
        rounds = [add(load(number, 1), number, 1) for number in self.rounds]
        best = max(reversed(rounds), key=lambda row: row["generated"])
        for share in self.shares:
            model = load(best["of_round"], share)
            row = add(model, best["of_round"], share)
            row |= self._check(*(model.probabilities(g.pairs) for g in (self._own, self._general)))
            row["qualifies"] = row["qualifies"] and not self._is_worse(model)
            if row["qualifies"]:
                return model, table
        return None, table

    def compare(self, kept: Classifier) -> Comparison:
        """The report attacks the first set. `dev` may share sentences with training."""
        sets = {"held_out": self._plan.held_out, "generated": self.generated, "dev": self._plan.dev}
        return Comparison(self._source, kept, sets, {})

    def _is_worse(self, model: Classifier) -> bool:
        """By any other measure than the guards'."""
        return False

    def _check(self, on_own: np.ndarray, on_general: np.ndarray) -> Scores:
        own = self._own.check(on_own, self._settings)
        # A gain can be demanded only on the user's own pairs.
        limits = self._settings.model_copy(update={"max_drop": max(self._settings.max_drop, 0)})
        general = self._general.check(on_general, limits)
        qualifies = own["qualifies"] and general["qualifies"]
        return own | {"general": general["accuracy"], "qualifies": qualifies}
