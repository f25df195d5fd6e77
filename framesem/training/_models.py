"""The model and processor that a training run starts from."""

import logging
from typing import Any

from torch import nn
from transformers import AutoTokenizer, PreTrainedConfig, PreTrainedModel

from framesem._loading import is_ours, load_model
from framesem.training._arguments import DataArguments, ModelArguments
from framesem.training._tasks import Task
from modeling_fmsr import FMSRConfig, FMSRForSequenceClassification
from modeling_frames.backbones import longest_input
from modeling_frames.classifiers import are_unnamed, label_order, split_options
from modeling_frames.errors import InputError
from modeling_frames.hub_files import quiet_loading
from processors import FrameParser, FrameProcessor

logger = logging.getLogger(__name__)

_USUAL_LENGTH = 128
_FROM_THE_ENCODER = ("format_version", "encoder_config", "definition_count", "definition_size", "takes_pairs")


def load_fmsr(
    task: Task, arguments: ModelArguments, data: DataArguments
) -> tuple[FMSRForSequenceClassification, FrameProcessor]:
    """A saved or bundled FMSR as it is, or else a new one on the named encoder. Either has the task's labels."""
    if not arguments.use_fast_tokenizer:
        raise InputError("FMSR needs a fast tokenizer, for the offsets of its tokens.")
    name, variant = arguments.model_name_or_path, _variant(arguments)
    parser = FrameParser.from_pretrained(arguments.parser, device="cpu") if arguments.parser else None
    if is_ours(name, **arguments.hub_options):
        model, processor = load_model(name, kind="fmsr", **arguments.hub_options)
        processor.parser = parser or processor.parser
        if changed := [key for key, value in variant.items() if getattr(model.config, key) != value]:
            raise InputError(f"{name} is already an FMSR, and its {changed[0]} cannot change. Start from an encoder.")
        _fit_labels(model, task, arguments)
    else:
        options = arguments.hub_options | {"trust_remote_code": arguments.trust_remote_code}
        labels = {"id2label": dict(enumerate(task.labels.names))} if task.labels else {}
        model = FMSRForSequenceClassification.from_backbone(
            name, definition_encoder=arguments.definition_encoder, **labels, **variant, **options
        )
        processor = FrameProcessor.from_backbone(name, parser=parser, max_length=_USUAL_LENGTH, **options)
    if arguments.tokenizer_name:
        with quiet_loading(arguments.tokenizer_name):
            processor.tokenizer = AutoTokenizer.from_pretrained(
                arguments.tokenizer_name, cache_dir=arguments.cache_dir, token=arguments.token
            )
    processor.max_length = min(data.max_seq_length or processor.max_length, longest_input(model.config.encoder_config))
    if processor.max_length < (data.max_seq_length or 0):
        logger.warning("The encoder takes %d tokens, so that is the most in a row.", processor.max_length)
    if "train" in task.splits:
        model.config.takes_pairs = task.splits["train"][0].text_pair is not None
    if arguments.freeze_encoder and model.config.use_context:
        model.fmsr.encoder.requires_grad_(False)
    return model, processor


def label_names(model: PreTrainedModel) -> list[str]:
    return [model.config.id2label[index] for index in range(model.config.num_labels)]


def _variant(arguments: ModelArguments) -> dict[str, Any]:
    variant: dict[str, Any] = {}
    if arguments.config_name:
        with quiet_loading(arguments.config_name):
            stored, _ = PreTrainedConfig.get_config_dict(arguments.config_name, token=arguments.token)
        variant = {k: v for k, v in stored.items() if k in FMSRConfig.__annotations__ and k not in _FROM_THE_ENCODER}
        if "model_type" not in stored:
            split_options({key: value for key, value in stored.items() if not key.startswith("_")}, FMSRConfig)
        if not variant:
            raise InputError(f"{arguments.config_name} sets none of FMSR's fields, such as max_structures.")
    if (count := arguments.max_structures) is not None:
        if not count.isdecimal() and count.lower() != "all":
            raise InputError(f"--max_structures is a number or 'all', not {count!r}.")
        variant["max_structures"] = int(count) if count.isdecimal() else None
    if arguments.train_definitions:
        variant["train_definitions"] = True
    return variant | {f"use_{part}": False for part in arguments.without}


def _fit_labels(model: FMSRForSequenceClassification, task: Task, arguments: ModelArguments) -> None:
    own = label_names(model)
    if task.labels is None:
        return
    wanted, fits = task.labels.names, label_order(own, task.labels.names) is not None
    if not fits and not arguments.ignore_mismatched_sizes:
        raise InputError(
            f"{arguments.model_name_or_path} has the labels {own}, but the data has {wanted}. "
            "For a new output layer, give --ignore_mismatched_sizes."
        )
    if not fits or are_unnamed(own):
        model.config.id2label = dict(enumerate(wanted))
        model.config.label2id = {name: index for index, name in enumerate(wanted)}
    if not fits:
        model.config.problem_type = "regression" if task.labels.is_regression else None
        model.classifier = nn.Linear(model.classifier.in_features, len(wanted))
