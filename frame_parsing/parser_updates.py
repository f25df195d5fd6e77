"""Loads a parser that is stored as an update over a Hub encoder, as the bundled one is. Saved models omit this file."""

from functools import partial
from pathlib import Path
from typing import Any

import torch
from tokenizers import Tokenizer
from torch import Tensor
from transformers import AutoModel, PreTrainedModel

from frame_parsing.lexicon.definitions import definition_table
from frame_parsing.network.parser_config import FrameParserConfig
from frame_parsing.network.parser_network import ParserNetwork, without_pooler
from modeling_frames.backbones import keep_layers
from modeling_frames.hub_files import for_auto_model, load_tokenizer, quiet_loading
from modeling_frames.weight_updates import Update


def load_updated(path: Path, config: FrameParserConfig, **hub_options: Any) -> tuple[ParserNetwork, Tokenizer]:
    update = Update(path)
    hub_options = update.base_options(hub_options)
    base = partial(load_encoder, update.base_name, config.encoder_config.num_hidden_layers, **hub_options)
    network = update.load(ParserNetwork, config, lambda: base_weights(base()), hub_options)
    return network, encoder_tokenizer(update.base_name, **hub_options)


def load_encoder(name: str, layers: int | None, **hub_options: Any) -> PreTrainedModel:
    """Load a pretrained encoder, cut to its first `layers` if that is given."""
    options = for_auto_model(hub_options | {"trust_remote_code": False})
    with quiet_loading(name):
        return without_pooler(keep_layers(AutoModel.from_pretrained(name, dtype=torch.float32, **options), layers))


def encoder_tokenizer(name: str, **hub_options: Any) -> Tokenizer:
    tokenizer = load_tokenizer(name, **hub_options | {"trust_remote_code": False})
    return Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())


def base_weights(encoder: PreTrainedModel) -> dict[str, Tensor]:
    """Return the weights that a parser's update does not store: the encoder's, and the definition vectors."""
    weights = {f"encoder.{name}": weight for name, weight in encoder.state_dict().items()}
    return weights | {"definitions": definition_table()}
