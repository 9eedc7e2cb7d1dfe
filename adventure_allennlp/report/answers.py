"""A model's answers beside the gold labels. Every accuracy that we print is worked out here."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from more_itertools import chunked, map_reduce

from adventure_allennlp.classifiers import Classifier
from adventure_allennlp.display import progress_bar
from adventure_allennlp.errors import InputError
from adventure_allennlp.pages.wording import wilson
from adventure_allennlp.pairs import Label, Pair
from adventure_allennlp.pairs.pair import NEGATIVE
from adventure_allennlp.pairs.two_class import fold, meanings

_PAIRS_PER_TICK = 512
_LEAST_PROBABILITY = 1e-30


class Answers:
    """`probabilities` has a row for each labelled pair, and a column for each of `labels`.

    An answer is correct if it is among its pair's `right_labels`. Where neither the pairs nor
    the model tell neutral from contradiction, `two_way` is true, and `gold` and `predicted` call
    both `not_entailment`.
    """

    def __init__(
        self, pairs: Sequence[Pair], labels: Sequence[Label], probabilities: np.ndarray
    ) -> None:
        self.pairs, self.labels = pairs, labels
        self.probabilities = np.reshape(probabilities, (len(pairs), len(labels)))
        columns, rights = meanings(labels), [pair.right_labels for pair in pairs]
        negatives = {right & NEGATIVE for right in rights} - {frozenset()}
        self.two_way = negatives == {NEGATIVE} or Label.NOT_ENTAILMENT in columns
        self._right = np.array([[label in right for label in columns] for right in rights], bool)
        self._right = self._right.reshape(self.probabilities.shape)
        # The model chooses first and the choice is then merged, as in `adventure predict`.
        chosen = self.probabilities.argmax(axis=1)
        self.correct = self._right[np.arange(len(pairs)), chosen]
        names = np.array([str(fold(label) if self.two_way else label) for label in columns])
        self.gold = [str(fold(pair.label) if self.two_way else pair.label) for pair in pairs]
        self.predicted: list[str] = names[chosen].tolist()
        self.confidence = (self.probabilities * (names == names[chosen, None])).sum(axis=1)

    @property
    def accuracy(self) -> float:
        return float(self.correct.mean())

    @property
    def loss(self) -> float:
        """The cross-entropy of all that is right for a pair."""
        right = (self.probabilities * self._right).sum(axis=1, dtype=float)
        return float(-np.log(right.clip(_LEAST_PROBABILITY)).mean())

    def by(self, field: str) -> dict[str, "Answers"]:
        """The answers for each value of a pair's field, commonest value first."""
        values = [getattr(pair, field) for pair in self.pairs]
        groups = map_reduce((row for row, value in enumerate(values) if value), values.__getitem__)
        return {
            str(value): Answers(
                [self.pairs[i] for i in rows], self.labels, self.probabilities[rows]
            )
            for value, rows in sorted(groups.items(), key=lambda group: (-len(group[1]), group[0]))
        }

    def row(self, number: int) -> dict[str, Any]:
        return {
            "line": self.pairs[number].line,
            "gold": self.gold[number],
            "predicted": self.predicted[number],
            "confidence": float(self.confidence[number]),
            "correct": bool(self.correct[number]),
        }

    def mistakes(self, limit: int = 10) -> list[int]:
        """The rows of the most confident ones, with a repeated pair once."""
        wrong = sorted(np.flatnonzero(~self.correct).tolist(), key=lambda i: -self.confidence[i])
        return [rows[0] for rows in map_reduce(wrong, self.pairs.__getitem__).values()][:limit]

    def summary(self) -> dict[str, Any]:
        """Accuracy, its 95% interval, and the score of always giving the commonest label."""
        n = len(self.pairs)
        return {
            "n": n,
            "accuracy": self.accuracy,
            "interval": list(wilson(int(self.correct.sum()), n)),
            "majority": max(Counter(self.gold).values()) / n,
        }

    def scores(self) -> dict[str, Any]:
        """The summary, and figures for each label that the pairs have."""
        # A second right answer counts as the gold label.
        said = np.where(self.correct, self.gold, self.predicted).tolist()
        cells = Counter(zip(self.gold, said, strict=True))
        golds, answers = Counter(self.gold), Counter(said)
        columns = [label.value for label in Label if golds[label] or answers[label]]
        hits = {label: cells[label, label] for label in columns if golds[label]}
        f1 = {label: 2 * n / (golds[label] + answers[label]) for label, n in hits.items()}
        return self.summary() | {
            "two_way": self.two_way,
            "macro_f1": sum(f1.values()) / len(f1),
            "precision": {label: n / (answers[label] or 1) for label, n in hits.items()},
            "recall": {label: n / golds[label] for label, n in hits.items()},
            "f1": f1,
            "support": {label: golds[label] for label in hits},
            "confusion": {gold: {each: cells[gold, each] for each in columns} for gold in hits},
        }

    def versus(self, other: "Answers") -> dict[str, Any]:
        """How far these are ahead of another model's, with McNemar's exact test."""
        from scipy.stats import binomtest

        ours, theirs = self.correct, other.correct
        if self.two_way != other.two_way:  # One has had the easier task, so both get it.
            ours, theirs = (
                np.equal([*map(fold, each.gold)], [*map(fold, each.predicted)])
                for each in (self, other)
            )
        wins, losses = int((ours & ~theirs).sum()), int((theirs & ~ours).sum())
        return {
            "difference": (wins - losses) / len(ours),
            "wins": wins,
            "losses": losses,
            "p_value": float(binomtest(wins, wins + losses).pvalue) if wins + losses else 1.0,
            "two_way": self.two_way or other.two_way,
        }


def can_answer(model: Classifier, pair: Pair) -> bool:
    """Whether any of the model's classes is right for the pair."""
    return not pair.right_labels.isdisjoint(meanings(model.labels))


def answer(
    model: Classifier, pairs: Sequence[Pair], name: str = "The data", *, progress: bool = False
) -> Answers:
    """Ask a model about labelled pairs. `name` stands for them in a message."""
    for pair in pairs:
        if not can_answer(model, pair):
            raise InputError(
                f"{name}, line {pair.line}: the label is {pair.label}, but the model knows only "
                f"{', '.join(model.labels)}. Leave those pairs out, or use a model that has it."
            )
    rows: list[np.ndarray] = []
    with progress_bar(total=len(pairs), unit="pairs", show=progress) as bar:
        for part in chunked(pairs, None if bar.disable else _PAIRS_PER_TICK):
            rows.extend(model.probabilities(part))
            bar.update(len(part))
    return Answers(pairs, model.labels, np.array(rows))
