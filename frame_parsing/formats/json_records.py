"""The records of a JSON file: one a line, the items of an array, or indented ones that follow each other."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from frame_parsing.formats.text_files import InputFile, suffix_of
from modeling_frames.errors import InputError

JSON_LINES_SUFFIXES = {".jsonl", ".ndjson"}
_BETWEEN_RECORDS = re.compile(r"\s*(?:,(?!\s*\])\s*)?")
_DECODER = json.JSONDecoder(strict=False)


class JsonRecord(NamedTuple):
    """For a broken line of JSON Lines `value` is an `InputError`, since the lines after it can still be read."""

    line: int
    value: object
    is_in_array: bool = False


def json_records(file: InputFile) -> Iterator[JsonRecord]:
    """JSON Lines stream. Any other layout is read whole."""
    # Where the name says JSON Lines, the first line may be the broken one.
    opening = list(islice(filter(str.strip, file.lines()), 2 if suffix_of(file.name) in JSON_LINES_SUFFIXES else 1))
    if not opening or opening[0].lstrip().startswith("[") or not any(map(_is_object, opening)):
        yield from _records_in("".join(file.lines()), file.name, 1, splits_arrays=True)
        return
    for number, line in enumerate(file.lines(), 1):
        try:
            yield from list(_records_in(line, file.name, number, splits_arrays=False))
        except InputError as error:
            yield JsonRecord(number, error)


def _is_object(line: str) -> bool:
    try:
        return isinstance(_DECODER.decode(line), dict)
    except (ValueError, RecursionError):
        return False


def _records_in(text: str, name: str, line: int, *, splits_arrays: bool) -> Iterator[JsonRecord]:
    """`text` starts on `line`. An array is split here, and not by the decoder, so that each item knows its line."""
    text, offset, counted, is_in_array = text.rstrip(), 0, 0, False
    while (gap := _BETWEEN_RECORDS.match(text, offset)) and (offset := gap.end()) < len(text):
        line, counted = line + text.count("\n", counted, offset), offset
        if splits_arrays and text[offset] == ("]" if is_in_array else "["):
            is_in_array, offset = not is_in_array, offset + 1
            continue
        try:
            value, offset = _DECODER.raw_decode(text, offset)
        except json.JSONDecodeError as error:
            fault_line = line + text.count("\n", offset, error.pos)
            record = f" in the record that starts on line {line}" if fault_line > line else ""
            cause = f"{error.msg.removesuffix(' at')} at column {error.colno}"
            raise InputError(f"{name}, line {fault_line}: Invalid JSON{record}: {cause}.") from None
        except (ValueError, RecursionError):
            raise InputError(f"{name}, line {line}: The JSON is nested too deeply, or a number is too long.") from None
        yield JsonRecord(line, value, is_in_array)
    if is_in_array:
        line += text.count("\n", counted)
        raise InputError(f"{name}, line {line}: The JSON array is not closed. The file may be cut short.")
