"""Loading or building the FMSR or SS-MRC that a run starts from."""

import logging
from typing import Any

from transformers import PreTrainedConfig, PreTrainedModel

from frame_parsing import FrameParser
from framesem.hub.licenses import derived_license
from framesem.models.loading import is_ours, load_model
from framesem.training.common.arguments import BackboneArguments
from modeling_frames.backbones import longest_input
from modeling_frames.classifiers import split_options
from modeling_frames.errors import InputError
from modeling_frames.hub_files import load_tokenizer, quiet_loading
from modeling_frames.pretrained import FramePreTrainedModel
from processors import FrameProcessor

logger = logging.getLogger(__name__)

# These come from the encoder or from training, so they are no part of a variant.
_NOT_CHOSEN = ("format_version", "encoder_config", "definition_count", "definition_size", "takes_pairs", "temperature")


def start_model(
    model_class: type[FramePreTrainedModel],
    start: BackboneArguments,
    variant: dict[str, Any],
    max_length: int | None,
    usual_length: int | None = None,
    **if_new: Any,
) -> tuple[PreTrainedModel, FrameProcessor, bool]:
    """Load one of our models, or build one on an encoder. Return it, its processor, and whether it is new.

    `variant` holds config fields. `if_new` are further options for `from_backbone`.
    """
    if not start.use_fast_tokenizer:
        raise InputError("A fast tokenizer is needed, for the offsets of its tokens.")
    name = start.model_name_or_path
    options: dict[str, Any] = start.hub_options | {"trust_remote_code": start.trust_remote_code}
    parser = FrameParser.from_pretrained(start.parser, device="cpu") if start.parser else None
    if is_new := not is_ours(name, **start.hub_options):
        if_new["definition_encoder"] = start.definition_encoder
        model = model_class.from_backbone(name, **if_new, **variant, **options)
        processor = FrameProcessor.from_backbone(name, parser=parser, max_length=usual_length, **options)
    else:
        model, processor = load_model(name, kind=model_class.config_class.model_type, **options)
        processor.parser = parser or processor.parser
        if changed := [key for key, value in variant.items() if getattr(model.config, key) != value]:
            raise InputError(f"{name} is already built, and its {changed[0]} cannot change. Start from an encoder.")
    processor.parser = processor.parser.with_lexicon(start.lexicon)
    processor.resize_definitions(model)
    start.license = derived_license(name, model.config, start.license, **start.hub_options)
    if start.tokenizer_name:
        processor.tokenizer = load_tokenizer(start.tokenizer_name, cache_dir=start.cache_dir, token=start.token)
    processor.max_length = min(max_length or processor.max_length, longest_input(model.config.encoder_config))
    if processor.max_length < (max_length or 0):
        logger.warning("The encoder takes %d tokens, so that is the most in a row.", processor.max_length)
    return model, processor, is_new


def chosen_variant(start: BackboneArguments, config_class: type, without: list[str]) -> dict[str, Any]:
    """Return the config fields that --config_name sets, then each flag that is named after one, then --without."""
    flags = {name: value for name in config_class.__annotations__ if (value := getattr(start, name, None))}
    stored = _stored_variant(start.config_name, config_class, start.token) if start.config_name else {}
    return stored | flags | {f"use_{part}": False for part in without}


def _stored_variant(name: str, config_class: type, token: str | None) -> dict[str, Any]:
    with quiet_loading(name):
        stored, _ = PreTrainedConfig.get_config_dict(name, token=token)
    variant = {k: v for k, v in stored.items() if k in config_class.__annotations__ and k not in _NOT_CHOSEN}
    if "model_type" not in stored:
        split_options({key: value for key, value in stored.items() if not key.startswith("_")}, config_class)
    if not variant:
        raise InputError(f"{name} sets none of the fields of {config_class.__name__}.")
    return variant
