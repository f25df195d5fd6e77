"""Writes results as valid JSON, or as CSV that is safe to open in a spreadsheet and to print."""

import csv
import json
import math
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TextIO

# A spreadsheet also starts a formula at +, - or @. So do phone numbers, list items and mentions, which have none of
# the parts below. The wide forms are the signs of East Asian keyboards.
_FORMULA = re.compile(
    r"""\s* (?: [=＝] | [-+@－＋＠] (?:
        \s* \$? [a-z]{1,3} \$? \d+ \s* (?: [-/:] | $ )  # a cell, as in -A1
        | .*? [^\W\d] [\d.]* \s* [(（]  # a function
        | .*? (?: [|\[] | ![\s$']* [a-z]+ \$? \d | !\w )  # another program, file or sheet
        | .*? (?: [=＝*^&] | \+(?!\d) | (?<!\de)(?<![ ,;/]) \+ )  # an operator, but for -1e+5 and a second phone number
    ))""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_TERMINAL_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]|\r(?!\n)")


def csv_writer(columns: Sequence[str], stream: TextIO) -> Callable[[Mapping[str, object]], None]:
    """Write a header, and return a function that writes those columns of a row. Open a file with `newline=""`."""
    # Through a pipe too, standard output may end in a terminal.
    writer, cell = csv.writer(stream), partial(_cell, is_printed=stream is sys.stdout)
    writer.writerow(map(cell, columns))
    return lambda row: writer.writerow(cell(row.get(column)) for column in columns)


def valid_json(value: object, *, ensure_ascii: bool = True) -> str:
    """Return JSON with null for infinity and NaN, which JSON lacks and pandas uses for an empty cell.

    By default it is in ASCII, since a text may hold a lone surrogate.
    """
    text = json.dumps(value, ensure_ascii=ensure_ascii, default=str)
    if "NaN" in text or "Infinity" in text:
        text = json.dumps(json.loads(text, parse_constant=lambda _: None), ensure_ascii=ensure_ascii)
    return text


def storable_text(value: object) -> str:
    """Return a value as text that UTF-8 can hold. A list or a dict becomes JSON."""
    text = valid_json(value, ensure_ascii=False) if isinstance(value, list | tuple | dict) else str(value)
    # JSON input can hold a lone surrogate, which no file can.
    return text.encode("utf-8", "backslashreplace").decode("utf-8")


def _cell(value: object, is_printed: bool) -> object:
    if not isinstance(value, str | list | tuple | dict):
        return None if isinstance(value, float) and math.isnan(value) else value
    text = _TERMINAL_CONTROL.sub("\ufffd", storable_text(value)) if is_printed else storable_text(value)
    return f"'{text}" if _FORMULA.match(text) else text
