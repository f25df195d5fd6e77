"""A row that cannot be used keeps its place among the others, so that a caller may report it and go on."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, Self, TypeVar

from modeling_frames.errors import InputError

Good = TypeVar("Good")


class Row(NamedTuple):
    row: dict[str, Any]
    where: str


@dataclass(frozen=True)
class BadRow:
    """`row` has what could be read of its cells. `error` names the file, the row and the cause."""

    row: dict[str, Any]
    error: InputError

    @classmethod
    def at(cls, where: str, cause: str, row: dict[str, Any] | None = None) -> Self:
        return cls(row or {}, InputError(f"{where}: {cause}"))


def attempted(cells: dict[str, Any], read: Callable[..., Good], *arguments: object) -> Good | BadRow:
    try:
        return read(*arguments)
    except InputError as error:
        return BadRow(cells, error)


def stopping_at_bad(rows: Iterable[Good | BadRow]) -> Iterator[Good]:
    for row in rows:
        if isinstance(row, BadRow):
            raise row.error
        yield row
