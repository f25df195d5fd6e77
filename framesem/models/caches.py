"""Listing and clearing what framesem keeps in Hugging Face's assets cache."""

import shutil
from pathlib import Path
from typing import NamedTuple

from huggingface_hub import constants

from modeling_frames.errors import InputError

_CONTENTS = {
    "merged": "bundled models, merged with their encoders",
    "onnx": "encoders, converted for --fast",
    "definitions": "vectors of FrameNet's definitions",
    "annotations": "your training texts, parsed",
    "outputs": "an encoder's outputs for your training texts",
}


class Cache(NamedTuple):
    folder: Path
    size: int  # in bytes
    contents: str


def cache_root(cache_dir: str | None = None) -> Path:
    """Return the folder that holds our caches, within `cache_dir` or else the assets cache."""
    return Path(cache_dir or constants.HF_ASSETS_CACHE).expanduser() / "framesem"


def find_caches(cache_dir: str | None = None) -> list[Cache]:
    """Return each cache that exists, with its size."""
    if cache_dir and not Path(cache_dir).expanduser().is_dir():
        raise InputError(f"There is no folder {cache_dir}.")
    # `cached_assets_path` ends each path with "default". Without that test, a checkout named framesem would match.
    folders = sorted(cache_root(cache_dir).glob("*/default/"))
    return [Cache(folder, _size(folder), _CONTENTS.get(folder.parent.name, "")) for folder in folders]


def clear_caches(cache_dir: str | None = None) -> list[Cache]:
    """Delete each cache, and return what was deleted."""
    for cache in (caches := find_caches(cache_dir)):
        try:
            shutil.rmtree(cache.folder)
        except OSError as error:
            raise InputError(f"Cannot delete {cache.folder}: {error.strerror or error}.") from None
    return caches


def _size(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())
