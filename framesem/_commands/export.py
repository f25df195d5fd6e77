"""framesem export"""

from argparse import Namespace
from pathlib import Path

from framesem._tasks.bundled import check_model_name
from modeling_frames.errors import InputError
from modeling_frames.writing import writing_atomically


def run(arguments: Namespace) -> None:
    name, folder = arguments.model, Path(arguments.folder)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} exists and is not an empty folder. Name a new one, so that nothing is overwritten.")
    if folder.resolve() == Path.cwd():
        raise InputError("Name a folder other than the current one, which the export would replace.")
    check_model_name(name)

    from framesem._hub.folders import write_repository

    folder.parent.mkdir(parents=True, exist_ok=True)
    with writing_atomically(folder) as partial:
        write_repository(name, partial, known_as=folder.resolve().name)
    print(f"Wrote {folder}")
