"""Reading a number, and writing another in the same style."""

import re
from fractions import Fraction

from adventure_allennlp.language.quantities.english import FACTS, any_of, cased_like, entries, fold

SMALL, TENS, ORDINALS = (entries(FACTS["numbers"][name]) for name in ("small", "tens", "ordinals"))
MULTIPLIERS, MONEY_MULTIPLIERS = (
    {word: int(size) for word, size in FACTS["numbers"][name].items()}
    for name in ("multipliers", "money_multipliers")
)

_MULTIPLIER = any_of(MULTIPLIERS)
_WORD = any_of(SMALL + TENS)
_DIGITS = r"(?:\d{1,3}(?:(?:,| , )\d{3}(?!\d)){1,5}|\d{1,15})(?:\.\d{1,9})?"
_JOINT = r"(?:(?:(?<=hundred)|(?<=thousand)) and | - |[ -])"
_WORDS = rf"(?:{_WORD}|a(?= {_MULTIPLIER}\b))(?:{_JOINT}(?:{_WORD}|{_MULTIPLIER})\b){{0,14}}\b"
# Contracts give a number twice: "thirty (30)".
NUMBER = (
    rf"(?:{_WORDS}(?: ?\( ?{_DIGITS} ?\))?"
    rf"|{_DIGITS}(?: ?{_MULTIPLIER}\b| \( ?{_WORDS} ?\))?)"
)
_TWICE = re.compile(r"(.+?)( ?\( ?)(.+?)( ?\))")
_IN_DIGITS = re.compile(rf"({_DIGITS})( ?)([a-z]*)")


def read_number(written: str) -> Fraction | None:
    """The value of folded text that matches `NUMBER`, or None if it is not one number."""
    if twice := _TWICE.fullmatch(written):
        value = read_number(twice[1])
        return value if value == read_number(twice[3]) else None
    if parts := _IN_DIGITS.fullmatch(written):
        is_code = re.match(r"0\d", written)
        may_be_list = " , " in written and " , 0" not in written
        if is_code or may_be_list:
            return None
        return Fraction(re.sub("[ ,]", "", parts[1])) * multiplier(written)
    words = ["one" if word == "a" else word for word in written.replace("-", " ").split()]
    if len(words) == 1 and words[0] in SMALL:
        return Fraction(SMALL.index(words[0]))
    if len(words) == 2 and words[0] in SMALL and words[1] in MULTIPLIERS:
        return Fraction(SMALL.index(words[0]) * MULTIPLIERS[words[1]])
    from text_to_num import text2num

    try:
        return Fraction(text2num(" ".join(words), "en"))
    except ValueError:
        return None


def multiplier(written: str) -> int:
    """What the last word multiplies by: a million for "2 million" and "2m", else 1."""
    word = re.split("[^a-z]", written)[-1]
    return MULTIPLIERS.get(word) or MONEY_MULTIPLIERS.get(word, 1)


def last_place(written: str) -> Fraction:
    """The worth of the last place written: 0.01 for "4.50", and 100,000 for "2.5 million"."""
    decimals = re.search(r"\.(\d+)", written)
    return Fraction(multiplier(written), 10 ** len(decimals[1]) if decimals else 1)


def spell(value: Fraction) -> str | None:
    """The number in words, where a writer would use them: "forty-two", "two million"."""
    if value.denominator != 1:
        return None
    if value < 20:
        return SMALL[int(value)]
    if value < 100:
        tens, ones = divmod(int(value), 10)
        return TENS[tens - 2] + (f"-{SMALL[ones]}" if ones else "")
    word, size = [each for each in MULTIPLIERS.items() if each[1] <= value][-1]
    head = spell(value / size)
    return head and f"{head} {word}"


def write_like(model: str, value: Fraction) -> str | None:
    """The value in the style of the number `model`, or None if that style cannot hold it."""
    if twice := _TWICE.fullmatch(model):
        first, second = write_like(twice[1], value), write_like(twice[3], value)
        return first and second and first + twice[2] + second + twice[4]
    folded = fold(model)
    parts = _IN_DIGITS.fullmatch(folded)
    if not parts:
        words = spell(value)
        return words and cased_like(model, words)
    if value % last_place(folded):
        return None
    places = len(parts[1].partition(".")[2])
    grouping = "," if "," in model or len(parts[1].partition(".")[0]) < 4 else ""
    digits = f"{float(value / multiplier(folded)):{grouping}.{places}f}"
    return digits.replace(",", " , " if " , " in model else ",") + model[parts.end(1) :]


def write_ordinal_like(model: str, place: int) -> str | None:
    if not model[0].isdigit():
        return cased_like(model, ORDINALS[place - 1]) if place <= len(ORDINALS) else None
    ending = "th" if place % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(place % 10)
    return str(place) + cased_like(model[-2:], ending or "th")
