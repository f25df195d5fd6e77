"""A row that cannot be used keeps its place among the others, so that a caller may report it and go on."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

from modeling_frames.errors import InputError

Good = TypeVar("Good")


@dataclass(frozen=True)
class BadRow:
    """`row` has what could be read of its cells. `error` names the file, the row and the cause."""

    row: dict[str, Any]
    error: InputError


def attempted(cells: dict[str, Any], read: Callable[..., Good], *arguments: Any) -> Good | BadRow:
    try:
        return read(*arguments)
    except InputError as error:
        return BadRow(cells, error)


def stopping_at_bad(rows: Iterable[Good | BadRow]) -> Iterator[Good]:
    for row in rows:
        if isinstance(row, BadRow):
            raise row.error
        yield row
