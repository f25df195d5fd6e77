"""The header and cells of an Excel workbook."""

import logging
import warnings
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from framesem._tables.delimited import Cells
from framesem._tables.headers import (
    TOP_ROWS,
    Header,
    HeaderTest,
    assume_header,
    count_filled,
    find_header,
    report_title,
)
from framesem._tables.input_files import InputFile, blaming_the_file

logger = logging.getLogger(__name__)


def read_workbook(file: InputFile, test: HeaderTest) -> tuple[Header, Iterable[Cells]]:
    """The first visible sheet that has the header; failing that, the first that has anything."""
    import openpyxl

    with blaming_the_file(file.name, "an xlsx"), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # They are about styles and other parts that we do not read.
        values = openpyxl.load_workbook(file.stream, read_only=True, data_only=True)
        formulas = openpyxl.load_workbook(file.stream, read_only=True)

    def cells_of(title: str) -> Iterator[list[Any]]:
        return _sheet_cells(file.name, values[title], formulas[title])

    visible = [sheet.title for sheet in values.worksheets if sheet.sheet_state == "visible"]
    tops = {title: top for title in visible if any(top := list(islice(cells_of(title), TOP_ROWS)))}
    headers = {title: header for title, top in tops.items() if (header := find_header(top, test))}
    if not tops:
        return assume_header([], test), []
    title, *others = headers or tops
    if others:
        logger.warning("%s: Reading only the sheet %r, and not %s.", file.name, title, ", ".join(map(repr, others)))
    if headers:
        report_title(file.name, tops[title], headers[title])
    header = headers.get(title) or assume_header(tops[title], test)
    rows = (Cells(number, cells) for number, cells in enumerate(cells_of(title), 1))
    return header, (row for row in rows if row.number > header.number and row.cells)


def _sheet_cells(name: str, values: Any, formulas: Any) -> Iterator[list[Any]]:
    """Every row, without the empty cells at its end."""
    # Some writers state too small a size, and the rows past it would be lost.
    values.reset_dimensions()
    formulas.reset_dimensions()
    with blaming_the_file(name, "an xlsx"):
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
