"""Results that are slow to compute, in a SQLite file, under a digest of everything that they depend on."""

import hashlib
import json
import logging
import shutil
import sqlite3
import tempfile
from collections.abc import Callable, Iterable, Iterator, MutableMapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock

from modeling_frames.errors import InputError
from modeling_frames.writing import writing_atomically

logger = logging.getLogger(__name__)

_LOCK_SECONDS = 600
_SEAL_BYTES = 8

# Gives a result for each of some inputs.
Run = Callable[[list[Any]], Iterable[Any]]


def digest(*parts: Any) -> str:
    """Return the SHA-256 of these values, by their `repr`."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def sealed(key: str, value: bytes) -> bytes:
    """Prefix the value with a checksum of it and its key. SQLite does not notice a changed byte."""
    return hashlib.sha256(key.encode() + value).digest()[:_SEAL_BYTES] + value


def unsealed(key: str, stored: object) -> bytes | None:
    """Return the value without its checksum, or None if it is damaged."""
    return stored[_SEAL_BYTES:] if isinstance(stored, bytes) and sealed(key, stored[_SEAL_BYTES:]) == stored else None


@dataclass(frozen=True)
class StoredResults:
    """Results by their keys. A damaged result counts as missing."""

    database: sqlite3.Connection

    def __contains__(self, key: str) -> bool:
        return self.get(key) is not None

    def __getitem__(self, key: str) -> bytes:
        if (value := self.get(key)) is None:
            raise sqlite3.DatabaseError("a result was lost")
        return value

    def update(self, results: Iterable[tuple[str, bytes]]) -> None:
        """Store the results in one transaction."""
        with self.database:
            rows = ((key, sealed(key, value)) for key, value in results)
            self.database.executemany("INSERT OR REPLACE INTO results VALUES (?, ?)", rows)

    def get(self, key: str) -> bytes | None:
        row = self.database.execute("SELECT value FROM results WHERE key = ?", [key]).fetchone()
        return row and unsealed(key, row[0])


def remembered(run: Run, store: StoredResults | MutableMapping[str, bytes], depends_on: object) -> Run:
    """Return a function that calls `run` only on the distinct inputs whose results the `store` lacks.

    A result is stored as JSON, under a digest of its input and of whatever else it `depends_on`.
    """

    def run_missing(inputs: list[Any]) -> list[Any]:
        keys = [digest(depends_on, item) for item in inputs]
        known = {key: result for key in keys if (result := store.get(key))}
        if missing := {key: item for key, item in zip(keys, inputs, strict=True) if key not in known}:
            results = (json.dumps(result, default=str).encode() for result in run(list(missing.values())))
            known.update(zip(missing, results, strict=True))
            store.update((key, known[key]) for key in missing)
        return [json.loads(known[key]) for key in keys]

    return run_missing


@contextmanager
def stored_results(path: Path) -> Iterator[StoredResults]:
    """Open or create a file of results."""
    try:
        with closing(sqlite3.connect(path, timeout=_LOCK_SECONDS)) as database:
            database.execute("CREATE TABLE IF NOT EXISTS results (key TEXT PRIMARY KEY, value BLOB)")
            yield StoredResults(database)
    except sqlite3.OperationalError as error:
        raise InputError(f"Cannot keep results in {path}: {error}. Is the disk full? A rerun goes on.") from None
    except sqlite3.Error as error:
        raise InputError(f"Cannot use the results kept in {path}: {error}. It is safe to delete.") from None


@contextmanager
def cached_results(path: Path) -> Iterator[StoredResults]:
    """Open a file of results as a cache: repair it if it is damaged, and use a temporary copy if it is read-only."""
    with tempfile.TemporaryDirectory() as scratch:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            # SQLite writes both to the file and beside it.
            with FileLock(path.with_suffix(".lock")), path.open("ab"), tempfile.TemporaryFile(dir=path.parent):
                pass
        except OSError:
            original, path = path, Path(scratch, path.name)
            if original.is_file():
                shutil.copyfile(original, path)
        # Every rank of a training run opens it.
        with FileLock(path.with_suffix(".lock")):
            if not _is_intact(path):
                repair(path)
        with stored_results(path) as stored:
            yield stored


def repair(path: Path) -> None:
    """Move the sound results to a new file, since the damage may be in SQLite's own structure."""
    with writing_atomically(path) as partial, stored_results(partial) as new:
        new.update(_sound_results(path))


def _is_intact(path: Path) -> bool:
    """Return whether SQLite finds its own structure sound."""
    try:
        with stored_results(path) as stored:
            stored.get("")  # It fails if the table has other columns.
            return stored.database.execute("PRAGMA integrity_check").fetchone() == ("ok",)
    except (InputError, UnicodeError):
        return False


def _sound_results(path: Path) -> Iterator[tuple[str, bytes]]:
    is_damaged = False
    try:
        with closing(sqlite3.connect(path)) as database:
            for key, stored in database.execute("SELECT key, value FROM results"):
                if isinstance(key, str) and (value := unsealed(key, stored)) is not None:
                    yield key, value
                else:
                    is_damaged = True
    except (sqlite3.Error, UnicodeError):
        is_damaged = True
    if is_damaged:
        logger.warning("%s is damaged. The answers that cannot be read are worked out again.", path)
