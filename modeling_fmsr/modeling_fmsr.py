"""FMSR: Guo, Guan, Li, Li and Tan, "Frame-based Multi-level Semantics Representation for text matching" (2021).

docs/fmsr.md maps each equation to its code.
"""

import os
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import torch
from torch import Tensor, nn
from transformers import AutoModelForSequenceClassification
from transformers.modeling_outputs import SequenceClassifierOutput
from transformers.utils import ModelOutput, can_return_tuple

from modeling_fmsr.both_orders import encode_both_orders
from modeling_fmsr.configuration_fmsr import FMSRConfig
from modeling_fmsr.event_comparison import EventComparison
from modeling_fmsr.frame_branch import FrameBranch, span_means
from modeling_frames.backbones import remove_output_layer
from modeling_frames.encoder_code import new_encoder
from modeling_frames.errors import InputError
from modeling_frames.pretrained import FramePreTrainedModel


@dataclass
class FMSROutput(ModelOutput):
    """The output of `FMSRModel`.

    Attributes:
        last_hidden_state: The encoder's last states, [batch, tokens, hidden size].
        pooler_output: c = [c^r; c^f] of equation 20. Its parts are `context` and `frames`, where they exist.
        co_attentions: With `output_attentions`, the weights of equations 7-12: [batch, 2, structures, structures].
        self_attentions: Likewise, those of equations 13-18: [batch, 2, structures, structure size].
    """

    last_hidden_state: Tensor | None = None
    pooler_output: Tensor | None = None
    context: Tensor | None = None
    frames: Tensor | None = None
    hidden_states: tuple[Tensor, ...] | None = None
    attentions: tuple[Tensor, ...] | None = None
    co_attentions: Tensor | None = None
    self_attentions: Tensor | None = None


@dataclass
class FMSRClassifierOutput(SequenceClassifierOutput):
    """The stock output of a classifier, with the two attentions of `FMSROutput`."""

    co_attentions: Tensor | None = None
    self_attentions: Tensor | None = None


class Encoded(NamedTuple):
    """The encoder's output. `token_states` are its last states, [batch, tokens, width], where they are wanted."""

    context: Tensor | None
    token_states: Tensor | None = None
    hidden_states: tuple[Tensor, ...] | None = None
    attentions: tuple[Tensor, ...] | None = None


class FMSRPreTrainedModel(FramePreTrainedModel):
    config_class = FMSRConfig
    base_model_prefix = "fmsr"

    @classmethod
    def from_backbone(
        cls, name_or_path: str | os.PathLike[str], *, definition_encoder: str | None = None, **options: Any
    ) -> Self:
        """Build a new model on a pretrained encoder.

        If that is a fine-tuned classifier, the model keeps its labels and starts with its logits, unless
        `num_labels` or `id2label` ask for other labels.

        Args:
            name_or_path: A Hub name or a folder.
            definition_encoder: What encodes the definitions. The default is this encoder, as in the paper, which takes
                minutes the first time. "bundled" is the ready table of 128 dimensions.
            options: Fields of `FMSRConfig`, and Hub options such as `revision` and `token`.
        """
        try:
            from modeling_fmsr.starting_fmsr import on_backbone
        except ModuleNotFoundError:
            raise InputError("To build a new model, install framesem.") from None
        return on_backbone(cls, os.fspath(name_or_path), definition_encoder, options)

    def _remote_classes(self) -> tuple[dict[str, type], str, type]:
        from modeling_fmsr.pipeline_fmsr import FMSRPipeline

        auto_classes: dict[str, type] = {
            "AutoConfig": FMSRConfig,
            "AutoModel": FMSRModel,
            "AutoModelForSequenceClassification": FMSRForSequenceClassification,
        }
        return auto_classes, "text-classification", FMSRPipeline


class FMSRModel(FMSRPreTrainedModel):
    """Equations 1-20: a pair of texts as one vector."""

    def __init__(self, config: FMSRConfig) -> None:
        super().__init__(config)
        self.encoder: Any = None
        self.frame_branch = self.event_comparison = None
        self.output_size = word_size = 0
        if config.use_context:
            # The encoder's own classifier up to its last layer, which may hold a pooler or a dense layer.
            self.encoder = new_encoder(AutoModelForSequenceClassification, config)
            if config.encoder_config.model_type == "deberta-v2":
                from modeling_fmsr.nearby_attention import attend_nearby

                attend_nearby(self.encoder)
            self.output_size += remove_output_layer(self.encoder).in_features
            word_size = self.encoder.get_input_embeddings().embedding_dim
        if config.compares_words:
            self.event_comparison = EventComparison(config, self.output_size)
            self.output_size += self.event_comparison.output_size
        if config.max_structures != 0:
            self.frame_branch = FrameBranch(config, word_size)
            self.output_size += self.frame_branch.output_size
        self.post_init()

    def get_input_embeddings(self) -> nn.Module | None:
        return self.encoder and self.encoder.get_input_embeddings()

    def set_input_embeddings(self, value: nn.Module) -> None:
        self.encoder.set_input_embeddings(value)

    @can_return_tuple
    def forward(
        self,
        input_ids: Tensor | None = None,
        attention_mask: Tensor | None = None,
        token_type_ids: Tensor | None = None,
        structures: Tensor | None = None,
        structure_tokens: Tensor | None = None,
        context: Tensor | None = None,
        compared_words: Tensor | None = None,
        text_tokens: Tensor | None = None,
        token_states: Tensor | None = None,
        output_last_state: bool = True,
        **encoder_options: Any,
    ) -> FMSROutput:
        """Encode a batch from `FrameProcessor`.

        `context` and `token_states`, from an earlier call of `encode`, skip the encoder. `output_last_state=False`
        saves memory, since the encoder has to keep the states of every layer to give `last_hidden_state`.
        """
        if self.config.reads_states and context is not None and token_states is None:
            raise ValueError("A grounded FMSR reads each token's state, so `context` cannot stand for its encoder.")
        encoded = Encoded(context, token_states)
        if self.encoder is not None and context is None:
            tokens = input_ids, attention_mask, token_type_ids, text_tokens
            encoded = self.encode(*tokens, output_last_state=output_last_state, **encoder_options)
        branches, weights = [], []
        if self.frame_branch is not None:
            if structures is None:
                raise ValueError("FMSR needs `structures`. Make its inputs with the FrameProcessor, not the tokenizer.")
            word_vectors = encoder_options.get("inputs_embeds")
            if self.frame_branch.reads_words and word_vectors is None:
                word_vectors = self.encoder.get_input_embeddings()(input_ids)
            vector, *weights = self.frame_branch(structures, structure_tokens, word_vectors, encoded.token_states)
            branches.append(vector)
        if self.event_comparison is not None:
            if compared_words is None or encoded.token_states is None:
                raise ValueError(
                    "This FMSR needs `compared_words`. Give it every input of a FrameProcessor with events."
                )
            word_states = span_means(encoded.token_states, compared_words[..., :2])
            branches.append(self.event_comparison(compared_words, word_states, encoded.context))
        frames = torch.cat(branches, dim=-1) if branches else None
        parts = [part.to(self.dtype) for part in (encoded.context, frames) if part is not None]
        both = torch.cat(parts, dim=-1)  # Equation 20
        shown = weights if encoder_options.get("output_attentions", self.config.output_attentions) else []
        context, last, *layers = encoded
        return FMSROutput(last, both, context, frames, *layers, *shown)

    def encode(
        self,
        input_ids: Tensor | None,
        attention_mask: Tensor | None = None,
        token_type_ids: Tensor | None = None,
        text_tokens: Tensor | None = None,
        output_last_state: bool = False,
        **options: Any,
    ) -> Encoded:
        """Equation 1: run the encoder, which gives c^r."""
        given = {"input_ids": input_ids, "attention_mask": attention_mask, "token_type_ids": token_type_ids}
        given["inputs_embeds"] = options.pop("inputs_embeds", None)
        inputs = {name: tensor for name, tensor in given.items() if tensor is not None}
        wants_states = options.pop("output_hidden_states", self.config.output_hidden_states)
        if self.config.output_attentions:
            options.setdefault("output_attentions", True)
        if self.config.both_orders:
            if text_tokens is None:
                raise ValueError("This FMSR needs `text_tokens`. Give it every input of a FrameProcessor with events.")
            context, mean, states, attentions = encode_both_orders(self.encoder, inputs, text_tokens, **options)
            return Encoded(context, mean, states if wants_states else None, attentions)
        wants_last = output_last_state or self.config.reads_states
        output = self.encoder(**inputs, output_hidden_states=wants_states or wants_last, **options)
        last = output.hidden_states[-1] if wants_last else None
        return Encoded(output.logits, last, output.hidden_states if wants_states else None, output.get("attentions"))


class FMSRForSequenceClassification(FMSRPreTrainedModel):
    """Equations 21-22: classes for a text or a pair, or a score if `num_labels` is 1."""

    def __init__(self, config: FMSRConfig) -> None:
        super().__init__(config)
        if config.num_labels == 1:
            config.problem_type = config.problem_type or "regression"
        self.fmsr = FMSRModel(config)
        self.classifier = nn.Linear(self.fmsr.output_size, config.num_labels)
        self.post_init()

    @can_return_tuple
    def forward(
        self,
        input_ids: Tensor | None = None,
        attention_mask: Tensor | None = None,
        token_type_ids: Tensor | None = None,
        structures: Tensor | None = None,
        structure_tokens: Tensor | None = None,
        context: Tensor | None = None,
        labels: Tensor | None = None,
        compared_words: Tensor | None = None,
        text_tokens: Tensor | None = None,
        token_states: Tensor | None = None,
        **encoder_options: Any,
    ) -> FMSRClassifierOutput:
        """Classify a batch from `FrameProcessor`. With `labels`, the output has a loss."""
        encoded = self.fmsr(
            input_ids,
            attention_mask,
            token_type_ids,
            structures,
            structure_tokens,
            context,
            compared_words,
            text_tokens,
            token_states,
            output_last_state=False,
            **encoder_options,
            return_dict=True,
        )
        logits = self.classifier(encoded.pooler_output)  # Equation 21, before its softmax
        loss = None
        if labels is not None:  # Equation 22, or the squared error of a score
            labels = labels.float() if self.config.problem_type == "regression" else labels
            loss = self.loss_function(labels=labels, pooled_logits=logits.float(), config=self.config)
        attentions = encoded.attentions, encoded.co_attentions, encoded.self_attentions
        return FMSRClassifierOutput(loss, logits, encoded.hidden_states, *attentions)
