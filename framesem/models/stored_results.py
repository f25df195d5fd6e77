"""Results that are slow to compute, in a SQLite file, under a digest of everything that they depend on."""

import hashlib
import logging
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from modeling_frames.errors import InputError
from modeling_frames.writing import writing_atomically

logger = logging.getLogger(__name__)

_LOCK_SECONDS = 600
_SEAL_BYTES = 8


def digest(*parts: Any) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def sealed(key: str, value: bytes) -> bytes:
    """The value after a checksum of it and its key. SQLite does not notice a changed byte."""
    return hashlib.sha256(key.encode() + value).digest()[:_SEAL_BYTES] + value


def unsealed(key: str, stored: object) -> bytes | None:
    """The value, unless it is damaged."""
    return stored[_SEAL_BYTES:] if isinstance(stored, bytes) and sealed(key, stored[_SEAL_BYTES:]) == stored else None


@dataclass(frozen=True)
class StoredResults:
    """A damaged result counts as missing."""

    _database: sqlite3.Connection

    def __contains__(self, key: str) -> bool:
        return self._get(key) is not None

    def __getitem__(self, key: str) -> bytes:
        if (value := self._get(key)) is None:
            raise sqlite3.DatabaseError("a result was lost")
        return value

    def add(self, results: Iterable[tuple[str, bytes]]) -> None:
        """All of them, or none."""
        with self._database:
            rows = ((key, sealed(key, value)) for key, value in results)
            self._database.executemany("INSERT OR REPLACE INTO results VALUES (?, ?)", rows)

    def _get(self, key: str) -> bytes | None:
        row = self._database.execute("SELECT value FROM results WHERE key = ?", [key]).fetchone()
        return row and unsealed(key, row[0])


@contextmanager
def stored_results(path: Path) -> Iterator[StoredResults]:
    try:
        with closing(sqlite3.connect(path, timeout=_LOCK_SECONDS)) as database:
            database.execute("CREATE TABLE IF NOT EXISTS results (key TEXT PRIMARY KEY, value BLOB)")
            yield StoredResults(database)
    except sqlite3.OperationalError as error:
        raise InputError(f"Cannot keep results in {path}: {error}. Is the disk full? A rerun goes on.") from None
    except sqlite3.Error as error:
        raise InputError(f"Cannot use the results kept in {path}: {error}. It is safe to delete.") from None


def repair(path: Path) -> None:
    """Move the sound results to a new file, since the damage may be in SQLite's own structure."""
    with writing_atomically(path) as partial, stored_results(partial) as new:
        new.add(_sound_results(path))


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
