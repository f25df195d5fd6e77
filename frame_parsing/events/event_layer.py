"""Loads and saves a parser's events layer. docs/formats.md describes its two files."""

import json
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file

from frame_parsing.events.event_inputs import EventInputs
from frame_parsing.events.event_network import EventConfig, EventNetwork
from frame_parsing.lexicon.rolesets import ROLESETS_NAME, Rolesets
from modeling_frames.digests import check_digest
from modeling_frames.errors import InputError, check_version

EVENTS_VERSION = 1
EVENTS_NAME = "events.safetensors"
EVENT_FILES = (EVENTS_NAME, ROLESETS_NAME)


class EventLayer:
    """The network for events, which fits the word states of one parser, and the rolesets that it knows."""

    def __init__(self, network: EventNetwork, rolesets: Rolesets) -> None:
        self.network = network.eval()
        self.rolesets = rolesets

    @classmethod
    def load(cls, folder: Path) -> "EventLayer":
        path = folder / EVENTS_NAME
        try:
            check_digest(path)
            with safe_open(path, "pt") as file:
                header = json.loads((file.metadata() or {}).get("events", "{}"))
                check_version(header.get("version"), EVENTS_VERSION, str(path))
                weights = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
            # Loading leaves a seeded run's random numbers as they were.
            with torch.random.fork_rng(devices=[]):
                network = EventNetwork(EventConfig(**header["config"]))
            network.load_state_dict(weights)
            return cls(network, Rolesets.load(folder / ROLESETS_NAME))
        except (OSError, SafetensorError, json.JSONDecodeError, RuntimeError) as error:
            raise InputError(f"Cannot read the events layer {path}: {error}") from None

    def save(self, folder: Path) -> None:
        weights = {name: weight.half().cpu().contiguous() for name, weight in self.network.state_dict().items()}
        header = {"version": EVENTS_VERSION, "config": asdict(self.network.config)}
        save_file(weights, folder / EVENTS_NAME, {"events": json.dumps(header)})
        (folder / ROLESETS_NAME).write_bytes(self.rolesets.compressed)

    @cached_property
    def inputs(self) -> EventInputs:
        config = self.network.config
        return EventInputs(self.rolesets, config.dependency_labels, config.parts_of_speech)

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        # Without the cache of traits, which cannot be pickled.
        return type(self), (self.network, self.rolesets)
