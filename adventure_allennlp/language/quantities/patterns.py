"""The units and patterns of `quantities.toml`, and the settings in which a quantity stands."""

import re
import string
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from more_itertools import map_reduce

from adventure_allennlp.knowledge import data

# How far, in characters, the words around a quantity can bear on its reading.
REACH = 48


class Unit(NamedTuple):
    kind: str
    scale: str
    size: int
    singular: str
    plural: str


def _units() -> Iterator[Unit]:
    for kind, scales in data.entry("quantities.units").items():
        for scale, sizes in scales.items():
            for spellings, size in sizes.items():
                for one, _, many in (each.partition("|") for each in data.split(spellings)):
                    yield Unit(kind, scale, size, one, f"{one}s" if many == "s" else many or one)


UNITS = {name: unit for unit in _units() for name in (unit.singular, unit.plural)}
CURRENCIES = data.mapping("quantities.spellings.currencies")
# Position -> phrase -> the comparison that it makes.
BOUNDS = {at: data.inverse(f"quantities.bounds.{at}") for at in ("before", "after", "moments")}

_PATTERNS = data.entry("quantities.patterns")
_CLASSES: dict[str, Iterable[str]] = {
    **data.table("quantities.words"),
    **data.entry("quantities.numbers"),
    "unit": UNITS,
    "duration": [name for name, unit in UNITS.items() if unit.kind == "duration"],
    "currency": CURRENCIES,
    "leading": BOUNDS["before"],
    "trailing": BOUNDS["after"],
    "at_moment": BOUNDS["moments"],
}
# To spare the search, a pattern opens only at a word's edge, and before the quantity ends.
_MAY_OPEN = r"(?!(?<=[a-z])[a-z][^«])(?=[^»]*»)"
_PLAIN = str.maketrans("\t\r\n\xa0\u2009\u202f‐‑–−’«»", '      ----\'""')
_FOLDED = _PLAIN | str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


def fold(text: str) -> str:
    """Lower case with plain spaces and dashes, and every character still in its place."""
    return text.translate(_FOLDED)


@cache
def _expanded(name: str) -> str:
    if name in _PATTERNS:
        return f"(?:{_filled(_PATTERNS[name])})"
    # The longest first. Grouping them by their first letter makes a search several times faster.
    phrases = sorted(_CLASSES[name], key=len, reverse=True)
    groups = map_reduce(phrases, lambda phrase: phrase[0], lambda phrase: re.escape(phrase[1:]))
    choice = "|".join(f"{re.escape(first)}(?:{'|'.join(rest)})" for first, rest in groups.items())
    return rf"(?:(?<![^\W\d_])(?:{choice})(?![^\W\d_]))"


def _filled(template: str | list[str]) -> str:
    choice = template if isinstance(template, str) else "|".join(template)
    return re.sub(r"\{([a-z_]+)\}", lambda slot: _expanded(slot[1]), choice)


@cache
def pattern(template: str) -> re.Pattern[str]:
    """For folded text. The template may name patterns and classes: "{number} {unit}"."""
    return re.compile(_filled(template))


@cache
def _setting(name: str, opening: str) -> re.Pattern[str]:
    """Those of a setting's patterns that open with this mark, or with neither mark."""
    choices = data.entry(f"quantities.settings.{name}")
    choices = [each for each in choices if (each[0] if each[0] in "«»" else "") == opening]
    return re.compile(f"{'' if opening else _MAY_OPEN}(?:{_filled(choices or '(?!)')})", re.I)


def stands_in(text: str, start: int, end: int, *settings: str) -> bool:
    """Whether these characters stand in one of the settings that `quantities.toml` describes."""
    pieces = text[max(0, start - REACH) : start], text[start:end], text[end : end + REACH]
    marked = "{}«{}»{}".format(*(piece.translate(_PLAIN) for piece in pieces))
    return any(
        _setting(name, "«").match(marked, marked.index("«"))
        or _setting(name, "»").match(marked, marked.index("»"))
        or _setting(name, "").search(marked)
        for name in settings
    )
