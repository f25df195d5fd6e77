"""Reads CSV and TSV, whatever the separator, and whether quotes are syntax or text."""

import csv
from collections.abc import Iterator
from itertools import islice, tee

from frame_parsing.formats.text_files import InputFile
from framesem.tables.headers import TOP_ROWS, HeaderTest, commonest_width, find_header
from modeling_frames.errors import InputError

_SEPARATORS = "\t,;"
# A table of one column has none, so that its commas are text. The csv module needs some character.
_NO_SEPARATOR = "\uffff"
# The default of 128 kB is less than a long document.
_LONGEST_CELL = 2**31 - 1


def delimited_cells(file: InputFile, is_header: HeaderTest) -> Iterator[list[str]]:
    """Yield the cells of every row, titles and header included."""
    csv.field_size_limit(_LONGEST_CELL)
    separator, is_padded = _layout(file, is_header)
    if separator == _NO_SEPARATOR:
        yield from single_cells(file.lines())
        return
    quote = None if separator == "\t" and _quotes_are_text(file) else '"'
    number = 1
    try:
        for cells in csv.reader(
            file.lines(), delimiter=separator, quotechar=quote, skipinitialspace=is_padded, strict=True
        ):
            yield cells
            number += 1
    except csv.Error:
        raise InputError(
            f"{file.name}, row {number}: A cell starts with a double quote but does not end with one. "
            'Put quotes round the whole cell, and write each quote inside it twice ("").'
        ) from None


def _layout(file: InputFile, is_header: HeaderTest) -> tuple[str, bool]:
    """Return the separator that gives the widest header or else the evenest rows, and whether spaces pad it."""
    # More lines than rows, since a cell may hold several.
    opening = list(islice(file.lines(), 20 * TOP_ROWS))

    def top(separator: str, *, is_padded: bool = False, quote: str | None = '"') -> list[list[str]]:
        return list(
            islice(csv.reader(opening, delimiter=separator, skipinitialspace=is_padded, quotechar=quote), TOP_ROWS)
        )

    def evenly_split_share(separator: str) -> float:
        rows = top(separator, quote=None if separator == "\t" else '"')
        width, count = commonest_width(rows)
        return count / sum(map(bool, rows)) if width > 1 else 0

    headers = {mark: header for mark in _SEPARATORS if (header := find_header(top(mark, is_padded=True), is_header))}
    separator, (number, names) = max(headers.items(), key=lambda found: len(found[1].names), default=("", (0, [])))
    if len(names) == 1 and len(headers) == len(_SEPARATORS):
        return _NO_SEPARATOR, False
    if len(names) <= 1:
        separator = max(_SEPARATORS, key=evenly_split_share)
        return separator if evenly_split_share(separator) >= 0.5 else _NO_SEPARATOR, False
    # Spaces after a separator are layout if the header has them too; otherwise they belong to the text.
    return separator, any(cell.startswith(" ") for cells in top(separator)[number - 1 : number] for cell in cells)


def single_cells(lines: Iterator[str]) -> Iterator[list[str]]:
    """Yield the rows of a table of one column. A row that is not validly quoted is its line: no cell can shift."""
    while True:
        lines, ahead = tee(lines)
        try:
            cells, lines = next(csv.reader(ahead, delimiter=_NO_SEPARATOR, strict=True), None), ahead
        except csv.Error:
            cells = [next(lines).removesuffix("\n")]
        if cells is None:
            return
        yield cells


def _quotes_are_text(file: InputFile) -> bool:
    """Whether a TSV's quotes belong to its texts, as in GLUE, and not to its syntax, as spreadsheets write it."""
    try:
        width, quoted_rows = commonest_width(csv.reader(file.lines(), delimiter="\t", strict=True))
    except csv.Error:
        return True
    # Two stray quotes can pair up by chance, and swallow the cells and rows between them.
    _, plain_rows = commonest_width(line.replace('"', "").split("\t") for line in file.lines())
    return width > 1 and plain_rows > quoted_rows
