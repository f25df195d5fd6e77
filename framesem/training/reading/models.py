"""The SS-MRC model and processor that a training run starts from."""

from transformers import PreTrainedModel

from framesem.training.common.models import chosen_variant, start_model
from framesem.training.reading.arguments import QuestionArguments, ReaderArguments
from framesem.training.reading.lower_layers import LowerLayers
from modeling_frames.backbones import new_weights
from modeling_frames.errors import InputError
from modeling_ssmrc import SSMRCConfig, SSMRCForMultipleChoice, SSMRCModel
from processors import FrameProcessor


def load_ssmrc(arguments: ReaderArguments, data: QuestionArguments) -> tuple[SSMRCForMultipleChoice, FrameProcessor]:
    """Load a saved or bundled SS-MRC, or build one on the named context module."""
    name, variant = arguments.model_name_or_path, chosen_variant(arguments, SSMRCConfig, arguments.without)
    model, processor, _ = start_model(SSMRCForMultipleChoice, arguments, variant, data.max_seq_length)
    if model.config.compare_events and "events" not in processor.parser.layers:
        if variant.get("compare_events"):
            raise InputError(f"--compare_events needs a parser that finds events, and {arguments.parser} finds none.")
        model.config.compare_events, model.ssmrc.event_branch = False, None
    processor.events = model.config.compare_events
    if data.long_passages:
        processor.select_evidence = data.long_passages == "evidence"
    processor.lettered |= arguments.lettered
    for flag in ("freeze_decoder", "lettered"):
        if getattr(arguments, flag) and not processor.encoder_decoder:
            raise InputError(f"--{flag} needs an encoder-decoder, and {name} is not one.")
    if arguments.frozen_layers and (arguments.freeze_encoder or not model.config.use_context):
        raise InputError("--frozen_layers needs an encoder that is trained: not a frozen one, or none.")
    if model.config.use_context:
        _freeze(model.ssmrc.backbone, arguments)
        if not arguments.context_dropout:
            model.ssmrc.register_forward_pre_hook(_without_dropout)
    return model, processor


def _freeze(backbone: PreTrainedModel, arguments: ReaderArguments) -> None:
    in_encoder = set((backbone.get_encoder() if backbone.config.is_encoder_decoder else backbone).parameters())
    for weight in set(backbone.parameters()) - new_weights(backbone):
        if arguments.freeze_encoder if weight in in_encoder else arguments.freeze_decoder:
            weight.requires_grad_(False)
    if arguments.frozen_layers:
        for weight in LowerLayers(backbone, arguments.frozen_layers).weights().values():
            weight.requires_grad_(False)


def _without_dropout(model: SSMRCModel, _: object) -> None:
    """Turn off the backbone's dropout. This is a hook, since Trainer turns it on again before each step."""
    model.backbone.eval()
