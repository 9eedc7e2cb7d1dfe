"""Setting a model's answers beside the gold labels. Labels are matched by name."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from more_itertools import chunked, map_reduce

from adventure_allennlp.classifiers import Classifier
from adventure_allennlp.display import progress_bar
from adventure_allennlp.errors import InputError
from adventure_allennlp.pairs import Label, Pair
from adventure_allennlp.pairs.two_class import fold, is_two_class, scorable_labels
from adventure_allennlp.report.sets import PairSet

_PAIRS_PER_TICK = 512


@dataclass(frozen=True)
class Answers:
    """For each pair of a set: its gold label, the model's label, and that label's probability.

    If `two_way`, the labels are just entailment and not_entailment.
    """

    gold: np.ndarray
    predicted: np.ndarray
    confidence: np.ndarray
    two_way: bool
    # A column for each of the model's own labels.
    probabilities: np.ndarray
    # How many of the whole set's pairs were too long for the model.
    windowed: int

    @property
    def correct(self) -> np.ndarray:
        return self.gold == self.predicted

    @property
    def correct_two_way(self) -> np.ndarray:
        return _two_way(self.gold) == _two_way(self.predicted)

    def only(self, chosen: np.ndarray) -> "Answers":
        columns = ("gold", "predicted", "confidence", "probabilities")
        return replace(self, **{name: getattr(self, name)[chosen] for name in columns})


def answer(
    model_name: str, model: Classifier, sets: Sequence[PairSet], *, progress: bool = False
) -> list[Answers]:
    """The model's answers on each set. A pair that is in several is predicted once."""
    for pair_set in sets:
        _check_labels(model_name, model.labels, pair_set)
    counts = [Counter(map(_sentences, pair_set.pairs)) for pair_set in sets]
    distinct: dict[tuple[str, str], Pair] = {}
    for pair in (pair for pair_set in sets for pair in pair_set.pairs):
        distinct.setdefault(_sentences(pair), Pair(*_sentences(pair), line=pair.line))
    # A model says only how many pairs it has windowed. Asking about those pairs together that
    # stand equally often in each set tells each set's share.
    groups = map_reduce(
        distinct, lambda key: tuple(each[key] for each in counts), distinct.__getitem__
    )
    rows: dict[tuple[str, str], np.ndarray] = {}
    windowed = np.zeros(len(sets), int)
    with progress_bar(total=len(distinct), unit="pairs", show=progress) as bar:
        for times, group in groups.items():
            before = model.windowed
            for part in chunked(group, None if bar.disable else _PAIRS_PER_TICK):
                rows.update(zip(map(_sentences, part), model.probabilities(part), strict=True))
                bar.update(len(part))
            windowed += np.array(times) * (model.windowed - before)
    if not np.isfinite(list(rows.values())).all():  # A user's own Classifier checks nothing.
        raise InputError(
            f"The model {model_name} gives probabilities that are not numbers, so its training "
            "diverged. Train it again with a lower learning rate."
        )
    return [
        _align(pair_set, model.labels, [rows[_sentences(pair)] for pair in pair_set.pairs], count)
        for pair_set, count in zip(sets, windowed.tolist(), strict=True)
    ]


def _is_folded(pair_set: PairSet) -> bool:
    return any(len(pair.right_labels) == 3 for pair in pair_set.pairs)


def _sentences(pair: Pair) -> tuple[str, str]:
    return pair.premise, pair.hypothesis


def _align(
    pair_set: PairSet, model_labels: Sequence[Label], rows: list[np.ndarray], windowed: int
) -> Answers:
    probabilities = np.reshape(rows, (len(rows), len(model_labels)))
    two_way = _is_folded(pair_set) or is_two_class(model_labels)
    gold = np.array([str(pair.label) for pair in pair_set.pairs])
    columns = np.array([str(label) for label in model_labels])
    if two_way:
        gold, columns = _two_way(gold), _two_way(columns)
    # The model chooses first and the choice is then merged, so it agrees with `adventure predict`.
    predicted = columns[probabilities.argmax(axis=1)]
    confidence = (probabilities * (columns == predicted[:, None])).sum(axis=1)
    return Answers(gold, predicted, confidence, two_way, probabilities, windowed)


def _two_way(labels: np.ndarray) -> np.ndarray:
    distinct, places = np.unique(labels, return_inverse=True)
    return np.array([str(fold(label)) for label in distinct], str)[places]


def _check_labels(model_name: str, model_labels: Sequence[Label], pair_set: PairSet) -> None:
    known = scorable_labels(model_labels, _is_folded(pair_set))
    for pair in pair_set.pairs:
        if pair.label not in known:
            raise InputError(
                f"The set {pair_set.name} has the label {pair.label} (first on line {pair.line}), "
                f"which the model {model_name} lacks: it knows {', '.join(model_labels)}. "
                "Leave those pairs out, or train on data that has the label."
            )
