"""Brings a parser that was saved in an earlier format up to date. docs/formats.md describes each format."""

import json
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open

from frame_parsing.lexicon.rolesets import ROLESETS_NAME
from frame_parsing.network.parser_config import PARSER_VERSION
from frame_parsing.network.parser_events import EventHead
from frame_parsing.network.parser_network import ParserNetwork
from modeling_frames.digests import check_digest
from modeling_frames.errors import InputError, check_version

# Format 1 kept the events head, and its settings, in a file of its own.
EVENTS_NAME = "events.safetensors"


def migrate(network: ParserNetwork, folder: Path) -> None:
    """Convert, in place, a network that was just loaded from `folder`."""
    config = network.config
    has_files = (folder / EVENTS_NAME).exists() or (folder / ROLESETS_NAME).exists()
    if config.format_version == 1 and config.__dict__.pop("has_events", True) and has_files:
        try:
            _add_event_head(network, folder / EVENTS_NAME)
        except (OSError, SafetensorError, json.JSONDecodeError, RuntimeError) as error:
            raise InputError(f"Cannot read the events layer {folder / EVENTS_NAME}: {error}") from None
    config.format_version = PARSER_VERSION


def _add_event_head(network: ParserNetwork, path: Path) -> None:
    check_digest(path)
    with safe_open(path, "pt") as file:
        header = json.loads((file.metadata() or {}).get("events", "{}"))
        check_version(header.get("version"), 1, str(path))
        weights = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    settings = header["config"]
    network.config.update(
        {name: settings[name] for name in ("roleset_count", "predicate_threshold", "argument_threshold")}
        | {"event_lstm_size": settings["width"] // 2, "event_lstm_layers": settings["lstm_layers"]}
    )
    # Loading leaves a seeded run's random numbers as they were.
    with torch.random.fork_rng(devices=[]):
        head = EventHead(network.config)
    head.load_state_dict(weights)
    network.event_head = head.to(network.device, network.dtype).eval()
