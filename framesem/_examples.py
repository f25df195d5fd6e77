"""The texts and labels in a user's data file, one row at a time."""

import math
import reprlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from framesem._columns import ColumnFinder, Columns, find_column
from framesem._input_files import FilePath, open_input, suffix_of
from framesem._tables import TABLE_SUFFIXES, open_table
from modeling_frames.errors import InputError, located

__all__ = ["Columns", "Example", "as_text", "read_examples", "read_texts"]

_USUAL_COLUMNS = Columns()


@dataclass(frozen=True)
class Example:
    """One row. `label` is the cell as the file has it, or None; `LabelSet` gives it a meaning."""

    text: str
    text_pair: str | None
    label: Any
    row: dict[str, Any]
    where: str


def read_examples(
    path: FilePath, *, pairs: bool | None, columns: Columns = _USUAL_COLUMNS, encoding: str | None = None
) -> Iterator[Example]:
    """Every row of a table, in order. With `pairs=None`, two texts a row if the file has two known columns."""
    finder = ColumnFinder(columns, pairs)
    with open_table(path, finder, encoding=encoding) as table:
        if not table.columns:
            raise InputError(f"{table.name}: The file has no rows.")
        with located(table.name):
            texts = finder.texts(table.columns)
            label = finder.label(table.columns, texts)
        row = None
        for row in table.rows:
            where = f"{table.name}, row {row.number}"
            with located(where):
                text, *text_pair = (_text_in(row.cells, column) for column in texts)
                if label is None and list(row.cells) != table.columns:
                    # In JSON, the first records may be the unlabelled ones.
                    label = finder.label(list(row.cells), texts)
                label_key = _key_in(row.cells, label) if label else None
            label_cell = row.cells[label_key] if label_key else None
            yield Example(text, text_pair[0] if text_pair else None, label_cell, row.cells, where)
        if row is None:
            raise InputError(f"{table.name}: The file has a header but no rows.")


def read_texts(path: FilePath, *, column: str | None = None, encoding: str | None = None) -> Iterator[str]:
    """The text column of a table; of any other file, each line, empty or not. A `column` makes any file a table."""
    if column or suffix_of(path) in TABLE_SUFFIXES:
        for example in read_examples(path, pairs=False, columns=Columns(text=column), encoding=encoding):
            yield example.text
    else:
        with open_input(path, encoding, rewindable=False) as file:
            for line in file.lines():
                yield line.removesuffix("\n")


def _key_in(cells: dict[str, Any], column: str) -> str | None:
    """Each JSON record spells its own keys."""
    return column if column in cells else find_column(column, list(cells))


def _text_in(cells: dict[str, Any], column: str) -> str:
    key = _key_in(cells, column)
    if key is None:
        raise InputError(f"This row has no {column!r}.")
    return as_text(cells[key], column)


def as_text(cell: Any, column: str) -> str:
    if cell is None or (isinstance(cell, float) and math.isnan(cell)):
        return ""
    if isinstance(cell, list | dict | bytes):
        raise InputError(f"Expected text in {column!r}, not {reprlib.repr(cell)}.")
    # A spreadsheet stores a typed "true" as a Boolean, and shows it in capitals.
    return str(cell).upper() if isinstance(cell, bool) else str(cell)
