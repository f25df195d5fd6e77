"""Results that are slow to compute, kept on disk by content and shared out among the ranks."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from accelerate import PartialState
from accelerate.utils import gather_object
from huggingface_hub import cached_assets_path
from tqdm.auto import tqdm

from framesem._caching.stored_results import StoredResults, digest, stored_results


class DiskCache:
    """`maker` must describe everything besides the item that a result depends on.

    Results are committed a `group` at a time, so an interrupted run keeps nearly all that it did.
    """

    def __init__(self, kind: str, maker: str, *, cache_dir: str | None, overwrite: bool, group: int = 2048) -> None:
        self._kind, self._group, self._overwrite = kind, group, overwrite
        self._path: Path = cached_assets_path("framesem", kind, assets_dir=cache_dir) / f"{maker}.sqlite"

    def get(
        self, items: Sequence[Any], compute: Callable[[list[Any]], Iterable[bytes]], size: Callable[[Any], int] = len
    ) -> list[bytes]:
        """The result for each item. Each distinct one that is not stored is computed once, by one rank, by `size`."""
        keys = [digest(item) for item in items]
        distinct = sorted(dict(zip(keys, items, strict=True)).items(), key=lambda entry: size(entry[1]))
        with stored_results(self._path) as stored:
            self._fill(stored, distinct, compute)
            return [stored[key] for key in keys]

    def _fill(
        self, stored: StoredResults, entries: list[tuple[str, Any]], compute: Callable[[list[Any]], Iterable[bytes]]
    ) -> None:
        """The ranks pass their results round, since machines need not share a disk."""
        ranks = PartialState()
        lacked = set(gather_object([key for key, _ in entries if self._overwrite or key not in stored]))
        missing, step = [entry for entry in entries if entry[0] in lacked], self._group * ranks.num_processes
        is_quiet = not missing or not ranks.is_local_main_process
        with tqdm(total=len(missing), desc=f"Computing {self._kind}", disable=is_quiet) as progress:
            for start in range(0, len(missing), step):
                share = dict(missing[start : start + step][ranks.process_index :: ranks.num_processes])
                results = gather_object(list(zip(share, compute(list(share.values())), strict=True)))
                stored.add(results, overwrite=self._overwrite)
                progress.update(len(results))
