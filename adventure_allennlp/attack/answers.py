"""Asking the model, and judging what it says."""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from threading import Thread
from typing import NamedTuple, TypeVar

from adventure_allennlp.classifiers import Classifier
from adventure_allennlp.errors import InputError
from adventure_allennlp.pairs import Label, Pair
from adventure_allennlp.pairs.two_class import meanings

T = TypeVar("T")

_LEAST_PROBABILITY = 1e-9


class Answer(NamedTuple):
    predicted: Label
    probs: dict[str, float]
    # The probability that the model gave to the pair's right labels.
    right: float
    is_wrong: bool

    @property
    def loss(self) -> float:
        return -math.log(max(self.right, _LEAST_PROBABILITY))


class Examiner:
    """Puts each distinct pair to a classifier once, and counts them."""

    def __init__(self, model: Classifier, timeout: float | None = None) -> None:
        self.model, self._timeout = model, timeout
        self._rows: dict[tuple[str, str], list[float]] = {}

    @property
    def queries(self) -> int:
        return len(self._rows)

    def has_asked(self, texts: tuple[str, str]) -> bool:
        return texts in self._rows

    def ask(self, pairs: Sequence[Pair]) -> list[Answer]:
        by_texts = {(pair.premise, pair.hypothesis): pair for pair in pairs}
        if new := {texts: pair for texts, pair in by_texts.items() if texts not in self._rows}:
            rows = in_time(
                lambda: self.model.probabilities([*new.values()]), self._timeout, len(new)
            )
            self._rows.update(zip(new, rows.tolist(), strict=True))
        return [self._judge(pair) for pair in pairs]

    def _judge(self, pair: Pair) -> Answer:
        labels, row = self.model.labels, self._rows[pair.premise, pair.hypothesis]
        best, right_labels = row.index(max(row)), pair.right_labels
        probs = {label.value: round(p, 4) for label, p in zip(labels, row, strict=True)}
        # A model is not blamed for a class that it lacks.
        right = [n for n, label in enumerate(meanings(labels)) if label in right_labels] or [best]
        return Answer(labels[best], probs, sum(row[n] for n in right), best not in right)


def in_time(ask: Callable[[], T], timeout: float | None, pairs: int) -> T:
    if timeout is None:
        return ask()
    future: Future[T] = Future()

    def call() -> None:
        try:
            future.set_result(ask())
        except BaseException as error:
            future.set_exception(error)

    # An executor's thread would keep the process alive for as long as the call hangs.
    Thread(target=call, daemon=True).start()
    if not wait([future], timeout).done:
        raise InputError(
            f"The model timed out: no answer for {pairs:,} pairs in {timeout:g} "
            "seconds. Check that it runs, or raise the timeout."
        )
    return future.result()
