"""What every command sees of a model."""

import reprlib
from collections.abc import Iterable, Sequence
from itertools import accumulate, chain
from typing import Any

import numpy as np
from more_itertools import chunked

from adventure_allennlp.classifiers.documents import in_parts
from adventure_allennlp.errors import InputError
from adventure_allennlp.pairs import Label, Pair

# Enough to sort into batches of like length, and few enough for memory to stay flat.
PAIRS_AT_ONCE = 4096


class Classifier:
    """An entailment model. A kind of model writes `_score` and, if it has a limit, `fits`."""

    # What the columns of `probabilities` stand for.
    labels: list[Label]
    # The commit that a model from the Hugging Face Hub was loaded at.
    revision: str | None = None
    # How many pairs so far did not fit.
    windowed = 0

    def fits(self, pair: Pair) -> bool:
        """Whether the model reads all of the pair. This does not run the model."""
        return True

    def probabilities(self, pairs: Iterable[Pair]) -> np.ndarray:
        """A row for each pair, and a column for each of `labels`."""
        parts = [self._score_any(p) for p in chunked(map(_checked, pairs), PAIRS_AT_ONCE)]
        return np.concatenate(parts) if parts else np.empty((0, len(self.labels)), np.float32)

    def _score_any(self, pairs: Sequence[Pair]) -> np.ndarray:
        """A pair that does not fit is read claim by claim, and its weakest claim decides."""
        groups = [[pair] if self.fits(pair) else self._in_parts(pair) for pair in pairs]
        rows = self._finite(list(chain.from_iterable(groups)))
        if len(rows) == len(pairs):
            return rows
        support = self.labels.index(Label.ENTAILMENT) if Label.ENTAILMENT in self.labels else 0
        by_pair = np.split(rows, list(accumulate(map(len, groups[:-1]))))

        def strength(row: np.ndarray) -> tuple[bool, float]:
            """Of three classes, entailment can win a claim with less than it loses another with."""
            return row.argmax() == support, row[support]

        return np.array([min(each, key=strength) for each in by_pair])

    def _in_parts(self, pair: Pair) -> list[Pair]:
        self.windowed += 1
        return in_parts(pair, self.fits)

    def _finite(self, pairs: Sequence[Pair]) -> np.ndarray:
        rows = np.concatenate([self._score(part) for part in chunked(pairs, PAIRS_AT_ONCE)])
        if not np.isfinite(rows).all():
            raise InputError(
                "The model gives probabilities that are not numbers, so its training diverged. "
                "Train it again with a lower learning rate."
            )
        return rows

    def _score(self, pairs: Sequence[Pair]) -> np.ndarray:
        raise NotImplementedError


def answer_of(labels: Sequence[Label], row: np.ndarray) -> dict[str, Any]:
    """`label`, and `probs` by label name."""
    probs = dict(sorted(zip(map(str, labels), row.tolist(), strict=True)))
    return {"label": labels[int(row.argmax())].value, "probs": probs}


def place_of(pair: Pair) -> str:
    """For a message."""
    return f"line {pair.line}" if pair.line else reprlib.repr((pair.premise, pair.hypothesis))


def first_sentence(error: Exception) -> str:
    """Of a library's message, for ours."""
    first = str(error).strip().partition("\n")[0].partition(". ")[0]
    return first.rstrip(".") or type(error).__name__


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
            fault = "empty" if isinstance(text, str) else f"{reprlib.repr(text)}, not text"
            raise InputError(
                f"In {place_of(pair)}, the {field} is {fault}. Fill it in, or remove the pair."
            )
    return pair
