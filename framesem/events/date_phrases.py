"""Reads dates and times in English, and places relative ones from a document's date. dateutil does the arithmetic."""

import re
from collections.abc import Iterable
from datetime import date, datetime

from dateutil import parser
from dateutil.relativedelta import relativedelta, weekday

from frame_parsing.text.quantities import read_quantities
from modeling_frames.errors import InputError

_NAMES = parser.parserinfo()
_MONTH = rf"(?:{'|'.join(name for names in _NAMES.MONTHS for name in names)})\b\.?"
_WEEKDAY = rf"(?:{'|'.join(name for names in _NAMES.WEEKDAYS for name in names)})\b\.?"
_DAY, _YEAR = r"\d\d?(?:st|nd|rd|th)?\b(?!:)", r"(?:1[5-9]|20)\d\d\b"
_NUMERIC = r"(?<![\d/.:-])(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?P=mark)\d\d(?:\d\d)?\b"
_PART_OF_DAY = "(?:day|morning|afternoon|evening|night)"
_UNIT = "day|week|month|year"
CLOCK = r"(?:\d\d?(?:[:.]\d\d)? ?[ap]\.?m\b\.?|\d\d?:\d\d(?::\d\d)?|\bnoon\b)"
CALENDAR_DAY = (
    rf"(?:{_WEEKDAY},? )?(?:\d{{4}}[-/]\d\d?[-/]\d\d?|{_NUMERIC}"
    rf"|(?:{_DAY}(?: of)?[ -]{_MONTH}|{_MONTH} (?:the )?{_DAY})(?:,?[ -]{_YEAR})?)"
)
# What may stand before a date. "After", "before" and "until" name a day that is not the event's.
_OPENING = (
    r"(?:(?:on|in|at|by|since|from|between|during|of|the|back|only|just|again|as|early|earlier|late|later|mid|start|"
    r"end|beginning|around|about|sometime|spring|summer|autumn|fall|winter|morning|afternoon|evening|night|first|"
    r"second|third|fourth|quarter|half|q[1-4]|soon|approx|approximately|roughly|circa)\b\.?[ -]|,? "
    # "The last week of June" is dated by its month.
    rf"|(?:last )?(?:{_UNIT}|weekend|{_WEEKDAY})s? (?=(?:of|in) (?:{_MONTH}|{_YEAR})))*"
)
_EXPRESSION = re.compile(
    rf"{_OPENING}(?:(?P<day>{CALENDAR_DAY})(?:,? (?:of )?(?P<day_within>last|next|this) year)?"
    rf"|(?P<named>(?:day (?:before|after) )?(?:yesterday|tomorrow)|today|tonight|last night|this {_PART_OF_DAY})"
    rf"|(?:(?P<step>last|next|this) )?(?:(?P<weekday>{_WEEKDAY})|(?P<month>{_MONTH})(?:,? (?:of )?(?P<of>{_YEAR}))?)"
    rf"(?: (?:of )?(?P<within>last|next|this) (?:week|year))?"
    rf"|(?<!the )(?P<shift>last|next|this) (?P<unit>{_UNIT})\b(?! of\b)|(?P<year>{_YEAR})"
    rf"|(?P<same>same|that|next|following|previous) {_PART_OF_DAY}|(?P<days>[\w-]+) days? (?P<side>later|earlier)"
    rf"|(?P<count>[\w-]+) (?P<units>{_UNIT})s? ago|(?<=in )(?P<later>[\w-]+) (?P<later_units>{_UNIT})s?(?:' time|$))",
    re.IGNORECASE,
)
_STEPS = {"last": -1, "previous": -1, "earlier": -1, "this": 0, "next": 1, "following": 1, "later": 1}
_NAMED_DAYS = {"day before yesterday": -2, "yesterday": -1, "last night": -1, "tomorrow": 1, "day after tomorrow": 2}
_ISO_LENGTHS = {"day": 10, "month": 7, "year": 4}
# A day this near to the document's is taken for this year's, whatever the tense.
_NEAR_DAYS = 45
# Two leap years' defaults. What a spelling leaves out differs between its two readings.
_DEFAULTS = datetime(2000, 1, 1), datetime(2004, 3, 2)


def read_date(given: object, *, day_first: bool | None = None) -> date:
    """Return a document's date, in any usual spelling. One such as 03/04/2024 needs `day_first`."""
    spelling = str(given).strip()
    try:
        one, other = (_parsed(spelling, default, day_first) for default in _DEFAULTS)
    except InputError:
        raise
    except (ValueError, OverflowError):
        raise InputError(f"Cannot read {spelling[:40]!r} as a date. Write it as in 2024-03-25.") from None
    if one != other:
        raise InputError(f"The date {spelling!r} lacks its day, month or year. Write it as in 2024-03-25.")
    return one


def is_day_first(cells: Iterable[object]) -> bool | None:
    """Tell from a column of dates such as 25/03/2024 whether the day comes first. None if it does not show."""
    orders = {_order(str(cell).strip()) for cell in cells} - {None}
    return orders.pop() if len(orders) == 1 else None


def _order(spelling: str) -> bool | None:
    if not (numeric := re.search(_NUMERIC, spelling)):
        return None
    if numeric["mark"] == "." or int(numeric["first"]) > 12:
        return True
    return False if int(numeric["second"]) > 12 else None


def _parsed(spelling: str, default: datetime, day_first: bool | None = None) -> date:
    numeric, order = re.search(_NUMERIC, spelling), _order(spelling)
    order = day_first if numeric and order is None else order
    if numeric and order is None and int(numeric["first"]) != int(numeric["second"]):
        raise InputError(f"The date {spelling!r} may have its day or its month first. Write it as in 2024-03-25.")
    return parser.parse(spelling, default=default, dayfirst=bool(order), ignoretz=True).date()


def opens_with_date(phrase: str) -> bool:
    return bool(_EXPRESSION.match(_without_clock(phrase)))


def is_date(phrase: str) -> bool:
    """Whether a phrase is a date or a time of day and nothing else, unlike "by 2000 votes" and "from May Chen"."""
    rest = _without_clock(phrase).strip(" ,.")
    return bool(_EXPRESSION.fullmatch(rest)) or (rest.lower() in ("at", "around") and bool(iso_time(phrase)))


def _without_clock(phrase: str) -> str:
    return " ".join(re.sub(rf"(?i)(?<![\d:]){CLOCK}(?: ?(?:utc|gmt|bst|[cemp][sd]?t)\b)?", "", phrase).split())


def iso_date(phrase: str, today: date | None, *, is_ahead: bool, last_day: date | None = None) -> str | None:
    """Return the date that a phrase opens with, at its own precision.

    "Yesterday" and "on Monday" need `today`. "The next day" needs `last_day`, the one that the text named last.
    """
    if not (found := _EXPRESSION.match(_without_clock(phrase))):
        return None
    parts = {name: (part or "").lower() for name, part in found.groupdict().items()}
    try:
        if parts["same"] or parts["side"]:
            days = _STEPS.get(parts["same"] or parts["side"], 0) * _count(parts["days"] or "a")
            return str(last_day + relativedelta(days=days)) if last_day else None
        placed = _placed(parts, today, is_ahead)
    except (ValueError, OverflowError):  # 30 February, 03/04/2024 or "some days ago"
        return None
    return placed and iso_period(*placed)


def iso_period(day: date, unit: str) -> str:
    """Return the day, week, month or year that a day is in."""
    year, week, _ = day.isocalendar()
    return f"{year:04}-W{week:02}" if unit == "week" else day.isoformat()[: _ISO_LENGTHS[unit]]


def iso_time(phrase: str) -> str | None:
    """Return the first time of day in a phrase, as in "T09:14"."""
    if not (found := re.search(rf"(?<![\d:]){CLOCK}", phrase, re.IGNORECASE)):
        return None
    try:
        time = parser.parse(re.sub(r"\.(?=\d)", ":", found[0].lower().replace("noon", "12:00")))
    except ValueError:
        return None
    return time.strftime("T%H:%M:%S" if found[0].count(":") == 2 else "T%H:%M")


def _placed(parts: dict[str, str], today: date | None, is_ahead: bool) -> tuple[date, str] | None:
    """Return a day in the period that an expression's parts name, and the period's length."""
    if year := parts["year"] or parts["of"]:
        return date(int(year), _NAMES.month(parts["month"].rstrip(".")) or 1, 1), "month" if parts["of"] else "year"
    if parts["day"]:
        day, other = (_parsed(re.sub(rf"(?i)^{_WEEKDAY},? |the ", "", parts["day"]), one) for one in _DEFAULTS)
        if day == other:
            return day, "day"
    if today is None:
        return None
    if parts["day_within"]:
        return today + relativedelta(years=_STEPS[parts["day_within"]], month=day.month, day=day.day), "day"
    if parts["day"]:
        years = [today + relativedelta(years=step, month=day.month, day=day.day) for step in (-1, 0, 1)]
        fitting = [one for one in years if (one >= today) == is_ahead or abs((one - today).days) <= _NEAR_DAYS]
        return min(fitting, key=lambda one: abs(one - today)), "day"
    if parts["named"]:
        return today + relativedelta(days=_NAMED_DAYS.get(parts["named"], 0)), "day"
    if parts["weekday"] or parts["month"]:
        return _recurring(parts, today, is_ahead)
    if parts["shift"]:
        return _shifted(today, _STEPS[parts["shift"]], parts["unit"])
    if parts["count"]:
        return _shifted(today, -_count(parts["count"]), parts["units"])
    # "Built it in two years" tells how long, and not when.
    return _shifted(today, _count(parts["later"]), parts["later_units"]) if is_ahead else None


def _count(spelling: str) -> int:
    (quantity,) = read_quantities("1" if spelling == "a" else spelling)
    return int(quantity.value)


def _shifted(today: date, count: int, unit: str) -> tuple[date, str]:
    return today + relativedelta(**{f"{unit}s": count}), unit


def _recurring(parts: dict[str, str], today: date, is_ahead: bool) -> tuple[date, str]:
    """Place a weekday or a month: the nearest one in the direction of "last", "next" or the tense."""
    step, within = _STEPS.get(parts["step"], 0), _STEPS.get(parts["within"])
    direction = step or (1 if is_ahead else -1)
    if parts["weekday"]:
        number = _NAMES.weekday(parts["weekday"].rstrip(".")) or 0
        if within is not None:
            return today + relativedelta(weeks=within, days=number - today.weekday()), "day"
        # News of a Monday says "on Monday" of that same day.
        return today + relativedelta(days=direction if is_ahead else step, weekday=weekday(number, direction)), "day"
    month = _NAMES.month(parts["month"].rstrip(".")) or 1
    if within is None:
        within = direction if (month - today.month) * direction < abs(step) else 0
    return date(today.year + within, month, 1), "month"
