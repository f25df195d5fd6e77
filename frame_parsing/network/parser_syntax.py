"""The parser's heads for parts of speech, lemmas and dependencies (Dozat and Manning 2017)."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from frame_parsing.network.parser_config import FrameParserConfig

_FARTHEST_HEAD = 16
IMPOSSIBLE = -1e4


def feed_forward(input_size: int, output_size: int, dropout: float) -> nn.Sequential:
    return nn.Sequential(nn.Linear(input_size, output_size), nn.GELU(), nn.Dropout(dropout))


class Syntax(NamedTuple):
    """The logits of the syntax heads. A word whose head is itself is the root."""

    arcs: Tensor  # [windows, dependents, heads]
    labels: Tensor  # [windows, words, labels], for the arcs that were given or else the best ones
    parts_of_speech: Tensor  # [windows, words, tags]
    lemma_rules: Tensor  # [windows, words, rules]


class SyntaxHead(nn.Module):
    def __init__(self, config: FrameParserConfig) -> None:
        super().__init__()
        hidden, size = config.encoder_config.hidden_size, config.head_size
        self.as_dependent = nn.Sequential(feed_forward(hidden, size, config.dropout), nn.Linear(size, size))
        self.as_head = feed_forward(hidden, size, config.dropout)
        self.distance = nn.Linear(size, 2 * _FARTHEST_HEAD + 1)
        self.label_dependent = nn.Linear(hidden, size)
        self.label_head = nn.Linear(hidden, size)
        self.label_distance = nn.Embedding(2 * _FARTHEST_HEAD + 1, size)
        self.label = nn.Sequential(
            nn.GELU(), nn.Dropout(config.dropout), nn.Linear(size, len(config.dependency_labels))
        )
        self.part_of_speech = nn.Linear(hidden, len(config.parts_of_speech))
        self.lemma_rule = nn.Linear(hidden, len(config.lemma_rules))

    def forward(self, states: Tensor, mask: Tensor) -> Syntax:
        """Score the syntax. `states` is [windows, words, hidden] and `mask` [windows, words]."""
        positions = torch.arange(states.shape[1], device=states.device)
        dependents = self.as_dependent(states)
        distances = _bucket(positions - positions[:, None]).expand(len(states), -1, -1)
        arcs = dependents @ self.as_head(states).mT + self.distance(dependents).gather(-1, distances)
        arcs = arcs.float().masked_fill(~mask[:, None], IMPOSSIBLE)
        labels = self.label_arcs(states, arcs.argmax(-1))
        return Syntax(arcs, labels, self.part_of_speech(states), self.lemma_rule(states))

    def label_arcs(self, states: Tensor, heads: Tensor) -> Tensor:
        """Return label logits, [windows, words, labels], for the arcs to `heads`, [windows, words]."""
        rows = torch.arange(len(states), device=states.device)[:, None]
        distances = _bucket(heads - torch.arange(heads.shape[1], device=states.device))
        both = self.label_dependent(states) + self.label_head(states)[rows, heads]
        return self.label(both + self.label_distance(distances))


def _bucket(distances: Tensor) -> Tensor:
    return distances.clamp(-_FARTHEST_HEAD, _FARTHEST_HEAD) + _FARTHEST_HEAD
