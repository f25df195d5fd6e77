"""Finds, reads and writes a parser's files."""

import json
import os
import warnings
from pathlib import Path
from typing import Any

import torch
from tokenizers import Tokenizer

from frame_parsing.lexicon.lexicon import BUNDLED, LEXICON_NAME, Lexicon
from frame_parsing.lexicon.rolesets import ROLESETS_NAME, Rolesets
from frame_parsing.network.parser_config import FrameParserConfig
from frame_parsing.network.parser_network import ParserNetwork
from frame_parsing.parser_migration import EVENTS_NAME, migrate
from modeling_frames.errors import InputError, located
from modeling_frames.hub_files import (
    UPDATE_NAME,
    fetch,
    on_disk,
    quiet_loading,
)
from modeling_frames.remote_code import save_code

# Where a processor keeps its parser.
PARSER_FOLDER = "frame_parser"
_TOKENIZER_NAME = "tokenizer.json"
_WHOLE_FILES = ("model.safetensors", _TOKENIZER_NAME, LEXICON_NAME)
_LOADER = {
    "architectures": ["FrameParserModel"],
    "auto_map": {"AutoConfig": "parser_config.FrameParserConfig", "AutoModel": "hub_parser.FrameParserModel"},
    "custom_pipelines": {"frame-parsing": {"impl": "hub_parser.FrameParserPipeline", "pt": ["AutoModel"]}},
}


def save_parser(
    network: ParserNetwork, tokenizer: Tokenizer, lexicon: Lexicon, rolesets: Rolesets | None, folder: Path
) -> None:
    with quiet_loading():
        network.save_pretrained(folder)
    save_companions(tokenizer, lexicon, rolesets, folder)


def save_companions(tokenizer: Tokenizer, lexicon: Lexicon, rolesets: Rolesets | None, folder: Path) -> None:
    """Write the tokenizer, lexicon and rolesets beside a saved network."""
    folder.mkdir(parents=True, exist_ok=True)
    tokenizer.save(str(folder / _TOKENIZER_NAME))
    lexicon.save(folder / LEXICON_NAME)
    for stale in (EVENTS_NAME, ROLESETS_NAME):
        (folder / stale).unlink(missing_ok=True)
    if rolesets:
        rolesets.save(folder)


def save_loader(folder: Path) -> None:
    """Add the code with which transformers opens a saved parser. A task model's copy of the parser lacks it."""
    if not (loader := Path(__file__).with_name("hub_parser.py")).exists():
        warnings.warn("This parser came inside another model, so only framesem can open its folder.", stacklevel=3)
        return
    save_code(folder, loader, optional=("drawing_html", "drawing_text"))
    config = folder / "config.json"
    config.write_text(json.dumps(json.loads(config.read_bytes()) | _LOADER, indent=2, sort_keys=True) + "\n")


def load_parser(
    source: str | os.PathLike[str] | None, **hub_options: Any
) -> tuple[ParserNetwork, Tokenizer, Lexicon, Rolesets | None]:
    folder = find_parser(source, **hub_options)
    with located(str(source)):
        config = FrameParserConfig.from_json_file(folder / "config.json")
    if source is None:
        # Whatever is saved from it says so, and keeps its terms.
        config.derived_from = "parser"
    with quiet_loading():
        if (folder / "model.safetensors").exists():
            network = ParserNetwork.from_pretrained(folder, config=config, dtype=torch.float32)
            migrate(network, folder)
            return network, *read_companions(network.config, folder)
        try:
            from frame_parsing.parser_updates import load_updated
        except ModuleNotFoundError:
            raise InputError(f"{folder} holds no whole parser. To open an update, install framesem.") from None
        network, tokenizer = load_updated(folder / UPDATE_NAME, config, **hub_options)
    migrate(network, folder)
    return network, tokenizer, Lexicon.load(), _read_rolesets(network.config, folder)


def read_companions(config: FrameParserConfig, folder: Path) -> tuple[Tokenizer, Lexicon, Rolesets | None]:
    try:
        tokenizer = Tokenizer.from_buffer((folder / _TOKENIZER_NAME).read_bytes())
    except ValueError as error:
        raise InputError(f"Cannot read the tokenizer {folder / _TOKENIZER_NAME}: {error}") from None
    return tokenizer, Lexicon.load(folder / LEXICON_NAME), _read_rolesets(config, folder)


def _read_rolesets(config: FrameParserConfig, folder: Path) -> Rolesets | None:
    if not config.roleset_count:
        return None
    if not (folder / ROLESETS_NAME).exists():
        raise InputError(f"The parser in {folder} lacks {ROLESETS_NAME}.")
    return Rolesets.load(folder / ROLESETS_NAME)


def find_parser(source: str | os.PathLike[str] | None, **hub_options: Any) -> Path:
    """Return the local folder that holds a parser's files, after downloading them if need be."""
    if source is None:
        return BUNDLED / "parser"
    for subfolder in ("", f"{PARSER_FOLDER}/"):
        if (config := fetch(source, f"{subfolder}config.json", **hub_options)) is None:
            continue
        with quiet_loading(source):
            stored, _ = FrameParserConfig.get_config_dict(config)
        if stored.get("model_type") == FrameParserConfig.model_type:
            # A parser need not have events.
            if fetch(source, subfolder + ROLESETS_NAME, **hub_options) and stored.get("format_version") == 1:
                fetch(source, subfolder + EVENTS_NAME, **hub_options)
            if on_disk(source, subfolder + UPDATE_NAME, **hub_options):
                return config.parent
            missing = [name for name in _WHOLE_FILES if not fetch(source, subfolder + name, **hub_options)]
            if missing and not fetch(source, subfolder + UPDATE_NAME, **hub_options):
                raise InputError(f"The parser in {source} lacks {missing[0]}.")
            return config.parent
    raise InputError(f"There is no frame parser in {source}.")
