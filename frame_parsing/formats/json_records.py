"""Reads the records of a JSON file: one a line, the items of an array, or indented ones that follow each other."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from frame_parsing.formats.text_files import InputFile, suffix_of
from modeling_frames.errors import InputError

JSON_LINES_SUFFIXES = {".jsonl", ".ndjson"}
_START_OF_A_VALUE = re.compile(r"[^\s,]")
_ONE_OBJECT = re.compile(r"\s*\{.*\}\s*")
_DECODER = json.JSONDecoder(strict=False)


class JsonRecord(NamedTuple):
    """A value and its number: its line in JSON Lines, and otherwise its place in the file, from 1.

    The value of a broken line is an `InputError`, since the lines after it can still be read.
    """

    number: int
    value: object
    is_line: bool


def json_records(file: InputFile) -> Iterator[JsonRecord]:
    """Yield the records of a file. JSON Lines are streamed, and any other layout is read whole."""
    # Where the name says JSON Lines, the first line may be the broken one.
    opening = list(islice(filter(str.strip, file.lines()), 2 if suffix_of(file.name) in JSON_LINES_SUFFIXES else 1))
    if not opening or opening[0].lstrip().startswith("[") or not any(map(_ONE_OBJECT.fullmatch, opening)):
        values = _values_in("".join(file.lines()), file.name, first_line=1)
        items = (item for value in values for item in (value if isinstance(value, list) else [value]))
        yield from (JsonRecord(number, item, False) for number, item in enumerate(items, 1))
        return
    for number, line in enumerate(file.lines(), 1):
        try:
            yield from [JsonRecord(number, value, True) for value in _values_in(line.rstrip(), file.name, number)]
        except InputError as error:
            yield JsonRecord(number, error, True)


def _values_in(text: str, name: str, first_line: int) -> Iterator[object]:
    end = 0
    while start := _START_OF_A_VALUE.search(text, end):
        try:
            value, end = _DECODER.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            cause = f"Invalid JSON: {error.msg.removesuffix(' at')} at column {error.colno}."
            raise InputError(f"{name}, line {first_line + error.lineno - 1}: {cause}") from None
        except (ValueError, RecursionError):
            raise InputError(
                f"{name}, line {first_line}: The JSON is nested too deeply, or a number is too long."
            ) from None
        yield value
