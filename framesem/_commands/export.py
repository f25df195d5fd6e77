"""framesem export"""

import shutil
from argparse import Namespace
from pathlib import Path

from framesem._bundled import CARDS, check_model_name, is_bundled
from framesem._commands.common import whole
from modeling_frames.errors import InputError


def run(arguments: Namespace) -> None:
    name, folder = arguments.model, Path(arguments.folder)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} exists and is not an empty folder. Name a new one, so that nothing is overwritten.")
    if folder.resolve() == Path.cwd():
        raise InputError("Name a folder other than the current one, which the export would replace.")
    check_model_name(name)

    from framesem._loading import load_pipeline
    from modeling_frames.hub_files import quiet_loading
    from processors.frame_parser import FrameParser

    if name == "parser":
        loaded, card = FrameParser.from_pretrained(device="cpu"), CARDS / "frame-parser.md"
    else:
        loaded = load_pipeline(name, device="cpu")
        card = CARDS / f"{name}.md" if is_bundled(name) else Path(name, "README.md")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with whole(folder) as partial, quiet_loading():
        loaded.save_pretrained(partial)
        if card.is_file():
            shutil.copyfile(card, partial / "README.md")
    print(f"Wrote {folder}")
