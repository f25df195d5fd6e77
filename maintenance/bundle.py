"""Store a finished run as a bundled model: only what training changed, to use with the bundled parser.

python maintenance/bundle.py fmsr-snli runs/fmsr-snli
"""

import argparse
import json
from pathlib import Path

from framesem._tasks.bundled import bundled_folder
from framesem._tasks.loading import load_model, save_as_update
from modeling_frames.digests import write_digest
from modeling_frames.hub_files import UPDATE_NAME

RECIPES = Path(__file__).parents[1] / "examples/recipes"


def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("name", help="the model's name, which is also its recipe's")
    flags.add_argument("run", help="the folder that the recipe wrote")
    arguments = flags.parse_args()
    recipe = json.loads((RECIPES / f"{arguments.name.replace('-', '_')}.json").read_bytes())
    backbone, rank = recipe["model_name_or_path"], recipe.get("lora_rank", 0)
    save_as_update(*load_model(arguments.run), backbone, bundled_folder(arguments.name), rank)
    write_digest(bundled_folder(arguments.name) / UPDATE_NAME)


if __name__ == "__main__":
    main()
