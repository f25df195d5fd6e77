"""The text that Excel shows for a number or a date. openpyxl reads a cell's format, but does not apply it."""

import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Decimal, localcontext
from fractions import Fraction

# Excel shows its two default formats of dates as the reader's locale has them.
_IN_ANY_LOCALE = {"mm-dd-yy": "yyyy-mm-dd", "m/d/yy h:mm": "yyyy-mm-dd h:mm"}
# Quoted text, an escaped character or a currency sign; or else padding, a colour or a locale, which show nothing.
_LITERAL = r'"([^"]*)"|\\(.)|\[\$([^-\]]*)[^\]]*\]|[_*].|\[[A-Z][a-zA-Z]{2,}\d*\]'
_DIGITS = r"[#0?]+ [#?]+/[#?]+|[#0?][#0?,]*(?:\.[#0?]*)?"
_STRFTIME = {"yyyy": "%Y", "yy": "%y", "mmmm": "%B", "mmm": "%b", "mm": "%m", "dddd": "%A", "ddd": "%a", "dd": "%d"}
# Excel writes both months and minutes as "m". Here minutes are "n".
_STRFTIME |= {"hh": "%H", "nn": "%M", "ss": "%S", "am/pm": "%p"}
_MINUTES = re.compile(r"(?:(?<=h)|(?<=h\W)|(?<=h\]\W))m+|m+(?=\W?s)", re.IGNORECASE)


def shown_text(value: float | date | time | timedelta, number_format: str) -> str:
    """Apply an Excel format such as `0.0%`, `"$"#,##0` or `d-mmm`. One that is not understood gives the plain value."""
    sections = _IN_ANY_LOCALE.get(number_format, number_format).split(";")
    try:
        if isinstance(value, int | float):
            return _number(value, sections).strip()
        return _date(value, sections[0]).strip()
    except (LookupError, ValueError, ArithmeticError):
        # Excel keeps 15 digits.
        return f"{value:.15g}" if isinstance(value, float) else str(value)


def _parts(section: str, field: str) -> tuple[list[str], list[str]]:
    """Split a format into its fields, and the literal texts before, between and after them."""
    literals, fields = [""], []
    for *texts, found, plain in re.findall(rf"{_LITERAL}|({field})|(.)", section):
        if plain.isalpha() or plain in ("[", "@"):
            raise ValueError(section)
        literals[-1] += "".join(texts) + plain
        if found:
            fields.append(found)
            literals.append("")
    return literals, fields


def _filled(literals: list[str], values: list[str]) -> str:
    return "".join(literal + value for literal, value in zip(literals, [*values, ""], strict=True))


def _number(value: float, sections: list[str]) -> str:
    # A second section is for negative numbers, and has its own sign or brackets.
    sign, section = ("", sections[1]) if value < 0 and len(sections) > 1 else ("-" * (value < 0), sections[0])
    literals, fields = _parts(section, _DIGITS)
    size = abs(Decimal(f"{value:.15g}")) * (100 if "%" in re.sub(_LITERAL, "", section) else 1)
    if len(fields) == 1:
        return sign + _filled(literals, [_digits(size, fields[0])])
    # A code such as 000-00-0000 is filled from the right.
    rest, groups = f"{int(str(size)):0{len(''.join(fields).lstrip('#?'))}}", list[str]()
    for field in reversed(fields[1:]):
        rest, groups = rest[: -len(field)], [rest[-len(field) :], *groups]
    return sign + _filled(literals, [rest, *groups])


def _digits(size: Decimal, field: str) -> str:
    if "/" in field:
        whole, part = divmod(Fraction(size).limit_denominator(10 ** len(field.partition("/")[2]) - 1), 1)
        return f"{whole or ''} {part or ''}".strip() or "0"
    whole_places, _, decimals = field.partition(".")
    if whole_places.endswith(",") or "#" in decimals:
        raise ValueError(field)  # Thousands that are cut off, or decimals that are optional.
    with localcontext(rounding=ROUND_HALF_UP):
        text = f"{size:{',' * (',' in whole_places)}.{len(decimals)}f}"
    return text.zfill(whole_places.count("0") + len(decimals) + bool(decimals))


def _date(value: date | time | timedelta, section: str) -> str:
    section = _MINUTES.sub(lambda found: "n" * len(found[0]), section)
    literals, fields = _parts(section, r"(?i:am/pm|\[h+\]|y+|m+|d+|h+|n+|s+)")
    moment = datetime.min + value if isinstance(value, timedelta) else value
    codes = _STRFTIME | ({"hh": "%I"} if "am/pm" in section.lower() else {})

    def text(field: str) -> str:
        if isinstance(value, timedelta) and field.startswith("["):
            return str(value // timedelta(hours=1))
        return moment.strftime(codes[field]) if len(field) > 1 else str(int(moment.strftime(codes[field * 2])))

    return _filled(literals, [text(field.lower()) for field in fields])
