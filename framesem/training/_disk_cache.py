"""Results that are slow to compute, kept on disk by content and shared out among the ranks."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from accelerate import PartialState
from accelerate.utils import gather_object
from huggingface_hub import cached_assets_path
from tqdm.auto import tqdm

from modeling_frames.errors import InputError

_LOCK_SECONDS = 600


def digest(*parts: Any) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


class DiskCache:
    """`maker` must describe everything besides the item that a result depends on.

    Results are committed a `group` at a time, so an interrupted run keeps nearly all that it did.
    """

    def __init__(self, kind: str, maker: str, *, cache_dir: str | None, overwrite: bool, group: int = 2048) -> None:
        self._kind, self._group = kind, group
        self._path: Path = cached_assets_path("framesem", kind, assets_dir=cache_dir) / f"{maker}.sqlite"
        self._overwrite, self._on_conflict = overwrite, "REPLACE" if overwrite else "IGNORE"

    def get(
        self, items: Sequence[Any], compute: Callable[[list[Any]], Iterable[bytes]], size: Callable[[Any], int] = len
    ) -> list[bytes]:
        """The result for each item. Each distinct one that is not stored is computed once, by one rank, by `size`."""
        keys = [digest(item) for item in items]
        distinct = sorted(dict(zip(keys, items, strict=True)).items(), key=lambda entry: size(entry[1]))
        try:
            with closing(sqlite3.connect(self._path, timeout=_LOCK_SECONDS)) as database:
                database.execute("CREATE TABLE IF NOT EXISTS results (key TEXT PRIMARY KEY, value BLOB)")
                self._fill(database, distinct, compute)
                return [
                    database.execute("SELECT value FROM results WHERE key = ?", [key]).fetchone()[0] for key in keys
                ]
        except sqlite3.Error as error:
            raise InputError(f"Cannot use the cache {self._path}: {error}. It is safe to delete.") from None

    def _fill(
        self,
        database: sqlite3.Connection,
        entries: list[tuple[str, Any]],
        compute: Callable[[list[Any]], Iterable[bytes]],
    ) -> None:
        """The ranks pass their results round, since machines need not share a disk."""
        ranks = PartialState()
        stored = set() if self._overwrite else {key for (key,) in database.execute("SELECT key FROM results")}
        lacked = set(gather_object([key for key, _ in entries if key not in stored]))
        missing, step = [entry for entry in entries if entry[0] in lacked], self._group * ranks.num_processes
        is_quiet = not missing or not ranks.is_local_main_process
        with tqdm(total=len(missing), desc=f"Computing {self._kind}", disable=is_quiet) as progress:
            for start in range(0, len(missing), step):
                share = dict(missing[start : start + step][ranks.process_index :: ranks.num_processes])
                results = gather_object(list(zip(share, compute(list(share.values())), strict=True)))
                with database:
                    database.executemany(f"INSERT OR {self._on_conflict} INTO results VALUES (?, ?)", results)
                progress.update(len(results))
