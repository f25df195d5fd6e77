"""The SS-MRC model and processor that a training run starts from."""

from framesem._hub.licenses import derived_license
from framesem.training._common.models import start_model, stored_variant
from framesem.training._reading.arguments import QuestionArguments, ReaderArguments
from modeling_frames.backbones import new_weights
from modeling_frames.errors import InputError
from modeling_ssmrc import SSMRCConfig, SSMRCForMultipleChoice
from processors import FrameProcessor

_SETTINGS = ("train_definitions", "fusion", "fusion_backbone")


def load_ssmrc(arguments: ReaderArguments, data: QuestionArguments) -> tuple[SSMRCForMultipleChoice, FrameProcessor]:
    """A saved SS-MRC as it is, or else a new one on the named context module."""
    name, variant = arguments.model_name_or_path, stored_variant(arguments.config_name, SSMRCConfig, arguments.token)
    variant |= {key: value for key in _SETTINGS if (value := getattr(arguments, key))}
    variant |= {f"use_{part}": False for part in arguments.without}
    model, processor, _ = start_model(
        SSMRCForMultipleChoice, arguments, variant, data.max_seq_length, definition_encoder=arguments.definition_encoder
    )
    arguments.license = derived_license(name, model.config, arguments.license, **arguments.hub_options)
    if data.long_passages:
        processor.select_evidence = data.long_passages == "evidence"
    if arguments.freeze_decoder and not processor.encoder_decoder:
        raise InputError(f"--freeze_decoder needs an encoder-decoder, and {name} is not one.")
    if model.config.use_context:
        backbone = model.ssmrc.backbone
        encoder = backbone.get_encoder() if processor.encoder_decoder else backbone
        in_encoder = set(encoder.parameters())
        for weight in set(backbone.parameters()) - new_weights(backbone):
            if arguments.freeze_encoder if weight in in_encoder else arguments.freeze_decoder:
                weight.requires_grad_(False)
    return model, processor
