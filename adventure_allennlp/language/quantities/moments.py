"""Finding dates and times, and writing others in the same format."""

import re
from calendar import monthrange
from collections.abc import Iterator
from datetime import date, timedelta

from adventure_allennlp.language.quantities.english import (
    BOUNDS,
    FACTS,
    UNITS,
    WORDS,
    after,
    any_of,
    before,
    cased_like,
    ending_at,
    entries,
    fold,
    is_plural,
)
from adventure_allennlp.language.quantities.intervals import Interval, closed
from adventure_allennlp.language.quantities.numerals import MULTIPLIERS, write_ordinal_like
from adventure_allennlp.language.quantities.quantity import Kind, Monotony, Quantity

_LONG, _SHORT = (entries(FACTS["words"][name]) for name in ("months", "short_months"))
MONTHS = {name: i % 12 + 1 for i, name in enumerate(_LONG + _SHORT)} | {"sept": 9}
_LEAP_YEAR = 2000  # stands in for a year that is not given

_MONTH = rf"(?P<month>{any_of(MONTHS)})\b"
_DAY = r"(?P<day>\d\d?(?:st|nd|rd|th)?)\b"
_YEAR = r"(?P<year>1\d{3}|20\d\d|2100)"
_AND_YEAR = rf"(?:(?: ?, ?|\.? ){_YEAR})?"
_OVER_12 = r"1[3-9]|[23]\d"  # 01/02/2024 could be either of two days, so it is not read
_FORMATS = [
    re.compile(rf"(?<![\w$£€#/:.-])(?<!\d,)(?:{pattern})(?![\w%]|[-/:.,]\d|-\w|'s)")
    for pattern in (
        rf"(?:the )?{_DAY} (?:day of |of )?{_MONTH}{_AND_YEAR}",
        rf"{_MONTH}\.? {_DAY}{_AND_YEAR}",
        rf"{_MONTH}(?:\.?,?| of) {_YEAR}",
        rf"{_YEAR}-(?P<month>\d\d)-(?P<day>\d\d)",
        rf"(?P<day>{_OVER_12})[/.-](?P<month>\d\d?)[/.-]{_YEAR}",
        rf"(?P<month>\d\d?)[/.-](?P<day>{_OVER_12})[/.-]{_YEAR}",
        r"(?P<hour>\d\d?)(?:(?:[:.]| : )(?P<minute>\d\d))?"
        r" ?(?P<half>[ap])(?:\. ?m\b(?:\.(?= ?[,a-z]))?|m)",
        r"(?P<hour>\d\d?)(?::(?P<minute>\d\d)| o'clock)",
        r"(?P<noon>noon|midday)",
        _MONTH,
        _YEAR,
    )
]
_LEADING = re.compile(rf"(?<![\w-])({any_of(BOUNDS['moments'])}) {{1,3}}$")
_CONTINUED = re.compile(
    r"(?: ?- ?\d|(?: ?[,-]| to| and| or| through| until) "
    rf"(?:(?:1\d|20)\d\d\b|(?:\d\d?\w* )?{any_of(MONTHS)}\b"
    r"|\d\d?(?::\d| ?[ap]\.?m\b|[/.]\d\d?[/.])))"
)
_OPEN_ENDED = re.compile(r" (?:or|and) (?:later|earlier|after|before|beyond|so)\b| b\.? ?c")


def find_moments(text: str, folded: str) -> Iterator[tuple[int, int, Quantity | None]]:
    """Each stretch that looks like a date or time, with its quantity if it is surely one."""
    taken = bytearray(len(text))
    for pattern in _FORMATS:
        for match in pattern.finditer(folded):
            start, end = match.span()
            if not any(taken[start:end]) and _is_moment(text, folded, match):
                taken[start:end] = b"\1" * (end - start)
                yield start, end, _denoted(folded, match)


def _is_moment(text: str, folded: str, match: re.Match[str]) -> bool:
    fields = {name for name, value in match.groupdict().items() if value}
    leading = ending_at(_LEADING, folded, match.start())
    following = after(text, match.end())[0]
    month = text[slice(*match.span("month"))] if "month" in fields else ""
    if month in WORDS["months_that_are_words"] and "year" not in fields:
        return False
    if fields == {"month"}:
        is_name = following.istitle() or following.startswith(("'", "’"))
        is_sure = leading is not None and leading[1] in WORDS["before_months"]
        return is_sure and match[0] in _LONG and not is_name
    if fields == {"year"}:
        word = following.lower()
        counts = is_plural(word) or word in UNITS or word in MULTIPLIERS
        if not leading or counts or leading[1] in ("at", "on", "up to", "about", "around"):
            return False
        is_change = before(folded, leading.start())[0] in WORDS["changes"]
        return leading[1] not in ("by", "from") or (int(match[0]) > 1800 and not is_change)
    if "hour" in fields and "half" not in fields:
        return leading is not None and leading[1] not in ("in", "on")
    return "year" in fields or "day" not in fields or following.lower() not in UNITS


def _period(match: re.Match[str]) -> tuple[Kind, str, Interval]:
    """Raises ValueError for a day or hour that does not exist."""
    fields = match.groupdict()
    if "noon" in fields:
        return Kind.TIME, "time of day", closed(720, 720)
    if "hour" in fields:
        hour, minute, half = int(fields["hour"]), int(fields["minute"] or 0), fields.get("half")
        if minute > 59 or hour > (12 if half else 23):
            raise ValueError(match[0])
        is_known = half or hour > 12 or fields["hour"].startswith("0")
        if half or not is_known:
            hour = hour % 12 + 12 * (half == "p")
        minutes = 60 * hour + minute
        return Kind.TIME, "time of day" if is_known else "clock face", closed(minutes, minutes)
    first = _first_day(match)
    if "day" in fields:
        days = 1
    elif "month" in fields:
        days = monthrange(first.year, first.month)[1]
    else:
        days = (first.replace(year=first.year + 1) - first).days
    period = Interval((first.toordinal(), 0), (first.toordinal() + days, -1))
    return Kind.DATE, "date" if fields.get("year") else "day of the year", period


def _first_day(match: re.Match[str]) -> date:
    fields = match.groupdict()
    month, day = fields.get("month", "1"), fields.get("day", "1").rstrip("stndrh")
    return date(int(fields.get("year") or _LEAP_YEAR), MONTHS.get(month) or int(month), int(day))


def _denoted(folded: str, match: re.Match[str]) -> Quantity | None:
    try:
        kind, scale, period = _period(match)
    except ValueError:
        return None
    leading = ending_at(_LEADING, folded, match.start())
    start = leading.start() if leading else match.start()
    left = before(folded, start)
    # One of a list or range: "3 and 4 March", "from May to June".
    is_listed = left[0] in ("to", "and", "or", "-") and (left[1][:1].isdigit() or left[1] in MONTHS)
    is_listed = is_listed or left[0] == "between" or bool(_CONTINUED.match(folded, match.end()))
    if is_listed or _OPEN_ENDED.match(folded, match.end()):
        return None
    sign = BOUNDS["moments"][leading[1]] if leading else ""
    values = widest = period.compared(sign)
    if leading and sign == "unsure":
        scale, widest = f"{scale} {leading[1]}", Interval()
    elif leading and leading[1] == "by" and kind is Kind.DATE and "day" not in match.groupdict():
        values = period.compared("<")  # "by 2030" may or may not allow 2030 itself
    return Quantity(
        start=start,
        end=match.end(),
        kind=kind,
        monotony=Monotony.of(sign),
        bound=leading.span(1) if leading else None,
        number=match.span(),
        scale=scale,
        values=values,
        widest=widest,
        editable=not WORDS["weekdays"] & {*left[:2], *after(folded, match.end())[:2]}
        or kind is Kind.TIME,
    )


def _parsed(written: str) -> re.Match[str] | None:
    folded = fold(written)
    # The comma lets "p.m." keep its stop, as it does inside a sentence.
    matches = (pattern.match(folded + ",") for pattern in _FORMATS)
    return next((match for match in matches if match and match.end() == len(folded)), None)


def shifted(written: str, steps: int) -> str | None:
    """The date or time some hours, days, months or years later, in the same format."""
    match = _parsed(written)
    if not match or "noon" in match.groupdict():
        return None
    fields = match.groupdict()
    if "hour" in fields:
        old = int(fields["hour"])
        new = {"hour": old + steps}
        if old == 12 or new["hour"] not in (range(13, 24) if old > 12 else range(1, 12)):
            return None
    else:
        first = _first_day(match)
        if "day" in fields:
            day = first + timedelta(days=steps * 3)
        else:
            months = first.year * 12 + first.month - 1 + steps * (1 if "month" in fields else 12)
            day = date(months // 12, months % 12 + 1, 1)
        if not fields.get("year") and (day.year != first.year or (day.month, day.day) == (2, 29)):
            return None
        new = {"year": day.year, "month": day.month, "day": day.day}
    is_padded = bool(re.search(r"(?<![\d:.])0\d|^\d{4}-", written))
    for name in sorted((name for name in new if fields.get(name)), key=match.start, reverse=True):
        start, end = match.span(name)
        field = _field_like(written[start:end], new[name], is_padded)
        written = written[:start] + field + written[end:]
    return None if "may." in written.lower() else written


def _field_like(model: str, value: int, is_padded: bool) -> str:
    if model.isdigit():
        return str(value).zfill(2 if is_padded else 1)
    if model[0].isdigit():
        return write_ordinal_like(model, value) or model
    return cased_like(model, (_LONG if model.lower() in _LONG else _SHORT)[value - 1])


def respelled(written: str) -> Iterator[str]:
    """A full date in the other usual orders."""
    match = _parsed(written)
    if match and match.groupdict().get("day") and match["year"]:
        try:
            day = _first_day(match)
        except ValueError:
            return
        month = _LONG[day.month - 1].title()
        yield f"{day.day} {month} {day.year}"
        yield f"{month} {day.day}, {day.year}"


def enclosing(written: str) -> Iterator[str]:
    """The month and the year that hold a date."""
    match = _parsed(written)
    fields = match.groupdict() if match else {}
    if match and fields.get("day"):
        yield f"{_LONG[_first_day(match).month - 1].title()} {fields['year'] or ''}".strip()
    if fields.get("month") and fields.get("year"):
        yield fields["year"]
