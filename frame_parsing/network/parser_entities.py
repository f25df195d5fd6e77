"""The parser's head for coreference. It ranks antecedents by their head words (Dobrovolskii 2021)."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from frame_parsing.network.parser_config import FrameParserConfig
from frame_parsing.network.parser_syntax import IMPOSSIBLE

TRAIT_ROWS = 4096
PAIR_FEATURES = 74
# A mention is a "he", a "she", an "it" or a "they".
GENDERS = 4
# The cosines of words are small beside the other features.
_LIKENESS_SCALE = 5


class MentionBatch(NamedTuple):
    states: Tensor  # [mentions, 3, hidden]
    tokens: Tensor  # [mentions, 2, 2]: the first and last token of two words
    traits: Tensor  # [mentions, traits]


class MentionPairs(NamedTuple):
    anaphors: Tensor  # [anaphors]
    candidates: Tensor  # [anaphors, candidates], the latest first; a gap is -1
    features: Tensor  # [pairs, PAIR_FEATURES], for each candidate that is no gap


class MentionVectors(NamedTuple):
    as_anaphor: Tensor  # [mentions, size]
    as_antecedent: Tensor  # [mentions, size]
    meaning: Tensor  # [mentions, size / 2]
    noun: Tensor  # [mentions, embedding]: a unit vector, close to those of its synonyms
    state: Tensor  # [mentions, hidden]: a unit vector, for the head word in its sentence
    genders: Tensor  # [mentions, GENDERS], as logits
    is_new: Tensor  # [mentions]: the logit of having no antecedent


class EntityHead(nn.Module):
    def __init__(self, config: FrameParserConfig, embedding_size: int) -> None:
        super().__init__()
        size = config.entity_size
        self.dropout = nn.Dropout(config.dropout)
        self.state = nn.Linear(3 * config.encoder_config.hidden_size, size)
        self.spelling = nn.Linear(2 * embedding_size, size)
        self.traits = nn.Embedding(TRAIT_ROWS, size)
        self.mention = nn.Linear(size, 2 * size + size // 2 + GENDERS + 1)
        self.pair = nn.Linear(size // 2 + PAIR_FEATURES + 6, size)
        self.score = nn.Sequential(nn.ReLU(), nn.Linear(size, size // 2), nn.ReLU(), nn.Linear(size // 2, 1))

    def read(self, mentions: MentionBatch, embeddings: nn.Module) -> MentionVectors:
        """Return the mentions' vectors. The encoder's word `embeddings` tell a name's gender better than its states."""
        dtype = self.state.weight.dtype
        spellings = nn.functional.normalize(embeddings(mentions.tokens).sum(2), dim=-1).to(dtype)
        hidden = self.state(self.dropout(mentions.states.flatten(1).to(dtype)))
        hidden = hidden + self.spelling(self.dropout(spellings.flatten(1) * spellings[0].numel() ** 0.5))
        hidden = self.dropout((hidden + self.traits(mentions.traits).sum(1)).relu())
        size = hidden.shape[1]
        first, second, meaning, genders, is_new = self.mention(hidden).split([size, size, size // 2, GENDERS, 1], -1)
        state = nn.functional.normalize(mentions.states[:, 0].to(dtype), dim=-1)
        return MentionVectors(first, second, meaning, spellings[:, 1], state, genders, is_new[:, 0])

    def forward(self, vectors: MentionVectors, pairs: MentionPairs) -> Tensor:
        """Return the logits of the antecedents, [anaphors, 1 + candidates]. The first is that of having none."""
        is_pair = pairs.candidates >= 0
        anaphors, candidates = pairs.anaphors[:, None].expand_as(is_pair)[is_pair], pairs.candidates[is_pair]
        genders = vectors.genders.softmax(-1)
        agrees = (genders[pairs.anaphors, None] * genders[pairs.candidates]).sum(-1) * is_pair
        # How many of the nearer candidates agree too.
        rivals = (agrees.cumsum(1) - agrees).clamp(min=0)
        agreement = torch.stack([agrees, rivals.log1p(), agrees / (1 + rivals), (agrees + 0.01).log()], -1)[is_pair]
        cosines = [(unit[anaphors] * unit[candidates]).sum(-1) for unit in (vectors.noun, vectors.state)]
        likeness = _LIKENESS_SCALE * torch.stack(cosines, -1)
        meaning = vectors.meaning.index_select(0, anaphors) * vectors.meaning.index_select(0, candidates)
        hidden = self.pair(torch.cat([meaning, pairs.features.to(meaning.dtype), agreement, likeness], -1))
        hidden = (
            hidden + vectors.as_anaphor.index_select(0, anaphors) + vectors.as_antecedent.index_select(0, candidates)
        )
        scores = torch.full_like(agrees, IMPOSSIBLE).masked_scatter(is_pair, self.score(hidden))
        return torch.cat([vectors.is_new[pairs.anaphors, None], scores], 1).float()
