"""Finding counts, money, per cents, durations, measures, ranks and ordinals."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from adventure_allennlp.language.quantities.english import (
    BOUNDS,
    FACTS,
    REACH,
    UNITS,
    WORDS,
    Unit,
    after,
    any_of,
    before,
    ending_at,
    is_plural,
    starts_plural,
)
from adventure_allennlp.language.quantities.intervals import Interval, closed
from adventure_allennlp.language.quantities.numerals import (
    MONEY_MULTIPLIERS,
    NUMBER,
    ORDINALS,
    last_place,
    multiplier,
    read_number,
)
from adventure_allennlp.language.quantities.quantity import Kind, Monotony, Quantity, Span

_SIGN = any_of(FACTS["currencies"])
_UNIT = any_of(UNITS) + r"(?![^\W_])"
_TRAILING = any_of(BOUNDS["after"]) + r"(?!\w| than| ?[\d$])"
_NUMBER = re.compile(rf"(?<!\d)(?:(?<![^\W\d])|(?=\d))(?:{NUMBER}|an?(?= {_UNIT}))")
_CURRENCY = re.compile(rf"(?<![a-z])({_SIGN}) ?$")
_MONEY_MULTIPLIER = re.compile(rf" ?{any_of(MONEY_MULTIPLIERS)}\b")
_RANGE = re.compile(rf"(?: ?({_UNIT}))?( and | to | or | ?- ?)(?:({_SIGN}) ?)?({NUMBER})")
_TAIL = re.compile(rf"(?: ?({_TRAILING}))?(?:(?: - |-| {{0,3}})({_UNIT})(?: ({_TRAILING}))?)?")
_LEADING = re.compile(rf"(?<![\w-])({any_of([*BOUNDS['before'], 'between', 'top'])}) {{0,3}}$")
# Marks that make a number part of a code, a version, a ratio, a sum or a longer number.
_JOINED_BEFORE = re.compile(r"(?:[\w#§@/\\^*=+$¥'.<>±-]|[#§] |\d[,:]|\d ?[:/*+x×-] ?|\d \. |\d )$")
_JOINED_AFTER = re.compile(r"[\w@^]|[.,:]\d| ?[:/*+x×-] ?\d| \. \d| \d| and (?:a|one)[ -]half")
_AMOUNT_BEFORE = re.compile(
    rf"(?:(?P<sign>{_SIGN}) ?(?:{NUMBER})|(?:{NUMBER}|\ban?)[ -]?(?P<unit>{_UNIT}))(?:,| and)? $"
)
_AMOUNT_AFTER = re.compile(rf"(?:,| and)? (?:{NUMBER})[ -]?(?P<unit>{_UNIT})")
_LATE_BOUND = re.compile(r"(?: [a-z]+){1,2} or (?:more|less|fewer|so)\b")
_ITEM = re.compile(r"\d{1,3}")
_ORDINAL = re.compile(rf"(?<![\w.,/-])(?:{any_of(ORDINALS)}|[1-9]\d?(?:st|nd|rd|th))(?![\w-])")

# The narrowest and widest readings of each vague bound, as multiples of its number.
_BIT, _LOW, _HIGH = Fraction(1, 100), Fraction(3, 5), Fraction(3, 2)
_READINGS = {
    "about": (closed(1 - _BIT, 1 + _BIT), closed(_LOW, _HIGH)),
    "nearly": (Interval((1 - _BIT, 0), (1, -1)), closed(_LOW, 1)),
    "just over": (Interval((1, 1), (1 + _BIT, 0)), Interval((1, 1), (_HIGH, 0))),
    "well over": (Interval(low=(2, 0)), Interval(low=(1, 1))),
    "well under": (Interval(high=(_LOW / 2, 0)), Interval(high=(1, -1))),
}


@dataclass
class _Phrase:
    """A number, as the words that belong to it are gathered."""

    start: int
    end: int
    number: Span
    low: Fraction | None
    high: Fraction | None = None
    joint: str = ""  # the word or dash inside a range
    unit: Unit | None = None
    unit_span: Span | None = None
    bound: str = ""
    bound_span: Span | None = None
    sign: str = ""


def find_amounts(text: str, folded: str) -> Iterator[Quantity]:
    position = 0
    while match := _NUMBER.search(folded, position):
        phrase = _gather_number(folded, match)
        is_sure = _gather_bound(folded, phrase)
        position = phrase.end
        if not is_sure or not _is_whole_amount(folded, phrase) or _is_in_compound(folded, phrase):
            continue
        if _measures(text, phrase) if phrase.unit else _counts(text, phrase):
            yield from _denoted(folded, phrase)


def find_ordinals(text: str, folded: str) -> Iterator[Quantity]:
    for match in _ORDINAL.finditer(folded):
        start, end = match.span()
        following = after(text, end)[0]
        is_name = text[start].isupper() or not following.islower()
        if (
            is_name
            or before(folded, start)[0] not in WORDS["possessors"]
            or following in WORDS["ordinal_idioms"]
            or following in WORDS["function_words"]
            or _NUMBER.match(following)
        ):
            continue
        place = int(match[0][:-2]) if match[0][0].isdigit() else ORDINALS.index(match[0]) + 1
        yield Quantity(
            start=start,
            end=end,
            kind=Kind.ORDINAL,
            monotony=Monotony.PLAIN,
            bound=None,
            number=(start, end),
            scale="place",
            values=closed(place, place),
            widest=closed(place, place),
        )


def _gather_number(folded: str, match: re.Match[str]) -> _Phrase:
    """The number or range, with its currency, its unit and any bound that follows it."""
    start, end = match.span()
    currency = ending_at(_CURRENCY, folded, start)
    if currency and match[0][-1].isdigit() and (short := _MONEY_MULTIPLIER.match(folded, end)):
        end = short.end()
    value = Fraction(1) if match[0] in WORDS["articles"] else read_number(folded[start:end])
    phrase = _Phrase(start, end, (start, end), value)
    if currency:
        phrase.start, phrase.unit_span = currency.start(), currency.span(1)
        phrase.unit = UNITS[FACTS["currencies"][currency[1]]]
    second = _RANGE.match(folded, end)
    if second and _is_range(folded, phrase, second):
        phrase.joint, phrase.high = second[2].strip(), read_number(second[4])
        phrase.number, phrase.end = (start, second.end()), second.end()
        shared = multiplier(second[4])  # "5 to 10 million"
        if value and phrase.high and multiplier(match[0]) == 1 and value * shared < phrase.high:
            phrase.low = value * shared
    tail = _TAIL.match(folded, phrase.end)
    assert tail  # every part of it is optional
    phrase.end = tail.end()
    if tail[2]:
        if phrase.unit and phrase.unit.scale != UNITS[tail[2]].scale:
            phrase.low = None
        phrase.unit, phrase.unit_span = _in_context(UNITS[tail[2]], folded, start), tail.span(2)
    if second and phrase.joint and second[1] and UNITS[second[1]] != UNITS.get(tail[2]):
        phrase.low = None
    if trailing := tail[1] or tail[3]:
        phrase.bound, phrase.sign = trailing, BOUNDS["after"][trailing]
        phrase.bound_span = tail.span(1 if tail[1] else 3)
    return phrase


def _is_range(folded: str, phrase: _Phrase, second: re.Match[str]) -> bool:
    if second[2] == " and ":
        return before(folded, phrase.start)[0] == "between"
    if second[1] and second[2] != " or ":  # not "3% to $45" or "5 miles to 3 towns"
        tail = _TAIL.match(folded, second.end())
        return bool(tail and tail[2] and UNITS[tail[2]].kind == UNITS[second[1]].kind)
    return not (second[2] == " to " and phrase.unit and not second[3])  # "$5 to 10 people"


def _in_context(unit: Unit, folded: str, position: int) -> Unit:
    """Pounds as weight or as money, where the words nearby say which."""
    if unit.scale != "pounds":
        return unit
    nearby = set(re.findall("[a-z]+", folded[max(0, position - REACH) : position + REACH]))
    weighs, pays = (bool(nearby & WORDS[cues]) for cues in ("weighing", "paying"))
    return unit if weighs == pays else UNITS["lb" if weighs else "gbp"]


def _gather_bound(folded: str, phrase: _Phrase) -> bool:
    """Adds the bound before the number. False where it is unsure whether that is one."""
    match = ending_at(_LEADING, folded, phrase.start)
    if not match:
        return True
    word, kind = match[1], phrase.unit.kind if phrase.unit else Kind.COUNT
    if word == "between" and not phrase.joint:
        return not phrase.unit
    if (
        word in WORDS["deadlines"]
        and kind != Kind.DURATION
        and (word, kind) != ("within", "measure")
    ):
        return word in ("within", "after") and kind == Kind.COUNT
    if phrase.bound or (phrase.joint and word != "between"):
        return False
    phrase.start, phrase.bound, phrase.bound_span = match.start(), word, match.span(1)
    phrase.sign = "<=" if word == "top" else BOUNDS["before"].get(word, "=")
    previous = before(folded, phrase.start)[0]
    if word not in WORDS["prepositions"]:
        return not ending_at(_LEADING, folded, phrase.start) or word == "top"
    if word == "over" and kind == Kind.DURATION:
        return bool({previous, after(folded, phrase.end)[0]} & WORDS["lasting"])
    if kind == Kind.DURATION and previous.startswith(("tak", "took")):
        return True
    if previous in WORDS["governors"] or ending_at(_LEADING, folded, phrase.start):
        return False
    if word in ("up to", "close to") and previous in WORDS["changes"]:
        return False
    # Few things are more often a place or a topic than a bound: "under two contracts".
    is_few = kind == Kind.COUNT and (phrase.low or 0) < 10 and word != "up to"
    return not is_few or not starts_plural(after(folded, phrase.end))


def _is_whole_amount(folded: str, phrase: _Phrase) -> bool:
    """False for a piece of something longer, and for an idiom."""
    previous, following = before(folded, phrase.start)[0], after(folded, phrase.end)[0]
    joined = ending_at(_JOINED_BEFORE, folded, phrase.start)
    # A bound may follow a number: "in 2020 more than 5".
    if joined and not (phrase.bound and joined[0].endswith(" ")):
        return False
    if _JOINED_AFTER.match(folded, phrase.end) or _LATE_BOUND.match(folded, phrase.end):
        return False
    if (
        previous in WORDS["fragments_before"]
        or folded[phrase.start : phrase.end] in WORDS["unit_idioms"]
    ):
        return False
    if not phrase.unit_span and following in WORDS["fragments_after"]:
        return False
    if folded[slice(*phrase.number)] in WORDS["articles"]:
        return bool(phrase.bound) and phrase.bound not in ("after", "some", "top")
    if phrase.joint:
        is_told = phrase.bound == "between" or (
            phrase.joint != "or"
            and previous not in WORDS["changes"]
            and bool(phrase.unit or is_plural(following))
        )
        return is_told and bool(phrase.high) and (phrase.low or 0) < (phrase.high or 0)
    return True


def _is_in_compound(folded: str, phrase: _Phrase) -> bool:
    """As either half of "5 feet 10 inches" or "two hours and ten minutes" is."""
    if not (own := phrase.unit):
        return False
    others = []
    if left := ending_at(_AMOUNT_BEFORE, folded, phrase.number[0]):
        others.append(UNITS[left["unit"] or FACTS["currencies"][left["sign"]]])
    if right := _AMOUNT_AFTER.match(folded, phrase.end):
        others.append(UNITS[right["unit"]])
    return any(
        other != own and (other.scale == own.scale or other.kind == own.kind == Kind.DURATION)
        for other in (_in_context(each, folded, phrase.start) for each in others)
    )


def _measures(text: str, phrase: _Phrase) -> bool:
    """False where one letter is not surely a unit: "5G", "3M", "5m people"."""
    start, end = phrase.unit_span or (0, 0)
    letter = text[start:end]
    if len(letter) != 1 or not letter.isalpha():
        return True
    return letter.islower() and (letter != "m" or start > phrase.number[1])


def _counts(text: str, phrase: _Phrase) -> bool:
    """Whether a number with no unit counts things, and is not a name, a year or a pronoun."""
    written = text[slice(*phrase.number)].lower()
    left, right = before(text, phrase.start), after(text, phrase.end)
    previous, following = left[0].lower(), [word.lower() for word in right]
    if text.startswith(("-", "/", "'", "’"), phrase.end) or following[0] in ("-", "]"):
        return False
    is_year = bool(re.fullmatch(r"1[0-9]\d\d|20\d\d", written))
    if phrase.bound:
        return not is_year or (starts_plural(following) and phrase.bound not in ("about", "around"))
    if is_year and (int(written) % 100 or int(written) > 1500):
        return False
    is_grammar = previous in WORDS["function_words"] or previous in WORDS["determiners"]
    is_grammar = is_grammar or previous in WORDS["openers"]
    is_period = previous in UNITS and left[1].lower() in WORDS["determiners"]  # "last year 500"
    if previous in WORDS["articles"] or (previous in WORDS["labels"] and not is_period):
        return False
    if (previous == "." and left[1].lower() in WORDS["labels"] and written[0].isdigit()) or (
        previous in ("and", "or", ",", "to", "through") and _ITEM.fullmatch(left[1])
    ):
        return False  # "No. 5", "sections 3 and 4"
    is_prose = text[phrase.start].islower() or (left[0] + right[0]).isupper()
    if left[0][:1].isupper() and not is_grammar and not (is_prose and starts_plural(following)):
        return False  # "Windows 10"
    is_noun = following[0].isalpha() and following[0] not in WORDS["function_words"]
    if written == "one":
        is_pronoun = previous in WORDS["determiners"] - {"only", "just"} or not is_noun
        return not (is_pronoun or is_plural(following[0]) or following[0] in WORDS["determiners"])
    if right[0].istitle() and not (
        is_plural(following[0]) and (is_grammar or is_prose or not previous)
    ):
        return False  # "10 Downing Street", "2 The Term"
    if re.fullmatch(r"\d+\.\d+", written) and previous not in WORDS["copulas"]:
        return right[0].islower() and starts_plural(following)  # not a clause's number
    if is_noun:
        return following[0] not in WORDS["labels"] or is_plural(following[0]) or written == "1"
    return following[0] == "of" or previous in WORDS["copulas"] or not written[0].isdigit()


def _has_late_unit(following: list[str]) -> bool:
    return following[1] in UNITS and not is_plural(following[0])


def _denoted(folded: str, phrase: _Phrase) -> Iterator[Quantity]:
    if phrase.low is None:
        return
    kind, scale, size = phrase.unit[:3] if phrase.unit else (Kind.COUNT, "count", 1)
    if phrase.bound == "top":
        if kind not in (Kind.COUNT, Kind.PERCENT):
            return
        kind, scale = Kind.RANK, "place" if kind == Kind.COUNT else "top percent"
    elif kind == Kind.COUNT and _has_late_unit(after(folded, phrase.end)):
        scale = "units"  # "4 full days" need not be whole
    low = phrase.low * size
    values = widest = closed(low, (phrase.high or phrase.low) * size).compared(phrase.sign)
    if phrase.sign == "unsure":
        scale, widest = f"{scale} {phrase.bound}", Interval()
    elif phrase.sign in _READINGS:
        if not low:
            return
        values, widest = (reading.times(low) for reading in _READINGS[phrase.sign])
    written = folded[slice(*phrase.number)]
    is_round = not phrase.sign and not phrase.joint and multiplier(written) >= 1000
    yield Quantity(
        start=phrase.start,
        end=phrase.end,
        kind=Kind(kind),
        monotony=Monotony.EXACT if phrase.joint else Monotony.of(phrase.sign),
        bound=phrase.bound_span,
        number=phrase.number,
        unit=phrase.unit_span,
        scale=scale,
        values=values,
        widest=widest,
        rounding=last_place(written) * size / 2 if is_round else Fraction(0),
    )
