"""Names for a report's models and sets, and the options that go by those names."""

import os
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

from adventure_allennlp.errors import InputError


def named(items: Iterable[tuple[str, Any]], short_name: Callable[[Any], str]) -> dict[str, Any]:
    """A thing whose name is empty gets a short one or, where those clash, its path or number."""
    rows = [(given, short_name(thing), thing) for given, thing in items]
    taken = Counter(given or short for given, short, _ in rows)
    things: dict[str, Any] = {}
    for number, (given, short, thing) in enumerate(rows, 1):
        # Names go into files that are shared, where a whole path would tell of the machine.
        is_relative = isinstance(thing, str | os.PathLike) and not os.path.isabs(thing)
        long = os.fspath(thing) if is_relative else f"{short}_{number}"
        name = given or (short if short and taken[short] == 1 else long)
        if name in things:
            raise InputError(f"{name} is given twice. Give each its own name, as in NAME=PATH.")
        things[name] = thing
    return things


def by_name(things: Any, short_name: Callable[[Any], str]) -> dict[str, Any]:
    """The same for a dict or a list."""
    if isinstance(things, Mapping):
        return {str(name): thing for name, thing in things.items()}
    return named((("", thing) for thing in things), short_name)


def for_each(names: Collection[str], value: Any, option: str, kind: str) -> dict[str, Any]:
    """Share out one value for all, or a dict of them in which the key None stands for the rest."""
    values = value if isinstance(value, Mapping) else {None: value}
    for name in values.keys() - {None, *names}:
        raise InputError(f"{option} {name}: no such {kind}. The {kind}s are {', '.join(names)}.")
    shares = {name: values.get(name, values.get(None)) for name in names}
    return {name: share for name, share in shares.items() if share is not None}
