"""Helpers for the pretrained encoder inside each of our models."""

from pathlib import Path
from typing import Any

from torch import nn
from transformers import AutoConfig, PreTrainedConfig, PreTrainedModel

# What a tokenizer reports when its files state no limit is about 1e30.
_NO_LIMIT = 1_000_000


def as_config(config: PreTrainedConfig | dict[str, Any] | None) -> PreTrainedConfig:
    """Rebuild an encoder's config from its stored form. The default is BERT-base."""
    nested: Any = config
    if not isinstance(config, PreTrainedConfig):
        stored = config or {"model_type": "bert"}
        # A class that comes with the encoder is not known until a model is loaded with trust.
        is_unknown = "config" in stored.get("own_code", {}).get("classes", ())
        nested = PreTrainedConfig(**stored) if is_unknown else AutoConfig.for_model(**stored)
    # The name is saved with the model, which may be published. A Hub id belongs there; a local path is private.
    if Path(nested.name_or_path).is_absolute() or Path(nested.name_or_path).is_dir():
        nested.name_or_path = ""
    return nested


def longest_input(config: PreTrainedConfig) -> int:
    """Return the most tokens that an encoder can take."""
    positions = getattr(config, "max_position_embeddings", None) or _NO_LIMIT
    # These count positions from after their padding id.
    return positions - 2 if any(name in config.model_type for name in ("roberta", "camembert", "mpnet")) else positions


def remove_output_layer(classifier: nn.Module) -> nn.Linear:
    """Take the last linear layer out of a sequence classifier, whose "logits" then are that layer's input."""
    name, layer = [(name, layer) for name, layer in classifier.named_modules() if isinstance(layer, nn.Linear)][-1]
    classifier.set_submodule(name, nn.Identity())
    return layer


def new_weights(encoder: nn.Module) -> set[nn.Parameter]:
    """Return the weights that an encoder did not find in its checkpoint, such as RoBERTa's `classifier.dense`."""
    return {weight for name, weight in encoder.named_parameters() if name in getattr(encoder, "new_weights", ())}


def keep_layers(encoder: PreTrainedModel, count: int | None) -> PreTrainedModel:
    """Cut an encoder to its first `count` layers. None keeps them all."""
    if count is not None and count < encoder.config.num_hidden_layers:
        del layers_of(encoder)[count:]
        encoder.config.num_hidden_layers = count
        if getattr(encoder.config, "layer_types", None):
            encoder.config.layer_types = encoder.config.layer_types[:count]
    return encoder


def layers_of(encoder: PreTrainedModel) -> nn.ModuleList:
    """Return the stack of Transformer layers, whatever the architecture calls it."""
    stacks = (module for module in encoder.modules() if isinstance(module, nn.ModuleList))
    return next(stack for stack in stacks if len(stack) == encoder.config.num_hidden_layers)


def _of_encoder(name: str) -> Any:
    return property(
        lambda config: getattr(config.encoder_config, name),
        lambda config, size: setattr(config.encoder_config, name, size),
    )


class EncoderSizes:
    """Gives a config the sizes that tools read from every model. They are those of its `encoder_config`."""

    hidden_size = _of_encoder("hidden_size")
    num_attention_heads = _of_encoder("num_attention_heads")
    num_hidden_layers = _of_encoder("num_hidden_layers")
    vocab_size = _of_encoder("vocab_size")
