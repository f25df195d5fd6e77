"""Write a model as a complete folder that loads without framesem."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from framesem.cli.flags import MODEL_HELP, add_lexicon
from modeling_frames.errors import InputError
from modeling_frames.writing import writing_atomically


def add_flags(command: ArgumentParser) -> None:
    command.add_argument("model", metavar="MODEL", help=f"{MODEL_HELP}; 'parser' is the bundled parser")
    command.add_argument("folder", metavar="FOLDER", help="a new or empty folder")
    add_lexicon(command)


def run(arguments: Namespace) -> None:
    name, folder = arguments.model, Path(arguments.folder)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} exists and is not an empty folder. Name a new one, so that nothing is overwritten.")
    if folder.resolve() == Path.cwd():
        raise InputError("Name a folder other than the current one, which the export would replace.")

    from framesem.hub.folders import write_repository
    from framesem.hub.licenses import warn_if_non_commercial

    folder.parent.mkdir(parents=True, exist_ok=True)
    with writing_atomically(folder) as partial:
        write_repository(name, partial, known_as=folder.resolve().name, lexicon=arguments.lexicon)
    warn_if_non_commercial(name)
    print(f"Wrote {folder}")
