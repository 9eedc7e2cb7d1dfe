"""Reading this package's facts about English. Words are split at spaces, with _ inside a phrase."""

import tomllib
from importlib.resources import files
from typing import Any


def read_data(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(name).read_text("utf-8"))


def split_words(text: str) -> list[str]:
    return [word.replace("_", " ") for word in text.split()]


def word_set(text: str) -> frozenset[str]:
    return frozenset(split_words(text))
