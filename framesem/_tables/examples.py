"""The texts and labels in a user's data file, one row at a time."""

import math
import reprlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from framesem._tables.bad_rows import BadRow, attempted, stopping_at_bad
from framesem._tables.columns import ColumnFinder, Columns, find_column
from framesem._tables.input_files import FilePath, open_input, suffix_of
from framesem._tables.tables import TABLE_SUFFIXES, open_table
from modeling_frames.errors import InputError, located

__all__ = ["Columns", "Example", "as_text", "example_rows", "read_examples", "text_rows"]

_USUAL_COLUMNS = Columns()


@dataclass(frozen=True)
class Example:
    """One row. `label` is the cell as the file has it, or None; `LabelSet` gives it a meaning."""

    text: str
    text_pair: str | None
    label: Any
    row: dict[str, Any]
    where: str

    @property
    def texts(self) -> list[str]:
        return [self.text] if self.text_pair is None else [self.text, self.text_pair]


def read_examples(path: FilePath, **options: Any) -> Iterator[Example]:
    """As `example_rows`, but a bad row is an error."""
    return stopping_at_bad(example_rows(path, **options))


def example_rows(
    path: FilePath, *, pairs: bool | None, columns: Columns = _USUAL_COLUMNS, encoding: str | None = None
) -> Iterator[Example | BadRow]:
    """Every row of a table, in order. With `pairs=None`, two texts a row if the file has two known columns."""
    finder = ColumnFinder(columns, pairs)
    with open_table(path, finder, encoding=encoding) as table:
        if not table.columns:
            raise InputError(f"{table.name}: The file has no rows.")
        with located(table.name):
            texts = finder.texts(table.columns)
            label = finder.label(table.columns, texts)

        def example(cells: dict[str, Any], where: str) -> Example:
            nonlocal label
            with located(where):
                text, *text_pair = (_text_in(cells, column) for column in texts)
                if label is None and list(cells) != table.columns:
                    # In JSON, the first records may be the unlabelled ones.
                    label = finder.label(list(cells), texts)
                label_key = _key_in(cells, label) if label else None
            label_cell = cells[label_key] if label_key else None
            return Example(text, text_pair[0] if text_pair else None, label_cell, cells, where)

        row = None
        for row in table.rows:
            where = f"{table.name}, row {row.number}"
            yield BadRow(row.cells, row.error) if row.error else attempted(row.cells, example, row.cells, where)
        if row is None:
            raise InputError(f"{table.name}: The file has a header but no rows.")


def text_rows(path: FilePath, *, column: str | None = None, encoding: str | None = None) -> Iterator[Example | BadRow]:
    """The text column of a table; of any other file, each line, empty or not. A `column` makes any file a table."""
    if column or suffix_of(path) in TABLE_SUFFIXES:
        yield from example_rows(path, pairs=False, columns=Columns(text=column), encoding=encoding)
    else:
        with open_input(path, encoding, rewindable=False) as file:
            for number, line in enumerate(file.lines(), 1):
                text = line.removesuffix("\n")
                yield Example(text, None, None, {"text": text}, f"{file.name}, line {number}")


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
