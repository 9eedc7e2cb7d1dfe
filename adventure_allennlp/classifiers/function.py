"""A user's function as a classifier."""

import os
import reprlib
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from adventure_allennlp.classifiers.classifier import BaseClassifier
from adventure_allennlp.classifiers.labels import (
    given_labels,
    own_labels,
    plain_pairs,
    unknown_labels,
)
from adventure_allennlp.errors import InputError
from adventure_allennlp.files import missing_file
from adventure_allennlp.pairs import Label, Pair
from adventure_allennlp.pairs.labels import LabelNames

Function = Callable[[list[tuple[str, str]]], Any]

_SHAPE = (
    "Return a list with one {label: probability} for each pair, such as "
    '[{"entailment": 0.7, "neutral": 0.2, "contradiction": 0.1}].'
)
_ROUNDING = 0.05


class FunctionClassifier(BaseClassifier):
    """Calls a function from a list of (premise, hypothesis) to a list of {label: probability}.

    Its first answers tell its labels. It gets premises whole, since it alone knows its limit.
    """

    def __init__(self, function: Function, name: str, labels: LabelNames | str | None) -> None:
        self.name = name
        self._function = function
        self._given = labels
        self._classes: list[object] = []
        self._goes_by_place = False
        self._labels: list[Label] = []

    @property
    def labels(self) -> list[Label]:  # type: ignore[override]
        if not self._labels:
            self._score(plain_pairs()[:1])
        return self._labels

    def _score(self, pairs: Sequence[Pair]) -> np.ndarray:
        rows = self._ask(pairs)
        if not self._labels:
            self._labels = self._find_labels()
        return rows

    def _find_labels(self) -> list[Label]:
        if own := own_labels(self._classes):
            return own
        if self._given:
            return given_labels(self.name, self._classes, self._given)
        raise unknown_labels(self.name, self._classes, self._ask)

    def _ask(self, pairs: Sequence[Pair]) -> np.ndarray:
        try:
            result = self._function([(pair.premise, pair.hypothesis) for pair in pairs])
            if isinstance(result, Iterator):
                result = list(result)
        except InputError:
            raise
        except Exception as error:
            raise InputError(f"The function {self.name} failed: {_described(error)}") from error
        answers = _plain(result)
        if not isinstance(answers, list | tuple):
            raise self._wrong(f"returned {reprlib.repr(result)}")
        if len(answers) != len(pairs):
            raise self._wrong(f"returned {len(answers):,} answers for {len(pairs):,} pairs")
        by_class = [self._by_class(answer) for answer in answers]
        if not self._classes:
            classes = list(dict.fromkeys(key for answer in by_class for key in answer))
            # A function may put the likeliest class first, but LABEL_0 is still the first class.
            is_numbered = all(str(key)[-1:].isdecimal() for key in classes)
            self._classes = sorted(classes, key=str) if is_numbered else classes
            self._goes_by_place = not (
                is_numbered or own_labels(classes) or isinstance(self._given, Mapping)
            )
        if self._goes_by_place and self._given and any(list(a) != self._classes for a in by_class):
            raise InputError(
                f"The function {self.name} gives its classes in no fixed order. Name each, as in "
                f"--model-labels {self._classes[0]}=entailment,..."
            )
        return np.array([self._row(*each) for each in zip(by_class, pairs, strict=True)])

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
        where = f"line {pair.line}" if pair.line else reprlib.repr((pair.premise, pair.hypothesis))
        raise self._wrong(f"answered {reprlib.repr(answer)} for {where}, {fault}")

    def _wrong(self, what: str) -> InputError:
        return InputError(f"The function {self.name} {what}. {_SHAPE}")


def import_function(name: str) -> Function:
    """The function that `module:function` or `path/file.py:function` names."""
    module, _, attribute = os.path.expanduser(name).rpartition(":")
    folder = Path.cwd()
    if module.endswith(".py"):
        if not Path(module).exists():
            raise missing_file(module)
        folder, module = Path(module).absolute().parent, Path(module).stem
    # A console script, unlike `python -m`, does not look in the current folder.
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))
    try:
        imported = import_module(module)
    except Exception as error:
        if isinstance(error, ModuleNotFoundError) and f"{module}.".startswith(f"{error.name}."):
            raise InputError(
                f"{name}: there is no module {module} in {folder} or among the installed packages."
            ) from None
        raise InputError(f"{name}: importing {module} failed: {_described(error)}") from error
    function: Any = imported
    for part in attribute.split("."):
        function = getattr(function, part, None)
    if not callable(function):
        raise InputError(f"{name}: {imported.__file__ or module} has no function {attribute}.")
    return function


def _plain(value: Any) -> Any:
    """An array or a tensor as a list."""
    return value.tolist() if hasattr(value, "tolist") else value


def _described(error: Exception) -> str:
    frame = traceback.extract_tb(error.__traceback__)[-1]
    inside = frame.filename != __file__ and not frame.filename.startswith("<frozen")
    place = f" ({frame.filename}, line {frame.lineno})" if inside else ""
    return f"{type(error).__name__}: {error}{place}"
