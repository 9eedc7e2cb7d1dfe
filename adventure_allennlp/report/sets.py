"""The sets that models are scored on."""

import csv
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any

from more_itertools import always_iterable

from adventure_allennlp.errors import InputError
from adventure_allennlp.pairs import Pair, PairSource, as_pairs
from adventure_allennlp.pairs.records import RecordParser
from adventure_allennlp.pairs.two_class import fold, settled
from adventure_allennlp.report.challenge import CHALLENGES, build_challenge
from adventure_allennlp.report.names import by_name, for_each
from adventure_allennlp.report.settings import Settings

# What a set takes from a reader's config.
READING = ("columns", "label_names", "encoding")


@dataclass(frozen=True)
class PairSet:
    """Labelled pairs, each of which says what answers are right for it."""

    name: str
    pairs: list[Pair]
    description: str = ""
    path: str = ""

    @cached_property
    def fingerprint(self) -> str:
        """The same for the same pairs and labels, in any order or format of file."""
        rows = ([pair.premise, pair.hypothesis, *sorted(pair.right_labels)] for pair in self.pairs)
        return sha256(json.dumps(sorted(rows)).encode()).hexdigest()

    @property
    def file_name(self) -> str:
        return Path(self.path).name

    def folded(self) -> "PairSet":
        """With every label but entailment taken as "not entailed"."""
        return replace(self, pairs=[replace(pair, label=fold(pair.label)) for pair in self.pairs])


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
        reading = {name: getattr(self, name) for name in READING}
        found = read_set(self.name, self.path, **reading)
        if self.challenge:
            found = replace(found, pairs=build_challenge(self.challenge, found.pairs, self.path))
        return found.folded() if self.two_class else found


def read_set(name: str, source: PairSource, **reading: Any) -> PairSet:
    """The labelled pairs in a file or a Python object. `reading` is for `as_pairs`."""
    if isinstance(source, PairSet):
        return source
    path = os.path.expanduser(source) if isinstance(source, str | os.PathLike) else ""
    return PairSet(name, settled(as_pairs(path or source, **reading)), path=path)


def read_sets(data: Any, settings: Settings) -> list[PairSet]:
    """One source of pairs, a list of them, or a dict of them by name. None is the known sets."""
    if data is None:
        sets = read_known_sets()
    else:
        sources = by_name(data if _is_several(data, settings) else [data], set_name)
        sets = [read_set(name, source, **settings.reading) for name, source in sources.items()]
    chosen = dict.fromkeys(always_iterable(settings.two_class), True)
    two_class = for_each([each.name for each in sets], chosen, "--two-class", "set")
    return [each.folded() if each.name in two_class else each for each in sets]


def read_known_sets() -> list[PairSet]:
    """The public sets that are under data/."""
    table = Path(__file__).with_name("known_sets.tsv").read_text("utf-8").splitlines()
    sets = [
        replace(SetFile(name, path, challenge or None).read(), description=description)
        for name, path, challenge, description in csv.reader(table[1:], delimiter="\t")
        if Path(path).is_file()
    ]
    if not sets:
        raise InputError(
            f"{Path.cwd() / 'data'} holds none of the known sets. Name your own with "
            "--data NAME=FILE, or download some with `adventure fetch`."
        )
    return sets


def set_name(source: Any) -> str:
    return Path(source).name.partition(".")[0] if isinstance(source, str | os.PathLike) else "data"


def _is_several(data: Any, settings: Settings) -> bool:
    if isinstance(data, Mapping):
        return bool(data) and not RecordParser(False, settings.columns).is_header(map(str, data))
    return bool(isinstance(data, list | tuple) and data) and all(
        isinstance(each, str | os.PathLike) or hasattr(each, "shape") for each in data
    )
