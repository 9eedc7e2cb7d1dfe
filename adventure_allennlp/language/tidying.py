"""Text as people type it, turned into text as the parser was trained on it.

The tidy text is only parsed. Each of its characters knows its place in the original, so that an
edit still changes nothing but its own characters.
"""

import re
from typing import NamedTuple

from adventure_allennlp.knowledge import data

# A bullet, or the number or letter of an item in a list.
ITEM_MARK = r"\s*(?:[-*+>•·▪◦‣–—]+\s+|[•·▪◦‣]|(?:\d{1,2}(?:\.\d{1,2})*[.)]|\(\w{1,4}\)|[a-z]\))\s+)"

_UNTIDY = re.compile(
    rf"(?P<nothing>^(?:{ITEM_MARK})+|^\s+|\s+$|[\u200b\ufeff\u00ad])"
    r"|(?P<apostrophe>(?<=\w)(?: ?[‘’´`ʼ′＇] ?| ' ?|' )(?=(?:t|s|re|ve|ll|d|m)\b)|(?<=\w)’)"
    r"|(?P<space>\s{2,}|[^\S ])",
    re.IGNORECASE,
)
_REPLACEMENTS = {"nothing": "", "apostrophe": "'", "space": " "}
_EMPHASISED = data.words("english.spelling.emphasised")
_CAPITALS = re.compile(r"\b[A-Z]{2,}(?:'[A-Z]{1,2})?\b|(?<=\w')[A-Z]{1,2}\b")
_OPENING = re.compile(r"""^["'“(]*[a-z]+(?![\w])|\bi\b(?!\.)""")


class Tidy(NamedTuple):
    text: str
    # For each character, where it was in the original. A full stop that was added has no place.
    places: list[int] | range


def tidy(original: str) -> Tidy:
    text, places = _respaced(original)
    if text.isupper():
        text = "".join(lower if len(lower := each.lower()) == 1 else each for each in text)
    else:
        text = _CAPITALS.sub(_unemphasised, text)
    text = _OPENING.sub(lambda word: word[0].title(), text)
    if text.endswith((";", ",", ":")):  # As an item of a list may.
        text, places = text[:-1], places[:-1]
        text += "."
    elif text[-1:].isalnum() or text.endswith("%"):
        text += "."
    return Tidy(text, places)


def _respaced(original: str) -> tuple[str, list[int] | range]:
    pieces: list[str] = []
    places: list[int] = []
    done = 0
    for match in _UNTIDY.finditer(original):
        new = _REPLACEMENTS[str(match.lastgroup)]
        pieces += (original[done : match.start()], new)
        places += range(done, match.start() + len(new))
        done = match.end()
    if not pieces:
        return original, range(len(original))
    return "".join(pieces) + original[done:], [*places, *range(done, len(original))]


def _unemphasised(word: re.Match[str]) -> str:
    lower = word[0].lower()
    is_ending = word.string[word.start() - 1 : word.start()] == "'"
    return lower if is_ending or lower.endswith("n't") or lower in _EMPHASISED else word[0]
