"""A classifier's answers to a stream of pairs, as records and as metrics."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np
from more_itertools import chunked

from adventure_allennlp.classifiers.classifier import Classifier
from adventure_allennlp.classifiers.labels import warn_of_label_order
from adventure_allennlp.errors import InputError
from adventure_allennlp.pairs import Label, Pair
from adventure_allennlp.pairs.two_class import (
    agree,
    is_two_class,
    is_two_class_set,
    scorable_labels,
)
from adventure_allennlp.pairs.writing import pair_to_record

# Enough to sort into batches of like length, and few enough for output to keep coming.
PAIRS_A_CALL = 1024


def answer_of(labels: Sequence[Label], row: np.ndarray) -> dict[str, Any]:
    """`label`, and `probs` by label name."""
    probs = dict(sorted(zip(map(str, labels), row.tolist(), strict=True)))
    return {"label": labels[int(row.argmax())].value, "probs": probs}


class Predictions:
    """Iterating gives a record for each pair. `metrics` then covers the pairs that had a label."""

    def __init__(
        self, classifier: Classifier, pairs: Iterable[Pair], name: str, size: int | None = None
    ) -> None:
        self._classifier = classifier
        self._pairs = pairs
        self._name = name
        self._size = size or PAIRS_A_CALL
        self._counts: Counter[tuple[Label, Label]] = Counter()  # By gold label and answer.
        self._first_lines: dict[Label, int | None] = {}
        # The set's labels, known only at its end, say which of these two is the loss.
        self._loss = {False: 0.0, True: 0.0}

    def __iter__(self) -> Iterator[dict[str, Any]]:
        for pairs in chunked(self._pairs, self._size):
            for pair, row in zip(pairs, self._classifier.probabilities(pairs), strict=True):
                if pair.label is not None:
                    self._count(pair.label, pair.line, row)
                answer = answer_of(self._classifier.labels, row)
                given = pair_to_record(pair)
                if pair.rule is None:
                    given.pop("line", None)
                yield answer | {f"input_{k}" if k in answer else k: v for k, v in given.items()}
        self._check_label_order()

    def metrics(self) -> dict[str, float]:
        """Accuracy and cross-entropy, under the names that AllenNLP gives them."""
        labels, two_class = self._classifier.labels, self._is_two_class()
        for gold, line in self._first_lines.items():
            if gold not in scorable_labels(labels, two_class):
                raise InputError(
                    f"{self._name}, line {line}: the label is {gold}, but the model knows only "
                    f"{' and '.join(labels)}. Leave those pairs out."
                )
        right = sum(n for key, n in self._counts.items() if agree(*key, two_class=two_class))
        total = self._counts.total()
        return {"accuracy": right / total, "loss": self._loss[two_class] / total}

    def _count(self, gold: Label, line: int | None, row: np.ndarray) -> None:
        labels = self._classifier.labels
        self._counts[gold, labels[row.argmax()]] += 1
        self._first_lines.setdefault(gold, line)
        for two_class in self._loss:
            right = [agree(gold, label, two_class=two_class) for label in labels]
            self._loss[two_class] -= float(np.log(max(row[right].sum(), 1e-30)))

    def _is_two_class(self) -> bool:
        gold = self._first_lines
        return is_two_class(self._classifier.labels) or is_two_class_set(gold, self._name)

    def _check_label_order(self) -> None:
        if self._counts:
            labels = self._classifier.labels
            # A large file is thinned to about ten thousand answers, in the same proportions.
            step = 1 + self._counts.total() // 10_000
            gold, answers = zip(*islice(self._counts.elements(), 0, None, step), strict=True)
            rows = np.eye(len(labels))[[labels.index(answer) for answer in answers]]
            warn_of_label_order(labels, rows, gold, two_class=self._is_two_class())
