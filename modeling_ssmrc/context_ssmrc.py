"""SS-MRC's context module, which gives g^x for each option that exists. It is of one of two kinds."""

import torch
from torch import Tensor, nn
from transformers import AutoModelForSeq2SeqLM, AutoModelForSequenceClassification, PreTrainedConfig, PreTrainedModel
from transformers.modeling_outputs import BaseModelOutput

from modeling_frames.backbones import remove_output_layer


def new_backbone(config: PreTrainedConfig) -> tuple[PreTrainedModel, int]:
    """The module, untrained, and the width of its g^x."""
    if config.is_encoder_decoder:
        backbone = AutoModelForSeq2SeqLM.from_config(config, dtype=torch.get_default_dtype())
        return backbone, backbone.get_output_embeddings().in_features
    backbone = AutoModelForSequenceClassification.from_config(config, dtype=torch.get_default_dtype())
    return backbone, remove_output_layer(backbone).in_features


def read_options(backbone: PreTrainedModel, exists: Tensor, **inputs: Tensor) -> tuple[Tensor, Tensor | None]:
    """g^x, [options that exist, size], and their log-likelihoods if there is a decoder."""
    if backbone.config.is_encoder_decoder:
        return _decode_options(backbone, exists, **inputs)
    # The paper's way: passage, question and option, [batch, options, tokens], once for each option.
    return backbone(**{name: tensor[exists] for name, tensor in inputs.items()}).logits, None


def encode_question(backbone: PreTrainedModel, input_ids: Tensor | None, attention_mask: Tensor) -> Tensor:
    """An encoder-decoder reads passage, question and all the options once: [batch, tokens, size]."""
    return backbone.get_encoder()(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state


def _decode_options(
    backbone: PreTrainedModel,
    exists: Tensor,
    *,
    attention_mask: Tensor,
    choice_ids: Tensor,
    choice_attention_mask: Tensor,
    input_ids: Tensor | None = None,
    encoder_states: Tensor | None = None,
) -> tuple[Tensor, Tensor]:
    """g^x is the mean of the decoder's states over an option."""
    states = encode_question(backbone, input_ids, attention_mask) if encoder_states is None else encoder_states
    owners, ids, is_token = exists.nonzero()[:, 0], choice_ids[exists], choice_attention_mask[exists]
    # The decoder looks only backwards, so the padding after an option needs no mask.
    decoded = backbone(
        encoder_outputs=BaseModelOutput(states[owners].to(backbone.dtype)),
        attention_mask=attention_mask[owners, : states.shape[1]],
        decoder_input_ids=backbone.prepare_decoder_input_ids_from_labels(ids),
        use_cache=False,
        output_hidden_states=True,
    )
    surprise = nn.functional.cross_entropy(decoded.logits.flatten(0, 1).float(), ids.flatten(), reduction="none")
    total = (decoded.decoder_hidden_states[-1] * is_token[..., None]).sum(1)
    return total / is_token.sum(1, keepdim=True).clamp(min=1), -(surprise.view_as(ids) * is_token).sum(1)
