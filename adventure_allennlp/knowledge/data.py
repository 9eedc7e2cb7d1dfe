"""Facts about English, from the TOML files beside this one.

A name is a file and then its keys: "english.verbs.postures". In a value, words are separated by
spaces, with _ inside a phrase.
"""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def entry(name: str) -> Any:
    """A whole file, a table or a value, as TOML has it. It is shared, so do not change it."""
    above, _, key = name.rpartition(".")
    if above:
        return entry(above)[key]
    return tomllib.loads(files(__package__).joinpath(f"{name}.toml").read_text("utf-8"))


def split(text: str) -> list[str]:
    return [word.replace("_", " ") for word in text.split()]


def series(name: str) -> list[str]:
    """The words of a class, in order."""
    return split(entry(name))


@cache
def words(name: str) -> frozenset[str]:
    return frozenset(series(name))


def mapping(name: str) -> dict[str, str]:
    """A class that is written as `word=other`."""
    return dict(item.split("=") for item in series(name))


def table(name: str) -> dict[str, list[str]]:
    """The words under each key of a table."""
    return {key: split(text) for key, text in entry(name).items()}


def inverse(name: str) -> dict[str, str]:
    """For each word of a table, the key that it is under."""
    return {word: key for key, found in table(name).items() for word in found}


def any_of(phrases: Iterable[str]) -> str:
    """A pattern for any of these as whole words, in any case, the longest first."""
    ordered = sorted(phrases, key=lambda phrase: (-len(phrase), phrase))
    return rf"(?i:\b(?:{'|'.join(map(re.escape, ordered))})\b)"
