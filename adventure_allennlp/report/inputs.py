"""A report's models and sets, each under a name of its own."""

import os
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from adventure_allennlp.classifiers import display_name
from adventure_allennlp.errors import InputError
from adventure_allennlp.pairs.records import RecordParser
from adventure_allennlp.report.known_sets import read_known_sets
from adventure_allennlp.report.sets import PairSet, read_set


class Named(NamedTuple):
    """A model or a source of pairs in a list, with the name that it was given, if any."""

    name: str
    thing: Any


def name_models(models: Any) -> dict[str, Any]:
    """One model, a list of them, or a dict of them by name."""
    named = _named(models if isinstance(models, list | tuple | Mapping) else [models], display_name)
    if not named:
        raise InputError("A report needs a model, and was given none.")
    return named


def read_sets(data: Any, two_class: Collection[str] = (), **reading: Any) -> list[PairSet]:
    """One source of pairs, a list of them, or a dict of them by name. None is the known sets."""
    if data is None:
        sets = read_known_sets()
    else:
        several = _is_several(data, reading.get("columns"))
        sets = [
            source if isinstance(source, PairSet) else read_set(name, source, **reading)
            for name, source in _named(data if several else [data], _set_name).items()
        ]
    names = [pair_set.name for pair_set in sets]
    two_class = [two_class] if isinstance(two_class, str) else two_class
    for name in two_class:
        if name not in names:
            raise InputError(f"--two-class {name}: no such set. The sets are {', '.join(names)}.")
    return [replace(each, two_class=each.two_class or each.name in two_class) for each in sets]


def _is_several(data: Any, columns: Mapping[str, str] | None) -> bool:
    if isinstance(data, Mapping):
        is_pairs = RecordParser(False, columns).is_header(map(str, data))
        return bool(data) and not is_pairs
    return bool(isinstance(data, list | tuple) and data) and all(
        isinstance(each, str | os.PathLike | PairSet | Named) or hasattr(each, "shape")
        for each in data
    )


def _set_name(source: Any) -> str:
    if isinstance(source, PairSet):
        return source.name
    return Path(source).name.partition(".")[0] if isinstance(source, str | os.PathLike) else "data"


def _named(
    things: Sequence[Any] | Mapping[Any, Any], short_name: Callable[[Any], str]
) -> dict[str, Any]:
    """One without a name gets a short one or, where those clash, its path or its number."""
    if isinstance(things, Mapping):
        items = [(str(name), thing) for name, thing in things.items()]
    else:
        items = [each if isinstance(each, Named) else ("", each) for each in things]
    shorts = [short_name(thing) for _, thing in items]
    taken = Counter(given or short for (given, _), short in zip(items, shorts, strict=True))
    named: dict[str, Any] = {}
    for number, ((given, thing), short) in enumerate(zip(items, shorts, strict=True), 1):
        long = os.fspath(thing) if isinstance(thing, str | os.PathLike) else f"{short}_{number}"
        name = given or (short if short and taken[short] == 1 else long)
        if name in named:
            raise InputError(f"{name} is given twice. Give each its own name, as in NAME={long}.")
        named[name] = thing
    return named
