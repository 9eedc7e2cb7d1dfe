"""What every command sees of a model, and the scoring that all kinds of model share."""

import reprlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from typing import Protocol, runtime_checkable

import numpy as np
from more_itertools import chunked

from adventure_allennlp.classifiers.windows import deciding_window
from adventure_allennlp.errors import InputError
from adventure_allennlp.pairs import Label, Pair

# Enough to sort into batches of like length, and few enough for memory to stay flat.
PAIRS_AT_ONCE = 4096


@runtime_checkable
class Classifier(Protocol):
    """An entailment model."""

    @property
    def labels(self) -> list[Label]:
        """What the columns of `probabilities` stand for."""

    @property
    def revision(self) -> str | None:
        """The commit that a model from the Hugging Face Hub was loaded at."""

    @property
    def windowed(self) -> int:
        """How many pairs so far were too long for the model, and were scored in windows."""

    def probabilities(self, pairs: Sequence[Pair]) -> np.ndarray:
        """A row for each pair, and a column for each of `labels`."""


class BaseClassifier:
    """A subclass writes `_score` and, if it reads only so much, `_windows`."""

    labels: list[Label]
    revision: str | None = None
    windowed = 0

    def probabilities(self, pairs: Iterable[Pair]) -> np.ndarray:
        """A row for each pair, and a column for each of `labels`."""
        parts = [
            self._decide(part, self._windows(part))[1]
            for part in chunked(map(_checked, pairs), PAIRS_AT_ONCE)
        ]
        return np.concatenate(parts) if parts else np.empty((0, len(self.labels)), np.float32)

    def _score(self, pairs: Sequence[Pair]) -> np.ndarray:
        """Probabilities for one or more pairs that fit the model."""
        raise NotImplementedError

    def _windows(self, pairs: Sequence[Pair]) -> list[list[str]]:
        """For each pair, the parts in which the model can read its premise."""
        return [[pair.premise] for pair in pairs]

    def _decide(
        self, pairs: Sequence[Pair], windows: Sequence[list[str]]
    ) -> tuple[list[Pair], np.ndarray]:
        """Each pair with the window that decides it as its premise, and their probabilities."""
        groups = [
            [pair if text == pair.premise else replace(pair, premise=text) for text in texts]
            for pair, texts in zip(pairs, windows, strict=True)
        ]
        every = list(chain.from_iterable(groups))
        rows = np.concatenate([self._score(part) for part in chunked(every, PAIRS_AT_ONCE)])
        if not np.isfinite(rows).all():
            raise InputError(
                "The model gives probabilities that are not numbers, so its training diverged. "
                "Train it again with a lower learning rate."
            )
        chosen, start = [], 0
        for size in map(len, groups):
            offset = deciding_window(rows[start : start + size], self.labels) if size > 1 else 0
            chosen.append(start + offset)
            start += size
        self.windowed += sum(len(group) > 1 for group in groups)
        return [every[i] for i in chosen], rows[chosen]


def _checked(pair: object) -> Pair:
    if isinstance(pair, tuple | list) and len(pair) == 2:
        pair = Pair(*pair)
    if not isinstance(pair, Pair):
        raise InputError(
            f"{reprlib.repr(pair)} is not a pair. Give a list of `Pair`s, or of "
            "(premise, hypothesis) tuples."
        )
    for field, text in (("premise", pair.premise), ("hypothesis", pair.hypothesis)):
        if not isinstance(text, str) or not text.strip():
            where = (
                f"on line {pair.line}"
                if pair.line
                else reprlib.repr((pair.premise, pair.hypothesis))
            )
            fault = "empty" if isinstance(text, str) else f"{reprlib.repr(text)}, not text"
            raise InputError(
                f"In the pair {where}, the {field} is {fault}. Fill it in, or remove the pair."
            )
    return pair
