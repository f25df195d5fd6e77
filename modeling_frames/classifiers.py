"""Load a pretrained encoder or fine-tuned classifier, as the parts that a new model starts from."""

import os
import warnings
from dataclasses import fields
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from transformers import AutoModelForSequenceClassification, PreTrainedModel

from modeling_frames.backbones import remove_output_layer
from modeling_frames.errors import InputError, suggest
from modeling_frames.hub_files import HUB_OPTIONS, for_auto_model, quiet_loading
from modeling_frames.label_names import are_unnamed, label_order


class Classifier(NamedTuple):
    encoder: PreTrainedModel  # its "logits" are the input of the output layer
    output_layer: nn.Linear | None  # None unless it was trained for the wanted labels
    pretrained: dict[str, Tensor]  # those of the encoder's weights that came from the checkpoint


def load_classifier(
    source: str | os.PathLike[str], config_class: type, options: dict[str, Any]
) -> tuple[Classifier, dict[str, Any], dict[str, Any]]:
    """Load a classifier, and return it with the Hub options and the config's settings, its labels among them."""
    hub_options, settings = split_options(options, config_class)
    with quiet_loading(source):
        model, report = AutoModelForSequenceClassification.from_pretrained(
            source, dtype=torch.float32, output_loading_info=True, **for_auto_model(hub_options)
        )
    names = set(model.state_dict())
    layer = remove_output_layer(model)
    is_trained = (names - set(model.state_dict())).isdisjoint(report["missing_keys"])
    own = [model.config.id2label[index] for index in range(layer.out_features)]
    wanted = _wanted_labels(settings)
    order = label_order(own, wanted or own) if is_trained else None
    if is_trained and order is None:
        warnings.warn(f"{source} has the labels {own}, not {wanted}, so the output layer is new.", stacklevel=5)
    if order is not None:
        bias = torch.zeros(len(own)) if layer.bias is None else layer.bias
        layer.weight, layer.bias = nn.Parameter(layer.weight[order]), nn.Parameter(bias[order])
        settings.setdefault("problem_type", model.config.problem_type)
    labels = own if not wanted or (order is not None and are_unnamed(wanted)) else wanted
    settings |= {"id2label": dict(enumerate(labels)), "label2id": {name: i for i, name in enumerate(labels)}}
    model.new_weights = report["missing_keys"]
    pretrained = {name: weight for name, weight in model.state_dict().items() if name not in model.new_weights}
    return Classifier(model, None if order is None else layer, pretrained), hub_options, settings


def split_options(options: dict[str, Any], config_class: type) -> tuple[dict[str, Any], dict[str, Any]]:
    """Split options into those for the Hub and a config's settings. Refuse unknown ones, which a config ignores."""
    for_hub = {*HUB_OPTIONS, "trust_remote_code"}
    known = {*for_hub, "num_labels", *(field.name for field in fields(config_class))}
    for name in options.keys() - known:
        raise InputError(f"{config_class.__name__} has no setting {name!r}.{suggest(name, known)}")
    return {k: v for k, v in options.items() if k in for_hub}, {k: v for k, v in options.items() if k not in for_hub}


def _wanted_labels(settings: dict[str, Any]) -> list[str]:
    count, id2label, label2id = (settings.pop(name, None) for name in ("num_labels", "id2label", "label2id"))
    id2label = id2label or {index: name for name, index in (label2id or {}).items()}
    named = [str(id2label[index]) for index in sorted(id2label, key=int)]
    if named and count not in (None, len(named)):
        raise InputError(f"num_labels is {count}, but {len(named)} labels are named.")
    return named or [f"LABEL_{index}" for index in range(count or 0)]
