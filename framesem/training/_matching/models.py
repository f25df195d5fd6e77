"""The FMSR model and processor that a training run starts from."""

from typing import Any

from torch import nn
from transformers import PreTrainedModel

from framesem._tables.labels import LabelSet
from framesem.training._common.models import start_model, stored_variant
from framesem.training._matching.arguments import DataArguments, ModelArguments
from framesem.training._matching.tasks import Task
from modeling_fmsr import FMSRConfig, FMSRForSequenceClassification
from modeling_frames.errors import InputError
from modeling_frames.label_names import are_unnamed, label_order
from processors import FrameProcessor

_USUAL_LENGTH = 128


def load_fmsr(
    task: Task, arguments: ModelArguments, data: DataArguments
) -> tuple[FMSRForSequenceClassification, FrameProcessor]:
    """A saved or bundled FMSR as it is, or else a new one on the named encoder. Either has the task's labels."""
    labels = {"id2label": dict(enumerate(task.labels.names))} if task.labels else {}
    model, processor, is_new = start_model(
        FMSRForSequenceClassification, arguments, _variant(arguments), data.max_seq_length, _USUAL_LENGTH, **labels
    )
    if task.labels and not is_new:
        _fit_labels(model, task.labels, arguments.model_name_or_path, arguments.ignore_mismatched_sizes)
    if "train" in task.splits:
        model.config.takes_pairs = task.splits["train"][0].text_pair is not None
    processor.symmetric |= arguments.symmetric
    if arguments.tune_threshold and (model.config.num_labels != 2 or "validation" not in task.splits):
        raise InputError("--tune_threshold needs a task of two classes, and --do_eval.")
    if arguments.freeze_encoder and model.config.use_context:
        model.fmsr.encoder.requires_grad_(False)
    return model, processor


def label_names(model: PreTrainedModel) -> list[str]:
    return [model.config.id2label[index] for index in range(model.config.num_labels)]


def _variant(arguments: ModelArguments) -> dict[str, Any]:
    variant = stored_variant(arguments, FMSRConfig)
    if (count := arguments.max_structures) is not None:
        if not count.isdecimal() and count.lower() != "all":
            raise InputError(f"--max_structures is a number or 'all', not {count!r}.")
        variant["max_structures"] = int(count) if count.isdecimal() else None
    if arguments.grounded:
        variant["grounded"] = True
    return variant | {f"use_{part}": False for part in arguments.without}


def _fit_labels(model: FMSRForSequenceClassification, labels: LabelSet, name: str, may_resize: bool) -> None:
    own, wanted = label_names(model), labels.names
    fits = label_order(own, wanted) is not None
    if not fits and not may_resize:
        raise InputError(
            f"{name} has the labels {own}, but the data has {wanted}. "
            "For a new output layer, give --ignore_mismatched_sizes."
        )
    if not fits or are_unnamed(own):
        model.config.id2label = dict(enumerate(wanted))
        model.config.label2id = {name: index for index, name in enumerate(wanted)}
    if not fits:
        model.config.problem_type = "regression" if labels.is_regression else None
        model.classifier = nn.Linear(model.classifier.in_features, len(wanted))
