"""Setting a model's answers beside the gold labels. Labels are matched by name."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from adventure_allennlp.errors import InputError
from adventure_allennlp.evaluation.sets import PairSet
from adventure_allennlp.pairs import Label, Pair


class Classifier(Protocol):
    """What scoring needs of a predictor."""

    @property
    def labels(self) -> Sequence[Label]: ...

    def probabilities(self, pairs: Sequence[Pair]) -> np.ndarray: ...


@dataclass(frozen=True)
class Answers:
    """For each pair of a set: its gold label, the model's label, and that label's probability.

    If `two_way`, the labels are just entailment and not_entailment.
    """

    gold: np.ndarray
    predicted: np.ndarray
    confidence: np.ndarray
    two_way: bool

    @property
    def correct(self) -> np.ndarray:
        return self.gold == self.predicted

    @property
    def correct_two_way(self) -> np.ndarray:
        return _two_way(self.gold) == _two_way(self.predicted)

    def only(self, chosen: np.ndarray) -> "Answers":
        return Answers(
            self.gold[chosen], self.predicted[chosen], self.confidence[chosen], self.two_way
        )


def is_two_class(model_labels: Sequence[Label]) -> bool:
    """Whether a model only tells "entailed" from "not entailed", as one trained on SciTail does."""
    labels = set(model_labels)
    return Label.NOT_ENTAILMENT in labels or labels == {Label.ENTAILMENT, Label.NEUTRAL}


def scorable_labels(model_labels: Sequence[Label], two_class_set: bool = False) -> set[Label]:
    """The gold labels that a model has an answer for."""
    labels, negative = set(model_labels), set(Label) - {Label.ENTAILMENT}
    if (two_class_set or is_two_class(model_labels)) and labels & negative:
        return labels | negative
    return labels


def answer(model_name: str, model: Classifier, sets: Sequence[PairSet]) -> list[Answers]:
    """The model's answers on each set. A pair that is in several is predicted once."""
    for pair_set in sets:
        _check_labels(model_name, model.labels, pair_set)
    rows: dict[tuple[str, str], int] = {}
    set_rows = [
        [rows.setdefault((pair.premise, pair.hypothesis), len(rows)) for pair in pair_set.pairs]
        for pair_set in sets
    ]
    probabilities = np.asarray(model.probabilities([Pair(*sentences) for sentences in rows]))
    if not np.isfinite(probabilities).all():
        raise InputError(
            f"The model {model_name} gives probabilities that are not numbers, so its training "
            "diverged. Train it again with a lower learning rate."
        )
    return [
        _align(pair_set, model.labels, probabilities[chosen])
        for pair_set, chosen in zip(sets, set_rows, strict=True)
    ]


def _align(pair_set: PairSet, model_labels: Sequence[Label], probabilities: np.ndarray) -> Answers:
    two_way = pair_set.two_class or is_two_class(model_labels)
    gold = np.array([str(pair.label) for pair in pair_set.pairs])
    columns = np.array([str(label) for label in model_labels])
    if two_way:
        gold, columns = _two_way(gold), _two_way(columns)
    # The model chooses first and the choice is then merged, so it agrees with `adventure predict`.
    predicted = columns[probabilities.argmax(axis=1)]
    confidence = (probabilities * (columns == predicted[:, None])).sum(axis=1)
    return Answers(gold, predicted, confidence, two_way)


def _two_way(labels: np.ndarray) -> np.ndarray:
    entailed = labels == Label.ENTAILMENT.value
    return np.where(entailed, Label.ENTAILMENT.value, Label.NOT_ENTAILMENT.value)


def _check_labels(model_name: str, model_labels: Sequence[Label], pair_set: PairSet) -> None:
    known = scorable_labels(model_labels, pair_set.two_class)
    for pair in pair_set.pairs:
        if pair.label not in known:
            raise InputError(
                f"The set {pair_set.name} has the label {pair.label} (first on line {pair.line}), "
                f"which the model {model_name} lacks: it knows {', '.join(model_labels)}. "
                "Leave those pairs out, or train on data that has the label."
            )
