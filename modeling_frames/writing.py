"""Writing so that a kill or a full disk leaves what was there before, and never half of what is new."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from safetensors import SafetensorError

from modeling_frames.errors import InputError


@contextmanager
def writing_atomically(destination: Path) -> Iterator[Path]:
    """A place to write a file or folder, which takes the destination's name only once it is complete."""
    destination = destination.resolve()
    if not destination.parent.is_dir():
        raise InputError(f"Cannot write {destination}: its folder does not exist.")
    with _scratch(destination.with_name(f".{destination.name}.partial"), destination) as scratch:
        yield scratch / destination.name
        _flush(scratch)
        (scratch / destination.name).replace(destination)


@contextmanager
def writing_model(folder: Path) -> Iterator[Path]:
    """A place to save a model, whose files then join those in `folder`, such as checkpoints."""
    with _scratch(folder / ".model.partial", folder) as scratch:
        yield scratch
        _flush(scratch)
        # Without its config a folder does not load, so old and new files are never read together.
        config = scratch / "config.json"
        (folder / config.name).unlink(missing_ok=True)
        for file in [*(path for path in scratch.rglob("*") if path.is_file() and path != config), config]:
            (moved := folder / file.relative_to(scratch)).parent.mkdir(parents=True, exist_ok=True)
            file.replace(moved)


def write_text(destination: Path, text: str) -> None:
    with writing_atomically(destination) as partial:
        partial.write_text(text, encoding="utf-8")


@contextmanager
def _scratch(folder: Path, destination: Path) -> Iterator[Path]:
    """Its name is fixed, so that the next run clears what a killed one left."""
    shutil.rmtree(folder, ignore_errors=True)
    try:
        folder.mkdir(parents=True)
        yield folder
    except BrokenPipeError:
        raise
    except (OSError, SafetensorError) as error:
        raise InputError(f"Cannot write {destination}: {getattr(error, 'strerror', None) or error}.") from None
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _flush(folder: Path) -> None:
    for path in filter(Path.is_file, folder.rglob("*")):
        with path.open("r+b") as file:
            os.fsync(file)
