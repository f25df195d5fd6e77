"""Build a new FMSR on a pretrained encoder or fine-tuned classifier. A saved model does not carry this file."""

from typing import Any

import torch
from torch import Tensor

from frame_parsing.lexicon.definitions import definition_table
from modeling_fmsr.configuration_fmsr import FMSRConfig
from modeling_frames.classifiers import load_classifier
from modeling_frames.encoder_code import config_to_store


@torch.no_grad()
def on_backbone(model_class: Any, name: str, definition_encoder: str | None, options: dict[str, Any]) -> Any:
    (encoder, output_layer, _), hub_options, settings = load_classifier(name, FMSRConfig, options)
    config = model_class.config_class(encoder_config=config_to_store(encoder), **settings)
    definitions = None
    if config.max_structures != 0 and config.use_definitions and (config.use_frames or config.use_elements):
        definitions = definition_table(definition_encoder or name, **({} if definition_encoder else hub_options))
        config.definition_count, config.definition_size = definitions.shape
    elif "definition_size" not in settings and definition_encoder != "bundled":
        config.definition_size = config.encoder_config.hidden_size
    model = model_class(config)
    if definitions is not None:
        model.base_model.frame_branch.definitions.weight.copy_(definitions)
    if config.use_context:
        model.base_model.encoder.load_state_dict(encoder.state_dict())
        model.base_model.encoder.new_weights = encoder.new_weights
        if output_layer is not None and model is not model.base_model:
            model.classifier.weight.zero_()[:, : output_layer.in_features] = output_layer.weight
            model.classifier.bias.copy_(output_layer.bias)
    return model.eval()


def base_weights(backbone: str, hub_options: dict[str, Any]) -> dict[str, Tensor]:
    """Return the weights that a bundled model takes from its backbone, under the model's own names."""
    classifier, _, _ = load_classifier(backbone, FMSRConfig, hub_options)
    weights = {f"fmsr.encoder.{name}": weight for name, weight in classifier.pretrained.items()}
    return weights | {"fmsr.frame_branch.definitions.weight": definition_table()}
