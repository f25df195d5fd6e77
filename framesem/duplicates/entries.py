"""A row of a list to dedupe, and what is known of it."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from frame_parsing.text.spacing import plain_spacing
from framesem.models.stored_results import digest
from framesem.tables.columns import chosen_column, find_column

_USUAL_IDS = ("id", "ticket_id", "question_id", "qid")


@dataclass(eq=False)
class Entry:
    """An index stores these fields by name, so a change to them needs a new version of its format."""

    text: str
    cells: dict[str, Any]
    place: int
    id: object = None
    key: str = ""  # by which a row is known when its list is run again
    group: int = 0
    duplicate_of: str | None = None
    score: float | None = None
    truncated: bool = False
    vector: bytes = b""  # in half precision; only the first row with a text has one


def plain_form(text: str) -> str:
    """Texts that differ only in case, spacing or how accents are stored are the same, and need no judge."""
    return unicodedata.normalize("NFC", plain_spacing(text).casefold())


def first_with_each_text(entries: Iterable[Entry]) -> dict[str, Entry]:
    """By plain form, but for the empty one."""
    firsts: dict[str, Entry] = {}
    for entry in entries:
        firsts.setdefault(plain_form(entry.text), entry)
    firsts.pop("", None)
    return firsts


def ids_in(rows: Sequence[Mapping[str, Any]], column: str | None) -> list[object] | None:
    """The cells of the chosen column, or else of one with a usual name."""
    names = list(dict.fromkeys(name for row in rows for name in row))
    if column and rows:
        column = chosen_column(column, names, "id")
    else:
        column = next((found for name in _USUAL_IDS if (found := find_column(name, names, exact_first=True))), None)
    return [row.get(column) for row in rows] if column else None


def identify(entries: Sequence[Entry], ids: Sequence[object] | None, earlier: Sequence[Entry]) -> None:
    """A row with no id goes by its place, counted on from the `earlier` rows. Only its whole list identifies it."""
    start, seen = earlier[-1].place + 1 - entries[0].place if earlier and entries else 0, Counter[str]()
    whole_list = digest([entry.text for entry in entries])
    for index, entry in enumerate(entries):
        entry.place += start
        entry.id = ids[index] if ids else entry.place
        # As text, since 7 in a workbook is "7" in a CSV.
        row = digest(str(entry.id) if ids else whole_list, entry.text)
        seen[row] += 1
        entry.key = digest(row, seen[row])[:32]
