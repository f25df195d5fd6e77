"""Tensors that are slow to compute, kept in Hugging Face's assets cache.

A cache that is missing, damaged, full or read-only makes a start slower. It never changes a result or raises an error.
"""

import json
from collections.abc import Mapping
from pathlib import Path

from filelock import FileLock
from huggingface_hub import cached_assets_path
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor

from modeling_frames.digests import matches_digest, seal
from modeling_frames.writing import writing_atomically

_CACHE_ERRORS = OSError, SafetensorError, ValueError


def read_cached(kind: str, key: str, stamp: str = "") -> dict[str, Tensor] | None:
    """Return the tensors stored under this key, or None if they are absent, damaged or have another `stamp`."""
    try:
        if not matches_digest(path := _path(kind, key)):
            return None
        with safe_open(path, "pt") as file:
            if (metadata := file.metadata()).get("base") != stamp:
                return None
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        return {name: tensors[stored] for name, stored in json.loads(metadata["stored_as"]).items()}
    except _CACHE_ERRORS:
        return None


def write_cached(kind: str, key: str, tensors: Mapping[str, Tensor], stamp: str = "") -> bool:
    """Store the tensors in place of any others under this key, and return whether that worked."""
    # A tied weight is stored once, under the first of its names.
    firsts: dict[object, str] = {}
    stored_as = {name: firsts.setdefault((t.data_ptr(), t.shape), name) for name, t in tensors.items()}
    distinct = {name: tensors[name].contiguous() for name in firsts.values()}
    try:
        path = _path(kind, key)
        # If another process is writing it, the lock fails at once.
        with FileLock(path.with_suffix(".lock"), blocking=False), writing_atomically(path) as partial:
            save_file(distinct, partial, {"base": stamp, "stored_as": json.dumps(stored_as)})
            seal(partial)
    except _CACHE_ERRORS:
        return False
    return True


def _path(kind: str, key: str) -> Path:
    return cached_assets_path("framesem", kind) / f"{key}.safetensors"
