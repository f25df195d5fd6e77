"""The rows to dedupe, and how a row is recognised when its list is run again."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from frame_parsing.text.spacing import plain_spacing
from framesem.duplicates.courtesies import without_courtesies
from framesem.tables.columns import chosen_column, find_column
from framesem.tables.csv_output import valid_json

_USUAL_IDS = ("id", "ticket_id", "question_id", "qid")
# How pandas, databases and spreadsheets write an empty cell.
_MISSING_IDS = ("None", "nan", "NaN", "<NA>", "NaT", "null", "NULL", r"\N", "N/A", "n/a", "#N/A", "-")
# So many different rows in the same order are an overlap of two exports, and no chance.
_OVERLAP_ROWS = 3


@dataclass(frozen=True)
class DedupeRow:
    """A text to dedupe.

    Attributes:
        place: Its number in its list. It stands in for a missing id.
        id: None, NaN, a blank text and "NULL" or the like are no id.
        cells: The row's columns, which an index stores and a lookup returns.
    """

    text: str
    place: int
    id: object = None
    cells: Mapping[str, Any] = field(default_factory=dict)


@dataclass(eq=False)
class IndexEntry:
    """A row with its result. An index stores these fields by name, so a change needs a new version of its format."""

    text: str
    cells: dict[str, Any]
    id: object
    has_id: bool  # if not, `id` is made from the row's number
    run: int = 0  # shared by the rows that came in one list
    group: int = 0
    duplicate_of: str | None = None
    score: float | None = None
    truncated: bool = False
    vector: bytes = b""  # in half precision; of several copies only the first needs one

    @classmethod
    def of(cls, row: DedupeRow) -> "IndexEntry":
        has_id = bool(id_key(row.id))
        return cls(row.text, dict(row.cells), row.id if has_id else row.place, has_id)

    @cached_property
    def body(self) -> str:
        """The text that is compared: in plain spacing, and without a greeting or sign-off."""
        return without_courtesies(plain_spacing(self.text, keep_layout=True)).strip()

    @cached_property
    def form(self) -> str:
        """The `body` in one case and spacing, which its copies share. Copies are duplicates without being scored."""
        return plain_form(self.body)

    @property
    def identity(self) -> tuple[str, str]:
        """The given id, if any, and the exact text."""
        return id_key(self.id) if self.has_id else "", self.text


def plain_form(text: str) -> str:
    """Return the text in one case, spacing and Unicode composition."""
    return unicodedata.normalize("NFC", plain_spacing(text).casefold())


def id_key(given: object) -> str:
    """Return an id as text, since 7 in a workbook is 7.0 in pandas and "7" in a CSV. A missing id gives ""."""
    if isinstance(given, list | tuple):  # a pandas label of several levels, which an index stores as JSON
        return valid_json(given, ensure_ascii=False)
    key = str(int(given) if isinstance(given, float) and given.is_integer() else given).strip()
    return "" if key in _MISSING_IDS else key


def first_of_each_form(entries: Iterable[IndexEntry]) -> dict[str, IndexEntry]:
    """Map each distinct form to its first entry. Empty texts are skipped.

    This also sets the `form` of texts that differ only in case or spacing to that of the first of them, since a
    signature is told by its capitals and so may be left out of only one.
    """
    firsts: dict[str, IndexEntry] = {}
    forms: dict[str, str] = {}
    for entry in entries:
        entry.form = forms.setdefault(plain_form(entry.text), entry.form)
        firsts.setdefault(entry.form, entry)
    firsts.pop("", None)
    return firsts


def ids_in(rows: Sequence[Mapping[str, Any]], column: str | None) -> list[object]:
    """Return each row's cell in the chosen column, or else in one with a usual name for ids, or else None."""
    names = list(dict.fromkeys(name for row in rows for name in row))
    if column and rows:
        column = chosen_column(column, names, "id")
    else:
        column = next((found for name in _USUAL_IDS if (found := find_column(name, names, exact_first=True))), None)
    return [row.get(column) if column else None for row in rows]


def recognise(entries: Sequence[IndexEntry], earlier: Sequence[IndexEntry]) -> dict[IndexEntry, IndexEntry]:
    """Map each of the `entries` that an index already has to its `earlier` entry.

    A row with an id is known by its id and text. One without could as well be a new copy of an old text, so it is
    known only if its list repeats the old row's list.
    """
    repeated = _repeated_runs(entries, earlier)
    waiting = defaultdict(list)
    for old in reversed(earlier):
        if old.has_id or old.run in repeated:
            waiting[old.identity].append(old)
    return {entry: waiting[entry.identity].pop() for entry in entries if waiting[entry.identity]}


def _repeated_runs(entries: Sequence[IndexEntry], earlier: Sequence[IndexEntry]) -> set[int]:
    """Return the earlier runs of which the `entries` have most rows, or a stretch of rows in the same order."""
    runs = defaultdict(list)
    for old in earlier:
        runs[old.run].append(old)
    counts, stretches = Counter(entry.identity for entry in entries), _stretches(entries)
    cells = {valid_json(entry.cells) for entry in entries}

    def is_repeated(run: list[IndexEntry]) -> bool:
        # One text alone proves little, so then the other cells must agree too.
        if len(run) == 1 and valid_json(run[0].cells) not in cells:
            return False
        in_both = Counter(old.identity for old in run) & counts
        return 2 * in_both.total() > len(run) or not stretches.isdisjoint(_stretches(run))

    return {number for number, run in runs.items() if is_repeated(run)}


def _stretches(entries: Sequence[IndexEntry]) -> set[tuple[tuple[str, str], ...]]:
    identities = [entry.identity for entry in entries]
    found = (tuple(identities[start : start + _OVERLAP_ROWS]) for start in range(len(identities)))
    return {stretch for stretch in found if len(set(stretch)) == _OVERLAP_ROWS}
