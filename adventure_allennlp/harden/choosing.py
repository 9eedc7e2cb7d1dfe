"""Which round of training to keep, if any."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from adventure_allennlp.classifiers import Classifier
from adventure_allennlp.pairs import Label, Pair
from adventure_allennlp.pairs.two_class import agree, is_two_class

# So that a drop of just the limit is within it.
_ROUNDING = 1e-9

Scores = dict[str, Any]


@dataclass(frozen=True)
class Judge:
    """`source` has the source model's probabilities on the held-out `originals`."""

    originals: Sequence[Pair]
    source: np.ndarray
    labels: Sequence[Label]
    generated: Sequence[Pair]
    max_drop: float
    min_agreement: float

    def on_originals(self, probabilities: np.ndarray) -> Scores:
        """Agreement is the probability that two models share: 1 less their total variation."""
        before = accuracy(self.originals, self.source, self.labels)
        now = accuracy(self.originals, probabilities, self.labels)
        agreement = 1 - float(np.abs(probabilities - self.source).sum(1).mean()) / 2
        if before is None or now is None:
            qualifies = agreement >= self.min_agreement - _ROUNDING
        else:
            qualifies = before - now <= self.max_drop + _ROUNDING
        return {"accuracy": now, "agreement": agreement, "qualifies": qualifies}

    def choose(
        self, rounds: Iterable[int], load: Callable[[int], Classifier]
    ) -> tuple[int | None, list[Scores]]:
        """The best on generated pairs of those that qualify, and every round's scores.

        A round that does worse on them than one that qualifies is not scored on the originals.
        """
        table: list[Scores] = [
            {
                "round": number,
                "generated": accuracy(
                    self.generated, load(number).probabilities(self.generated), self.labels
                ),
                **dict.fromkeys(("accuracy", "agreement", "qualifies")),
            }
            for number in rounds
        ]
        for row in sorted(table, key=lambda row: (row["generated"], row["round"]), reverse=True):
            row |= self.on_originals(load(row["round"]).probabilities(self.originals))
            if row["qualifies"]:
                return row["round"], table
        return None, table


def accuracy(
    pairs: Sequence[Pair], probabilities: np.ndarray, labels: Sequence[Label]
) -> float | None:
    """On those of the pairs that have a label, if any has."""
    right = [
        agree(labels[answer], pair.label, two_class=is_two_class(labels))
        for pair, answer in zip(pairs, probabilities.argmax(1).tolist(), strict=True)
        if pair.label
    ]
    return sum(right) / len(right) if right else None
