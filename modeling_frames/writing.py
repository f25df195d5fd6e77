"""Write files and folders atomically, so that a kill or a full disk leaves what was there before."""

import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from safetensors import SafetensorError

from modeling_frames.errors import InputError
from modeling_frames.merged_code import SUBJECTS, module_paths

# The files that one saved model may have and the next may lack: weights, tokenizers, parsers and their parts.
_MODEL_FILE = re.compile(
    r"(frame_parser|encoder_code)/[^/]+|update/config\.json"
    r"|(model(-\d+-of-\d+)?|events|(update/)?update)\.safetensors(\.index\.json|\.sha256)?"
    r"|(lexicon|rolesets)\.json\.gz|(processor_config|tokenizer(_config)?|added_tokens|special_tokens_map)\.json"
    r"|vocab\.(txt|json)|merges\.txt|(spiece|spm|sentencepiece\.bpe)\.model|chat_template\.jinja"
)


@contextmanager
def writing_atomically(destination: Path) -> Iterator[Path]:
    """Yield a path for a file or folder, which takes the destination's name only once it is complete."""
    destination = destination.resolve()
    if not destination.parent.is_dir():
        raise InputError(f"Cannot write {destination}: its folder does not exist.")
    with _scratch(destination.with_name(f".{destination.name}.partial"), destination) as scratch:
        yield scratch / destination.name
        _flush(scratch)
        (scratch / destination.name).replace(destination)


@contextmanager
def writing_model(folder: Path) -> Iterator[Path]:
    """Yield a folder for a model, which then replaces the one in `folder`. Checkpoints and the user's files stay."""
    with _scratch(folder / ".model.partial", folder) as scratch:
        yield scratch
        _flush(scratch)
        # Without its config a folder does not load, so old and new files are never read together.
        config = scratch / "config.json"
        stale = stale_model_files(files_in(folder), files_in(scratch))
        for name in [config.name, *stale]:
            (folder / name).unlink(missing_ok=True)
        for file in [*(path for path in scratch.rglob("*") if path.is_file() and path != config), config]:
            (moved := folder / file.relative_to(scratch)).parent.mkdir(parents=True, exist_ok=True)
            file.replace(moved)


def stale_model_files(old: Iterable[str], new: Iterable[str]) -> list[str]:
    """Return the files of an earlier model among `old` that `new` does not replace. Both are relative paths."""
    if "config.json" not in (old := set(old)):
        return []
    code = {f"{name}.py" for name in (*module_paths(), *SUBJECTS)}
    return sorted(name for name in old - set(new) if name in code or _MODEL_FILE.fullmatch(name))


def files_in(folder: Path) -> list[str]:
    """Return the relative paths of all the files under a folder."""
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def write_text(destination: Path, text: str) -> None:
    with writing_atomically(destination) as partial:
        partial.write_text(text, encoding="utf-8")


@contextmanager
def _scratch(folder: Path, destination: Path) -> Iterator[Path]:
    """Yield an empty folder. Its name is fixed, so that the next run clears what a killed one left."""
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
