"""Write the bundled models' cards, from the template, their recipes, and what model_cards/bundled/ says of each.

python maintenance/write_cards.py
"""

import hashlib
import json
from pathlib import Path
from typing import Any

import yaml

from framesem import load_pipeline
from framesem.hub.cards import CardScore, Facts, make_card
from framesem.hub.terms import hub_license
from framesem.models.bundled import bundled_card, bundled_folder, bundled_names
from modeling_frames.errors import InputError
from modeling_frames.hub_files import UPDATE_NAME
from modeling_frames.weight_updates import Update

ROOT = Path(__file__).parents[1]
_NOT_OF_THE_MODEL = ("do_", "output_dir", "framenet_dir", "save_", "per_device_eval")


def bundled_facts(name: str) -> Facts:
    source = ROOT / "model_cards/bundled" / f"{bundled_card(name).stem}.yaml"
    stated: dict[str, Any] = yaml.safe_load(source.read_bytes())
    weights = bundled_folder(name) / UPDATE_NAME
    if stated.pop("measured_weights") != (found := hashlib.sha256(weights.read_bytes()).hexdigest()[:16]):
        raise InputError(f"{source} has figures of other weights. Measure again, then set measured_weights to {found}.")
    recipe = json.loads((ROOT / "examples/recipes" / stated.pop("recipe")).read_bytes())
    return Facts(
        name=source.stem,
        license=hub_license(name),
        is_bundled=True,
        base_model=Update(weights).base_name,
        results=[CardScore(*row) for row in stated.pop("results")],
        settings={flag: value for flag, value in recipe.items() if not flag.startswith(_NOT_OF_THE_MODEL)},
        **stated,
    )


def main() -> None:
    # The checker's card is written by hand.
    for name in set(bundled_names()) - {"checker"}:
        make_card(load_pipeline(name, device="cpu"), bundled_facts(name)).save(bundled_card(name))


if __name__ == "__main__":
    main()
