"""The FMSR model and processor that a training run starts from."""

from typing import Any

import torch
from torch import nn

from framesem.tables.labels import LabelSet
from framesem.training.common.models import chosen_variant, start_model
from framesem.training.matching.arguments import DataArguments, ModelArguments
from framesem.training.matching.data import TrainingData
from modeling_fmsr import FMSRConfig, FMSRForSequenceClassification
from modeling_frames.backbones import new_weights
from modeling_frames.errors import InputError
from modeling_frames.label_names import are_unnamed, label_order, labels_in, positive_class
from processors import FrameProcessor

_USUAL_LENGTH = 128


def load_fmsr(
    task: TrainingData, arguments: ModelArguments, data: DataArguments
) -> tuple[FMSRForSequenceClassification, FrameProcessor]:
    """Load a saved or bundled FMSR, or build one on the named encoder, and give it the data's labels."""
    if_new = {"id2label": dict(enumerate(task.labels.names))} if task.labels and not arguments.start_label else {}
    model, processor, is_new = start_model(
        FMSRForSequenceClassification, arguments, _variant(arguments), data.max_seq_length, _USUAL_LENGTH, **if_new
    )
    if task.labels and arguments.start_label:
        narrow_labels(model, task.labels.names, arguments.start_label)
    elif task.labels and not is_new:
        _fit_labels(model, task.labels, arguments.model_name_or_path, arguments.ignore_mismatched_sizes)
    if "train" in task.splits:
        model.config.takes_pairs = task.splits["train"][0].text_pair is not None
    processor.symmetric |= arguments.symmetric or model.config.both_orders
    processor.events = model.config.compares_words or model.config.both_orders
    if arguments.tune_threshold and (model.config.num_labels != 2 or "validation" not in task.splits):
        raise InputError("--tune_threshold needs a task of two classes, and --do_eval.")
    if arguments.freeze_encoder and model.config.use_context:
        for weight in set(model.fmsr.encoder.parameters()) - new_weights(model.fmsr.encoder):
            weight.requires_grad_(False)
    return model, processor


@torch.no_grad()
def narrow_labels(model: FMSRForSequenceClassification, wanted: list[str], start: str) -> None:
    """Reduce a classifier to yes and no. Yes takes the logit of the label `start`, and no the mean of the others."""
    own, yes = labels_in(model.config.id2label), positive_class(wanted)
    if yes is None or start not in own or len(own) < 2:
        raise InputError(f"--start_label must be one of {own}, and the data's labels a yes and a no, not {wanted}.")
    is_start = torch.tensor([float(name == start) for name in own])
    shares = torch.stack([is_start, (1 - is_start) / (len(own) - 1)]).roll(yes, 0)
    layer = nn.Linear(model.classifier.in_features, 2)
    layer.load_state_dict({name: shares @ weight for name, weight in model.classifier.state_dict().items()})
    model.classifier = layer
    _name_labels(model, wanted)


def _variant(arguments: ModelArguments) -> dict[str, Any]:
    """Return the config fields that the flags set."""
    variant = chosen_variant(arguments, FMSRConfig, arguments.without)
    if (count := arguments.max_structures) is not None:
        if not count.isdecimal() and count.lower() != "all":
            raise InputError(f"--max_structures is a number or 'all', not {count!r}.")
        variant["max_structures"] = int(count) if count.isdecimal() else None
    return variant


def _fit_labels(model: FMSRForSequenceClassification, labels: LabelSet, name: str, may_resize: bool) -> None:
    """Match a saved model's labels with the data's, or give it a new output layer if `may_resize`."""
    own, wanted = labels_in(model.config.id2label), labels.names
    fits = label_order(own, wanted) is not None
    if not fits and not may_resize:
        raise InputError(
            f"{name} has the labels {own}, but the data has {wanted}. "
            "For a new output layer, give --ignore_mismatched_sizes."
        )
    if not fits or are_unnamed(own):
        _name_labels(model, wanted)
    if not fits:
        model.config.problem_type = "regression" if labels.is_regression else None
        model.classifier = nn.Linear(model.classifier.in_features, len(wanted))


def _name_labels(model: FMSRForSequenceClassification, names: list[str]) -> None:
    model.config.id2label = dict(enumerate(names))
    model.config.label2id = {name: index for index, name in enumerate(names)}
