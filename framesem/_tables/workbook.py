"""The cells of an Excel workbook."""

import logging
import warnings
from collections.abc import Iterator
from itertools import islice

import openpyxl

from frame_parsing.formats.text_files import InputFile
from framesem._tables.headers import TOP_ROWS, Cells, HeaderTest, find_header, is_blank
from framesem._tables.input_files import blaming_the_file

logger = logging.getLogger(__name__)


def workbook_cells(file: InputFile, is_header: HeaderTest) -> Iterator[Cells]:
    """Of the first visible sheet that has the header; failing that, of the first that has anything."""
    with blaming_the_file(file.name, "an xlsx"):
        with warnings.catch_warnings(action="ignore"):  # They are about styles and other parts that we do not read.
            values = openpyxl.load_workbook(file.stream, read_only=True, data_only=True)
            formulas = openpyxl.load_workbook(file.stream, read_only=True)
        visible = [sheet.title for sheet in values.worksheets if sheet.sheet_state == "visible"]
        tops = {title: list(islice(_sheet_cells(title, values, formulas), TOP_ROWS)) for title in visible}
        filled = [title for title in visible if any(tops[title])]
        titles = [title for title in filled if find_header(tops[title], is_header)] or filled
        if others := ", ".join(map(repr, titles[1:])):
            logger.warning("%s: Reading only the sheet %r, and not %s.", file.name, titles[0], others)
        yield from _sheet_cells(titles[0], values, formulas) if titles else []


def _sheet_cells(title: str, values: openpyxl.Workbook, formulas: openpyxl.Workbook) -> Iterator[Cells]:
    """Every row, without the empty cells at its end."""
    sheet, formula_sheet = values[title], formulas[title]
    # Some writers state too small a size, and the rows past it would be lost.
    sheet.reset_dimensions()
    formula_sheet.reset_dimensions()
    for row, formula_row in zip(sheet.iter_rows(), formula_sheet.iter_rows(values_only=True), strict=True):
        # pandas saves a text that starts with = as a formula with no result.
        cells = [
            formula if cell.value is None and cell.data_type == "n" else cell.value
            for cell, formula in zip(row, formula_row, strict=True)
        ]
        while cells and is_blank(cells[-1]):
            cells.pop()
        # openpyxl leaves Excel's escape for a carriage return in the text.
        yield [cell.replace("_x000D_", "") if isinstance(cell, str) else cell for cell in cells]
