"""Results as CSV that is safe to open in a spreadsheet."""

import csv
import json
import re
from collections.abc import Callable, Mapping, Sequence
from typing import TextIO

_STARTS_LIKE_A_FORMULA = re.compile(r"\s*[=+\-@]")
# A number copied from a CSV file is a string too.
_NEGATIVE_NUMBER = re.compile(r"-([0-9]+([.,][0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?")


def csv_writer(columns: Sequence[str], stream: TextIO) -> Callable[[Mapping[str, object]], None]:
    """Write a header, and return a function that writes those columns of a row. Open a file with `newline=""`."""
    writer = csv.writer(stream)
    writer.writerow(map(_cell, columns))
    return lambda row: writer.writerow(_cell(row.get(column)) for column in columns)


def storable_text(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False, default=str) if isinstance(value, list | tuple | dict) else str(value)
    # JSON input can hold a lone surrogate, which no file can.
    return text.encode("utf-8", "backslashreplace").decode("utf-8")


def _cell(value: object) -> object:
    if not isinstance(value, str | list | tuple | dict):
        return value
    text = storable_text(value)
    return f"'{text}" if _STARTS_LIKE_A_FORMULA.match(text) and not _NEGATIVE_NUMBER.fullmatch(text) else text
