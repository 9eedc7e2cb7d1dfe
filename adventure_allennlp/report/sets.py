"""The sets that models are scored on, and which of them have only two classes."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from adventure_allennlp.errors import InputError
from adventure_allennlp.pairs import Label, Pair, PairSource, as_pairs
from adventure_allennlp.pairs.two_class import is_two_class_set
from adventure_allennlp.report.challenge import CHALLENGES, build_challenge


@dataclass(frozen=True)
class PairSet:
    """Labelled pairs. In a `two_class` set, any label but entailment means "not entailed"."""

    name: str
    pairs: list[Pair]
    two_class: bool = False
    path: str = ""
    description: str = ""

    @property
    def labels(self) -> list[Label]:
        present = {pair.label for pair in self.pairs}
        return [label for label in Label if label in present]


@dataclass(frozen=True)
class SetFile:
    """Where a set comes from: a pair file, or the `challenge` set that is built from it."""

    name: str
    path: str
    challenge: str | None = None
    two_class: bool = False
    columns: Mapping[str, str] | None = None
    label_names: list[str] | Mapping[str, str] | None = None
    encoding: str = "utf-8"

    def __post_init__(self) -> None:
        if self.challenge not in (None, *CHALLENGES):
            raise InputError(
                f"the challenge {self.challenge!r} is not one of {', '.join(CHALLENGES)}."
            )

    def read(self) -> PairSet:
        reading = {"columns": self.columns, "label_names": self.label_names}
        found = read_set(self.name, self.path, encoding=self.encoding, **reading)
        pairs = found.pairs
        if self.challenge:
            pairs = build_challenge(self.challenge, pairs, self.path)
        return replace(found, pairs=pairs, two_class=self.two_class or found.two_class)


def read_set(name: str, source: PairSource, **reading: Any) -> PairSet:
    """The labelled pairs in a file or a Python object. `reading` is for `as_pairs`."""
    path = os.path.expanduser(source) if isinstance(source, str | os.PathLike) else ""
    pairs = list(as_pairs(path or source, **reading))
    names = " ".join([name, *Path(path).parts[-2:]])
    return PairSet(name, pairs, is_two_class_set((pair.label for pair in pairs), names), path)
