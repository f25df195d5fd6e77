"""Good and bad rows. A bad row keeps its place among the others, so that a caller may report it and go on."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Self, TypeVar

from modeling_frames.errors import InputError

Good = TypeVar("Good")


class TableRow(NamedTuple):
    """The cells of a row by column name, and its place for messages, such as "a.csv, row 3"."""

    row: dict[str, Any]
    where: str
    # For each column that holds indices of classes, their names, if the file has them.
    class_names: Mapping[str, list[str]] = {}


@dataclass(frozen=True)
class BadRow:
    """A row that cannot be used: the cells that could be read, and an error that names the file, row and cause."""

    row: dict[str, Any]
    error: InputError

    @classmethod
    def at(cls, where: str, cause: str, row: dict[str, Any] | None = None) -> Self:
        return cls(row or {}, InputError(f"{where}: {cause}"))


def attempted(cells: dict[str, Any], read: Callable[..., Good], *arguments: object) -> Good | BadRow:
    """Return `read(*arguments)`, or a bad row with these `cells` if that raises an `InputError`."""
    try:
        return read(*arguments)
    except InputError as error:
        return BadRow(cells, error)


def stopping_at_bad(rows: Iterable[Good | BadRow]) -> Iterator[Good]:
    """Yield the rows, and raise the error of the first bad one."""
    for row in rows:
        if isinstance(row, BadRow):
            raise row.error
        yield row
