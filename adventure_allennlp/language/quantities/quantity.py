"""A quantity in a text, the set that it denotes, and the relation between two."""

import math
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from adventure_allennlp.knowledge import data
from adventure_allennlp.knowledge.relation import Relation

Span = tuple[int, int]
# Scales that come round again, and the length of a turn: "before March" may hold last December.
_CYCLES = {"day of the year": 366, "time of day": 1440, "clock face": 720}
_ROUGH = data.entry("quantities.rough")

# A number and a nudge: (5, 1) is just above 5, and (5, -1) just below. Open and closed ends then
# compare as tuples do.
End = tuple[Fraction | float, int]
BOTTOM: End = (-math.inf, 0)
TOP: End = (math.inf, 0)


class Interval(NamedTuple):
    low: End = BOTTOM
    high: End = TOP

    def times(self, factor: Fraction) -> "Interval":
        return Interval((self.low[0] * factor, self.low[1]), (self.high[0] * factor, self.high[1]))

    def ends(self) -> list[Fraction | float]:
        return [end[0] for end in self if end not in (BOTTOM, TOP)]

    def integers(self, least: int) -> "Interval":
        """The whole numbers from `least` up, each as the stretch from itself to the next."""
        (low, above), (high, below) = max(self.low, (least, 0)), self.high
        first = math.floor(low) + 1 if above else math.ceil(low)
        start = BOTTOM if first == least else (first, 0)
        if self.high == TOP:
            return Interval(start, TOP)
        beyond = math.ceil(high) if below else math.floor(high) + 1
        return Interval(start, (beyond, -1)) if beyond > first else Interval(TOP, BOTTOM)

    def compared(self, sign: str) -> "Interval":
        """Everything that is `<`, `<=`, `>` or `>=` this interval; for any other sign, itself."""
        return {
            "<": Interval(high=(self.low[0], self.low[1] - 1)),
            "<=": Interval(high=self.high),
            ">": Interval(low=(self.high[0], self.high[1] + 1)),
            ">=": Interval(low=self.low),
        }.get(sign, self)


def closed(low: Fraction | float, high: Fraction | float) -> Interval:
    return Interval((low, 0), (high, 0))


class Kind(StrEnum):
    COUNT = "count"
    MONEY = "money"
    PERCENT = "percent"
    DURATION = "duration"
    MEASURE = "measure"
    DATE = "date"
    TIME = "time"
    ORDINAL = "ordinal"
    RANK = "rank"


class Monotony(StrEnum):
    LOWER = "lower"  # at least 3, after 2020
    UPPER = "upper"  # at most 3, before 2020, top 3
    EXACT = "exact"  # exactly 3, between 3 and 5
    PLAIN = "plain"  # 3, in 2020
    VAGUE = "vague"  # about 3, since 2020


@dataclass(frozen=True, kw_only=True)
class Quantity:
    """Positions count characters. The whole span holds the bound, the number and the unit."""

    start: int
    end: int
    kind: Kind
    monotony: Monotony
    bound: Span | None
    number: Span  # both numbers of a range; the whole of a date or time
    unit: Span | None
    # Each named part of its form in `quantities.toml`, such as "month".
    parts: dict[str, Span] = field(compare=False)
    scale: str  # what `values` are measured in
    values: Interval  # the set, on its narrowest reading
    widest: Interval  # the same, unless the words are vague
    rounding: Fraction = Fraction(0)  # how far "2 million" may be from the true figure
    editable: bool = True  # false where other words repeat it or depend on it


def relate(old: Quantity, new: Quantity) -> Relation | None:
    """What the new is to the old as sets; None unless every reading gives the same answer."""
    if (old.scale, old.values, old.widest) == (new.scale, new.values, new.widest):
        return Relation.EQUIVALENT
    distances = [abs(float(a - b)) for a, b in product(old.values.ends(), new.values.ends())]
    if any(0 < distance < max(old.rounding, new.rounding) for distance in distances):
        return None
    bounded = {old.monotony, new.monotony} != {Monotony.PLAIN}
    if bounded and any(distance > _CYCLES.get(old.scale, math.inf) / 3 for distance in distances):
        return None
    olds, news = {old.values, old.widest}, {new.values, new.widest}
    if rates := _ROUGH.get(old.scale, {}).get(new.scale):
        olds = _converted(olds, news, *map(Fraction, rates))
    elif rates := _ROUGH.get(new.scale, {}).get(old.scale):
        news = _converted(news, olds, *map(Fraction, rates))
    elif old.scale != new.scale:
        return None
    elif _is_whole(old) and _is_whole(new):
        least = 0 if old.kind is Kind.COUNT else 1
        olds, news = ({each.integers(least) for each in sets} for sets in (olds, news))
    relations = {_relate_sets(*pair) for pair in product(olds, news)}
    return relations.pop() if len(relations) == 1 else None


def _converted(
    sets: set[Interval], others: set[Interval], low: Fraction, high: Fraction
) -> set[Interval]:
    """The sets on the others' scale; none if the exact rate would decide which end is greater."""
    for each, other in product(sets, others):
        if any(a * low <= b <= a * high for a, b in product(each.ends(), other.ends())):
            return set()
    return {each.times(low) for each in sets}


def _is_whole(quantity: Quantity) -> bool:
    counts = quantity.scale in ("count", "place") and quantity.monotony is not Monotony.VAGUE
    return counts and all(end == int(end) for end in quantity.values.ends())


def _relate_sets(old: Interval, new: Interval) -> Relation | None:
    """None if either is empty or holds everything: natural logic assumes that neither does."""
    if any(each.low > each.high or each == Interval() for each in (old, new)):
        return None
    if old == new:
        return Relation.EQUIVALENT
    if new.low <= old.low and old.high <= new.high:
        return Relation.ENTAILED
    if old.low <= new.low and new.high <= old.high:
        return Relation.ENTAILING
    first, second = sorted((old, new))
    if first.high >= second.low:
        return Relation.INDEPENDENT
    exhaustive = first.low == BOTTOM and second == first.compared(">")
    return Relation.NEGATED if exhaustive else Relation.EXCLUSIVE
