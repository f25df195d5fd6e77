"""A task model by any of its names: bundled, a folder or a Hub id."""

import os
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from transformers import Pipeline, PreTrainedConfig, PreTrainedModel

from frame_parsing import FrameParser
from frame_parsing.hub_parser import PARSER_TASK, FrameParserModel, FrameParserPipeline
from frame_parsing.lexicon.definitions import definition_table
from framesem._fast.onnx_encoder import check_fast, make_fast
from framesem._tasks.bundled import bundled_folder, check_model_name, is_bundled
from modeling_fmsr import FMSRForSequenceClassification, FMSRPipeline
from modeling_frames.classifiers import load_classifier
from modeling_frames.errors import InputError
from modeling_frames.hub_files import cached_first, quiet_loading
from modeling_frames.weight_updates import UPDATE_NAME, Update, save_update
from modeling_ssmrc import SSMRCForMultipleChoice, SSMRCPipeline
from modeling_ssmrc.readers_ssmrc import load_reader
from processors import FrameProcessor

_MODELS = {"fmsr": FMSRForSequenceClassification, "ssmrc": SSMRCForMultipleChoice}
# Each one's class, task and batch size.
_PIPELINES = {
    "fmsr": (FMSRPipeline, "text-classification", 32),
    "ssmrc": (SSMRCPipeline, "multiple-choice", 4),
    "frame_parser": (FrameParserPipeline, PARSER_TASK, 256),
}


def load_pipeline(
    model: str | os.PathLike[str] = "fmsr-snli",
    *,
    device: str | int | torch.device | None = None,
    dtype: str | torch.dtype = "auto",
    batch_size: int | None = None,
    fast: bool = False,
    **hub_options: Any,
) -> Pipeline:
    """A transformers pipeline that runs the installed code, and none from the Hub.

    `model` is a bundled name, "parser", a folder or a Hub id. `device` defaults to the GPU if there is one, and `dtype`
    to the model's own. `fast` runs the encoders on the CPU in 8 bits, and needs the extra of that name.
    """
    return load_pipeline_of(None, model, device, dtype=dtype, batch_size=batch_size, fast=fast, **hub_options)


def load_pipeline_of(
    kind: str | None,
    name: str | os.PathLike[str],
    device: Any,
    *,
    dtype: Any = "auto",
    batch_size: int | None = None,
    fast: bool = False,
    **hub_options: Any,
) -> Pipeline:
    """Refuses a model of another `kind`. Any model has a parser."""
    if fast:
        check_fast(device, dtype)
    if (kind or kind_of(name, **hub_options)) == "frame_parser":
        parser = FrameParser.from_pretrained(None if is_bundled(name) else name, device="cpu", **hub_options)
        model, processor = FrameParserModel._of(parser, dtype), None
    else:
        model, processor = load_model(name, kind=kind, dtype=dtype, **hub_options)
        if model.config.architectures not in (None, [type(model).__name__]):
            raise InputError(f"{name} is a base model, with no output layer. The examples train one on it.")
    if fast:
        for network in (model, processor.parser.network) if processor else (model,):
            make_fast(network)
    return pipeline_of(model, processor, "cpu" if fast else device, batch_size)


def pipeline_of(
    model: PreTrainedModel, processor: FrameProcessor | None, device: Any, batch_size: int | None = None
) -> Pipeline:
    pipeline, task, usual_size = _PIPELINES[model.config.model_type]
    return pipeline(model=model, processor=processor, task=task, device=device, batch_size=batch_size or usual_size)


def load_model(
    name: str | os.PathLike[str], *, kind: str | None = None, dtype: Any = "auto", **hub_options: Any
) -> tuple[PreTrainedModel, FrameProcessor]:
    found = kind_of(name, **hub_options)
    if found not in _MODELS:
        raise InputError(f"{name} is a {found} model, not {kind or 'one of framesem'}. The examples train one on it.")
    if kind not in (None, found):
        raise InputError(f"{name} is an {found} model, not {kind}. FMSR matches sentences; SS-MRC answers questions.")
    model_class = _MODELS[found]
    folder = _folder(name)
    with quiet_loading(name):
        if (folder / UPDATE_NAME).exists():
            return _load_update(model_class, folder, dtype, **hub_options)
        model = model_class.from_pretrained(name, dtype=dtype, **hub_options)
    return model, FrameProcessor.from_pretrained(name, device="cpu", **hub_options)


def is_ours(name: str, **hub_options: Any) -> bool:
    return kind_of(name, **hub_options) in _MODELS


def save_as_update(
    model: PreTrainedModel, processor: FrameProcessor, backbone: str, folder: Path, lora_rank: int = 0
) -> None:
    """Write a model in the bundled form: only what training changed in `backbone`, to use with the bundled parser."""
    base = _base_weights(model.config, backbone)
    model.config.processor = {"max_length": processor.max_length, "symmetric": processor.symmetric}
    save_update(model, folder, base=base, base_name=backbone, rank=lora_rank)


def _load_update(
    model_class: Any, folder: Path, dtype: Any, **hub_options: Any
) -> tuple[PreTrainedModel, FrameProcessor]:
    hub_options.pop("revision", None)
    update, config = Update(folder / UPDATE_NAME), model_class.config_class.from_json_file(folder / "config.json")
    settings = vars(config).pop("processor")
    parser = FrameParser.from_pretrained(device="cpu", **hub_options)
    hub_options = cached_first(update.base_name, hub_options)
    model = update.apply(model_class, config, _base_weights(config, update.base_name, **hub_options), dtype)
    return model, FrameProcessor.from_backbone(update.base_name, parser=parser, **settings, **hub_options)


def _base_weights(config: PreTrainedConfig, backbone: str, **hub_options: Any) -> dict[str, Tensor]:
    if config.model_type == "ssmrc":
        pretrained = load_reader(backbone, hub_options).backbone.state_dict()
        weights = {f"ssmrc.backbone.{name}": weight for name, weight in pretrained.items()}
        return weights | {"ssmrc.fusion_branch.words.definitions.weight": definition_table()}
    classifier, _, _ = load_classifier(backbone, type(config), hub_options)
    weights = {f"fmsr.encoder.{name}": weight for name, weight in classifier.pretrained.items()}
    return weights | {"fmsr.frame_branch.definitions.weight": definition_table()}


def _folder(name: str | os.PathLike[str]) -> Path:
    return bundled_folder(name) if is_bundled(name) else Path(name)


def kind_of(name: str | os.PathLike[str], **hub_options: Any) -> str:
    check_model_name(name)
    with quiet_loading(name):
        stored, _ = PreTrainedConfig.get_config_dict(_folder(name) if _folder(name).is_dir() else name, **hub_options)
    if "model_type" not in stored:
        raise InputError(f"There is no model in {name}: it has no config.json that names one.")
    return stored["model_type"]
