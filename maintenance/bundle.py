"""Store a finished run as a bundled model: only what training changed, to use with the bundled parser.

python maintenance/bundle.py fmsr-nli runs/fmsr-nli
"""

import argparse
import json
from pathlib import Path

import yaml

from framesem.models.bundled import bundled_folder
from framesem.models.loading import load_model, save_as_update
from modeling_frames.digests import write_digest
from modeling_frames.hub_files import UPDATE_NAME

ROOT = Path(__file__).parents[1]


def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("name", help="the model's name")
    flags.add_argument("run", help="the folder that the recipe wrote")
    arguments = flags.parse_args()
    card = yaml.safe_load((ROOT / f"model_cards/bundled/{arguments.name}.yaml").read_bytes())
    recipe = json.loads((ROOT / "examples/recipes" / card["recipe"]).read_bytes())
    backbone, rank = recipe["model_name_or_path"], recipe.get("lora_rank", 0)
    save_as_update(*load_model(arguments.run), backbone, bundled_folder(arguments.name), rank)
    write_digest(bundled_folder(arguments.name) / UPDATE_NAME)


if __name__ == "__main__":
    main()
