"""A user's function as a classifier."""

import reprlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from adventure_allennlp.classifiers.classifier import Classifier, place_of
from adventure_allennlp.classifiers.labels import find_labels, own_labels, plain_pairs
from adventure_allennlp.classifiers.users_code import failures_named
from adventure_allennlp.errors import InputError
from adventure_allennlp.pairs import Label, Pair
from adventure_allennlp.pairs.labels import LabelNames

Function = Callable[[list[tuple[str, str]]], Any]

_SHAPE = (
    "Return a list with one {label: probability} for each pair, such as "
    '[{"entailment": 0.7, "neutral": 0.2, "contradiction": 0.1}].'
)
_ROUNDING = 0.05


class FunctionClassifier(Classifier):
    """Calls a function from a list of (premise, hypothesis) to a list of {label: probability}.

    Its first answers tell its labels. It gets premises whole, since it alone knows its limit.
    """

    def __init__(
        self, function: Function, name: str, labels: LabelNames | str | None, keep_own: bool = False
    ) -> None:
        self.name = name
        self._function = function
        self._given, self._keep_own = labels, keep_own
        self._classes: list[object] = []
        self._labels: list[Label] = []

    @property
    def labels(self) -> list[Label]:  # type: ignore[override]
        if not self._labels:
            self._score(plain_pairs()[:1])
        return self._labels

    def _score(self, pairs: Sequence[Pair]) -> np.ndarray:
        rows = self._ask(pairs)
        self._labels = self._labels or find_labels(self.name, self._classes, self._given, self._ask)
        return rows

    def _ask(self, pairs: Sequence[Pair]) -> np.ndarray:
        answers = [self._by_class(answer) for answer in self._call(pairs)]
        if not self._classes:
            classes = list(answers[0])
            self._classes = sorted(classes, key=str) if _are_numbered(classes) else classes
            if self._keep_own and own_labels(classes):
                self._given = None
        by_place = self._given and not isinstance(self._given, Mapping)
        is_shuffled = any(list(answer) != self._classes for answer in answers)
        if by_place and is_shuffled and not _are_numbered(self._classes):
            raise InputError(
                f"The function {self.name} gives its classes in no fixed order. Name each, as in "
                f"--model-labels {self._classes[0]}=entailment,..."
            )
        return np.array([self._row(*each) for each in zip(answers, pairs, strict=True)])

    def _call(self, pairs: Sequence[Pair]) -> Sequence[object]:
        with failures_named(f"The function {self.name}"):
            answers = _plain(self._function([(pair.premise, pair.hypothesis) for pair in pairs]))
        if not isinstance(answers, list | tuple):
            raise self._wrong(f"returned {reprlib.repr(answers)}")
        if len(answers) != len(pairs):
            raise self._wrong(f"returned {len(answers):,} answers for {len(pairs):,} pairs")
        return answers

    def _by_class(self, answer: object) -> Mapping[object, Any]:
        answer = _plain(answer)
        by_class = dict(enumerate(answer)) if isinstance(answer, list | tuple) else answer
        if not isinstance(by_class, Mapping) or len(by_class) < 2:
            raise self._wrong(f"answered {reprlib.repr(answer)}")
        return by_class

    def _row(self, answer: Mapping[object, Any], pair: Pair) -> list[float]:
        try:
            row = [float(answer[key]) for key in self._classes]
        except (KeyError, TypeError, ValueError):
            fault = f"which is not a number for each of {', '.join(map(str, self._classes))}"
        else:
            if len(answer) == len(row) and min(row) >= 0 and abs(sum(row) - 1) <= _ROUNDING:
                return row
            fault = "which are not probabilities of the same classes that add up to 1"
        raise self._wrong(f"answered {reprlib.repr(answer)} for {place_of(pair)}, {fault}")

    def _wrong(self, what: str) -> InputError:
        return InputError(f"The function {self.name} {what}. {_SHAPE}")


def _are_numbered(classes: list[object]) -> bool:
    """A function may put the likeliest class first, but LABEL_0 is still the first class."""
    return all(str(name)[-1:].isdecimal() for name in classes)


def _plain(value: Any) -> Any:
    """An array, a tensor or a generator as a list."""
    if isinstance(value, Iterator):
        return list(value)
    return value.tolist() if hasattr(value, "tolist") else value
