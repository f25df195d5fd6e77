"""The parser's network: one pass of an encoder under heads for syntax, targets, frames and elements."""

from collections import defaultdict

import torch
from torch import Tensor, nn
from transformers import AutoModel, PreTrainedConfig, PreTrainedModel

from frame_parsing.lexicon.lexicon import Lexicon
from frame_parsing.network.parser_config import FrameParserConfig
from frame_parsing.network.parser_elements import ANCESTOR_COUNT, CORE_TYPES, ElementHead, SpanScores
from frame_parsing.network.parser_frames import UNIT_KINDS, FrameHead, TargetHead, target_vectors
from frame_parsing.network.parser_inputs import SHAPE_COUNT, Targets, WordBatch, unit_rows
from frame_parsing.network.parser_syntax import Syntax, SyntaxHead
from modeling_frames.pretrained import CheckedModel

_SHARES_ROLES = ("Inheritance", "Perspective_on", "Using", "Causative_of", "Inchoative_of")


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
        self.register_buffer("definitions", torch.zeros(config.frame_count + config.role_count, config.definition_size))
        self.register_buffer("roles_of_frame", torch.zeros(config.frame_count, config.most_roles, dtype=torch.int32))
        self.register_buffer("frame_of_unit", torch.zeros(config.unit_count, dtype=torch.int32))
        self.register_buffer("kind_of_unit", torch.zeros(config.unit_count, dtype=torch.int32))
        self.post_init()

    @classmethod
    def untrained(
        cls, encoder_config: PreTrainedConfig, lexicon: Lexicon, definitions: Tensor, **settings: object
    ) -> "ParserNetwork":
        """A network that fits `lexicon`. `definitions` has a row for each of its labels."""
        names = {name: i for i, name in enumerate(sorted({role.name for role in lexicon.roles}))}
        roles_of_frame = unit_rows(lexicon.roles_of_frame)
        config = FrameParserConfig(
            encoder_config=encoder_config,
            frame_count=len(lexicon.frames),
            role_count=len(lexicon.roles),
            role_name_count=len(names),
            most_roles=roles_of_frame.shape[1],
            unit_count=len(lexicon.units),
            definition_size=definitions.shape[1],
            **settings,
        )
        network = cls(config)
        kinds = defaultdict(lambda: len(UNIT_KINDS), {kind: i for i, kind in enumerate(UNIT_KINDS)})
        network.definitions.copy_(definitions)
        network.roles_of_frame.copy_(roles_of_frame)
        network.frame_of_unit.copy_(torch.tensor([unit.frame for unit in lexicon.units]))
        network.kind_of_unit.copy_(torch.tensor([kinds[unit.part_of_speech] for unit in lexicon.units]))
        roles = network.element_head.roles
        roles.names.copy_(torch.tensor([names[role.name] for role in lexicon.roles]))
        roles.core_types.copy_(torch.tensor([CORE_TYPES.index(role.core_type) for role in lexicon.roles]))
        roles.ancestors.copy_(torch.tensor(_ancestors(lexicon)))
        nn.init.zeros_(network.shape.weight)
        return network

    def forward(self, words: WordBatch) -> tuple[Tensor, Syntax | None]:
        """A state for each word, [windows, words, hidden], and the syntax."""
        states = self.word_states(words)
        return states, self.score_syntax(states, words.mask)

    def word_states(self, words: WordBatch) -> Tensor:
        rows = torch.arange(len(words.mask), device=words.mask.device)[:, None]
        shapes = torch.zeros_like(words.input_ids).scatter_add(1, words.first_tokens, words.shapes)
        embeddings = self.encoder.get_input_embeddings()(words.input_ids) + self.shape(shapes)
        tokens = self.encoder(inputs_embeds=embeddings, attention_mask=words.attention_mask).last_hidden_state
        return self.dropout(self.norm(tokens[rows, words.first_tokens] + tokens[rows, words.last_tokens]))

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
    """The parser reads no pooled state, and an unused layer breaks distributed training."""
    if getattr(encoder, "pooler", None) is not None:
        encoder.pooler = None
    return encoder


def _ancestors(lexicon: Lexicon) -> list[list[int]]:
    """For each role, the nearest roles that it is bound to from above, filled up with itself."""
    parents = defaultdict(list)
    for kind in _SHARES_ROLES:
        for relation in lexicon.relations:
            for parent, child in relation.roles if relation.kind == kind else ():
                parents[child].append(parent)
    ancestors = []
    for role in range(len(lexicon.roles)):
        line = [role]
        for member in line:
            line += [parent for parent in parents[member] if parent not in line]
        ancestors.append((line[1:] + [role] * ANCESTOR_COUNT)[:ANCESTOR_COUNT])
    return ancestors
