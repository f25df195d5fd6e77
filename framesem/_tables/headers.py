"""Where the header of a sheet of cells is, and what its columns are called."""

import logging
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

logger = logging.getLogger(__name__)

# A header is looked for in this many rows at the top.
TOP_ROWS = 50
_REPEAT_MARK = re.compile(r" \(column \d+\)$")


class HeaderTest(Protocol):
    """What the caller knows of the header. Shape alone cannot tell it from a title or from data."""

    @property
    def header_is_optional(self) -> bool: ...

    def is_header(self, names: Sequence[str]) -> bool: ...


@dataclass(frozen=True)
class Header:
    """The columns' names, and the number of their row: 0 in a table that has no header."""

    number: int
    names: list[str]


def column_key(name: str) -> str:
    """What all spellings of a name share: "sentence1" for "Sentence 1" and "SENTENCE_1"."""
    folded = unicodedata.normalize("NFKC", _REPEAT_MARK.sub("", name)).casefold()
    return re.sub(r"[\W_]", "", folded) or folded


def is_blank(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def count_filled(cells: Sequence[Any]) -> int:
    return sum(not is_blank(cell) for cell in cells)


def unnamed_column(number: int) -> str:
    return f"column {number}"


def find_header(top: Sequence[Sequence[Any]], test: HeaderTest) -> Header | None:
    """The first row that passes the test, unless it comes straight after rows that look like data."""
    widest_above = 0
    for number, cells in enumerate(top, 1):
        filled = count_filled(cells)
        if filled and widest_above < max(filled, 2) and test.is_header(names := _names_in(cells)):
            return Header(number, names)
        widest_above = max(widest_above, filled) if filled else 0
    return None


def assume_header(top: Sequence[Sequence[Any]], test: HeaderTest) -> Header:
    """For a table where no row passes: numbered columns if that is allowed, else its first full row."""
    if test.header_is_optional:
        width = max((len(cells) for cells in top if count_filled(cells)), default=0)
        return Header(0, [unnamed_column(number) for number in range(1, width + 1)])
    widest = max(map(count_filled, top), default=0)
    for number, cells in enumerate(top, 1):
        if count_filled(cells) > widest / 2:
            return Header(number, _names_in(cells))
    return Header(0, [])


def report_title(name: str, top: Sequence[Sequence[Any]], header: Header) -> None:
    if any(count_filled(cells) for cells in top[: max(header.number - 1, 0)]):
        logger.warning("%s: The header is in row %d. What is above it is taken for a title.", name, header.number)


def _names_in(cells: Sequence[Any]) -> list[str]:
    names: dict[str, None] = {}
    for number, cell in enumerate(cells, 1):
        name = unnamed_column(number) if is_blank(cell) else str(cell).strip()
        names[f"{name} (column {number})" if name in names else name] = None
    return list(names)
