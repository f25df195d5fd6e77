"""CSV and TSV: which separator a file has, whether its quotes are syntax or text, and its rows of cells."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, NamedTuple

from framesem._tables.headers import (
    TOP_ROWS,
    Header,
    HeaderTest,
    assume_header,
    count_filled,
    find_header,
    report_title,
)
from framesem._tables.input_files import InputFile
from modeling_frames.errors import InputError

_SEPARATORS = "\t,;"
# A table of one column has none, so that its commas are text. The csv module needs some character.
_NO_SEPARATOR = "\uffff"
# The default of 128 kB is less than a long document.
_LONGEST_CELL = 2**31 - 1
_HOW_TO_KEEP_CELLS = (
    "Keep the separator of an empty cell, and put double quotes round a cell that holds a separator or a line break."
)


class Cells(NamedTuple):
    """A row, by the number that a spreadsheet shows; and what is wrong with it, if anything."""

    number: int
    cells: list[Any]
    fault: str | None = None


@dataclass(frozen=True)
class _Dialect:
    separator: str
    quoted: bool = True
    padded: bool = False

    def split(self, lines: Iterable[str], *, strict: bool = True) -> Iterator[list[str]]:
        return csv.reader(
            lines,
            delimiter=self.separator,
            quoting=csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE,
            skipinitialspace=self.padded,
            strict=strict,
        )


def read_delimited(file: InputFile, test: HeaderTest) -> tuple[Header, Iterator[Cells]]:
    """The header, and each row below it."""
    csv.field_size_limit(_LONGEST_CELL)
    # More lines than rows, since a cell may hold several.
    opening = list(islice(file.lines_from_start(), 20 * TOP_ROWS))
    dialect = _choose_separator(opening, test)
    if dialect.separator in ("\t", _NO_SEPARATOR) and _quotes_are_text(file, dialect):
        dialect = replace(dialect, quoted=False)
    top = _top_rows(opening, dialect)
    header = find_header(top, test)
    if header:
        report_title(file.name, top, header)
    usual_width, _ = _commonest_width(top[header.number :] if header else top)
    if not header:
        header = assume_header([cells[:usual_width] for cells in top] if test.header_is_optional else top, test)
    return header, _rows_below(header, file, dialect, usual_width)


def _top_rows(opening: Sequence[str], dialect: _Dialect) -> list[list[str]]:
    return list(islice(dialect.split(opening, strict=False), TOP_ROWS))


def _commonest_width(rows: Iterable[list[str]]) -> tuple[int, int]:
    """The number of cells that most rows have, and how many rows have it."""
    widths = Counter(len(cells) for cells in rows if count_filled(cells))
    return widths.most_common(1)[0] if widths else (0, 0)


def _choose_separator(opening: Sequence[str], test: HeaderTest) -> _Dialect:
    """The one that gives a header; failing that, the one that splits the rows most evenly."""
    headers = {}
    for separator in _SEPARATORS:
        top = _top_rows(opening, _Dialect(separator, padded=separator != "\t"))
        if header := find_header(top, test):
            headers[separator] = header
    if headers:
        separator = max(headers, key=lambda separator: len(headers[separator].names))
        header = headers[separator]
        if len(header.names) == 1:
            return _Dialect(_NO_SEPARATOR)
        # Spaces after a separator are layout if the header has them too; otherwise they belong to the text.
        cells = _top_rows(opening, _Dialect(separator))[header.number - 1 : header.number]
        return _Dialect(separator, padded=any(cell.startswith(" ") for row in cells for cell in row))

    def evenly_split_share(separator: str) -> float:
        top = _top_rows(opening, _Dialect(separator, quoted=separator != "\t"))
        width, rows = _commonest_width(top)
        return rows / sum(map(bool, top)) if width > 1 else 0

    separator = max(_SEPARATORS, key=evenly_split_share)
    return _Dialect(separator if evenly_split_share(separator) >= 0.5 else _NO_SEPARATOR)


def _quotes_are_text(file: InputFile, dialect: _Dialect) -> bool:
    """Spreadsheets quote the cells of a TSV, while GLUE and MRPC do not. Only the whole file shows which it is."""
    if not any('"' in line for line in file.lines_from_start()):
        return True
    with suppress(csv.Error):
        width, quoted_rows = _commonest_width(dialect.split(file.lines_from_start()))
        if width == 1:
            return False
        # Two stray quotes can pair up by chance, and swallow the cells and rows between them.
        plain = replace(dialect, quoted=False).split(file.lines_from_start())
        return _commonest_width(plain)[1] > quoted_rows
    return True


def _rows_below(header: Header, file: InputFile, dialect: _Dialect, usual_width: int) -> Iterator[Cells]:
    width = len(header.names)
    number = 0
    try:
        for number, cells in enumerate(dialect.split(file.lines_from_start()), 1):
            # "" on a line of its own is how a table of one column holds an empty cell.
            if number <= header.number or not (count_filled(cells) or (width == 1 and cells == [""])):
                continue
            ends_in_spare_separator = len(cells) == usual_width > width and not count_filled(cells[width:])
            if len(cells) == width or ends_in_spare_separator:
                yield Cells(number, cells[:width])
            else:
                yield Cells(number, cells, f"Expected {width} cells but found {len(cells)}. {_HOW_TO_KEEP_CELLS}")
    except csv.Error:
        raise InputError(
            f"{file.name}, row {number + 1}: A cell starts with a double quote but does not end with one. "
            'Put quotes round the whole cell, and write each quote inside it twice ("").'
        ) from None
