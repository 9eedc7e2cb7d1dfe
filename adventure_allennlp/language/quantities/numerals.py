"""Reading a number, and writing another in the same style."""

import re
from fractions import Fraction
from functools import lru_cache

from text_to_num import text2num

from adventure_allennlp.knowledge import data
from adventure_allennlp.language.quantities.patterns import fold

SMALL, TENS, ORDINALS = (
    data.series(f"quantities.words.{n}") for n in ("small", "tens", "ordinals")
)
_MULTIPLIERS = data.entry("quantities.numbers.multipliers")
_ALL_MULTIPLIERS = _MULTIPLIERS | data.entry("quantities.numbers.money_multipliers")
_TWICE = re.compile(r"(.+?)( ?\( ?)(.+?)( ?\))")
_IN_DIGITS = re.compile(r"([\d., ]*\d) ?[a-z]*")


@lru_cache(10_000)
def read_number(written: str) -> Fraction | None:
    """The value of folded text that has the form of a number, or None if it is not one number."""
    if twice := _TWICE.fullmatch(written):
        value = read_number(twice[1])
        return value if value == read_number(twice[3]) else None
    if parts := _IN_DIGITS.fullmatch(written):
        is_code = re.match(r"0\d", written)
        may_be_list = " , " in written and " , 0" not in written
        digits = Fraction(re.sub("[ ,]", "", parts[1]))
        return None if is_code or may_be_list else digits * multiplier(written)
    words = re.sub(r"^an?\b", "one", written).replace("-", " ").split()
    dozens = words[-1] == "dozen"
    try:
        return Fraction(text2num(" ".join(words[: len(words) - dozens]), "en") * 12**dozens)
    except ValueError:
        return None


def multiplier(written: str) -> int:
    """What the last word multiplies by: a million for "2 million" and "2m", else 1."""
    return int(_ALL_MULTIPLIERS.get(re.split("[^a-z]", written)[-1], 1))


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
    word, size = [each for each in _MULTIPLIERS.items() if each[1] <= value][-1]
    head = spell(value / int(size))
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


def write_ordinal(place: int, *, in_digits: bool) -> str:
    if not in_digits and place <= len(ORDINALS):
        return ORDINALS[place - 1]
    ending = "th" if place % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(place % 10)
    return f"{place}{ending or 'th'}"


def cased_like(model: str, text: str) -> str:
    if model.isupper() and len(model) > 1:
        return text.upper()
    return text[:1].upper() + text[1:] if model[:1].isupper() else text
