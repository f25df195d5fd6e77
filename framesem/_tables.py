"""A data file of any format as numbered rows. docs/data-files.md describes the formats."""

import json
import logging
import reprlib
import warnings
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from typing import Any

from framesem._bad_rows import BadRow, attempted
from framesem._delimited import Cells, read_delimited
from framesem._headers import (
    TOP_ROWS,
    Header,
    HeaderTest,
    assume_header,
    column_key,
    count_filled,
    find_header,
    report_title,
    unnamed_column,
)
from framesem._input_files import FilePath, InputFile, open_input, suffix_of
from modeling_frames.errors import InputError

logger = logging.getLogger(__name__)

_DELIMITED_SUFFIXES = {".csv", ".tsv", ".tab"}
_JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}
_EXCEL_SUFFIXES = {".xlsx", ".xlsm"}
_PARQUET_SUFFIXES = {".parquet", ".pq"}
_UNREADABLE_SUFFIXES = {".xls", ".xlsb", ".ods", ".numbers"}
TABLE_SUFFIXES = _DELIMITED_SUFFIXES | _JSON_SUFFIXES | _EXCEL_SUFFIXES | _PARQUET_SUFFIXES | _UNREADABLE_SUFFIXES
_PARQUET_BATCH_ROWS = 1024


@dataclass(frozen=True)
class Row:
    """A row with an `error` is broken, but those after it can still be read."""

    number: int
    cells: dict[str, Any]
    error: InputError | None = None


@dataclass(frozen=True)
class Table:
    """`columns` are the header's, or the keys of the first records. `rows` can be read once."""

    name: str
    columns: list[str]
    rows: Iterator[Row]


@contextmanager
def open_table(path: FilePath, test: HeaderTest, *, encoding: str | None = None) -> Iterator[Table]:
    """Open a file, or "-" for standard input. Its suffix tells the format, or else its first bytes do."""
    with open_input(path, encoding, rewindable=True) as file:
        suffix, signature = suffix_of(path), file.stream.read(4)
        # The second signature is that of .xls, and of a workbook with a password.
        if suffix in _UNREADABLE_SUFFIXES or signature == b"\xd0\xcf\x11\xe0":
            raise InputError(f"{file.name}: Cannot read this kind of spreadsheet. Save it as CSV or plain xlsx.")
        if suffix in _PARQUET_SUFFIXES or signature == b"PAR1":
            yield _from_records(file.name, _parquet_rows(file))
        elif suffix in _EXCEL_SUFFIXES or signature == b"PK\x03\x04":
            yield _from_workbook(file, test)
        elif suffix in _JSON_SUFFIXES or (suffix not in _DELIMITED_SUFFIXES and _starts_like_json(file)):
            yield _from_records(file.name, _json_rows(file, test))
        else:
            yield _from_cells(file.name, *read_delimited(file, test))


def _from_records(name: str, rows: Iterator[Row]) -> Table:
    opening = list(islice(rows, TOP_ROWS))
    if opening and all(row.error for row in opening):
        raise opening[0].error  # type: ignore[misc]
    # Each record spells its own keys, and a bad one lacks some.
    columns = dict.fromkeys(opening[0].cells if opening else ())
    for key in (key for row in opening for key in row.cells):
        if key not in columns and column_key(key) not in map(column_key, columns):
            columns[key] = None
    return Table(name, list(columns), chain(opening, rows))


def _from_cells(name: str, header: Header, numbered_cells: Iterable[Cells]) -> Table:
    def rows() -> Iterator[Row]:
        for number, cells, fault in numbered_cells:
            if len(cells) > 1 and cells == header.names:
                fault = "This row repeats the header. Delete it."
            row = dict(zip_longest(header.names, cells[: len(header.names)]))
            for position in range(len(header.names), len(cells)):
                row[unnamed_column(position + 1)] = cells[position]
            yield Row(number, row, InputError(f"{name}, row {number}: {fault}") if fault else None)

    return Table(name, header.names, rows())


@contextmanager
def _blaming_the_file(name: str, kind: str) -> Iterator[None]:
    # On damaged data these libraries let through errors of zip, XML, Thrift and plain Python alike.
    try:
        yield
    except Exception as error:
        cause = " ".join(str(error).split())
        raise InputError(f"{name}: This is not {kind} file, or it is damaged ({cause}).") from error


def _parquet_rows(file: InputFile) -> Iterator[Row]:
    import pyarrow.parquet  # Here, since it takes longer to import than most files take to read.

    with _blaming_the_file(file.name, "a Parquet"), closing(pyarrow.parquet.ParquetFile(file.stream)) as parquet:
        batches = parquet.iter_batches(_PARQUET_BATCH_ROWS, use_threads=False)
        for number, cells in enumerate(chain.from_iterable(batch.to_pylist() for batch in batches), 1):
            yield Row(number, cells)


def _from_workbook(file: InputFile, test: HeaderTest) -> Table:
    """The first visible sheet that has the header; failing that, the first that has anything."""
    import openpyxl

    with _blaming_the_file(file.name, "an xlsx"), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # They are about styles and other parts that we do not read.
        values = openpyxl.load_workbook(file.stream, read_only=True, data_only=True)
        formulas = openpyxl.load_workbook(file.stream, read_only=True)

    def cells_of(title: str) -> Iterator[list[Any]]:
        return _sheet_cells(file.name, values[title], formulas[title])

    visible = [sheet.title for sheet in values.worksheets if sheet.sheet_state == "visible"]
    tops = {title: top for title in visible if any(top := list(islice(cells_of(title), TOP_ROWS)))}
    headers = {title: header for title, top in tops.items() if (header := find_header(top, test))}
    if not tops:
        return Table(file.name, [], iter([]))
    title, *others = headers or tops
    if others:
        logger.warning("%s: Reading only the sheet %r, and not %s.", file.name, title, ", ".join(map(repr, others)))
    if headers:
        report_title(file.name, tops[title], headers[title])
    header = headers.get(title) or assume_header(tops[title], test)
    rows = (Cells(number, cells) for number, cells in enumerate(cells_of(title), 1))
    return _from_cells(file.name, header, (row for row in rows if row.number > header.number and row.cells))


def _sheet_cells(name: str, values: Any, formulas: Any) -> Iterator[list[Any]]:
    """Every row, without the empty cells at its end."""
    # Some writers state too small a size, and the rows past it would be lost.
    values.reset_dimensions()
    formulas.reset_dimensions()
    with _blaming_the_file(name, "an xlsx"):
        for row, formula_row in zip(values.iter_rows(), formulas.iter_rows(values_only=True), strict=True):
            # pandas saves a text that starts with = as a formula with no result.
            cells = [
                formula if cell.value is None and cell.data_type == "n" else cell.value
                for cell, formula in zip(row, formula_row, strict=True)
            ]
            while cells and not count_filled(cells[-1:]):
                cells.pop()
            # openpyxl leaves Excel's escape for a carriage return in the text.
            yield [cell.replace("_x000D_", "") if isinstance(cell, str) else cell for cell in cells]


def _starts_like_json(file: InputFile) -> bool:
    opening = "".join("".join(islice(file.lines_from_start(), TOP_ROWS))[:1000].split())
    return opening.startswith(('{"', "[{", "[]"))


def _json_rows(file: InputFile, test: HeaderTest) -> Iterator[Row]:
    for number, record in _json_records(file, test):
        if isinstance(record, dict):
            yield Row(number, record)
        elif isinstance(record, BadRow):
            yield Row(number, {}, record.error)
        else:
            cause = f'Expected an object such as {{"text": ...}}, not {reprlib.repr(record)}.'
            yield Row(number, {}, InputError(f"{file.name}, row {number}: {cause}"))


def _json_records(file: InputFile, test: HeaderTest) -> Iterator[tuple[int, Any]]:
    """JSON Lines stream and are numbered by line. A single document is read whole and numbered by record."""
    lines = ((number, line) for number, line in enumerate(file.lines_from_start(), 1) if line.strip())
    opening = list(islice(lines, 2))
    # Where the name says JSON Lines, the first line may be the broken one.
    tellers = opening if suffix_of(file.name) in _JSON_SUFFIXES - {".json"} else opening[:1]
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
