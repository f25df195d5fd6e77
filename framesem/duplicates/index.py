"""The saved index: the rows of earlier runs, with their groups and vectors, in one SQLite file."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from framesem.duplicates.embedding import as_matrix, probe_vector
from framesem.duplicates.entries import Entry
from framesem.models.stored_results import sealed, unsealed
from framesem.tables.csv_output import valid_json
from framesem.tables.output_files import only_writer
from modeling_frames.errors import InputError, check_version

VERSION = 1
_SQLITE_SIGNATURE = b"SQLite format 3\0"
_APPLICATION_ID = int.from_bytes(b"fsem")
_WAIT_SECONDS = 600
_SAME_MODEL_COSINE = 0.999


@dataclass
class Index:
    """Record 0 has the number of rows and the embedding model. Each later one is an `Entry`."""

    path: Path
    entries: list[Entry] = field(default_factory=list)
    embedding_model: str = ""
    probe: bytes = b""

    def use_embedder(self, embedder: Any, name: str) -> None:
        """Refuse any but the one that made the vectors."""
        probe = probe_vector(embedder)
        if not self.entries:
            self.embedding_model, self.probe = name, probe
        elif len(probe) != len(self.probe) or as_matrix([probe, self.probe]).prod(0).sum() < _SAME_MODEL_COSINE:
            raise InputError(
                f"{self.path} was made with the embedding model {self.embedding_model}, and {name} gives other "
                "vectors. Name the first as the embedding model, or start a new index."
            )

    def add(self, entries: Sequence[Entry]) -> None:
        """In one transaction, so that a kill or a full disk leaves the index as it was."""
        if not entries:
            return
        about = {"rows": len(self.entries) + len(entries), "embedding_model": self.embedding_model}
        with _database(self.path) as database, database:
            database.execute("BEGIN IMMEDIATE")
            database.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
            database.execute(f"PRAGMA user_version = {VERSION}")
            database.execute(
                "CREATE TABLE IF NOT EXISTS records (number INTEGER PRIMARY KEY, fields BLOB, vector BLOB)"
            )
            _write(database, 0, about, self.probe)
            for number, entry in enumerate(entries, len(self.entries) + 1):
                _write(database, number, {k: v for k, v in vars(entry).items() if k != "vector"}, entry.vector)
        self.entries += entries


def is_index(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_SQLITE_SIGNATURE)) == _SQLITE_SIGNATURE


def read_index(path: Path) -> Index:
    with _database(path) as database:
        database.execute("BEGIN")
        # What a first run leaves if it is killed.
        if database.execute("PRAGMA page_count").fetchone() == (0,):
            return Index(path)
        if database.execute("PRAGMA application_id").fetchone() != (_APPLICATION_ID,):
            raise InputError(f"{path} is not an index that dedupe made.")
        check_version(database.execute("PRAGMA user_version").fetchone()[0], VERSION, str(path))
        rows = database.execute("SELECT fields, vector FROM records ORDER BY number")
        records = [_read(number, *row) for number, row in enumerate(rows)]
        if not records or (about := records[0])["rows"] != len(records) - 1:
            raise sqlite3.DatabaseError("rows are missing")
    return Index(path, [Entry(**record) for record in records[1:]], about["embedding_model"], about["vector"])


@contextmanager
def growing_index(path: Path) -> Iterator[Index]:
    """The index, or a new one, for this run alone to add to."""
    with only_writer(path):
        yield read_index(path) if path.exists() else Index(path)


def _write(database: sqlite3.Connection, number: int, fields: dict[str, Any], vector: bytes) -> None:
    parts = valid_json(fields, ensure_ascii=True).encode(), vector
    database.execute("REPLACE INTO records VALUES (?, ?, ?)", [number, *(sealed(str(number), part) for part in parts)])


def _read(number: int, *stored: object) -> dict[str, Any]:
    fields, vector = (unsealed(str(number), part) for part in stored)
    if fields is None or vector is None:
        raise sqlite3.DatabaseError(f"record {number} has changed")
    return json.loads(fields) | {"vector": vector}


@contextmanager
def _database(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None)) as database:
            yield database
    except sqlite3.OperationalError as error:
        raise InputError(f"Cannot use the index {path}: {error}. It is as it was before this run.") from None
    except (sqlite3.Error, UnicodeError) as error:
        raise InputError(f"{path} is not an index, or is damaged ({error}). Restore it, or start a new one.") from None
