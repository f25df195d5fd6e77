"""The records of JSON Lines, or of a JSON document in any of the usual layouts."""

import json
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from framesem._tables.bad_rows import attempted
from framesem._tables.headers import TOP_ROWS, HeaderTest
from framesem._tables.input_files import InputFile, suffix_of
from modeling_frames.errors import InputError

JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}


def starts_like_json(file: InputFile) -> bool:
    opening = "".join("".join(islice(file.lines_from_start(), TOP_ROWS))[:1000].split())
    return opening.startswith(('{"', "[{", "[]"))


def read_json(file: InputFile, test: HeaderTest) -> Iterator[tuple[int, Any]]:
    """JSON Lines stream and are numbered by line. A single document is read whole and numbered by record."""
    lines = ((number, line) for number, line in enumerate(file.lines_from_start(), 1) if line.strip())
    opening = list(islice(lines, 2))
    # Where the name says JSON Lines, the first line may be the broken one.
    tellers = opening if suffix_of(file.name) in JSON_SUFFIXES - {".json"} else opening[:1]
    is_array = opening and opening[0][1].lstrip().startswith("[")
    if len(opening) == 2 and not is_array and any(line.rstrip().endswith("}") for _, line in tellers):
        for number, line in chain(opening, lines):
            yield number, attempted({}, parse_json, line.rstrip(), file.name, number)
    elif opening:
        document = parse_json("".join(file.lines_from_start()), file.name, 1)
        yield from enumerate(_records_in(document, file.name, test), 1)


def parse_json(text: str, name: str, first_line: int) -> Any:
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        cause = f"{error.msg.removesuffix(' at')} at column {error.colno}"
        raise InputError(f"{name}, line {first_line + error.lineno - 1}: Invalid JSON: {cause}.") from None
    except (ValueError, RecursionError):
        raise InputError(f"{name}, line {first_line}: The JSON is too deep, or has too long a number.") from None


def _records_in(document: Any, name: str, test: HeaderTest) -> list[Any]:
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    parts = list(document.values())
    if not test.is_header(list(document)):
        # A wrapper such as {"data": [...]}.
        lists = [part for part in parts if isinstance(part, list) and part and isinstance(part[0], dict)]
        if len(lists) == 1:
            return lists[0]
    # One entry a column, as pandas' to_json and datasets' to_dict give.
    if all(isinstance(part, list | dict) for part in parts):
        columns = [dict(enumerate(part)) if isinstance(part, list) else part for part in parts]
        if any(column.keys() != columns[0].keys() for column in columns):
            raise InputError(f"{name}: Expected a list of records, or columns that all have the same rows.")
        indices = columns[0] if columns else []
        return [dict(zip(document, (column[index] for column in columns), strict=True)) for index in indices]
    return [document]
