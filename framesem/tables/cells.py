"""Turns the cells of a table into text."""

import math
import reprlib
from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import Any

from modeling_frames.errors import InputError

Cells = Sequence[object]


@dataclass(frozen=True)
class FormattedCell:
    """A number or date of a workbook, which stores 0.5 and shows 50%."""

    stored: object
    shown: str

    def __str__(self) -> str:
        return self.shown


def plain_cells(cells: dict[str, Any], text_columns: Container[str] = ()) -> dict[str, Any]:
    """Replace each `FormattedCell`: by its shown text in `text_columns`, else by its value, so no id is rounded."""
    return {
        name: (cell.shown if name in text_columns else cell.stored) if isinstance(cell, FormattedCell) else cell
        for name, cell in cells.items()
    }


def as_text(cell: object, column: str) -> str:
    """Return a cell's text, which is empty for None and NaN."""
    if cell is None or (isinstance(cell, float) and math.isnan(cell)):
        return ""
    if isinstance(cell, list | dict | bytes):
        raise InputError(f"Expected text in {column!r}, not {reprlib.repr(cell)}.")
    # A spreadsheet stores a typed "true" as a Boolean, and shows it in capitals.
    return str(cell).upper() if isinstance(cell, bool) else str(cell)


def is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def count_filled(cells: Cells) -> int:
    return sum(not is_blank(cell) for cell in cells)
