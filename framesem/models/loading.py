"""Load a model by any of its names: bundled, a folder or a Hub id."""

import os
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch
from transformers import Pipeline, PreTrainedConfig, PreTrainedModel

from frame_parsing import FrameParser
from frame_parsing.hub_parser import FrameParserModel
from frame_parsing.lexicon.own_lexicon import LexiconSource
from framesem.models.bundled import bundled_folder, check_model_name, is_bundled
from framesem.models.kinds import KINDS, ModelKind, parser_kind, reader_kind
from framesem.models.onnx_encoder import make_fast
from framesem.runtime import Runtime
from modeling_frames.errors import InputError
from modeling_frames.hub_files import UPDATE_NAME, quiet_loading
from modeling_frames.weight_updates import Update, save_update

if TYPE_CHECKING:
    from processors import FrameProcessor

ModelName = str | os.PathLike[str]


def load_pipeline(
    model: str | os.PathLike[str] = "fmsr-nli",
    *,
    kind: str | None = None,
    device: str | int | torch.device | None = None,
    dtype: str | torch.dtype = "auto",
    batch_size: int | None = None,
    fast: bool = False,
    lexicon: LexiconSource = None,
    **hub_options: Any,
) -> Pipeline:
    """Load a model as a transformers pipeline. It runs the installed code, and none from the Hub.

    Args:
        model: A bundled name, "parser", a folder or a Hub id.
        kind: "fmsr" or "ssmrc" refuses any other model, and "frame_parser" gives the parser that any model holds.
            With "ssmrc", `model` may also be an encoder-decoder such as "google/flan-t5-large".
        device: The default is the GPU if there is one.
        dtype: Of the model and its parser. The default is each one's own.
        fast: Run the encoders on the CPU in 8 bits. This needs the extra of that name.
        lexicon: A file of your own frames, which docs/own-frames.md describes.
    """
    return build_pipeline(model, Runtime(device, dtype, batch_size, fast), kind=kind, lexicon=lexicon, **hub_options)


def build_pipeline(
    name: ModelName, runtime: Runtime, *, kind: str | None = None, lexicon: LexiconSource = None, **hub_options: Any
) -> Pipeline:
    """Load a model as a pipeline whose networks all follow the `runtime`."""
    device, dtype = runtime.torch_device, runtime.torch_dtype
    found = KINDS[kind]() if kind else kind_of(name, **hub_options)
    if found.model_class is FrameParserModel:
        parser = FrameParser.from_pretrained(
            None if is_bundled(name) else name, device="cpu", lexicon=lexicon, **hub_options
        )
        model, processor = FrameParserModel.of(parser, dtype), None
    else:
        load = load_reader if found.model_type == "ssmrc" else partial(load_model, kind=found.model_type)
        model, processor = load(name, dtype=dtype, **hub_options)
        if model.config.architectures not in (None, [type(model).__name__]):
            raise InputError(f"{name} is a base model, with no output layer. The examples train one on it.")
        if lexicon:
            processor.parser = processor.parser.with_lexicon(lexicon, **hub_options)
            processor.resize_definitions(model)
    if runtime.fast:
        make_fast(model, found.encoder)
        if processor:
            make_fast(processor.parser.network, parser_kind().encoder)
    batch_size = runtime.batch_size or found.batch_size
    return found.pipeline_class(model=model, processor=processor, task=found.task, device=device, batch_size=batch_size)


def load_reader(
    name: ModelName, *, dtype: str | torch.dtype = "auto", **hub_options: Any
) -> tuple[PreTrainedModel, "FrameProcessor"]:
    """Load an SS-MRC model, or an encoder-decoder such as Flan-T5, which can answer with no training."""
    from modeling_ssmrc.starting_ssmrc import as_published
    from processors import FrameProcessor

    if not stored_config(name, **hub_options).get("is_encoder_decoder"):
        return load_model(name, kind="ssmrc", dtype=dtype, **hub_options)
    with quiet_loading(name):
        model = as_published(reader_kind().model_class, os.fspath(name), dtype, hub_options)
    for_parser = {key: option for key, option in hub_options.items() if key != "revision"}
    parser = FrameParser.from_pretrained(device="cpu", **for_parser)
    return model, FrameProcessor.from_backbone(name, parser=parser, lettered=True, **hub_options)


def load_model(
    name: ModelName, *, kind: str | None = None, dtype: str | torch.dtype = "auto", **hub_options: Any
) -> tuple[PreTrainedModel, "FrameProcessor"]:
    """Load a matcher or a reader and its processor, on the CPU. It may be whole, or an update to its backbone."""
    from processors import FrameProcessor

    found = kind_of(name, **hub_options)
    if kind not in (None, found.model_type) or not found.base_weights:
        wanted = kind or "one with a processor"
        raise InputError(f"{name} {found.purpose}. It is framesem's {found.model_type} model, not {wanted}.")
    model_class, folder = found.model_class, _folder(name)
    with quiet_loading(name):
        if not (folder / UPDATE_NAME).exists():
            model = model_class.from_pretrained(name, dtype=dtype, **hub_options)
            return model, FrameProcessor.from_pretrained(name, device="cpu", **hub_options)
        hub_options.pop("revision", None)
        update, config = Update(folder / UPDATE_NAME), model_class.config_class.from_json_file(folder / "config.json")
        settings = vars(config).pop("processor")
        if is_bundled(name):
            # Whatever is saved from it says so, and keeps its terms.
            config.derived_from = name
        parser = FrameParser.from_pretrained(device="cpu", **hub_options)
        hub_options = update.base_options(hub_options)
        read_base = partial(found.base_weights, update.base_name, hub_options)
        model = update.load(model_class, config, read_base, hub_options, dtype)
        return model, FrameProcessor.from_backbone(update.base_name, parser=parser, **settings, **hub_options)


def save_as_update(
    model: PreTrainedModel, processor: "FrameProcessor", backbone: str, folder: Path, lora_rank: int = 0
) -> None:
    """Write a model in the bundled form: only what training changed in `backbone`, to use with the bundled parser."""
    base_weights = KINDS[model.config.model_type]().base_weights
    assert base_weights, "The parser saves its own updates."
    base = base_weights(backbone, {"revision": getattr(model.config, "base_revision", None)})
    settings = "max_length", "symmetric", "events", "lettered"
    model.config.processor = {name: getattr(processor, name) for name in settings}
    save_update(model, folder, base=base, base_name=backbone, rank=lora_rank)


def kind_of(name: ModelName, **hub_options: Any) -> ModelKind:
    """Return the kind of one of our models. Any other is an `InputError`."""
    if (model_type := stored_config(name, **hub_options)["model_type"]) not in KINDS:
        raise InputError(f"{name} is a {model_type} model, not one of framesem. The examples train one on it.")
    return KINDS[model_type]()


def is_ours(name: ModelName, **hub_options: Any) -> bool:
    return stored_config(name, **hub_options)["model_type"] in KINDS


def stored_config(name: ModelName, **hub_options: Any) -> dict[str, Any]:
    """Read a model's config.json, without loading the model."""
    check_model_name(name)
    with quiet_loading(name):
        stored, _ = PreTrainedConfig.get_config_dict(_folder(name) if _folder(name).is_dir() else name, **hub_options)
    if "model_type" not in stored:
        raise InputError(f"There is no model in {name}: it has no config.json that names one.")
    return stored


def _folder(name: ModelName) -> Path:
    return bundled_folder(name) if is_bundled(name) else Path(name)
