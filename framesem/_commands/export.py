"""framesem export"""

import shutil
from argparse import Namespace
from pathlib import Path

from framesem._bundled import BUNDLED, bundled_names, check_model_name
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
    from processors.lexicon import BUNDLED as BUNDLED_WITH_PARSER

    if name == "parser":
        loaded, home = FrameParser.from_pretrained(device="cpu"), BUNDLED_WITH_PARSER / name
    else:
        loaded = load_pipeline(name, device="cpu")
        home = BUNDLED / name if name in bundled_names() else Path(name)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with whole(folder) as partial, quiet_loading():
        loaded.save_pretrained(partial)
        if (home / "README.md").is_file():
            shutil.copyfile(home / "README.md", partial / "README.md")
    print(f"Wrote {folder}")
