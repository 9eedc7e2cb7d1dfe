"""Intervals of numbers, and the relation between two of them."""

import math
from fractions import Fraction
from typing import NamedTuple

from adventure_allennlp.knowledge.relation import Relation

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


def relate_intervals(old: Interval, new: Interval) -> Relation | None:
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
