"""Store a finished run as a bundled model: only what training changed in the encoder that it started from.

python maintenance/bundle.py fmsr-nli runs/fmsr-nli
"""

import argparse
import json
from pathlib import Path
from typing import Any

import yaml

from frame_parsing import FrameParser
from frame_parsing.network.parser_config import FrameParserConfig
from frame_parsing.parser_updates import base_weights, load_encoder
from framesem.models.bundled import bundled_folder
from framesem.models.loading import load_model, save_as_update
from modeling_frames.digests import write_digest
from modeling_frames.hub_files import UPDATE_NAME
from modeling_frames.weight_updates import save_update

ROOT = Path(__file__).parents[1]


def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("name", help="the model's name")
    flags.add_argument("run", help="the folder that the recipe wrote")
    arguments = flags.parse_args()
    folder = bundled_folder(arguments.name)
    if arguments.name == "parser":
        bundle_parser(FrameParser.from_pretrained(arguments.run, device="cpu"), folder)
    else:
        card = yaml.safe_load((ROOT / f"model_cards/bundled/{arguments.name}.yaml").read_bytes())
        (model, processor), rank = load_model(arguments.run), _recipe(card["recipe"]).get("lora_rank", 0)
        save_as_update(model, processor, model.config.encoder_config.name_or_path, folder, rank)
    write_digest(folder / UPDATE_NAME)


def bundle_parser(parser: FrameParser, folder: Path) -> None:
    config, name = parser.network.config, _recipe("frame_parser.json")["encoder"]
    encoder = load_encoder(name, config.encoder_config.num_hidden_layers, revision=config.base_revision)
    # Distilling needs no dropout, but a user who fine-tunes on a few sentences does.
    config.dropout = FrameParserConfig().dropout
    config.encoder_config.update({key: rate for key, rate in vars(encoder.config).items() if "dropout" in key})
    # The bundled parser is the start of every other.
    vars(config).pop("derived_from", None)
    save_update(parser.network, folder, base=base_weights(encoder), base_name=name)
    parser.require_events().rolesets.save(folder)


def _recipe(name: str) -> dict[str, Any]:
    return json.loads((ROOT / "examples/recipes" / name).read_bytes())


if __name__ == "__main__":
    main()
