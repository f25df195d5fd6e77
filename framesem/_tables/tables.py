"""A data file of any format as numbered rows. docs/data-files.md describes the formats."""

import reprlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from typing import Any

from framesem._tables.bad_rows import BadRow
from framesem._tables.delimited import Cells, read_delimited
from framesem._tables.headers import (
    TOP_ROWS,
    Header,
    HeaderTest,
    column_key,
    unnamed_column,
)
from framesem._tables.input_files import FilePath, InputFile, blaming_the_file, open_input, suffix_of
from framesem._tables.json_records import JSON_SUFFIXES, read_json, starts_like_json
from framesem._tables.workbook import read_workbook
from modeling_frames.errors import InputError

_DELIMITED_SUFFIXES = {".csv", ".tsv", ".tab"}
_EXCEL_SUFFIXES = {".xlsx", ".xlsm"}
_PARQUET_SUFFIXES = {".parquet", ".pq"}
_UNREADABLE_SUFFIXES = {".xls", ".xlsb", ".ods", ".numbers"}
TABLE_SUFFIXES = _DELIMITED_SUFFIXES | JSON_SUFFIXES | _EXCEL_SUFFIXES | _PARQUET_SUFFIXES | _UNREADABLE_SUFFIXES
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
            yield _from_cells(file.name, *read_workbook(file, test))
        elif suffix in JSON_SUFFIXES or (suffix not in _DELIMITED_SUFFIXES and starts_like_json(file)):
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


def _parquet_rows(file: InputFile) -> Iterator[Row]:
    import pyarrow.parquet  # Here, since it takes longer to import than most files take to read.

    with blaming_the_file(file.name, "a Parquet"), closing(pyarrow.parquet.ParquetFile(file.stream)) as parquet:
        batches = parquet.iter_batches(_PARQUET_BATCH_ROWS, use_threads=False)
        for number, cells in enumerate(chain.from_iterable(batch.to_pylist() for batch in batches), 1):
            yield Row(number, cells)


def _json_rows(file: InputFile, test: HeaderTest) -> Iterator[Row]:
    for number, record in read_json(file, test):
        if isinstance(record, dict):
            yield Row(number, record)
        elif isinstance(record, BadRow):
            yield Row(number, {}, record.error)
        else:
            cause = f'Expected an object such as {{"text": ...}}, not {reprlib.repr(record)}.'
            yield Row(number, {}, InputError(f"{file.name}, row {number}: {cause}"))
