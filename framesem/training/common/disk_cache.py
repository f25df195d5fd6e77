"""Results that are slow to compute, kept on disk by content and shared out among the ranks."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from accelerate import PartialState
from accelerate.utils import gather_object
from tqdm.auto import tqdm

from framesem.models.caches import cache_root
from framesem.models.stored_results import cached_results, digest

Item = TypeVar("Item")


@dataclass(frozen=True)
class DiskCache:
    folder: str | None = None  # by default, Hugging Face's assets cache
    overwrite: bool = False

    def get(
        self,
        kind: str,
        maker: str,
        items: Sequence[Item],
        compute: Callable[[list[Item]], Iterable[bytes]],
        *,
        size: Callable[[Item], int],
        group: int = 2048,
    ) -> list[bytes]:
        """The result for each item. `maker` must describe everything besides the item that a result depends on.

        Each distinct one that is not stored is computed once, by one rank, in order of `size`. Results are committed a
        `group` at a time, so an interrupted run keeps nearly all that it did.
        """
        keys, ranks = [digest(item) for item in items], PartialState()
        distinct = sorted(dict(zip(keys, items, strict=True)).items(), key=lambda entry: size(entry[1]))
        with cached_results(cache_root(self.folder) / kind / "default" / f"{maker}.sqlite") as stored:
            # The ranks pass their results round, since machines need not share a disk.
            lacked = set(gather_object([key for key, _ in distinct if self.overwrite or key not in stored]))
            missing, step = [entry for entry in distinct if entry[0] in lacked], group * ranks.num_processes
            is_quiet = not missing or not ranks.is_local_main_process
            with tqdm(total=len(missing), desc=f"Computing {kind}", disable=is_quiet) as progress:
                for start in range(0, len(missing), step):
                    share = dict(missing[start : start + step][ranks.process_index :: ranks.num_processes])
                    results = gather_object(list(zip(share, compute(list(share.values())), strict=True)))
                    stored.add(results)
                    progress.update(len(results))
            return [stored[key] for key in keys]
