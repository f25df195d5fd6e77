"""The saved index: the rows of earlier runs, with their groups and vectors, in one SQLite file."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, NamedTuple

from framesem.duplicates.embedding import as_matrix, probe_vector
from framesem.duplicates.entries import IndexEntry, id_key
from framesem.models.stored_results import digest, sealed, unsealed
from framesem.tables.csv_output import valid_json
from framesem.tables.output_files import only_writer
from modeling_frames.errors import InputError, check_version
from modeling_frames.writing import writing_atomically

VERSION = 2
_SQLITE_SIGNATURE = b"SQLite format 3\0"
_APPLICATION_ID = int.from_bytes(b"fsem")
_WAIT_SECONDS = 600
_SAME_MODEL_COSINE = 0.999
_JSON_FIELDS = [one.name for one in fields(IndexEntry) if one.name != "vector"]


@dataclass
class Index:
    """An index in memory. In the file, record 0 describes the index, and each later record is an `IndexEntry`.

    The last place and group are stored so that a removed row's numbers are never given to another.
    """

    path: Path
    entries: list[IndexEntry] = field(default_factory=list)
    embedding_model: str = ""
    probe: bytes = b""
    last_place: int | None = None
    last_group: int = 0
    version: int = VERSION

    def use_embedder(self, embedder: Any, name: str) -> None:
        """Record the embedding model of a new index, or refuse any but the one that made the vectors."""
        probe = probe_vector(embedder)
        if not self.entries:
            self.embedding_model, self.probe = name, probe
        elif len(probe) != len(self.probe) or as_matrix([probe, self.probe]).prod(0).sum() < _SAME_MODEL_COSINE:
            raise InputError(
                f"{self.path} was made with the embedding model {self.embedding_model}, and {name} gives other "
                "vectors. Name the first as the embedding model, or start a new index."
            )

    def add(self, entries: Sequence[IndexEntry]) -> None:
        """Append the entries to the file. A file of an earlier version is upgraded."""
        if not entries:
            return
        if not self.path.exists():
            # A killed first run then leaves an index with no rows, and a file of 0 bytes always means damage.
            with writing_atomically(self.path) as partial:
                Index(partial).save()
        unchanged = len(self.entries) if self.version == VERSION else 0
        self.entries += entries
        self.save(unchanged)

    def save(self, unchanged: int = 0) -> None:
        """Write all but the first `unchanged` entries, in one transaction: a kill leaves the file as it was."""
        about = {name: getattr(self, name) for name in ("embedding_model", "last_place", "last_group")}
        with _database(self.path) as database, database:
            # Otherwise deleted text stays in the file's free pages.
            database.execute("PRAGMA secure_delete = ON")
            database.execute("BEGIN IMMEDIATE")
            database.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
            database.execute(f"PRAGMA user_version = {VERSION}")
            if not unchanged:
                database.execute("DROP TABLE IF EXISTS records")
                database.execute("CREATE TABLE records (number INTEGER PRIMARY KEY, fields BLOB, vector BLOB)")
            _write(database, 0, about | {"rows": len(self.entries)}, self.probe)
            for number, entry in enumerate(self.entries[unchanged:], unchanged + 1):
                _write(database, number, {name: getattr(entry, name) for name in _JSON_FIELDS}, entry.vector)
        self.version = VERSION


class Removal(NamedTuple):
    """How many rows left an index, how many remain, and the ids that no row had."""

    removed: int
    remaining: int
    unknown_ids: list[str]


def remove_rows(path: Path, ids: Iterable[object]) -> Removal:
    """Delete the rows with these ids from an index, and leave no copy of them in the file.

    A row that had no id goes by its number, unless another row has that number as its id.
    """
    if not path.exists():
        raise InputError(f"There is no index {path}.")
    with growing_index(path) as index:
        wanted = dict.fromkeys(map(id_key, ids))
        numbers = wanted.keys() - {id_key(entry.id) for entry in index.entries if entry.has_id}
        gone = {entry for entry in index.entries if id_key(entry.id) in (wanted if entry.has_id else numbers)}
        if gone:
            index.entries, texts = [one for one in index.entries if one not in gone], {one.text for one in gone}
            for entry in index.entries:
                if entry.duplicate_of in texts:
                    entry.duplicate_of = entry.score = None
            index.save()
    found = {id_key(entry.id) for entry in gone}
    return Removal(len(gone), len(index.entries), [key for key in wanted if key not in found])


def is_index(path: Path) -> bool:
    """Tell an index from a table, by the first bytes of the file."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_SQLITE_SIGNATURE)) == _SQLITE_SIGNATURE


def read_index(path: Path) -> Index:
    """Read a whole index of any version. A damaged one is refused."""
    with _database(path) as database:
        database.execute("BEGIN")
        if database.execute("PRAGMA page_count").fetchone() == (0,):
            raise InputError(f"The index {path} is an empty file. Restore it, or delete it to start a new one.")
        if database.execute("PRAGMA application_id").fetchone() != (_APPLICATION_ID,):
            raise InputError(f"{path} is not an index that dedupe made.")
        (version,) = database.execute("PRAGMA user_version").fetchone()
        check_version(version, VERSION, str(path))
        rows = database.execute("SELECT fields, vector FROM records ORDER BY number")
        about, *records = [_read(number, *row) for number, row in enumerate(rows)] or [{}]
        if about.pop("rows", None) != len(records):
            raise sqlite3.DatabaseError("rows are missing")
        if ("last_group" in about) != (version > 1):
            raise sqlite3.DatabaseError("its version has changed")
    if version == 1:
        about |= {"last_place": records[-1]["place"], "last_group": max(record["group"] for record in records)}
        _upgrade_records(records)
    entries = [IndexEntry(**record) for record in records]
    return Index(path, entries, probe=about.pop("vector"), version=version, **about)


@contextmanager
def growing_index(path: Path) -> Iterator[Index]:
    """Open the index, or a new one, and lock it against other runs."""
    with only_writer(path):
        yield read_index(path) if path.exists() else Index(path)


def _upgrade_records(records: list[dict[str, Any]]) -> None:
    """Give the records of version 1 their `run` and `has_id`, in place of a `key` and a `place`."""
    start = 0
    while start < len(records):
        size = _size_of_list_without_ids(records, start)
        for record in records[start : start + max(size, 1)]:
            place, _ = record.pop("place"), record.pop("key")
            has_id = not size and bool(id_key(record["id"]))
            record |= {"run": start + 1 if size else 0, "has_id": has_id, "id": record["id"] if has_id else place}
        start += max(size, 1)


def _size_of_list_without_ids(records: Sequence[dict[str, Any]], start: int) -> int:
    """Return the length of the list that begins at this record of version 1, or 0 if the row had an id column.

    Its key was a digest of its text and either its id or all the texts of its list.
    """
    first = records[start]

    def is_keyed_by(source: str) -> bool:
        return bool(first["key"] == digest(digest(source, first["text"]), 1)[:32])

    if first["id"] == first["place"] and not is_keyed_by(str(first["id"])):
        texts = hashlib.sha256(b"([")  # as `digest` spells a list, a text at a time
        for size, record in enumerate(records[start:], 1):
            texts.update(ascii(record["text"]).encode())
            (whole := texts.copy()).update(b"],)")
            if is_keyed_by(whole.hexdigest()):
                return size
            texts.update(b", ")
    return 0


def _write(database: sqlite3.Connection, number: int, values: dict[str, Any], vector: bytes) -> None:
    parts = valid_json(values).encode(), vector
    database.execute("REPLACE INTO records VALUES (?, ?, ?)", [number, *(sealed(str(number), part) for part in parts)])


def _read(number: int, *stored: object) -> dict[str, Any]:
    values, vector = (unsealed(str(number), part) for part in stored)
    if values is None or vector is None:
        raise sqlite3.DatabaseError(f"record {number} has changed")
    return json.loads(values) | {"vector": vector}


@contextmanager
def _database(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None)) as database:
            yield database
    except sqlite3.OperationalError as error:
        raise InputError(f"Cannot use the index {path}: {error}. It is as it was before this run.") from None
    except (sqlite3.Error, UnicodeError) as error:
        raise InputError(f"{path} is not an index, or is damaged ({error}). Restore it, or start a new one.") from None
