"""SS-MRC: Guo, Guan, Li, Li and Tan, "Incorporating Syntax and Frame Semantics in Neural Network for Machine Reading
Comprehension" (2020).

docs/ssmrc.md maps each equation to its code.
"""

import os
import warnings
from dataclasses import dataclass
from typing import Any, Self

import torch
from torch import Tensor, nn
from transformers import initialization as init
from transformers.modeling_outputs import MultipleChoiceModelOutput
from transformers.utils import ModelOutput, can_return_tuple

from modeling_frames.errors import InputError
from modeling_frames.pretrained import FramePreTrainedModel
from modeling_ssmrc.configuration_ssmrc import SSMRCConfig
from modeling_ssmrc.context_ssmrc import new_backbone, run_backbone
from modeling_ssmrc.events_ssmrc import EventBranch
from modeling_ssmrc.fusion_ssmrc import FusionBranch

# The logit of an option that does not exist. It fits in half precision.
ABSENT = -1e4


@dataclass
class SSMRCOutput(ModelOutput):
    """The output of `SSMRCModel`. Each tensor is [batch, options, ...], and zero where an option does not exist.

    `pooler_output` is [g^x; g^sf], whose parts are `context` and `fusion`. Only a decoder gives `log_likelihoods`, and
    only `compare_events` gives `event_scores`.

    `last_hidden_state`, `hidden_states` and `attentions` are the encoder's. An encoder-decoder encodes a question once,
    so its have no dimension for options.
    """

    last_hidden_state: Tensor | None = None
    pooler_output: Tensor | None = None
    context: Tensor | None = None
    fusion: Tensor | None = None
    log_likelihoods: Tensor | None = None
    event_scores: Tensor | None = None
    hidden_states: tuple[Tensor, ...] | None = None
    attentions: tuple[Tensor, ...] | None = None


class SSMRCPreTrainedModel(FramePreTrainedModel):
    config_class = SSMRCConfig
    base_model_prefix = "ssmrc"

    @classmethod
    def from_backbone(
        cls, name_or_path: str | os.PathLike[str], *, definition_encoder: str | None = None, **options: Any
    ) -> Self:
        """Build a new model on a pretrained encoder or encoder-decoder.

        An encoder-decoder, a reranker or an entailment classifier can answer already, and the model starts with its
        answers.

        Args:
            name_or_path: A Hub name or a folder.
            definition_encoder: What encodes the definitions. The default is this encoder, which takes minutes the
                first time. "bundled" is the ready table of 128 dimensions.
            options: Fields of `SSMRCConfig`, and Hub options such as `revision` and `token`.
        """
        try:
            from modeling_ssmrc.starting_ssmrc import on_backbone
        except ModuleNotFoundError:
            raise InputError("To build a new model, install framesem.") from None
        return on_backbone(cls, os.fspath(name_or_path), definition_encoder, options)

    def _init_weights(self, module: nn.Module) -> None:
        if isinstance(module, EventBranch):
            init.zeros_(module.weight)
        else:
            super()._init_weights(module)

    def _remote_classes(self) -> tuple[dict[str, type], str, type]:
        from modeling_ssmrc.pipeline_ssmrc import SSMRCPipeline

        auto_classes: dict[str, type] = {
            "AutoConfig": SSMRCConfig,
            "AutoModel": SSMRCModel,
            "AutoModelForMultipleChoice": SSMRCForMultipleChoice,
        }
        return auto_classes, "multiple-choice", SSMRCPipeline


class SSMRCModel(SSMRCPreTrainedModel):
    """Encodes each option of each question as a vector."""

    def __init__(self, config: SSMRCConfig) -> None:
        super().__init__(config)
        self.backbone: Any = None
        self.fusion_branch = None
        self.output_size = 0
        if config.use_context:
            # It must be a direct child, or transformers does not see which of its weights are tied.
            self.backbone, self.output_size = new_backbone(config)
        if config.use_syntax or config.use_frames:
            self.fusion_branch = FusionBranch(config)
            self.output_size += config.fusion_size
        self.event_branch = EventBranch() if config.compare_events else None
        self.post_init()
        # T5 keeps its "wo" layers out of fp16 by a pattern, which would also match "words" and "network".
        self._keep_in_fp32_modules: set[str] = {f"backbone.*{name}" for name in self._keep_in_fp32_modules}

    def get_input_embeddings(self) -> nn.Module | None:
        return self.backbone and self.backbone.get_input_embeddings()

    def set_input_embeddings(self, value: nn.Module) -> None:
        self.backbone.set_input_embeddings(value)

    @can_return_tuple
    def forward(
        self,
        input_ids: Tensor | None = None,
        attention_mask: Tensor | None = None,
        token_type_ids: Tensor | None = None,
        choice_ids: Tensor | None = None,
        choice_attention_mask: Tensor | None = None,
        choice_mask: Tensor | None = None,
        passage_words: Tensor | None = None,
        choice_words: Tensor | None = None,
        encoder_states: Tensor | None = None,
        context: Tensor | None = None,
        log_likelihoods: Tensor | None = None,
        event_matches: Tensor | None = None,
        output_hidden_states: bool | None = None,
        output_attentions: bool | None = None,
        output_last_state: bool = True,
        inputs_embeds: Tensor | None = None,
    ) -> SSMRCOutput:
        """Encode a batch from `FrameProcessor`.

        `encoder_states` skips an encoder-decoder's encoder. `context` and `log_likelihoods`, from an earlier call,
        skip the whole context module. `output_last_state=False` saves memory, since the encoder has to keep the states
        of every layer to give `last_hidden_state`.
        """
        if choice_mask is None:
            raise ValueError("SS-MRC needs `choice_mask`. Make its inputs with the FrameProcessor, not the tokenizer.")
        exists, states = choice_mask.bool(), {}
        wants_states = self.config.output_hidden_states if output_hidden_states is None else output_hidden_states
        wants_attentions = self.config.output_attentions if output_attentions is None else output_attentions
        if self.backbone is not None and context is None:
            inputs = {
                "input_ids": input_ids,
                "inputs_embeds": inputs_embeds,
                "attention_mask": attention_mask,
                "token_type_ids": token_type_ids,
                "choice_ids": choice_ids,
                "choice_attention_mask": choice_attention_mask,
                "encoder_states": encoder_states,
            }
            given = {name: tensor for name, tensor in inputs.items() if tensor is not None}
            wanted = {"output_hidden_states": wants_states or output_last_state, "output_attentions": wants_attentions}
            *read, encoded = run_backbone(self.backbone, exists, given, **wanted)
            states = self._encoder_outputs(encoded, exists, wants_states)
            context, log_likelihoods = (None if part is None else _by_question(part, exists) for part in read)
        fusion = None
        if self.fusion_branch is not None:
            fusion = _by_question(self.fusion_branch(passage_words, choice_words, exists), exists)
        both = torch.cat([part.to(self.dtype) for part in (context, fusion) if part is not None], -1)
        event_scores = None
        if self.event_branch is not None and event_matches is not None:
            event_scores = self.event_branch(event_matches)
        elif self.event_branch is not None:
            warnings.warn("This SS-MRC answers less well without the `event_matches` of its processor.", stacklevel=1)
        last = states.pop("last_hidden_state", None)
        return SSMRCOutput(last, both, context, fusion, log_likelihoods, event_scores, **states)

    def _encoder_outputs(self, encoded: ModelOutput, exists: Tensor, wants_states: bool) -> dict[str, Any]:
        def by_question(layers: tuple[Tensor, ...]) -> tuple[Tensor, ...] | None:
            is_per_option = not self.backbone.config.is_encoder_decoder
            return tuple(_by_question(layer, exists) if is_per_option else layer for layer in layers) or None

        layers = encoded.get("hidden_states") or ()
        states = by_question(layers if wants_states else layers[-1:])
        return {
            "last_hidden_state": states and states[-1],
            "hidden_states": states if wants_states else None,
            "attentions": by_question(encoded.get("attentions") or ()),
        }


class SSMRCForMultipleChoice(SSMRCPreTrainedModel):
    """Answer prediction: a linear score on [g^x; g^sf], plus any log-likelihood and event score of the option."""

    def __init__(self, config: SSMRCConfig) -> None:
        super().__init__(config)
        self.ssmrc = SSMRCModel(config)
        # A bias would be the same for every option.
        self.classifier = nn.Linear(self.ssmrc.output_size, 1, bias=False)
        self.post_init()

    @can_return_tuple
    def forward(
        self,
        input_ids: Tensor | None = None,
        attention_mask: Tensor | None = None,
        token_type_ids: Tensor | None = None,
        choice_ids: Tensor | None = None,
        choice_attention_mask: Tensor | None = None,
        choice_mask: Tensor | None = None,
        passage_words: Tensor | None = None,
        choice_words: Tensor | None = None,
        encoder_states: Tensor | None = None,
        context: Tensor | None = None,
        log_likelihoods: Tensor | None = None,
        labels: Tensor | None = None,
        event_matches: Tensor | None = None,
        output_hidden_states: bool | None = None,
        output_attentions: bool | None = None,
        inputs_embeds: Tensor | None = None,
    ) -> MultipleChoiceModelOutput:
        """Score the options of a batch from `FrameProcessor`. With `labels`, the output has a loss.

        The logits, [batch, options], are log-probabilities: Trainer pads them with -100, which must never win.
        """
        tokens = input_ids, attention_mask, token_type_ids, choice_ids, choice_attention_mask
        stored = encoder_states, context, log_likelihoods
        inputs = *tokens, choice_mask, passage_words, choice_words, *stored, event_matches
        outputs = output_hidden_states, output_attentions
        read = self.ssmrc(*inputs, *outputs, output_last_state=False, inputs_embeds=inputs_embeds, return_dict=True)
        scores = self.classifier(read.pooler_output).squeeze(-1).float()
        scores = sum((part for part in (read.log_likelihoods, read.event_scores) if part is not None), scores)
        scores = scores / self.config.temperature
        logits = scores.masked_fill(choice_mask == 0, -torch.inf).log_softmax(-1).clamp(min=ABSENT)
        loss = None if labels is None else nn.functional.nll_loss(logits, labels)
        return MultipleChoiceModelOutput(loss, logits, read.hidden_states, read.attentions)


def _by_question(rows: Tensor, exists: Tensor) -> Tensor:
    """Spread [options that exist, ...] out to [batch, options, ...], with zeros for the rest."""
    return rows.new_zeros(*exists.shape, *rows.shape[1:]).index_put((exists,), rows)
