"""Reads a data file of any format as rows of named cells. docs/files.md describes the formats."""

import json
import reprlib
from collections.abc import Iterator
from contextlib import closing
from itertools import chain, islice
from typing import Any

from frame_parsing.formats.json_records import JSON_LINES_SUFFIXES, JsonRecord, json_records
from frame_parsing.formats.text_files import FilePath, InputFile, open_input, suffix_of
from framesem.tables.bad_rows import BadRow, TableRow
from framesem.tables.delimited import delimited_cells
from framesem.tables.headers import TOP_ROWS, HeaderTest, sheet_rows
from framesem.tables.input_files import decoded, reading_binary
from modeling_frames.errors import InputError

_DELIMITED_SUFFIXES = {".csv", ".tsv", ".tab"}
_JSON_SUFFIXES = {".json", *JSON_LINES_SUFFIXES}
_EXCEL_SUFFIXES = {".xlsx", ".xlsm"}
_PARQUET_SUFFIXES = {".parquet", ".pq"}
_UNREADABLE_SUFFIXES = {".xls", ".xlsb", ".ods", ".numbers"}
_OTHER_ZIP_SUFFIXES = {".docx", ".odt", ".pages", ".pptx", ".zip"}
TABLE_SUFFIXES = _DELIMITED_SUFFIXES | _JSON_SUFFIXES | _EXCEL_SUFFIXES | _PARQUET_SUFFIXES | _UNREADABLE_SUFFIXES
_PARQUET_BATCH_ROWS = 1024
# Python reads JSON that is deeper than it can write out again.
_MOST_LEVELS = 100


def table_rows(
    path: FilePath, is_header: HeaderTest, *, encoding: str | None, needs_header: bool = True
) -> Iterator[TableRow | BadRow]:
    """Yield the rows of a file, or of "-" for standard input. Its suffix or else its first bytes tell the format."""
    with open_input(path) as file:
        suffix, signature = suffix_of(path), file.opening()[:4]
        # The signature is that of .xls, and of a workbook with a password.
        if suffix in _UNREADABLE_SUFFIXES or (suffix in _EXCEL_SUFFIXES and signature == b"\xd0\xcf\x11\xe0"):
            raise InputError(f"{file.name}: Cannot read this kind of spreadsheet. Save it as CSV or plain xlsx.")
        if suffix in _PARQUET_SUFFIXES or signature == b"PAR1":
            yield from _parquet_rows(file)
        elif suffix in _EXCEL_SUFFIXES or (signature == b"PK\x03\x04" and suffix not in _OTHER_ZIP_SUFFIXES):
            from framesem.tables.workbook import workbook_cells  # Its libraries are slow to import.

            yield from sheet_rows(file.name, workbook_cells(file, is_header), is_header, needs_header, is_ragged=True)
        elif _is_json(file := decoded(file, encoding), suffix):
            yield from _json_rows(file, is_header)
        else:
            yield from sheet_rows(file.name, delimited_cells(file, is_header), is_header, needs_header)


def _parquet_rows(file: InputFile) -> Iterator[TableRow]:
    import pyarrow.parquet  # Here, since it takes longer to import than most files take to read.

    with reading_binary(file.name, "a Parquet"), closing(pyarrow.parquet.ParquetFile(file.stream)) as parquet:
        # The datasets library stores a `ClassLabel` as numbers, and its names here.
        stored = json.loads((parquet.schema_arrow.metadata or {}).get(b"huggingface", "{}"))
        features = stored.get("info", {}).get("features", {})
        class_names = {column: feature["names"] for column, feature in features.items() if "names" in feature}
        batches = parquet.iter_batches(_PARQUET_BATCH_ROWS, use_threads=False)
        for number, cells in enumerate(chain.from_iterable(batch.to_pylist() for batch in batches), 1):
            yield TableRow(cells, f"{file.name}, row {number}", class_names)


def _is_json(file: InputFile, suffix: str) -> bool:
    opening = "".join("".join(islice(file.lines(), TOP_ROWS))[:1000].split())
    return suffix in _JSON_SUFFIXES or (suffix not in _DELIMITED_SUFFIXES and opening.startswith(('{"', "[{", "[]")))


def _json_rows(file: InputFile, is_header: HeaderTest) -> Iterator[TableRow | BadRow]:
    records = json_records(file)
    opening = list(islice(records, 2))
    if len(opening) == 1 and isinstance(document := opening[0].value, dict):
        unpacked = enumerate(_unpacked(document, file.name, is_header), 1)
        opening = [JsonRecord(number, record, False) for number, record in unpacked]
    for number, value, _ in chain(opening, records):
        where = f"{file.name}, row {number}"
        if _is_too_deep(value):
            yield BadRow.at(where, f"It is nested more than {_MOST_LEVELS} levels deep.")
        elif isinstance(value, dict):
            yield TableRow(value, where)
        elif isinstance(value, InputError):
            yield BadRow({}, value)
        else:
            yield BadRow.at(where, f'Expected an object such as {{"text": ...}}, not {reprlib.repr(value)}.')


def _is_too_deep(value: object, levels_left: int = _MOST_LEVELS) -> bool:
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return levels_left < 0 or any(_is_too_deep(part, levels_left - 1) for part in parts)


def _unpacked(document: dict[str, Any], name: str, is_header: HeaderTest) -> list[object]:
    """Return the records in a wrapper such as {"data": [...]}, or in an entry for each column, as pandas writes."""
    lists = [part for part in document.values() if isinstance(part, list) and part and isinstance(part[0], dict)]
    if len(lists) == 1 and not is_header(list(document)):
        return lists[0]
    if not all(isinstance(part, list | dict) for part in document.values()):
        return [document]
    columns = {key: dict(enumerate(part)) if isinstance(part, list) else part for key, part in document.items()}
    indices = next(iter(columns.values()), {}).keys()
    if any(column.keys() != indices for column in columns.values()):
        raise InputError(f"{name}: Expected a list of records, or columns that all have the same rows.")
    return [{key: column[index] for key, column in columns.items()} for index in indices]
