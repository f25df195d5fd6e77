"""Finds the header in a sheet of cells, and names the cells of the rows below it."""

import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise, zip_longest
from typing import NamedTuple

from framesem.tables.bad_rows import BadRow, TableRow
from framesem.tables.cells import Cells, count_filled, is_blank, plain_cells
from modeling_frames.errors import InputError

logger = logging.getLogger(__name__)

# Only the caller knows the header by its names: shape alone cannot tell it from a title or from data.
HeaderTest = Callable[[Sequence[str]], bool]

# A header is looked for in this many rows at the top.
TOP_ROWS = 50
_MOST_TITLE_ROWS = 4
_REPEAT_MARK = re.compile(r" \(column \d+\)$")
_HOW_TO_KEEP_CELLS = (
    "Keep the separator of an empty cell, and put double quotes round a cell that holds a separator or a line break."
)


class Header(NamedTuple):
    """The number of the header's row, which is 0 in a table that has none, and the columns' names."""

    number: int
    names: list[str]


def column_key(name: str) -> str:
    """Return what all spellings of a name share: "sentence1" for "Sentence 1" and "SENTENCE_1"."""
    folded = unicodedata.normalize("NFKC", _REPEAT_MARK.sub("", name)).casefold()
    return re.sub(r"[\W_]", "", folded) or folded


def commonest_width(rows: Iterable[Cells]) -> tuple[int, int]:
    """Return the number of cells that most rows have, and how many rows have it."""
    widths = Counter(len(cells) for cells in rows if count_filled(cells))
    return widths.most_common(1)[0] if widths else (0, 0)


def find_header(top: Sequence[Cells], is_header: HeaderTest) -> Header | None:
    """Return the first row that passes the test, is no title, and does not come straight after rows of data."""
    widest_above = 0
    for number, cells in enumerate(top, 1):
        filled = count_filled(cells)
        passes = filled and widest_above < max(filled, 2) and is_header(_names_in(cells))
        if passes and not _is_title(cells, top[number:], is_header):
            return Header(number, _names_in(cells))
        widest_above = max(widest_above, filled) if filled else 0
    return None


def _is_title(cells: Cells, below: Sequence[Cells], is_header: HeaderTest) -> bool:
    """Whether a row that names a column, such as "Question", is only the title of a wider table below it."""
    width = max(number for number, cell in enumerate(cells, 1) if not is_blank(cell))
    starts = [row for above, row in pairwise([[], *below[:_MOST_TITLE_ROWS]]) if not count_filled(above)]
    if any(count_filled(row) > width and is_header(_names_in(row)) for row in starts):
        return True
    widths = [filled for filled in map(count_filled, below) if filled]
    return len(widths) > 1 and not count_filled(below[0]) and min(widths) > width


def sheet_rows(
    name: str, sheet: Iterator[Cells], is_header: HeaderTest, needs_header: bool, *, is_ragged: bool = False
) -> Iterator[TableRow | BadRow]:
    """Yield the rows below the header. Unless the sheet `is_ragged`, each must have as many cells as the header."""
    top = list(islice(sheet, TOP_ROWS))
    header = find_header(top, is_header)
    if header and any(map(count_filled, top[: header.number - 1])):
        logger.warning("%s: The header is in row %d. What is above it is taken for a title.", name, header.number)
    usual_width, _ = commonest_width(top[header.number if header else 0 :])
    if not header and needs_header:
        # Its first full row, so that a message can list the columns.
        widest = max(map(count_filled, top), default=0)
        header = next((Header(n, _names_in(c)) for n, c in enumerate(top, 1) if count_filled(c) > widest / 2), None)
    header = header or Header(0, _names_in([None] * (max(map(len, top), default=0) if is_ragged else usual_width)))
    width, row = len(header.names), None
    header_texts = _folded(top[header.number - 1]) if header.number else None
    for number, cells in islice(enumerate(chain(top, sheet), 1), header.number, None):
        # "" on a line of its own is how a table of one column holds an empty cell.
        if not count_filled(cells) and not (width == 1 and cells == [""]):
            continue
        if len(cells) == usual_width and not count_filled(cells[width:]):
            cells = cells[:width]  # Every row ends in a spare separator.
        names = header.names if len(cells) <= width else _names_in([*header.names, *[None] * (len(cells) - width)])
        row, where = dict(zip_longest(names, cells)), f"{name}, row {number}"
        if len(cells) != width and not is_ragged:
            yield BadRow.at(where, f"Expected {width} cells but found {len(cells)}. {_HOW_TO_KEEP_CELLS}", row)
        elif _folded(cells) == header_texts:
            yield BadRow.at(
                where, "This row repeats the header, as where files were joined. Delete it.", plain_cells(row)
            )
        else:
            yield TableRow(row, where)
    if header.number and row is None:
        raise InputError(f"{name}: The file has a header but no rows.")


def _folded(cells: Cells) -> list[str]:
    return sorted(str(cell).strip().casefold() for cell in cells if not is_blank(cell))


def _names_in(cells: Cells) -> list[str]:
    """Return a header's names. A blank or repeated one gets the number of its column."""
    names: dict[str, None] = {}
    for number, cell in enumerate(cells, 1):
        name = f"column {number}" if is_blank(cell) else str(cell).strip()
        names[f"{name} (column {number})" if name in names else name] = None
    return list(names)
