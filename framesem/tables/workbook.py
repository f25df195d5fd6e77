"""Reads the cells of an Excel workbook."""

import logging
import re
import warnings
from collections.abc import Iterator
from itertools import islice

import openpyxl
from openpyxl.cell.read_only import ReadOnlyCell

from frame_parsing.formats.text_files import InputFile
from framesem.tables.cells import Cells, FormattedCell, is_blank
from framesem.tables.headers import TOP_ROWS, HeaderTest, find_header
from framesem.tables.input_files import reading_binary
from framesem.tables.number_formats import shown_text

logger = logging.getLogger(__name__)

# Such as 00000 and "INV-"0000. The zeros are part of the id.
_FORMAT_OF_A_CODE = re.compile(r'(?:"[^"]*"|\\.|[ -])*00(?:"[^"]*"|\\.|[ 0-])*')


def workbook_cells(file: InputFile, is_header: HeaderTest) -> Iterator[Cells]:
    """Yield the rows of the first visible sheet that has the header, or else of the first that has anything."""
    with reading_binary(file.name, "an xlsx"):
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
    """Yield every row, without the empty cells at its end."""
    sheet, formula_sheet = values[title], formulas[title]
    # Some writers state too small a size, and the rows past it would be lost.
    sheet.reset_dimensions()
    formula_sheet.reset_dimensions()
    for row, formula_row in zip(sheet.iter_rows(), formula_sheet.iter_rows(values_only=True), strict=True):
        # pandas saves a text that starts with = as a formula with no result.
        cells = [
            formula if cell.value is None and cell.data_type == "n" else _content(cell)
            for cell, formula in zip(row, formula_row, strict=True)
        ]
        while cells and is_blank(cells[-1]):
            cells.pop()
        yield cells


def _content(cell: ReadOnlyCell) -> object:
    if isinstance(stored := cell.value, str):
        return stored.replace("_x000D_", "")  # openpyxl leaves Excel's escape for a carriage return in the text.
    if stored is None or isinstance(stored, bool):
        return stored
    shown = shown_text(stored, cell.number_format)
    is_code = isinstance(stored, int) and _FORMAT_OF_A_CODE.fullmatch(cell.number_format)
    return shown if is_code else FormattedCell(stored, shown)
