"""The texts and labels in a user's data file, one row at a time."""

import math
import reprlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from frame_parsing.formats.text_files import FilePath, name_of, suffix_of
from framesem._tables.bad_rows import BadRow, attempted, stopping_at_bad
from framesem._tables.columns import Columns, find_column
from framesem._tables.headers import TOP_ROWS, column_key
from framesem._tables.input_files import numbered_lines
from framesem._tables.tables import TABLE_SUFFIXES, table_rows
from modeling_frames.errors import InputError, located

_USUAL_COLUMNS = Columns()


@dataclass(frozen=True)
class Example:
    """One row. `label` is the cell as the file has it, or None; `LabelSet` gives it a meaning."""

    text: str
    text_pair: str | None
    label: object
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
    rows = table_rows(path, columns.is_header, encoding=encoding, needs_header=columns.needs_header)
    opening = list(islice(rows, TOP_ROWS))
    if not opening:
        raise InputError(f"{name_of(path)}: The file has no rows.")
    # Each JSON record spells its own keys, and a bad one lacks some.
    names = list(opening[0].row)
    for row in opening:
        names += [name for name in row.row if name not in names and column_key(name) not in map(column_key, names)]
    if not names and isinstance(opening[0], BadRow):
        raise opening[0].error
    with located(name_of(path)):
        texts = columns.texts_among(names, pairs=pairs)
        label = columns.label_among(names, texts)

    def example(cells: dict[str, Any], where: str) -> Example:
        nonlocal label
        with located(where):
            text, *text_pair = (_text_in(cells, column) for column in texts)
            if label is None and list(cells) != names:
                # In JSON, the first records may be the unlabelled ones.
                label = columns.label_among(list(cells), texts)
            label_key = label and find_column(label, cells, exact_first=True)
        return Example(text, text_pair[0] if text_pair else None, cells[label_key] if label_key else None, cells, where)

    yield from (row if isinstance(row, BadRow) else attempted(row.row, example, *row) for row in chain(opening, rows))


def text_rows(path: FilePath, *, column: str | None = None, encoding: str | None = None) -> Iterator[Example | BadRow]:
    """The text column of a table; of any other file, each line, empty or not. A `column` makes any file a table."""
    if column or suffix_of(path) in TABLE_SUFFIXES:
        yield from example_rows(path, pairs=False, columns=Columns(text=column), encoding=encoding)
    else:
        for number, text in numbered_lines(path, encoding):
            yield Example(text, None, None, {"text": text}, f"{name_of(path)}, line {number}")


def _text_in(cells: dict[str, Any], column: str) -> str:
    if (key := find_column(column, cells, exact_first=True)) is None:
        raise InputError(f"This row has no {column!r}.")
    return as_text(cells[key], column)


def as_text(cell: object, column: str) -> str:
    if cell is None or (isinstance(cell, float) and math.isnan(cell)):
        return ""
    if isinstance(cell, list | dict | bytes):
        raise InputError(f"Expected text in {column!r}, not {reprlib.repr(cell)}.")
    # A spreadsheet stores a typed "true" as a Boolean, and shows it in capitals.
    return str(cell).upper() if isinstance(cell, bool) else str(cell)
