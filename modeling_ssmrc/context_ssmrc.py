"""SS-MRC's context module, which gives g^x for each option that exists. It is an encoder or an encoder-decoder."""

import torch
from torch import Tensor, nn
from transformers import AutoModelForSeq2SeqLM, AutoModelForSequenceClassification, PreTrainedConfig, PreTrainedModel
from transformers.modeling_outputs import BaseModelOutput
from transformers.utils import ModelOutput

from modeling_frames.backbones import remove_output_layer
from modeling_frames.encoder_code import new_encoder


def new_backbone(config: PreTrainedConfig) -> tuple[PreTrainedModel, int]:
    """Return the untrained module, and the width of its g^x."""
    if config.encoder_config.is_encoder_decoder:
        backbone = new_encoder(AutoModelForSeq2SeqLM, config)
        return backbone, backbone.get_output_embeddings().in_features
    backbone = new_encoder(AutoModelForSequenceClassification, config)
    return backbone, remove_output_layer(backbone).in_features


def run_backbone(
    backbone: PreTrainedModel, exists: Tensor, inputs: dict[str, Tensor], **outputs: bool
) -> tuple[Tensor, Tensor | None, ModelOutput]:
    """Return g^x, [options that exist, size], the options' log-likelihoods from a decoder, and the encoder's output.

    `outputs` may ask for the encoder's states and attentions.
    """
    if not backbone.config.is_encoder_decoder:
        # The paper's way: passage, question and option, [batch, options, tokens], once for each option.
        encoded = backbone(**{name: tensor[exists] for name, tensor in inputs.items()}, **outputs)
        return encoded.logits, None, encoded
    mask = inputs["attention_mask"]
    if "encoder_states" in inputs:
        encoded = BaseModelOutput(inputs["encoder_states"])
    else:
        tokens = {name: inputs.get(name) for name in ("input_ids", "inputs_embeds")}
        encoded = backbone.get_encoder()(**tokens, attention_mask=mask, **outputs)
    options = inputs["choice_ids"], inputs["choice_attention_mask"]
    return *_decode_options(backbone, exists, encoded.last_hidden_state, mask, *options), encoded


def _decode_options(
    backbone: PreTrainedModel,
    exists: Tensor,
    states: Tensor,
    attention_mask: Tensor,
    choice_ids: Tensor,
    choice_attention_mask: Tensor,
) -> tuple[Tensor, Tensor]:
    """Return the mean of the decoder's states over each option, which is g^x, and the option's log-likelihood."""
    states, attention_mask = states.to(backbone.dtype), attention_mask[:, : states.shape[1]]
    if not hasattr(backbone.config, "relative_attention_num_buckets"):
        # With absolute positions, as in BART, each option has to begin a row of its own.
        owners = exists.nonzero()[:, 0]
        states, attention_mask = states[owners], attention_mask[owners]
        choice_ids, choice_attention_mask, exists = (
            part[exists][:, None] for part in (choice_ids, choice_attention_mask, exists)
        )
    means, log_likelihoods = _decode_in_one_row(backbone, states, attention_mask, choice_ids, choice_attention_mask)
    return means[exists], log_likelihoods[exists]


def _decode_in_one_row(
    backbone: PreTrainedModel, states: Tensor, attention_mask: Tensor, ids: Tensor, is_token: Tensor
) -> tuple[Tensor, Tensor]:
    """Decode all the options of a question in one row, masked so that none can see another.

    The passage's keys and values, which are most of a decoder's work, are then made once and not for each option.
    """
    before = backbone.prepare_decoder_input_ids_from_labels(ids.flatten(0, 1)).view_as(ids)
    # Where each token of the row is among the padded [options, tokens].
    places = is_token.flatten(1).argsort(dim=1, descending=True, stable=True)[:, : is_token.sum((1, 2)).max()]
    before, wanted, is_token = (part.flatten(1).gather(1, places) for part in (before, ids, is_token))
    option = places // ids.shape[2]
    sees = (option[:, :, None] == option[:, None]).tril()[:, None]
    decoded = backbone(
        encoder_outputs=BaseModelOutput(states),
        attention_mask=attention_mask,
        decoder_input_ids=before,
        decoder_attention_mask=states.new_zeros(sees.shape).masked_fill(~sees, torch.finfo(states.dtype).min),
        use_cache=False,
        output_hidden_states=True,
    )
    surprise = nn.functional.cross_entropy(decoded.logits.flatten(0, 1).float(), wanted.flatten(), reduction="none")
    members = (nn.functional.one_hot(option, ids.shape[1]) * is_token[..., None]).mT  # [batch, options, row]
    last = decoded.decoder_hidden_states[-1]
    means = (members / members.sum(2, keepdim=True).clamp(min=1)).to(last.dtype) @ last
    return means, -(members * surprise.view_as(wanted)[:, None]).sum(2)
