"""A quantity in a text, the set that it denotes, and the relation between two."""

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from itertools import product

from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.quantities.english import ROUGH
from adventure_allennlp.language.quantities.intervals import Interval, relate_intervals

Span = tuple[int, int]

# Scales that come round again, and the length of a turn: "before March" may hold last December.
_CYCLES = {"day of the year": 366, "time of day": 1440, "clock face": 720}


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

    @classmethod
    def of(cls, sign: str) -> "Monotony":
        by_mark = {">": cls.LOWER, "<": cls.UPPER, "=": cls.EXACT, "": cls.PLAIN}
        return by_mark.get(sign[:1], cls.VAGUE)


@dataclass(frozen=True, kw_only=True)
class Quantity:
    """Positions count characters. The whole span holds the bound, the number and the unit."""

    start: int
    end: int
    kind: Kind
    monotony: Monotony
    bound: Span | None
    number: Span  # both numbers of a range; the whole of a date or time
    unit: Span | None = None
    scale: str  # what `values` are measured in
    values: Interval  # the set, on its narrowest reading
    widest: Interval  # the same, unless the words are vague
    rounding: Fraction = Fraction(0)  # how far "2 million" may be from the true figure
    editable: bool = True  # false where other words repeat it or depend on it


def relate(old: Quantity, new: Quantity) -> Relation | None:
    """What the new is to the old as sets; None unless every reading gives the same answer."""
    if (old.scale, old.values, old.widest) == (new.scale, new.values, new.widest):
        return Relation.EQUIVALENT
    if _may_be_rounded(old, new) or _may_wrap_round(old, new):
        return None
    olds, news = {old.values, old.widest}, {new.values, new.widest}
    if old.scale != new.scale:
        if (old.scale, new.scale) in ROUGH:
            olds = _converted(olds, news, *ROUGH[old.scale, new.scale])
        elif (new.scale, old.scale) in ROUGH:
            news = _converted(news, olds, *ROUGH[new.scale, old.scale])
        else:
            return None
    elif _is_whole(old) and _is_whole(new):
        least = 0 if old.kind is Kind.COUNT else 1
        olds, news = ({each.integers(least) for each in sets} for sets in (olds, news))
    relations = {relate_intervals(*pair) for pair in product(olds, news)}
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
    return (
        quantity.scale in ("count", "place")
        and quantity.monotony is not Monotony.VAGUE
        and all(end == int(end) for end in quantity.values.ends())
    )


def _distances(old: Quantity, new: Quantity) -> list[float]:
    return [abs(float(a - b)) for a, b in product(old.values.ends(), new.values.ends())]


def _may_be_rounded(old: Quantity, new: Quantity) -> bool:
    margin = max(old.rounding, new.rounding)
    return bool(margin) and any(0 < distance < margin for distance in _distances(old, new))


def _may_wrap_round(old: Quantity, new: Quantity) -> bool:
    if old.scale not in _CYCLES or old.monotony is new.monotony is Monotony.PLAIN:
        return False
    return any(distance > _CYCLES[old.scale] / 3 for distance in _distances(old, new))
