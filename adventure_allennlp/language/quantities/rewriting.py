"""Other things that a writer might have put in a quantity's place.

Each is read back where it would stand, so a proposal need only be natural, and not correct.
"""

import re
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from fractions import Fraction
from random import Random

from adventure_allennlp.knowledge import data
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.quantities import numerals
from adventure_allennlp.language.quantities.finding import MONTHS, find_quantities, first_day
from adventure_allennlp.language.quantities.numerals import cased_like
from adventure_allennlp.language.quantities.patterns import (
    BOUNDS,
    REACH,
    UNITS,
    Unit,
    fold,
    pattern,
    stands_in,
)
from adventure_allennlp.language.quantities.quantity import Kind, Quantity, relate

_USUAL = data.entry("quantities.numbers.usual")
_SMALL = [Fraction(number) for number in range(2, 13)]
_PLACES = data.mapping("quantities.numbers.places")
_SIGNS = data.mapping("quantities.spellings.signs")
_CONVERSIONS = data.table("quantities.conversions")
_OTHER_BOUNDS = {at: data.table(f"quantities.rewrites.{at}") for at in ("amounts", "moments")}
_SENTENCE_START = re.compile(r"(?:^|[.!?]\s)\W*$")


def variants(quantity: Quantity, text: str, rng: Random) -> Iterator[tuple[str, Relation]]:
    """Replacements for the quantity's span, in random order, each with its relation.

    Each is read back in its place as it is asked for, so take only as many as are needed.
    """
    rewriter = Rewriter(quantity, text, rng)
    for new, read in rewriter.read_back(rewriter.proposals()):
        if relation := relate(quantity, read):
            yield new, relation


class Rewriter:
    def __init__(self, quantity: Quantity, text: str, rng: Random) -> None:
        self.quantity, self._text, self._rng = quantity, text, rng
        self._parts = {name: text[slice(*span)] for name, span in quantity.parts.items()}
        self._bound = fold(text[slice(*quantity.bound or (0, 0))])
        self._unit = UNITS.get(fold(self._parts.get("unit", "")))
        self._moving = "high" if "high" in self._parts else "low"  # Of a range, the upper end.

    def read_back(self, proposals: Iterable[str | None]) -> Iterator[tuple[str, Quantity]]:
        """In random order, those that read as a quantity where this one stands."""
        text, start, end = self._text, self.quantity.start, self.quantity.end
        left, old = text[max(0, start - REACH) : start], text[start:end]
        vowel = pattern("{vowel_sound}").match
        candidates = list(dict.fromkeys(filter(None, proposals))) if self.quantity.editable else []
        self._rng.shuffle(candidates)
        for new in candidates:
            if text.isupper():
                new = new.upper()
            elif not old[0].islower() and _SENTENCE_START.search(left):
                new = new[0].upper() + new[1:]
            has_article = fold(left).split()[-1:] in (["a"], ["an"])
            if new == old or (has_article and bool(vowel(fold(new))) != bool(vowel(fold(old)))):
                continue
            for read in find_quantities(left + new + text[end : end + REACH], at=len(left)):
                if read.end == len(left) + len(new):
                    yield new, read

    def proposals(self) -> Iterator[str | None]:
        if self.quantity.kind in (Kind.DATE, Kind.TIME):
            return self._moments()
        return self._ordinals() if self.quantity.kind is Kind.ORDINAL else self._amounts()

    def small_numbers(self) -> list[str | None]:
        """For a plain number from two to twelve: itself respelled, and then each of the others."""
        value, kind = self._value(), self.quantity.kind
        is_plain = self._text[slice(*self.quantity.number)].isalnum()
        if not (value and is_plain and value in _SMALL) or (self._bound and kind is Kind.COUNT):
            return []
        # What is within two days is within five.
        others = [n for n in _SMALL if not self._bound and self._may_become(value, n)]
        return [self._respelled(value), *map(self._valued, others)]

    def _stands_in(self, *settings: str) -> bool:
        return stands_in(self._text, self.quantity.start, self.quantity.end, *settings)

    def _with(self, **changes: str | None) -> str | None:
        """The quantity's text with some of its parts replaced, if each has a replacement."""
        text, start, spans = self._text, self.quantity.start, self.quantity.parts
        pieces = []
        for name in sorted(changes.keys() & spans.keys(), key=spans.__getitem__):
            if (new := changes[name]) is None:
                return None
            pieces += [text[start : spans[name][0]], new]
            start = spans[name][1]
        return "".join(pieces) + text[start : self.quantity.end]

    def _rebound(self, phrase: str | None, bound: str) -> str | None:
        return phrase and f"{bound} {phrase[len(self._bound) :].lstrip()}"

    def _ordinals(self) -> Iterator[str | None]:
        place, in_digits = int(self.quantity.values.low[0]), self._parts["low"][0].isdigit()
        noun = re.split(r"\W+", self._text[self.quantity.end :], maxsplit=2)[1]
        if self._stands_in("before_plural"):  # "the first settlers"
            return
        last = int(_PLACES.get(noun, max(place + 1, 3)))
        if in_digits or (noun in _PLACES and last > 3):
            yield numerals.write_ordinal(place, in_digits=not in_digits)
        others = [other for other in range(max(1, place - 3), last + 1) if other != place]
        for other in self._rng.sample(others, min(3, len(others))):
            yield numerals.write_ordinal(other, in_digits=in_digits)

    def _moments(self) -> Iterator[str | None]:
        earlier, later = (self._shifted(way * self._rng.randint(1, 4)) for way in (-1, 1))
        yield from (earlier, later)
        fields = {name: fold(part) for name, part in self._parts.items()}
        lead = self._text[self.quantity.start : self.quantity.number[0]]
        day, year = first_day(fields), fields.get("year", "")
        month = MONTHS[day.month - 1].title()
        if year and "day" in fields:
            yield from (f"{lead}{day.day} {month} {year}", f"{lead}{month} {day.day}, {year}")
        if not self._bound or self._stands_in("fixed_preposition"):
            return
        sign = BOUNDS["moments"][self._bound]
        if not sign:  # The month and the year that hold it.
            yield f"in {month} {year}".strip() if "day" in fields else None
            yield f"in {year}" if year and "month" in fields else None
        if sign or fields.keys() != {"month"}:  # "In October" may be every October.
            for bound in _OTHER_BOUNDS["moments"].get(sign, ()):
                yield self._rebound(self._with(), bound)
                yield self._rebound(later if bound == "before" else earlier, bound)

    def _shifted(self, steps: int) -> str | None:
        """Some hours, days, months or years later, in the same format."""
        parts = self._parts
        if self.quantity.kind is Kind.TIME:
            hour = int(parts.get("hour", 12))
            if hour == 12 or hour + steps not in (range(13, 24) if hour > 12 else range(1, 12)):
                return None
            return self._with(hour=self._field("hour", hour + steps))
        first = first_day({name: fold(part) for name, part in parts.items()})
        months = first.year * 12 + first.month - 1 + steps * (1 if "month" in parts else 12)
        day = (
            first + timedelta(3 * steps)
            if "day" in parts
            else date(months // 12, months % 12 + 1, 1)
        )
        if "year" not in parts and (day.year != first.year or (day.month, day.day) == (2, 29)):
            return None
        new = self._with(**{name: self._field(name, getattr(day, name)) for name in parts})
        return None if new and "may." in new.lower() else new

    def _field(self, name: str, value: int) -> str:
        model = self._parts[name]
        if model.isdigit():
            is_padded = re.search(r"(?<![\d:.])0\d|\d{4}-", self._with() or "")
            return str(value).zfill(2 if is_padded else 1)
        if name == "day":
            return numerals.write_ordinal(value, in_digits=True)
        return cased_like(model, MONTHS[value - 1][: None if fold(model) in MONTHS else 3])

    def _value(self) -> Fraction | None:
        """The number that may change. None if a noun would have to change with it."""
        written, is_count = fold(self._parts[self._moving]), self.quantity.kind is Kind.COUNT
        if written in ("a", "an") or (is_count and not self._stands_in("counting")):
            return None
        value = numerals.read_number(written)
        return value if value != 1 or self.quantity.unit else None

    def _amounts(self) -> Iterator[str | None]:
        if not (value := self._value()):
            return
        phrases = [self._valued(other) for other in self._near(value)]
        yield from phrases
        if self._moving == "high":
            return
        yield self._respelled(value)
        yield from self._converted(value)
        is_inside = self._stands_in("inside_phrase") or self._is_attributive(value)
        if self._stands_in("fixed_bound", "capped") or (is_inside and not self._bound):
            return
        for bound in _OTHER_BOUNDS["amounts"].get(BOUNDS["before"].get(self._bound, ""), ()):
            bound = bound.replace("less", "fewer") if self.quantity.kind is Kind.COUNT else bound
            # A bare number takes each bound on both sides of it, so no bound tells the relation.
            for phrase in filter(None, (self._with(), *(() if self._bound else phrases))):
                is_title = phrase[:2].istitle() and "currency" not in self._parts
                yield self._rebound(phrase[0].lower() + phrase[1:] if is_title else phrase, bound)

    def _may_become(self, value: Fraction, other: Fraction) -> bool:
        if self.quantity.kind is Kind.COUNT and self._stands_in("fixed_count"):
            return False
        passes_all = self.quantity.scale.endswith("percent") and value <= 100 <= other
        return other < value or (other > value and not (passes_all or self._stands_in("capped")))

    def _near(self, value: Fraction) -> list[Fraction]:
        """A smaller and a larger value, about as round as this one."""
        written = fold(self._parts[self._moving])
        step, one = numerals.last_place(written), numerals.multiplier(written)
        if value in _USUAL and step == 1 and self.quantity.kind is Kind.DURATION:
            near = [Fraction(each) for each in _USUAL if value / 3 <= each <= value * 3]
            near = [each for each in near if each <= 10 or value % 5 or each % 5 == 0]
        else:
            while value % (step * 10) == 0:
                step *= 10
            if value == step > numerals.last_place(written):
                step /= 2
            stride = step * max(1, round(value / step / 8))
            near = [value + stride * times for times in (-3, -2, -1, 1, 2, 3)]
        # "1" would change the agreement, and "0.6 billion" is not how it is said.
        near = [n for n in near if n > (one if value > one else 0) and self._may_become(value, n)]
        sides = [each for each in near if each < value], [each for each in near if each > value]
        return [self._rng.choice(side) for side in sides if side]

    def _is_attributive(self, value: Fraction) -> bool:
        """As in "a 30-day notice", where the unit stays singular."""
        unit, name = self._unit, fold(self._parts.get("unit", ""))
        is_singular = unit is not None and unit.plural != name and value != 1
        return is_singular or self._stands_in("attributive")

    def _valued(self, value: Fraction, unit: Unit | None = None) -> str | None:
        """With another value, and perhaps another unit, whose number agrees."""
        changes = {self._moving: numerals.write_like(self._parts[self._moving], value)}
        if unit := unit or self._unit:
            singular = value == 1 or self._is_attributive(self._value() or value)
            name = unit.singular if singular else unit.plural
            if name != fold(self._parts["unit"]):
                changes["unit"] = cased_like(self._parts["unit"], name)
        return self._with(**changes)

    def _respelled(self, value: Fraction) -> str | None:
        """In words for digits, or in digits for words."""
        written, words = self._parts["low"], numerals.spell(value)
        name = fold(self._text[slice(*self.quantity.unit or (0, 0))])
        if "(" in written or "." in written:
            return None
        if not written[0].isdigit():
            return self._with(low=f"{int(value):,}")
        if words and name in _SIGNS and (self._bound or not self._stands_in("inside_phrase")):
            unit = UNITS[_SIGNS[name]]
            spoken = f"{words} {unit.singular if value == 1 else unit.plural}"
            return " ".join((self._with(low=spoken, currency="", unit="") or "").split())
        is_word = len(name) > 3 or name == "day"  # Not "five km".
        return self._with(low=words) if is_word or not name else None

    def _converted(self, value: Fraction) -> Iterator[str | None]:
        if self._unit and not self._stands_in("fixed_unit"):
            for name in _CONVERSIONS.get(self._unit.singular, ()):
                amount = value * self._unit.size / UNITS[name].size
                is_round = self.quantity.kind is Kind.MEASURE and amount % 100 == 0
                if amount <= 120 or (is_round and amount < 10_000):
                    yield self._valued(amount, UNITS[name])
