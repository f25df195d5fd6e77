"""The parser's network: one pass of an encoder under heads for syntax, frames, elements, events and entities."""

from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoModel, PreTrainedModel

from frame_parsing.network.parser_config import FrameParserConfig
from frame_parsing.network.parser_elements import ElementHead, SpanScores
from frame_parsing.network.parser_entities import EntityHead
from frame_parsing.network.parser_events import EventHead
from frame_parsing.network.parser_frames import FrameHead, TargetHead, target_vectors
from frame_parsing.network.parser_inputs import SHAPE_COUNT, Targets, WordBatch
from frame_parsing.network.parser_syntax import Syntax, SyntaxHead
from modeling_frames.pretrained import CheckedModel


class ParserNetwork(CheckedModel):
    config_class = FrameParserConfig
    _supports_sdpa = True

    definitions: Tensor
    roles_of_frame: Tensor
    frame_of_unit: Tensor
    kind_of_unit: Tensor

    def __init__(self, config: FrameParserConfig) -> None:
        super().__init__(config)
        self.encoder = without_pooler(AutoModel.from_config(config.encoder_config))
        self.shape = nn.Embedding(SHAPE_COUNT, self.encoder.get_input_embeddings().embedding_dim)
        self.norm = nn.LayerNorm(config.encoder_config.hidden_size)
        self.dropout = nn.Dropout(config.dropout / 2)
        self.syntax_head = SyntaxHead(config) if config.dependency_labels else None
        self.target_head = TargetHead(config)
        self.frame_head = FrameHead(config)
        self.element_head = ElementHead(config)
        self.event_head: Any = EventHead(config) if config.roleset_count else None
        self.entity_head: Any = EntityHead(config, self.shape.embedding_dim) if config.entity_size else None
        self.register_buffer("definitions", torch.zeros(config.frame_count + config.role_count, config.definition_size))
        self.register_buffer("roles_of_frame", torch.zeros(config.frame_count, config.most_roles, dtype=torch.int32))
        self.register_buffer("frame_of_unit", torch.zeros(config.unit_count, dtype=torch.int32))
        self.register_buffer("kind_of_unit", torch.zeros(config.unit_count, dtype=torch.int32))
        self.post_init()

    def forward(self, words: WordBatch) -> tuple[Tensor, Syntax | None]:
        """Return a state for each word, [windows, words, hidden], and the scores of the syntax."""
        states = self.dropout(self.word_states(words))
        return states, self.score_syntax(states, words.mask)

    def word_states(self, words: WordBatch) -> Tensor:
        rows = torch.arange(len(words.mask), device=words.mask.device)[:, None]
        shapes = torch.zeros_like(words.input_ids).scatter_add(1, words.first_tokens, words.shapes)
        embeddings = self.encoder.get_input_embeddings()(words.input_ids) + self.shape(shapes)
        tokens = self.encoder(inputs_embeds=embeddings, attention_mask=words.attention_mask).last_hidden_state
        return self.norm(tokens[rows, words.first_tokens] + tokens[rows, words.last_tokens])

    def score_syntax(self, states: Tensor, mask: Tensor) -> Syntax | None:
        return self.syntax_head(states, mask) if self.syntax_head else None

    def score_targets(self, states: Tensor, candidates: Targets) -> Tensor:
        kinds = self.kind_of_unit[candidates.units].long()
        return self.target_head(target_vectors(states, candidates), candidates, kinds)

    def score_frames(self, states: Tensor, targets: Targets, is_exemplar: Tensor) -> tuple[Tensor, Tensor]:
        return self.frame_head(
            target_vectors(states, targets),
            units=targets.units,
            unit_kinds=self.kind_of_unit[targets.units].long(),
            unit_frames=self.frame_of_unit[targets.units].long(),
            definitions=self.definitions[: self.config.frame_count],
            is_exemplar=is_exemplar,
        )

    def score_elements(
        self, states: Tensor, mask: Tensor, syntax: Syntax | None, targets: Targets, frames: Tensor, is_exemplar: Tensor
    ) -> SpanScores:
        roles = self.roles_of_frame[frames]
        return self.element_head(
            states,
            mask,
            syntax,
            targets,
            frames=frames,
            roles=roles,
            definitions=self.definitions,
            is_exemplar=is_exemplar,
        )


def without_pooler(encoder: PreTrainedModel) -> PreTrainedModel:
    """Remove an encoder's pooler. The parser does not read it, and an unused layer breaks distributed training."""
    if getattr(encoder, "pooler", None) is not None:
        encoder.pooler = None
    return encoder
