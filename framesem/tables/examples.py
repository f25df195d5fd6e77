"""Reads the texts and labels in a user's data file, one row at a time."""

import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice, tee
from pathlib import Path
from typing import Any

from frame_parsing.formats.text_files import FilePath, name_of, open_input, suffix_of
from framesem.tables.bad_rows import BadRow, TableRow, attempted, stopping_at_bad
from framesem.tables.cells import plain_cells
from framesem.tables.columns import Columns, find_column, is_text_header
from framesem.tables.delimited import single_cells
from framesem.tables.headers import TOP_ROWS, column_key, sheet_rows
from framesem.tables.input_files import decoded
from framesem.tables.tables import TABLE_SUFFIXES, table_rows
from modeling_frames.errors import InputError, located

logger = logging.getLogger(__name__)

_USUAL_COLUMNS = Columns()
# In prose a space follows a comma.
_SEPARATOR = re.compile(r"\t|[,;](?! )")


@dataclass(frozen=True)
class Example:
    """A row's one or two texts, and all its cells. `label` is as the file has it; `LabelSet` gives it a meaning."""

    text: str
    text_pair: str | None
    label: object
    row: dict[str, Any]
    where: str
    text_column: str = "text"
    # What the file calls a `label` that is an index.
    label_name: str | None = None

    @property
    def texts(self) -> list[str]:
        return [self.text] if self.text_pair is None else [self.text, self.text_pair]


def read_examples(path: FilePath, **options: Any) -> Iterator[Example]:
    """Yield the rows of `example_rows`, and raise at the first bad one."""
    return stopping_at_bad(example_rows(path, **options))


def example_rows(
    path: FilePath,
    *,
    pairs: bool | None,
    columns: Columns = _USUAL_COLUMNS,
    encoding: str | None = None,
    allows_empty: bool = False,
) -> Iterator[Example | BadRow]:
    """Yield every row of a table, in order. With `pairs=None`, two texts a row if the file has two known columns.

    A row with no text at all, such as one of totals, is a bad one unless the caller `allows_empty`.
    """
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

    def example(cells: dict[str, Any], row: TableRow) -> Example:
        nonlocal label
        with located(row.where):
            text, *text_pair = found = [_text_in(cells, column, columns) for column in texts]
            if not allows_empty and not any(map(str.strip, found)):
                raise InputError(f"This row has no text in {' or '.join(map(repr, texts))}.")
            if label is None and list(cells) != names:
                # In JSON, the first records may be the unlabelled ones.
                label = columns.label_among(list(cells), texts)
            column = label and find_column(label, cells, exact_first=True)
        second, label_cell = text_pair[0] if text_pair else None, cells[column] if column else None
        classes = row.class_names.get(column or "", [])
        label_name = next((name for index, name in enumerate(classes) if index == label_cell), None)
        return Example(text, second, label_cell, cells, row.where, texts[0], label_name)

    has_warned = allows_empty
    for row in chain(opening, rows):
        cells = plain_cells(row.row, texts)
        read = row if isinstance(row, BadRow) else attempted(cells, example, cells, row)
        if not has_warned and isinstance(read, Example) and (has_warned := not all(map(str.strip, read.texts))):
            logger.warning("%s: One of the two texts is empty. Is this a row of totals?", read.where)
        yield read


def text_rows(
    path: FilePath, *, columns: Columns = _USUAL_COLUMNS, encoding: str | None = None, allows_empty: bool = True
) -> Iterator[Example | BadRow]:
    """Yield one text a row: the text column of a table, or each line of any other file.

    Unless the caller `allows_empty`, empty lines are skipped, and a table's row with no text is a bad one.
    """
    if not columns.text and suffix_of(path) not in TABLE_SUFFIXES:
        with open_input(path, rewindable=False) as opened:
            file = decoded(opened, encoding)
            lines, ahead = tee(file.lines())
            filled = filter(str.strip, ahead)
            # Excel gives a table the suffix .txt, and a pipe has none.
            has_header = is_text_header(first := next(filled, "")) and next(filled, "")
            del ahead, filled  # Or else `tee` would keep every line for them.
            if has_header:
                yield from _single_column(lines, file.name)
                return
            if not _starts_a_table(first, file.encoding, columns):
                rows = _plain_lines(lines, file.name, columns.text_flag)
                yield from (row for row in rows if allows_empty or row.text.strip())
                return
        if not Path(path).is_file():
            raise InputError(f"{file.name}: This starts like a table. Name its text column with {columns.text_flag}.")
    yield from example_rows(path, pairs=False, columns=columns, encoding=encoding, allows_empty=allows_empty)


def _starts_a_table(line: str, encoding: str, columns: Columns) -> bool:
    """Whether a line is JSON, a header of several columns, or a row of Excel's "Unicode Text", even a title."""
    if line.startswith(('{"', '[{"')) or (encoding == "utf-16" and re.search(r"[^\t]\t|\t$", line)):
        return True
    names = _SEPARATOR.split(line)
    return len(names) > 1 and (columns.is_header(names) or any(map(is_text_header, names)))


def _single_column(lines: Iterator[str], name: str) -> Iterator[Example | BadRow]:
    """Yield the texts below a header of one column, as if the file were CSV."""
    for row in sheet_rows(name, single_cells(lines), lambda names: is_text_header(names[0]), needs_header=True):
        ((column, text),) = row.row.items()
        yield row if isinstance(row, BadRow) else Example(text, None, None, row.row, row.where, column)


def _plain_lines(lines: Iterator[str], name: str, flag: str) -> Iterator[Example]:
    has_warned = False
    for number, line in enumerate(lines, 1):
        text, where = line.removesuffix("\n"), f"{name}, line {number}"
        if not has_warned and (has_warned := "\t" in text.strip()):
            logger.warning("%s: This has a tab, but each line is read as one text. For a table, give %s.", where, flag)
        yield Example(text, None, None, {"text": text}, where)


def _text_in(cells: dict[str, Any], column: str, columns: Columns) -> str:
    if (key := find_column(column, cells, exact_first=True)) is None:
        raise InputError(f"This row has no {column!r}.")
    return columns.text_of(cells[key], column)
