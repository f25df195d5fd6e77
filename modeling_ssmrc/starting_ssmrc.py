"""Build a new SS-MRC on a pretrained model, keeping whatever that already knows about choosing an answer.

A saved model does not carry this file.
"""

import warnings
from typing import Any, NamedTuple

import torch
from torch import Tensor
from transformers import (
    AutoConfig,
    AutoModelForSeq2SeqLM,
    AutoModelForSequenceClassification,
    PreTrainedConfig,
    PreTrainedModel,
)

from frame_parsing.lexicon.definitions import definition_table
from modeling_frames.backbones import remove_output_layer
from modeling_frames.classifiers import load_classifier, split_options
from modeling_frames.encoder_code import config_to_store
from modeling_frames.hub_files import for_auto_model, quiet_loading


class _Pretrained(NamedTuple):
    backbone: PreTrainedModel
    weights: Tensor | None  # on g^x, to score the options as the backbone would; None if it cannot


@torch.no_grad()
def on_backbone(model_class: Any, name: str, definition_encoder: str | None, options: dict[str, Any]) -> Any:
    hub_options, settings = split_options(options, model_class.config_class)
    backbone, weights = _load_pretrained(name, hub_options)
    config = model_class.config_class(encoder_config=config_to_store(backbone), **settings)
    if config.use_frames:
        definitions = definition_table(definition_encoder or name, **({} if definition_encoder else hub_options))
        config.definition_count, config.definition_size = definitions.shape
    model = model_class(config)
    if config.use_frames:
        model.base_model.fusion_branch.words.definitions.weight.copy_(definitions)
    if config.use_context:
        # Copying weights would go wrong: a new T5 ties its output layer to its embeddings, and Flan-T5 does not.
        model.base_model.backbone = backbone
        if weights is not None and model is not model.base_model:
            model.classifier.weight.zero_()[0, : len(weights)] = weights
    return model.eval()


def as_published(model_class: Any, name: str, dtype: Any, hub_options: dict[str, Any]) -> Any:
    """Wrap an encoder-decoder as a reader, adding nothing. Unlike `on_backbone`, it holds the weights once."""
    backbone, weights = _load_pretrained(name, hub_options)
    config = model_class.config_class(encoder_config=config_to_store(backbone), use_syntax=False, use_frames=False)
    state = backbone.state_dict(prefix="ssmrc.backbone.") | {"classifier.weight": torch.atleast_2d(weights)}
    dtype = torch.float32 if dtype == "auto" else dtype
    return model_class.from_pretrained(None, config=config, state_dict=state, dtype=dtype)


def base_weights(backbone: str, hub_options: dict[str, Any]) -> dict[str, Tensor]:
    """Return the weights that a bundled model takes from its backbone, under the model's own names."""
    weights = _load_pretrained(backbone, hub_options).backbone.state_dict(prefix="ssmrc.backbone.")
    return weights | {"ssmrc.fusion_branch.words.definitions.weight": definition_table()}


def _load_pretrained(source: str, hub_options: dict[str, Any]) -> _Pretrained:
    with quiet_loading(source):
        config = AutoConfig.from_pretrained(source, **hub_options)
        if any(name.endswith("ForMultipleChoice") for name in config.architectures or ()):
            return _from_multiple_choice(source, hub_options)
        if config.is_encoder_decoder:
            backbone = AutoModelForSeq2SeqLM.from_pretrained(source, dtype=torch.float32, **for_auto_model(hub_options))
            return _Pretrained(backbone, torch.zeros(backbone.get_output_embeddings().in_features))
    (backbone, layer, _), _, settings = load_classifier(source, PreTrainedConfig, hub_options)
    names = [name.lower() for name in settings["id2label"].values()]
    if layer is None or (len(names) > 1 and "entailment" not in names):
        return _Pretrained(backbone, None)
    return _Pretrained(backbone, layer.weight[names.index("entailment") if len(names) > 1 else 0])


def _from_multiple_choice(source: str, hub_options: dict[str, Any]) -> _Pretrained:
    """Load a checkpoint of `run_swag.py` as a classifier with one output. A head with other layers is dropped."""
    backbone, report = AutoModelForSequenceClassification.from_pretrained(
        source, num_labels=1, dtype=torch.float32, output_loading_info=True, **for_auto_model(hub_options)
    )
    layer, backbone.new_weights = remove_output_layer(backbone), report["missing_keys"]
    if backbone.new_weights:
        warnings.warn(f"The head of {source} does not fit SS-MRC, so only its encoder is kept.", stacklevel=6)
    return _Pretrained(backbone, None if backbone.new_weights else layer.weight[0])
