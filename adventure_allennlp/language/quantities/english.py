"""The facts in `english.toml`, and the words around a place in a text."""

import re
import string
import tomllib
from collections.abc import Iterable
from fractions import Fraction
from importlib.resources import files
from typing import NamedTuple

FACTS = tomllib.loads(files(__package__).joinpath("english.toml").read_text("utf-8"))

# How far, in characters, the words around a quantity can bear on its reading.
REACH = 48


class Unit(NamedTuple):
    kind: str
    scale: str
    size: int
    singular: str
    plural: str


def entries(listed: str) -> list[str]:
    return listed.split(", ")


def _units() -> dict[str, Unit]:
    units = {}
    for kind, scales in FACTS["units"].items():
        for scale, sizes in scales.items():
            for spellings, size in sizes.items():
                for spelling in entries(spellings):
                    singular, _, plural = spelling.partition("/")
                    if len(plural) <= 1 and plural != "s":  # no plural, or "km/h"
                        singular = plural = spelling
                    plural = singular + "s" if plural == "s" else plural
                    units[singular] = units[plural] = Unit(kind, scale, size, singular, plural)
    return units


UNITS = _units()
WORDS = {name: frozenset(entries(listed)) for name, listed in FACTS["words"].items()}
# Position -> phrase -> the comparison that it makes.
BOUNDS = {
    position: {phrase: sign for sign, listed in table.items() for phrase in entries(listed)}
    for position, table in FACTS["bounds"].items()
}
ROUGH = {
    tuple(row["scales"]): (Fraction(row["low"]), Fraction(row["high"])) for row in FACTS["rough"]
}

_FOLDED = str.maketrans(
    string.ascii_uppercase + "\t\r\n\xa0\u2009\u202f" + "‐‑–−" + "’",
    string.ascii_lowercase + " " * 6 + "-" * 4 + "'",
)
_TOKEN = re.compile(r"\w+|\S")


def fold(text: str) -> str:
    """Lower case with plain spaces and dashes, and every character still in its place."""
    return text.translate(_FOLDED)


def any_of(phrases: Iterable[str]) -> str:
    """A pattern for the longest of the phrases."""
    ordered = sorted(phrases, key=lambda phrase: (-len(phrase), phrase))
    return "(?:" + "|".join(map(re.escape, ordered)) + ")"


def before(text: str, position: int) -> list[str]:
    """The four words or marks before a position, nearest first, padded with empty strings."""
    found = _TOKEN.findall(text, max(0, position - REACH), position)
    return [*reversed(found), "", "", "", ""][:4]


def after(text: str, position: int) -> list[str]:
    """The four words or marks after a position, padded with empty strings."""
    return [*_TOKEN.findall(text, position, position + REACH), "", "", "", ""][:4]


def ending_at(pattern: re.Pattern[str], text: str, position: int) -> re.Match[str] | None:
    return pattern.search(text, max(0, position - REACH), position)


def is_plural(word: str) -> bool:
    if word in WORDS["function_words"] or word in WORDS["determiners"]:
        return False
    regular = len(word) > 2 and word.endswith("s") and not word.endswith(("ss", "us", "is"))
    return regular or word in WORDS["irregular_plurals"]


def starts_plural(words: list[str]) -> bool:
    """Whether the words begin with a plural noun, or with modifiers and then one."""
    for word in words[:3]:
        if is_plural(word):
            return True
        if word in WORDS["after_counts"]:
            continue
        if not word.isalpha() or word in WORDS["function_words"] or word in WORDS["determiners"]:
            break
    return False


def cased_like(model: str, text: str) -> str:
    if model.isupper() and len(model) > 1:
        return text.upper()
    return text[:1].upper() + text[1:] if model[:1].isupper() else text
