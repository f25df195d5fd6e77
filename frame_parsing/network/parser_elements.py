"""The parser's head for frame elements: a distribution over all sets of labelled spans that do not overlap."""

from collections.abc import Iterator
from typing import NamedTuple

import torch
from torch import Tensor, nn

from frame_parsing.network.parser_config import FrameParserConfig
from frame_parsing.network.parser_frames import target_vectors
from frame_parsing.network.parser_inputs import Targets
from frame_parsing.network.parser_syntax import IMPOSSIBLE, Syntax
from modeling_frames.bilstm import BiLSTM

CORE_TYPES = ("Core", "Core-Unexpressed", "Peripheral", "Extra-Thematic")
ANCESTOR_COUNT = 4
_FARTHEST = 24
_KINSHIPS = 6
_OWN_SIZE = 32
# Most spans fill no role, so each boundary starts out unlikely.
_BOUNDARY_PRIOR = -3.0
# Keeps the weight of one span within single precision.
_LARGEST_SCORE = 20.0
# `exp` is slow where it underflows.
_NEGLIGIBLE = -200.0
_WITHOUT_FLOAT64 = ("mps",)


class SpanScores(NamedTuple):
    """Scores of labelled spans: words i to j as role r score `starts[i, r] + ends[j, r] + pairs[i, j]`.

    A set of spans has a probability in proportion to the exponential of its total score: a semi-Markov CRF.
    Each of the three scores must be at most 20.
    """

    starts: Tensor  # [targets, words, roles]
    ends: Tensor  # [targets, words, roles]
    pairs: Tensor  # [targets, words, words]

    def log_partition(self) -> Tensor:
        """Return the logarithm of the sum over all sets of spans, [targets]."""
        return _log_sums_before(self._weights())[:, -1].float()

    def span_probabilities(self) -> Tensor:
        """Return the probability that words i to j fill some role, [targets, words, words]."""
        weights = self._weights()
        before, after = _log_sums_before(weights), _log_sums_before(weights.flip(1, 2).mT).flip(1)
        around = (before[:, :-1, None] - before[:, -1:, None] + after[:, None, 1:]).triu()
        return (around.exp() * weights).float()

    def _weights(self) -> Tensor:
        """Return each span's weight, summed over roles, in the device's best precision: [targets, words, words]."""
        device = self.pairs.device.type
        dtype = torch.float32 if device in _WITHOUT_FLOAT64 else torch.float64
        starts, ends, pairs = (scores.clamp(min=_NEGLIGIBLE).to(dtype).exp() for scores in self)
        with torch.autocast(device, enabled=False):
            return (starts @ ends.mT * pairs).triu()


def _log_sums_before(weights: Tensor) -> Tensor:
    """Solve a[j + 1] = a[j] + sum of a[i] * weights[i, j], from a[0] = 1. Returns log a, [targets, words + 1].

    That is one triangular system for each target, so a GPU takes all the words in a single call.
    """
    length = weights.shape[1]
    steps = nn.functional.pad(weights + torch.eye(length, device=weights.device), (1, 0, 0, 1))
    first = torch.eye(length + 1, 1, dtype=weights.dtype, device=weights.device).expand(len(weights), -1, -1)
    sums = torch.linalg.solve_triangular(-steps.mT, first, upper=False, unitriangular=True).squeeze(-1)
    # The gradient needs room too. A NaN fails this test.
    fits = (sums[:, -1] < torch.finfo(sums.dtype).max ** 0.75).all()
    return sums.log() if fits else _log_sums_word_by_word(weights)


def _log_sums_word_by_word(weights: Tensor) -> Tensor:
    """Run the same recursion where the sums would overflow, by keeping each as a share of the latest."""
    one = weights.new_ones(len(weights), 1)
    shares, growths = one, [one]
    for last, ending_here in enumerate(weights.unbind(2)):
        growths.append(one + (shares * ending_here[:, : last + 1]).sum(1, keepdim=True))
        shares = torch.cat([shares / growths[-1], one], 1)
    return torch.cat(growths, 1).log().cumsum(1)


class RoleVectors(nn.Module):
    """Embeds a role from its name, core type, definition and ancestors, so that rare roles work."""

    names: Tensor
    core_types: Tensor
    ancestors: Tensor

    def __init__(self, config: FrameParserConfig, size: int) -> None:
        super().__init__()
        self.register_buffer("names", torch.zeros(config.role_count, dtype=torch.int32))
        self.register_buffer("core_types", torch.zeros(config.role_count, dtype=torch.int32))
        self.register_buffer("ancestors", torch.zeros(config.role_count, ANCESTOR_COUNT, dtype=torch.int32))
        self.name = nn.Embedding(config.role_name_count, size)
        self.core_type = nn.Embedding(len(CORE_TYPES), size)
        self.own = nn.Embedding(config.role_count, _OWN_SIZE)
        self.details = nn.Linear(_OWN_SIZE + config.definition_size, size)

    def forward(self, roles: Tensor, definitions: Tensor) -> Tensor:
        """Return [..., size] for the ids in `roles`. `definitions` has a row for each role of the lexicon."""
        ancestors = self.ancestors[roles]
        names = self.name(self.names[roles]) + self.name(self.names[ancestors]).mean(-2)
        own = 4 * (self.own(roles) + self.own(ancestors).mean(-2))
        details = self.details(torch.cat([own, definitions[roles] / 4], -1))
        return names + self.core_type(self.core_types[roles]) + details


class ElementHead(nn.Module):
    """Reads the window once for each target, knowing the frame and how each word is related to the target."""

    def __init__(self, config: FrameParserConfig) -> None:
        super().__init__()
        hidden, width = config.encoder_config.hidden_size, 2 * config.element_lstm_size
        self.word = nn.Linear(hidden, width)
        self.target = nn.Linear(hidden, width, bias=False)
        self.frame = nn.Embedding(config.frame_count, _OWN_SIZE)
        self.frame_details = nn.Linear(_OWN_SIZE + config.definition_size + width, width, bias=False)
        self.source = nn.Embedding(2, width)
        self.distance = nn.Embedding(2 * _FARTHEST + 2, width)
        self.kinship = nn.Linear(_KINSHIPS, width, bias=False)
        self.dependency = nn.Embedding(len(config.dependency_labels) + 1, width)
        self.norm = nn.LayerNorm(width)
        self.dropout = nn.Dropout(config.dropout)
        self.reader = BiLSTM(width, config.element_lstm_size, layers=config.element_lstm_layers, dropout=config.dropout)
        self.roles = RoleVectors(config, width)
        self.boundaries = nn.Sequential(nn.Linear(width, width), nn.GELU())
        self.pair = nn.Linear(width, 2 * config.label_size)

    def forward(
        self,
        states: Tensor,
        mask: Tensor,
        syntax: Syntax | None,
        targets: Targets,
        *,
        frames: Tensor,
        roles: Tensor,
        definitions: Tensor,
        is_exemplar: Tensor,
    ) -> SpanScores:
        """Score spans. `frames` is [targets]; `roles`, [targets, roles], holds each frame's roles and then -1."""
        frame_count = self.frame.num_embeddings
        is_role = (roles >= 0)[:, None]
        distinct_roles, places = roles.clamp(min=0).unique(return_inverse=True)
        role_vectors = nn.functional.embedding(places, self.roles(distinct_roles, definitions[frame_count:]))
        mean_role = (is_role.to(role_vectors.dtype) @ role_vectors).squeeze(1) / is_role.sum(-1).clamp(min=1)
        frame_details = torch.cat([4 * self.frame(frames), definitions[frames] / 4, mean_role], -1)
        condition = self.target(target_vectors(states, targets)) + self.frame_details(frame_details)

        words = self.word(states)
        if syntax is not None:
            words = words + 4 * self.dependency(syntax.labels.argmax(-1))
        inputs = words.index_select(0, targets.windows) + (condition + self.source(is_exemplar.long()))[:, None]
        inputs = inputs + 8 * self.distance(_distances(targets.words, states.shape[1]))
        if syntax is not None:
            inputs = inputs + 8 * self.kinship(_kinships(syntax.arcs.detach(), mask, targets).to(inputs.dtype))
        inputs = self.dropout(self.norm(inputs))
        is_word = mask[targets.windows]
        read = self.dropout(self.reader(inputs, is_word.sum(1)) * 2 + inputs / 2)

        starts, ends = boundary_scores(self.boundaries(read), role_vectors, is_word[..., None] & is_role)
        as_first, as_last = self.pair(read).chunk(2, -1)
        return SpanScores(starts, ends, bounded(as_first @ as_last.mT / 4))


def boundary_scores(words: Tensor, roles: Tensor, is_possible: Tensor) -> Iterator[Tensor]:
    """Score each word as the start, and then as the end, of each role: twice [targets, words, roles]."""
    for word_half, role_half in zip(words.chunk(2, -1), roles.chunk(2, -1), strict=True):
        yield bounded(word_half @ role_half.mT + _BOUNDARY_PRIOR).masked_fill(~is_possible, IMPOSSIBLE)


def bounded(scores: Tensor) -> Tensor:
    return _LARGEST_SCORE * torch.tanh(scores.float() / _LARGEST_SCORE)


def _distances(target_words: Tensor, length: int) -> Tensor:
    """Bucket each word's distance from the target, [targets, words]. The target's own words get the last bucket."""
    positions = torch.arange(length, device=target_words.device)
    distances = positions - positions.clamp(target_words[:, :1], target_words[:, -1:])
    is_target = (positions[:, None] == target_words[:, None]).any(-1)
    return torch.where(is_target, 2 * _FARTHEST + 1, distances.clamp(-_FARTHEST, _FARTHEST) + _FARTHEST)


def _kinships(arcs: Tensor, mask: Tensor, targets: Targets) -> Tensor:
    """Return how likely each word is the target's child, parent, sibling and so on: [targets, words, kinships]."""
    up = arcs.softmax(-1) * mask[..., None] * (1 - torch.eye(arcs.shape[1], device=arcs.device))
    up_twice = up @ up
    kinships = up.mT, up, up @ up.mT, up_twice.mT, up_twice, up_twice @ up.mT
    return torch.stack([kinship[targets.windows, targets.words[:, 0]] for kinship in kinships], -1)
