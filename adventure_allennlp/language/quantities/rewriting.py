"""Other things that a writer might have put in a quantity's place."""

import math
import re
from collections.abc import Iterator
from fractions import Fraction
from random import Random

from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.quantities import moments
from adventure_allennlp.language.quantities.english import (
    BOUNDS,
    FACTS,
    REACH,
    UNITS,
    WORDS,
    after,
    before,
    cased_like,
    entries,
    fold,
    starts_plural,
)
from adventure_allennlp.language.quantities.finding import find_quantities
from adventure_allennlp.language.quantities.numerals import (
    NUMBER,
    last_place,
    multiplier,
    read_number,
    spell,
    write_like,
    write_ordinal_like,
)
from adventure_allennlp.language.quantities.quantity import Kind, Monotony, Quantity, Span, relate

_ONE_NUMBER = re.compile(rf"{NUMBER}(?: ?(?:k|mn?|bn?)\b)?")
_VOWEL_SOUND = re.compile(r"[aeiu]|o(?!ne)|8|1[18](?:,\d{3})*(?!\d)")
# The values that people choose for periods and limits.
_USUAL = [2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 15, 18, 20, 24, 25, 30, 36, 40, 45, 48, 50, 60, 72, 90]


def variants(quantity: Quantity, text: str, rng: Random) -> Iterator[tuple[str, Relation]]:
    """Replacements for the quantity's span, in random order, each with its relation.

    Each is read back in its place as it is asked for, so take only as many as are needed.
    """
    for new, read in read_variants(quantity, text, rng):
        if relation := relate(quantity, read):
            yield new, relation


def read_variants(quantity: Quantity, text: str, rng: Random) -> Iterator[tuple[str, Quantity]]:
    """The same replacements, each with the quantity that it is read as."""
    if not quantity.editable:
        return
    if quantity.kind in (Kind.DATE, Kind.TIME):
        proposals = _moments(quantity, text, rng)
    elif quantity.kind is Kind.ORDINAL:
        proposals = _ordinals(quantity, text)
    else:
        proposals = _amounts(quantity, text, rng)
    old = text[quantity.start : quantity.end]
    left = text[max(0, quantity.start - 2 * REACH) : quantity.start]
    right = text[quantity.end : quantity.end + 2 * REACH]
    has_article = before(fold(left), len(left))[0] in WORDS["articles"]
    opens_sentence = not left.strip() and (old[0].isupper() or not old[0].isalpha())
    candidates = list(dict.fromkeys(proposals))
    rng.shuffle(candidates)
    for new in candidates:
        if text.isupper():
            new = new.upper()
        elif opens_sentence:
            new = new[0].upper() + new[1:]
        if new == old or (has_article and _takes_an(new) != _takes_an(old)):
            continue
        for read in find_quantities(left + new + right):
            if (read.start, read.end) == (len(left), len(left) + len(new)):
                yield new, read


def _takes_an(phrase: str) -> bool:
    return bool(_VOWEL_SOUND.match(fold(phrase)))


def _with(quantity: Quantity, text: str, changes: dict[Span, str]) -> str:
    """The quantity's text, with some of its parts replaced."""
    pieces, position = [], quantity.start
    for (start, end), new in sorted(changes.items()):
        pieces += [text[position:start], new]
        position = end
    return "".join(pieces) + text[position : quantity.end]


def _part(text: str, span: Span | None) -> str:
    return text[slice(*span)] if span else ""


def _rewrites(table: str, sign: str) -> list[str]:
    listed = FACTS["rewrites"][table].get(sign)
    return entries(listed) if listed else []


def _moments(quantity: Quantity, text: str, rng: Random) -> Iterator[str]:
    written, bound = _part(text, quantity.number), _part(text, quantity.bound)
    earlier, later = (moments.shifted(written, way * rng.randint(1, 4)) for way in (-1, 1))
    for other in filter(None, (earlier, later, *moments.respelled(written))):
        yield _with(quantity, text, {quantity.number: other})
    if not bound:
        return
    sign = BOUNDS["moments"][fold(bound)]
    if not sign:
        # "In May 2020 prices" and "on 3 May last year" take no other preposition.
        following = after(text, quantity.end)[0].lower()
        if following in ("of", "last", "this", "next") or starts_plural([following]):
            return
        if before(text, quantity.start)[0][:1].isdigit():  # "at 3pm on June 5"
            return
        for period in moments.enclosing(written):
            yield f"{cased_like(bound, 'in')} {period}"
        if written.isalpha():  # "in October" may be every October, which is after none.
            return
    for word in _rewrites("moments", sign):
        for other in filter(None, (written, later if word == "before" else earlier)):
            yield f"{cased_like(bound, word)} {other}"


def _ordinals(quantity: Quantity, text: str) -> Iterator[str]:
    place = int(quantity.values.low[0])
    noun = after(text, quantity.end)[0]
    last = FACTS["numbers"]["parts"].get(noun, place + 1)
    if starts_plural([noun]):  # "the first settlers"
        return
    for other in (place - 1, place + 1):
        if 1 <= other <= last and (new := write_ordinal_like(_part(text, quantity.number), other)):
            yield new


def _amounts(quantity: Quantity, text: str, rng: Random) -> Iterator[str]:
    numbers = list(_ONE_NUMBER.finditer(fold(_part(text, quantity.number))))
    following = [fold(word) for word in after(text, quantity.end)]
    is_counting = starts_plural(following) or following[0] == "of"
    if not numbers or (quantity.kind is Kind.COUNT and not is_counting):
        return
    # Of a range, only the upper end moves.
    span = (quantity.number[0] + numbers[-1].start(), quantity.number[0] + numbers[-1].end())
    value = read_number(numbers[-1][0])
    if not value or (value == 1 and not quantity.unit):  # the noun would have to change too
        return
    others = _other_values(value, numbers[-1][0], quantity, rng)
    ceiling = _ceiling(quantity, text, value)
    others = [other for other in others if other < ceiling]
    if _is_fixed_by_context(quantity, text):
        others = []
    texts = {other: _valued(quantity, text, span, value, other) for other in others}
    yield from filter(None, texts.values())
    if len(numbers) == 1:
        yield from _respelled(quantity, text, value)
        if value < ceiling:
            texts[value] = _with(quantity, text, {})
        yield from _rebounded(quantity, text, value, texts)


def _ceiling(quantity: Quantity, text: str, value: Fraction) -> Fraction | float:
    """The whole that the amount is part of: 100 per cent, 24 hours a day, or the 4 of "3 of 4"."""
    following = [fold(word) for word in after(text, quantity.end) if fold(word) != "the"] + ["", ""]
    unit, period = UNITS.get(fold(_part(text, quantity.unit))), UNITS.get(following[1])
    if quantity.scale.endswith("percent") and value <= 100:
        return 100
    if following[0] == "of" and not quantity.unit:
        whole = _ONE_NUMBER.fullmatch(following[1]) and read_number(following[1])
        return whole or value + Fraction(1, 2)
    if unit and period and following[0] in WORDS["rates"] and unit.kind == period.kind:
        return Fraction(period.size, unit.size) if unit.scale == period.scale else value
    return math.inf


def _is_fixed_by_context(quantity: Quantity, text: str) -> bool:
    """As are the last numbers in "between two points" and "8 of the 9 flowers"."""
    left = [fold(word) for word in before(text, quantity.start) if fold(word) != "the"]
    left += ["", "", ""]
    whole_of = left[2] if left[1] == "out" else left[1]
    is_whole = left[0] == "of" and bool(_ONE_NUMBER.fullmatch(whole_of))
    return quantity.kind is Kind.COUNT and (is_whole or left[0] == "between")


def _other_values(value: Fraction, written: str, quantity: Quantity, rng: Random) -> list[Fraction]:
    """A smaller and a larger value, about as round as this one."""
    step = last_place(written)
    if value in _USUAL and step == 1 and quantity.kind is Kind.DURATION:
        near = [Fraction(each) for each in _USUAL if value / 3 <= each <= value * 3]
        near = [each for each in near if each <= 10 or value % 5 or each % 5 == 0]
    else:
        while value % (step * 10) == 0:
            step *= 10
        if value == step and step > last_place(written):
            step /= 2
        stride = step * max(1, round(value / step / 8))
        near = [value + stride * times for times in (-3, -2, -1, 1, 2, 3)]
    one = multiplier(written)
    # "1" would change the agreement, and "0.6 billion" is not how it is said.
    near = [each for each in near if each > (one if value > one else 0)]
    sides = [each for each in near if each < value], [each for each in near if each > value]
    return [rng.choice(side) for side in sides if side]


def _is_attributive(quantity: Quantity, text: str, value: Fraction) -> bool:
    """As in "a 30-day notice", where the unit stays singular."""
    unit = UNITS.get(fold(_part(text, quantity.unit)))
    if not unit or not quantity.unit:
        return False
    if "-" in text[quantity.number[1] : quantity.unit[0]]:
        return True
    if value == 1:
        return before(text, quantity.start)[0].lower() in WORDS["determiners"]
    return unit.singular != unit.plural and fold(_part(text, quantity.unit)) == unit.singular


def _valued(
    quantity: Quantity, text: str, span: Span, value: Fraction, other: Fraction
) -> str | None:
    written = write_like(_part(text, span), other)
    if not written:
        return None
    changes = {span: written}
    unit = UNITS.get(fold(_part(text, quantity.unit)))
    if unit and quantity.unit and value <= 1 and not _is_attributive(quantity, text, value):
        name = unit.singular if other == 1 else unit.plural
        changes[quantity.unit] = cased_like(_part(text, quantity.unit), name)
    return _with(quantity, text, changes)


def _respelled(quantity: Quantity, text: str, value: Fraction) -> Iterator[str]:
    """The same amount in words or digits, or in another unit."""
    written, name = _part(text, quantity.number), fold(_part(text, quantity.unit))
    words, attributive = spell(value), _is_attributive(quantity, text, value)
    if not written[0].isdigit():
        if "(" not in written and value.denominator == 1 and before(text, quantity.number[0])[0]:
            yield _with(quantity, text, {quantity.number: f"{int(value):,}"})
    elif words and "(" not in written and "." not in written:
        unit = UNITS.get(name)
        if quantity.unit and name in ("$", "€") and quantity.unit < quantity.number:
            if _stands_alone(quantity, text) or quantity.bound:
                currency = UNITS[FACTS["currencies"][name]]
                spoken = f"{words} {currency.singular if value == 1 else currency.plural}"
                yield _with(quantity, text, {(quantity.unit[0], quantity.number[1]): spoken})
        elif quantity.unit and name == "%":
            spoken = f"{words} percent"
            yield _with(quantity, text, {(quantity.number[0], quantity.unit[1]): spoken})
        elif not name or (unit and len(unit.singular) > 2 and unit.singular != unit.plural):
            yield _with(quantity, text, {quantity.number: words})
    listed = name in UNITS and FACTS["conversions"].get(UNITS[name].singular)
    is_rate = fold(after(text, quantity.end)[0]) in WORDS["rates"]  # not "1 week a week"
    is_date = fold(after(text, quantity.end)[0]) in ("ago", "old")  # not "sixty months ago"
    if quantity.unit and listed and not is_rate and not is_date:
        for target in map(UNITS.__getitem__, entries(listed)):
            amount = value * UNITS[name].size / target.size
            is_usual = amount <= 120 or (quantity.kind is Kind.MEASURE and amount % 100 == 0)
            if is_usual and amount < 10_000 and (number := write_like(written, amount)):
                spelled = target.singular if amount == 1 or attributive else target.plural
                cased = cased_like(_part(text, quantity.unit), spelled)
                yield _with(quantity, text, {quantity.number: number, quantity.unit: cased})


def _stands_alone(quantity: Quantity, text: str) -> bool:
    """Whether no determiner comes before the amount, as one does in "the original $5 fee"."""
    left = [fold(word) for word in before(text, quantity.start)]
    if left[0] in WORDS["determiners"] or left[0] in ("-", "(", ","):
        return False
    if before(text, quantity.start)[0].istitle() and (
        fold(after(text, quantity.end)[0]) in WORDS["function_words"] | {"", "."}
    ):
        return True  # "pay the Seller $5 by Monday"
    is_modifier = left[0].isalpha() and left[0] not in WORDS["function_words"]
    return not (
        is_modifier
        and left[1] in WORDS["possessors"] | WORDS["articles"]
        and _is_adjective(left[0])
    )


def _is_adjective(word: str) -> bool:
    return not word.endswith(("s", "ed"))


def _rebounded(
    quantity: Quantity, text: str, value: Fraction, texts: dict[Fraction, str | None]
) -> Iterator[str]:
    """The amount, or one of `texts` at another value, under another bound."""
    bound = fold(_part(text, quantity.bound))
    if bound:
        is_leading = quantity.bound is not None and quantity.bound[0] == quantity.start
        if not is_leading or bound in WORDS["deadlines"] or "exceed" in bound:
            return
    elif (
        not _stands_alone(quantity, text)
        or _is_attributive(quantity, text, value)
        or after(text, quantity.end)[0].lower() in WORDS["comparatives"]
        or before(text, quantity.start)[0].lower() in WORDS["unbounded_after"]
    ):
        return
    sign = "" if quantity.monotony is Monotony.PLAIN else BOUNDS["before"].get(bound, "unsure")
    for word in _rewrites("amounts", sign):
        for other, phrase in texts.items():
            # A bare number takes each bound on both sides of it, so no bound tells the relation.
            if not phrase or (other != value and bound):
                continue
            rest = phrase[len(bound) :].lstrip()
            if not bound and rest.split()[0].istitle():
                rest = rest[0].lower() + rest[1:]
            suited = word.replace("less", "fewer") if quantity.kind is Kind.COUNT else word
            yield f"{cased_like(_part(text, quantity.bound), suited)} {rest}"
