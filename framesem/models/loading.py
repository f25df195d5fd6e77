"""A model by any of its names: bundled, a folder or a Hub id."""

import os
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

import torch
from transformers import Pipeline, PreTrainedConfig, PreTrainedModel

from frame_parsing import FrameParser
from frame_parsing.hub_parser import FrameParserModel
from framesem.models.bundled import bundled_folder, check_model_name, is_bundled
from framesem.models.onnx_encoder import check_fast, make_fast
from framesem.models.table import PARSING, READING, TASKS, Task
from modeling_frames.errors import InputError
from modeling_frames.hub_files import UPDATE_NAME, quiet_loading
from modeling_frames.weight_updates import Update, save_update

if TYPE_CHECKING:
    from processors import FrameProcessor


def load_pipeline(
    model: str | os.PathLike[str] = "fmsr-nli",
    *,
    kind: str | None = None,
    device: str | int | torch.device | None = None,
    dtype: str | torch.dtype = "auto",
    batch_size: int | None = None,
    fast: bool = False,
    **hub_options: Any,
) -> Pipeline:
    """A transformers pipeline that runs the installed code, and none from the Hub.

    `model` is a bundled name, "parser", a folder or a Hub id.
    A `kind`, "fmsr" or "ssmrc", refuses any other model, and "frame_parser"
    gives the parser that any model holds. With "ssmrc", `model` may also be an encoder-decoder such as
    "google/flan-t5-large". `device` defaults to the GPU if there is one, and `dtype` to the model's own.
    `fast` runs the encoders on the CPU in 8 bits, and needs the extra of that name.
    """
    if fast:
        check_fast(device, dtype)
    task = TASKS[kind] if kind else task_of(model, **hub_options)
    network, processor = resolve_name(task.loader)(model, kind=task.model_type, dtype=dtype, **hub_options)
    if processor and network.config.architectures not in (None, [type(network).__name__]):
        raise InputError(f"{model} is a base model, with no output layer. The examples train one on it.")
    if fast:
        make_fast(network, task.encoder)
        if processor:
            make_fast(processor.parser.network, PARSING.encoder)
    options = {"task": task.name, "device": "cpu" if fast else device, "batch_size": batch_size or task.batch_size}
    return resolve_name(task.pipeline_class)(model=network, processor=processor, **options)


def load_parser(name: str, *, kind: str, dtype: str | torch.dtype, **hub_options: Any) -> tuple[FrameParserModel, None]:
    parser = FrameParser.from_pretrained(None if is_bundled(name) else name, device="cpu", **hub_options)
    return FrameParserModel.of(parser, dtype), None


def load_reader(
    name: str | os.PathLike[str], *, kind: str, dtype: str | torch.dtype = "auto", **hub_options: Any
) -> tuple[PreTrainedModel, "FrameProcessor"]:
    """One of ours, or an encoder-decoder such as Flan-T5, which can answer with no training."""
    if not _stored_config(name, hub_options).get("is_encoder_decoder"):
        return load_model(name, kind=kind, dtype=dtype, **hub_options)
    from modeling_ssmrc.starting_ssmrc import as_published

    with quiet_loading(name):
        model = as_published(resolve_name(READING.model_class), os.fspath(name), dtype, hub_options)
    for_parser = {key: option for key, option in hub_options.items() if key != "revision"}
    parser = FrameParser.from_pretrained(device="cpu", **for_parser)
    processor_class = resolve_name(str(READING.processor_class))
    return model, processor_class.from_backbone(name, parser=parser, lettered=True, **hub_options)


def load_model(
    name: str | os.PathLike[str], *, kind: str | None = None, dtype: str | torch.dtype = "auto", **hub_options: Any
) -> tuple[PreTrainedModel, "FrameProcessor"]:
    task = task_of(name, **hub_options)
    if kind not in (None, task.model_type) or not task.processor_class:
        wanted = kind or "one with a processor"
        raise InputError(f"{name} {task.purpose}. It is framesem's {task.model_type} model, not {wanted}.")
    model_class, processor_class = resolve_name(task.model_class), resolve_name(task.processor_class)
    folder = _folder(name)
    with quiet_loading(name):
        if not (folder / UPDATE_NAME).exists():
            model = model_class.from_pretrained(name, dtype=dtype, **hub_options)
            return model, processor_class.from_pretrained(name, device="cpu", **hub_options)
        hub_options.pop("revision", None)
        update, config = Update(folder / UPDATE_NAME), model_class.config_class.from_json_file(folder / "config.json")
        settings = vars(config).pop("processor")
        if is_bundled(name):
            # Whatever is saved from it says so, and keeps its terms.
            config.derived_from = name
        parser = FrameParser.from_pretrained(device="cpu", **hub_options)
        hub_options = update.base_options(hub_options)
        read_base = partial(resolve_name(task.base_weights), update.base_name, hub_options)
        model = update.load(model_class, config, read_base, hub_options, dtype)
        return model, processor_class.from_backbone(update.base_name, parser=parser, **settings, **hub_options)


def save_as_update(
    model: PreTrainedModel, processor: "FrameProcessor", backbone: str, folder: Path, lora_rank: int = 0
) -> None:
    """Write a model in the bundled form: only what training changed in `backbone`, to use with the bundled parser."""
    pinned = {"revision": getattr(model.config, "base_revision", None)}
    base = resolve_name(TASKS[model.config.model_type].base_weights)(backbone, pinned)
    settings = "max_length", "symmetric", "events", "lettered"
    model.config.processor = {name: getattr(processor, name) for name in settings}
    save_update(model, folder, base=base, base_name=backbone, rank=lora_rank)


def task_of(name: str | os.PathLike[str], **hub_options: Any) -> Task:
    if (found := _stored_config(name, hub_options)["model_type"]) not in TASKS:
        raise InputError(f"{name} is a {found} model, not one of framesem. The examples train one on it.")
    return TASKS[found]


def is_ours(name: str, **hub_options: Any) -> bool:
    return _stored_config(name, hub_options)["model_type"] in TASKS


def _folder(name: str | os.PathLike[str]) -> Path:
    return bundled_folder(name) if is_bundled(name) else Path(name)


def _stored_config(name: str | os.PathLike[str], hub_options: dict[str, Any]) -> dict[str, Any]:
    check_model_name(name)
    with quiet_loading(name):
        stored, _ = PreTrainedConfig.get_config_dict(_folder(name) if _folder(name).is_dir() else name, **hub_options)
    if "model_type" not in stored:
        raise InputError(f"There is no model in {name}: it has no config.json that names one.")
    return stored
