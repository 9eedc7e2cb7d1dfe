"""Asking the model, and judging what it says."""

import math
from collections.abc import Sequence
from concurrent.futures import Future, wait
from threading import Thread
from typing import NamedTuple

import numpy as np

from adventure_allennlp.classifiers import Classifier
from adventure_allennlp.errors import InputError
from adventure_allennlp.pairs import Label, Pair
from adventure_allennlp.pairs.two_class import agree, is_two_class, scorable_labels

_LEAST_PROBABILITY = 1e-9


class Answer(NamedTuple):
    predicted: Label
    probs: dict[str, float]
    # The probability that the model gave to the pair's label.
    right: float
    is_wrong: bool

    @property
    def loss(self) -> float:
        return -math.log(max(self.right, _LEAST_PROBABILITY))


class Examiner:
    """Puts each distinct pair to a classifier once, and counts them."""

    def __init__(self, classifier: Classifier, *, two_class: bool, timeout: float | None) -> None:
        self.queries = 0
        self._classifier = classifier
        self._two_class = two_class
        self._timeout = timeout
        self._rows: dict[tuple[str, str], list[float]] = {}

    @property
    def windowed(self) -> int:
        return self._classifier.windowed

    def has_asked(self, texts: tuple[str, str]) -> bool:
        return texts in self._rows

    def ask(self, pairs: Sequence[Pair]) -> list[Answer]:
        by_texts = {(pair.premise, pair.hypothesis): pair for pair in pairs}
        if new := {texts: pair for texts, pair in by_texts.items() if texts not in self._rows}:
            rows = self._probabilities(list(new.values()))
            self._rows.update(zip(new, rows.tolist(), strict=True))
            self.queries += len(new)
        return [self._judge(pair) for pair in pairs]

    def _probabilities(self, pairs: list[Pair]) -> np.ndarray:
        if self._timeout is None:
            return self._classifier.probabilities(pairs)
        future: Future[np.ndarray] = Future()

        def call() -> None:
            try:
                future.set_result(self._classifier.probabilities(pairs))
            except BaseException as error:
                future.set_exception(error)

        # An executor's thread would keep the process alive for as long as the call hangs.
        Thread(target=call, daemon=True).start()
        if not wait([future], self._timeout).done:
            raise InputError(
                f"The model timed out: no answer for {len(pairs):,} pairs in {self._timeout:g} "
                "seconds. Check that it runs, or raise the timeout."
            )
        return future.result()

    def _judge(self, pair: Pair) -> Answer:
        labels = self._classifier.labels
        row = self._rows[pair.premise, pair.hypothesis]
        two_class = self._two_class or is_two_class(labels) or pair.label is Label.NOT_ENTAILMENT
        predicted = labels[row.index(max(row))]
        probs = {label.value: round(p, 4) for label, p in zip(labels, row, strict=True)}
        if pair.label not in scorable_labels(labels, two_class):
            return Answer(predicted, probs, 1.0, False)  # The model has no such answer to give.
        agrees = [agree(label, pair.label, two_class=two_class) for label in labels]
        right = sum(p for p, counts in zip(row, agrees, strict=True) if counts)
        return Answer(predicted, probs, right, not agrees[labels.index(predicted)])
