"""Every quantity in a text. `quantities.toml` says how each is written, and where it is unsure."""

import re
from calendar import monthrange
from collections.abc import Callable
from dataclasses import replace
from datetime import date
from fractions import Fraction
from itertools import pairwise
from typing import Any

from adventure_allennlp.knowledge import data
from adventure_allennlp.language.quantities.numerals import (
    ORDINALS,
    last_place,
    multiplier,
    read_number,
)
from adventure_allennlp.language.quantities.patterns import (
    BOUNDS,
    CURRENCIES,
    REACH,
    UNITS,
    Unit,
    fold,
    pattern,
    stands_in,
)
from adventure_allennlp.language.quantities.quantity import (
    Interval,
    Kind,
    Monotony,
    Quantity,
    closed,
)

MONTHS = data.series("quantities.words.months")

_MONTH_NUMBERS = {name[:3]: number for number, name in enumerate(MONTHS, 1)}
_LEAP_YEAR = 2000  # Stands in for a year that is not given.
_THINGS = Unit(Kind.COUNT, "count", 1, "", "")
_DEADLINES = data.words("quantities.words.deadlines")
_READINGS = data.entry("quantities.readings")
_MONOTONIES = {">": Monotony.LOWER, "<": Monotony.UPPER, "=": Monotony.EXACT, "": Monotony.PLAIN}

# A quantity, and the settings in which it would be unsure.
_Reading = tuple[Quantity, list[str]]


def find_quantities(text: str, at: int | None = None) -> list[Quantity]:
    """The quantities that can be read for sure, in order; or just the one that starts `at`."""
    folded, taken = fold(text), bytearray(len(text))
    found, unsure = [], set()
    for name, read in _READERS.items():
        may_hold = pattern(f"{{{name}_sign}}").search(folded)
        for form in data.entry(f"quantities.forms.{name}") if may_hold else ():
            for match in pattern(form).finditer(folded):
                if not any(taken[slice(*match.span())]) and (reading := read(text, match)):
                    quantity, settings = reading
                    start, end = quantity.start, quantity.end
                    is_unwanted = at not in (None, start) or any(taken[start:end])
                    if is_unwanted or stands_in(text, start, end, *settings):
                        unsure.add(start)
                    taken[start:end] = b"\1" * (end - start)
                    found.append(quantity)
    found.sort(key=lambda each: each.start)
    for i, (one, other) in enumerate(pairwise(found)):
        gap = folded[one.end : other.start].strip()
        if _are_one_amount(one, gap, other, folded):
            unsure |= {one.start, other.start}
        elif re.fullmatch(r"(?:[a-z]+ )?\(", gap):  # "5 miles (8 km)", "23 pupils (46%)"
            found[i : i + 2] = [replace(each, editable=False) for each in (one, other)]
            repeats = (one.scale, one.values.ends()[0]) == (other.scale, other.values.ends()[0])
            if repeats and gap == "(" and folded.startswith(")", other.end):
                found[i] = replace(found[i], end=other.end + 1)  # "five percent (5%)"
                unsure.add(other.start)
    return [each for each in found if each.start not in unsure]


def _are_one_amount(one: Quantity, gap: str, other: Quantity, folded: str) -> bool:
    """As are "5% to 10%", "5 feet 10 inches" and "two hours and ten minutes"."""
    if not one.unit or folded[slice(*other.number)] in ("a", "an"):  # "8 hours a day"
        return gap == "or"
    if gap in ("to", "or", "-"):
        return gap == "or" or (other.kind in (one.kind, Kind.COUNT) and not other.bound)
    names = [folded[slice(*each.unit or (0, 0))] for each in (one, other)]
    first, second = (UNITS.get(CURRENCIES.get(name, name), _THINGS) for name in names)
    alike = one.kind is other.kind is Kind.DURATION or one.scale == other.scale
    alike = alike or (first.scale, second.scale) == ("pounds", "ounces")
    return gap in ("", ",", "and") and alike and first[1:3] != second[1:3]


def _quantity(
    match: re.Match[str], bound: re.Match[str] | None, sign: str, values: Interval, **fields: Any
) -> Quantity:
    """What a form and the bound before it denote. `values` is the set without the bound."""
    parts = {name: match.span(name) for name, text in match.groupdict().items() if text}
    values = widest = values.compared(sign)
    if bound and sign == "unsure":
        fields["scale"] += f" {bound['bound']}"
        widest = Interval()
    elif sign in _READINGS:
        values, widest = (
            _interval(each).times(Fraction(values.low[0])) for each in _READINGS[sign]
        )
    last = parts.get("high") or parts.get("low")
    return Quantity(
        start=(bound or match).start(),
        end=match.end(),
        monotony=_MONOTONIES.get(sign[:1], Monotony.VAGUE),
        bound=bound.span("bound") if bound else parts.get("inner") or parts.get("outer"),
        number=(parts["low"][0], last[1]) if last else match.span(),
        unit=parts.get("unit") or parts.get("currency"),
        parts=parts,
        values=values,
        widest=widest,
        **fields,
    )


def _interval(written: str) -> Interval:
    """From the likes of "[0.99, 1)"."""
    low, high = (float(n) if "inf" in n else Fraction(n) for n in written[1:-1].split(", "))
    return Interval((low, int(written[0] == "(")), (high, -(written[-1] == ")")))


def _bound_before(match: re.Match[str], name: str) -> re.Match[str] | None:
    return pattern(name).search(match.string, max(0, match.start() - REACH), match.start())


def _amount(text: str, match: re.Match[str]) -> _Reading | None:
    unit, bound = _unit(text, match), _bound_before(match, "{amount_bound}")
    low, high = read_number(match["low"]), read_number(match["high"] or match["low"])
    if unit is None or low is None or high is None or (match["high"] and low >= high):
        return None
    if multiplier(match["low"]) == 1 and low * multiplier(match["high"] or "") < high:
        low *= multiplier(match["high"] or "")  # "5 to 10 million"
    kind, scale, word = Kind(unit.kind), unit.scale, bound["bound"] if bound else ""
    is_preposition = word in _DEADLINES and kind is not Kind.DURATION
    if (is_preposition and (word, kind) != ("within", Kind.MEASURE)) or (
        word == "between" and not match["high"]
    ):
        if kind is not Kind.COUNT or word not in ("within", "after", "between"):
            return None
        bound, word = None, ""  # "after 3 attempts", "between two points"
    sign = BOUNDS["before"].get(word) or BOUNDS["after"].get(match["inner"] or match["outer"], "")
    if (sign in _READINGS and not low) or (word == "top" and kind not in ("count", "percent")):
        return None
    settings = [
        "amount",
        "range" if match["high"] else "bare" if unit is _THINGS and not sign else "",
    ]
    settings += [kind] if kind in (Kind.COUNT, Kind.DURATION, Kind.MEASURE) else []
    if word == "top":
        kind, scale = Kind.RANK, "place" if unit is _THINGS else "top percent"
    elif unit is _THINGS and stands_in(text, *match.span(), "late_unit"):
        scale = "units"
    sign = sign or ("=" if match["high"] else "")
    is_round = not sign and multiplier(match["low"]) >= 1000
    rounding = last_place(match["low"]) * unit.size / 2 if is_round else Fraction(0)
    values = closed(low * unit.size, high * unit.size)
    quantity = _quantity(match, bound, sign, values, kind=kind, scale=scale, rounding=rounding)
    return quantity, list(filter(None, settings))


def _unit(text: str, match: re.Match[str]) -> Unit | None:
    """None if a currency's sign and a word after the number disagree."""
    currency = UNITS.get(CURRENCIES.get(match["currency"], ""))
    unit = UNITS.get(match["unit"], currency or _THINGS)
    if unit.scale == "pounds":
        weighs, pays = (stands_in(text, *match.span(), cue) for cue in ("weight", "price"))
        unit = unit if weighs == pays else UNITS["lb" if weighs else "gbp"]
    return None if currency and currency.scale != unit.scale else unit


def _ordinal(text: str, match: re.Match[str]) -> _Reading:
    place = ORDINALS.index(match[0]) + 1 if match[0].isalpha() else int(match[0][:-2])
    quantity = _quantity(match, None, "", closed(place, place), kind=Kind.ORDINAL, scale="place")
    return quantity, ["ordinal"]


def _moment(text: str, match: re.Match[str]) -> _Reading | None:
    bound = _bound_before(match, "{moment_bound}")
    span = (bound or match).start(), match.end()
    fields = {name: value for name, value in match.groupdict().items() if value}
    try:
        kind, scale, period = _time(fields) if fields.keys() & {"hour", "noon"} else _days(fields)
    except ValueError:  # No such day or hour.
        return None
    if stands_in(text, *span, "no_moment"):
        return None
    sign = BOUNDS["moments"][bound["bound"]] if bound else ""
    editable = kind is Kind.TIME or not stands_in(text, *span, "fixed_date")
    quantity = _quantity(match, bound, sign, period, kind=kind, scale=scale, editable=editable)
    if bound and bound["bound"] == "by" and kind is Kind.DATE and "day" not in fields:
        # "By 2030" may or may not allow 2030 itself.
        quantity = replace(quantity, values=period.compared("<"))
    return quantity, ["moment"]


def _time(fields: dict[str, str]) -> tuple[Kind, str, Interval]:
    hour, minute = int(fields.get("hour", 12)), int(fields.get("minute", 0))
    half = "p" if "noon" in fields else fields.get("half")
    if minute > 59 or hour > (12 if half else 23):
        raise ValueError(fields)
    is_known = half or hour > 12 or fields["hour"].startswith("0")
    if half or not is_known:
        hour = hour % 12 + 12 * (half == "p")
    minutes = 60 * hour + minute
    return Kind.TIME, "time of day" if is_known else "clock face", closed(minutes, minutes)


def _days(fields: dict[str, str]) -> tuple[Kind, str, Interval]:
    first = last = first_day(fields)
    if "day" not in fields:
        month = first.month if "month" in fields else 12
        last = date(first.year, month, monthrange(first.year, month)[1])
    period = Interval((first.toordinal(), 0), (last.toordinal() + 1, -1))
    return Kind.DATE, "date" if "year" in fields else "day of the year", period


def first_day(fields: dict[str, str]) -> date:
    """Of the period that a date's folded parts name."""
    month, day = fields.get("month", "1"), fields.get("day", "1").rstrip("stndrh")
    year = int(fields.get("year", _LEAP_YEAR))
    return date(year, _MONTH_NUMBERS.get(month[:3]) or int(month), int(day))


_READERS: dict[str, Callable[[str, re.Match[str]], _Reading | None]] = {
    "moment": _moment,
    "amount": _amount,
    "ordinal": _ordinal,
}
