"""Results that are slow to compute, in a SQLite file, under a digest of everything that they depend on."""

import hashlib
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from modeling_frames.errors import InputError

_LOCK_SECONDS = 600


def digest(*parts: Any) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


@dataclass(frozen=True)
class StoredResults:
    _database: sqlite3.Connection

    def __contains__(self, key: str) -> bool:
        return self._database.execute("SELECT 1 FROM results WHERE key = ?", [key]).fetchone() is not None

    def __getitem__(self, key: str) -> bytes:
        return self._database.execute("SELECT value FROM results WHERE key = ?", [key]).fetchone()[0]

    def add(self, results: Iterable[tuple[str, bytes]], *, overwrite: bool = False) -> None:
        """All of them, or none."""
        with self._database:
            self._database.executemany(
                f"INSERT OR {'REPLACE' if overwrite else 'IGNORE'} INTO results VALUES (?, ?)", results
            )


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
