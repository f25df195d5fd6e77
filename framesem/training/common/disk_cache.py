"""A disk cache for annotations and encoder outputs, which the ranks of a run fill together."""

import shutil
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self, TypeVar
from zlib import crc32

from accelerate import PartialState
from accelerate.utils import gather_object
from tqdm.auto import tqdm
from transformers import TrainingArguments

from framesem.models.caches import cache_root
from framesem.models.stored_results import StoredResults, cached_results, digest

Item = TypeVar("Item")
_RUN_CACHE = ".framesem-cache"


@dataclass(frozen=True)
class DiskCache:
    folder: str | None = None  # by default, Hugging Face's assets cache
    overwrite: bool = False

    @classmethod
    def for_run(cls, arguments: TrainingArguments, cache_dir: str | None, overwrite: bool = False) -> Self:
        """Return a run's cache. It holds the user's texts, so by default it is in the run's own folder."""
        return cls(cache_dir or str(Path(arguments.output_dir, _RUN_CACHE)), overwrite)

    def get(
        self,
        kind: str,
        fingerprint: str,
        items: Sequence[Item],
        compute: Callable[[list[Item]], Iterable[bytes]],
        *,
        size: Callable[[Item], int],
        group: int = 2048,
    ) -> list[bytes]:
        """Return each item's result. `fingerprint` must cover everything else that a result depends on.

        Each missing result is computed once, by one rank, in order of `size`. Results are committed a
        `group` at a time, so an interrupted run keeps nearly all that it did.
        """
        keys, ranks = [digest(item) for item in items], PartialState()
        distinct = sorted(dict(zip(keys, items, strict=True)).items(), key=lambda entry: size(entry[1]))
        with cached_results(cache_root(self.folder) / kind / "default" / f"{fingerprint}.sqlite") as stored:
            lacked = set(gather_object([key for key, _ in distinct if self.overwrite or key not in stored]))
            missing, step = [entry for entry in distinct if entry[0] in lacked], group * ranks.num_processes
            is_quiet = not missing or not ranks.is_local_main_process
            with tqdm(total=len(missing), desc=f"Computing {kind}", disable=is_quiet or None) as progress:
                for start in range(0, len(missing), step):
                    share = dict(missing[start : start + step][ranks.process_index :: ranks.num_processes])
                    results = dict(zip(share, compute(list(share.values())), strict=True))
                    stored.update(results.items())
                    if ranks.num_processes > 1:
                        _pass_round(results, stored)
                    progress.update(len(missing[start : start + step]))
            return [stored[key] for key in keys]


def _pass_round(own: dict[str, bytes], stored: StoredResults) -> None:
    """Send this rank's results to the ranks on other disks. Where all share a disk, only checksums travel."""
    checksums = gather_object([(key, crc32(result)) for key, result in own.items()])
    wanted = set(gather_object([key for key, crc in checksums if key not in stored or crc32(stored[key]) != crc]))
    stored.update(gather_object([(key, result) for key, result in own.items() if key in wanted]))


def delete_run_cache(arguments: TrainingArguments) -> None:
    """Delete the cache in a run's folder, so that the finished model can be shared without the user's texts."""
    shutil.rmtree(Path(arguments.output_dir, _RUN_CACHE), ignore_errors=True)
