"""A pretrained model as SS-MRC's starting point, with whatever it already knows about choosing an answer."""

import os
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

from modeling_frames.backbones import remove_output_layer
from modeling_frames.classifiers import load_classifier
from modeling_frames.hub_files import for_auto_model, quiet_loading


class Reader(NamedTuple):
    backbone: PreTrainedModel
    weights: Tensor | None  # on g^x, to score the options as the backbone would; None if it cannot


def load_reader(source: str | os.PathLike[str], hub_options: dict[str, Any]) -> Reader:
    with quiet_loading(source):
        config = AutoConfig.from_pretrained(source, **hub_options)
        if any(name.endswith("ForMultipleChoice") for name in config.architectures or ()):
            return _from_multiple_choice(source, hub_options)
        if config.is_encoder_decoder:
            backbone = AutoModelForSeq2SeqLM.from_pretrained(source, dtype=torch.float32, **for_auto_model(hub_options))
            return Reader(backbone, torch.zeros(backbone.get_output_embeddings().in_features))
    (backbone, layer, _), _, settings = load_classifier(source, PreTrainedConfig, hub_options)
    names = [name.lower() for name in settings["id2label"].values()]
    if layer is None or (len(names) > 1 and "entailment" not in names):
        return Reader(backbone, None)
    return Reader(backbone, layer.weight[names.index("entailment") if len(names) > 1 else 0])


def _from_multiple_choice(source: str | os.PathLike[str], hub_options: dict[str, Any]) -> Reader:
    """What `run_swag.py` saves is a classifier with one output, except where its head has other layers."""
    backbone, report = AutoModelForSequenceClassification.from_pretrained(
        source, num_labels=1, dtype=torch.float32, output_loading_info=True, **for_auto_model(hub_options)
    )
    layer, backbone.new_weights = remove_output_layer(backbone), report["missing_keys"]
    if backbone.new_weights:
        warnings.warn(f"The head of {source} does not fit SS-MRC, so only its encoder is kept.", stacklevel=4)
    return Reader(backbone, None if backbone.new_weights else layer.weight[0])
