"""The parser's head for events: which words are predicates, in which sense, and with which arguments."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from frame_parsing.lexicon.rolesets import MODIFIERS
from frame_parsing.network.parser_config import FrameParserConfig
from frame_parsing.network.parser_elements import SpanScores, boundary_scores, bounded
from frame_parsing.network.parser_paths import Paths, crossing_arcs, paths
from frame_parsing.network.parser_syntax import IMPOSSIBLE
from modeling_frames.bilstm import BiLSTM

NUMBERED = tuple(f"ARG{number}" for number in range(7))
# C- continues an argument, and R- is a relative pronoun that stands for one.
LABELS = (*NUMBERED, *MODIFIERS, "C-ARG0", "C-ARG1", "C-ARG2", "R-ARG0", "R-ARG1", "R-ARG2", "R-ARGM-LOC", "R-ARGM-TMP")
ALIAS_KINDS = "vnjm"
NO_ROLESET = -1
TRAIT_COUNT = 4096
# The most words that may part a verb from its particle.
LONGEST_GAP = 6
_FARTHEST_WORD = 12
_MOST_UPS, _MOST_DOWNS, _MOST_CROSSINGS = 3, 2, 3
_TRAIT_SIZE, _SENSE_SIZE, _ROLESET_SIZE, _PAIR_SIZE = 32, 16, 8, 32
# Scaling up small tables lets them move as fast as the layers beside them.
_TABLE_SCALE = 4.0


class TreeBatch(NamedTuple):
    states: Tensor  # [windows, words, hidden]
    mask: Tensor  # [windows, words], as are the rest
    heads: Tensor
    labels: Tensor
    tags: Tensor
    alias_kinds: Tensor  # a bit for each of ALIAS_KINDS that the lexicon lists the word as


class Predicates(NamedTuple):
    windows: Tensor  # [predicates]
    words: Tensor


class SenseBatch(NamedTuple):
    rolesets: Tensor  # [predicates, senses], filled up with NO_ROLESET
    kinds: Tensor
    last_words: Tensor


class _Table(nn.Embedding):
    def reset_parameters(self) -> None:
        nn.init.normal_(self.weight, std=0.02)

    def forward(self, input: Tensor) -> Tensor:
        return nn.functional.embedding(input, self.weight) * _TABLE_SCALE


class PredicateHead(nn.Module):
    def __init__(self, config: FrameParserConfig) -> None:
        super().__init__()
        size = config.event_lstm_size
        self.word = nn.Linear(config.encoder_config.hidden_size, size)
        self.label = _Table(len(config.dependency_labels), size)
        self.tag = _Table(len(config.parts_of_speech), size)
        self.alias_kinds = _Table(2 ** len(ALIAS_KINDS), size)
        self.output = nn.Sequential(nn.GELU(), nn.Linear(size, 1))

    def forward(self, trees: TreeBatch) -> Tensor:
        """Return the logit that each word is a predicate, [windows, words]."""
        known = self.label(trees.labels) + self.tag(trees.tags) + self.alias_kinds(trees.alias_kinds)
        return self.output(self.word(trees.states) + known).squeeze(-1).masked_fill(~trees.mask, IMPOSSIBLE)


class SenseHead(nn.Module):
    """Chooses among the rolesets that the lexicon lists for a word, or for a phrase that it opens."""

    def __init__(self, config: FrameParserConfig) -> None:
        super().__init__()
        size = config.event_lstm_size
        self.word = nn.Linear(config.encoder_config.hidden_size, size)
        self.dependents = _Table(len(config.dependency_labels), size)
        self.query = nn.Sequential(nn.GELU(), nn.Linear(size, _SENSE_SIZE + _TRAIT_SIZE))
        self.sense = _Table(config.roleset_count, _SENSE_SIZE)
        self.bias = _Table(config.roleset_count, 1)
        self.kind = _Table(len(config.parts_of_speech), len(ALIAS_KINDS))
        self.particle = _Table(len(config.dependency_labels), 2)
        self.gap = _Table(LONGEST_GAP + 2, 1)

    def forward(self, trees: TreeBatch, predicates: Predicates, senses: SenseBatch, roles: Tensor) -> Tensor:
        """Return logits, [predicates, senses]. `roles`, [predicates, senses, trait size], sums up their roles."""
        windows, words = predicates.windows[:, None], predicates.words[:, None]
        is_dependent = (trees.heads[predicates.windows] == words) & trees.mask[predicates.windows]
        dependents = (self.dependents(trees.labels[predicates.windows]) * is_dependent[..., None]).sum(1)
        query = self.query(self.word(trees.states[predicates]) + dependents)
        rolesets = senses.rolesets.clamp(min=0)
        logits = (torch.cat([self.sense(rolesets), roles], -1) @ query[..., None] + self.bias(rolesets)).squeeze(-1)

        hangs_on_word = trees.heads[windows, senses.last_words] == words
        particle = self.particle(trees.labels[windows, senses.last_words]).gather(2, hangs_on_word.long()[..., None])
        gaps = (senses.last_words - words).clamp(0, LONGEST_GAP + 1)
        phrase = (particle + self.gap(gaps)).squeeze(-1) * (gaps > 0)
        fit = self.kind(trees.tags[predicates]).gather(1, senses.kinds) + phrase
        return (logits + 2 * fit).masked_fill(senses.rolesets == NO_ROLESET, IMPOSSIBLE)


class ArgumentHead(nn.Module):
    """Reads the window once for each predicate, knowing its roles and the path through the tree to each word."""

    def __init__(self, config: FrameParserConfig) -> None:
        super().__init__()
        hidden, width = config.encoder_config.hidden_size, 2 * config.event_lstm_size
        labels = len(config.dependency_labels)
        self.punctuation = [i for i, label in enumerate(config.dependency_labels) if label == "punct"]
        self.word = nn.Linear(hidden, 2 * width)
        self.predicate = nn.Linear(2 * hidden + len(NUMBERED) * _TRAIT_SIZE + _ROLESET_SIZE, width, bias=False)
        self.own = _Table(config.roleset_count + 1, _ROLESET_SIZE)
        self.label = _Table(labels, width)
        self.tag = _Table(len(config.parts_of_speech), width)
        # The counts of the values that `_path_features` gives.
        levels = _MOST_UPS + 1
        counts = [2 * _FARTHEST_WORD + 1, levels * (_MOST_DOWNS + 1) * 4, 4 * labels, levels * labels]
        self.offsets = [sum(counts[:place]) for place in range(len(counts))]
        self.path = nn.EmbeddingBag(sum(counts), width, mode="sum")
        nn.init.normal_(self.path.weight, std=0.05)
        self.norm = nn.LayerNorm(width)
        self.dropout = nn.Dropout(config.dropout)
        self.reader = BiLSTM(width, config.event_lstm_size, layers=config.event_lstm_layers)
        self.boundaries = nn.Sequential(nn.Linear(width, width), nn.GELU())
        self.roles = _Table(len(LABELS), width)
        self.numbered_roles = nn.Linear(_TRAIT_SIZE + _ROLESET_SIZE, width, bias=False)
        self.pair = nn.Linear(width, 2 * _PAIR_SIZE)
        self.crossings = _Table((_MOST_CROSSINGS + 1) ** 2, 1)

    def forward(self, trees: TreeBatch, predicates: Predicates, rolesets: Tensor, roles: Tensor) -> SpanScores:
        """Score spans. `rolesets` is [predicates], and `roles` [predicates, numbered roles, trait size]."""
        windows, own = predicates.windows, self.own(rolesets + 1)
        way = paths(trees.heads, *predicates)
        as_word, as_branch = self.word(trees.states).chunk(2, -1)
        as_word = as_word + self.label(trees.labels) + self.tag(trees.tags)
        governors = trees.states[windows, trees.heads[predicates]]
        condition = self.predicate(torch.cat([trees.states[predicates], governors, roles.flatten(1), own], -1))
        branches = nn.functional.embedding(windows[:, None] * as_word.shape[1] + way.branch, as_branch.flatten(0, 1))
        inputs = as_word.index_select(0, windows) + branches + condition[:, None]
        features = self._path_features(way, trees.labels[windows], predicates.words)
        inputs = self.norm(inputs + _TABLE_SCALE * self.path(features.flatten(0, 1)).view_as(inputs))
        is_word = trees.mask[windows]
        read = self.dropout(self.reader(inputs, is_word.sum(1)) * 2 + inputs / 2)

        numbered = self.numbered_roles(torch.cat([roles, own[:, None].expand(-1, len(NUMBERED), -1)], -1))
        role_vectors = self.roles.weight * 2 + nn.functional.pad(numbered, (0, 0, 0, len(LABELS) - len(NUMBERED)))
        starts, ends = boundary_scores(self.boundaries(read), role_vectors, is_word[..., None])
        as_first, as_last = self.pair(read).chunk(2, -1)
        pairs = bounded(as_first @ as_last.mT / 4 + self._phrase_scores(trees).index_select(0, windows))
        offsets = torch.arange(is_word.shape[1], device=windows.device) - predicates.words[:, None]
        holds_predicate = (offsets <= 0)[:, :, None] & (offsets >= 0)[:, None]
        return SpanScores(starts, ends, pairs.masked_fill(holds_predicate, IMPOSSIBLE))

    def _path_features(self, way: Paths, labels: Tensor, predicates: Tensor) -> Tensor:
        """Return each word's distance, path shape, first label down and last label up: [predicates, words, 4]."""
        distances = torch.arange(labels.shape[1], device=labels.device) - predicates[:, None]
        ups, downs = way.ups.clamp(max=_MOST_UPS), way.downs.clamp(max=_MOST_DOWNS)
        opens, closes = (way.branch != way.branch.roll(shift, 1) for shift in (1, -1))
        opens[:, 0] = closes[:, -1] = True
        features = (
            distances.clamp(-_FARTHEST_WORD, _FARTHEST_WORD) + _FARTHEST_WORD,
            (ups * (_MOST_DOWNS + 1) + downs) * 4 + opens * 2 + closes,
            labels.gather(1, way.branch) * 4 + torch.where(downs > 0, ups.clamp(max=2), 3),
            labels.gather(1, way.last_up) * (_MOST_UPS + 1) + ups,
        )
        return torch.stack([feature + offset for feature, offset in zip(features, self.offsets, strict=True)], -1)

    def _phrase_scores(self, trees: TreeBatch) -> Tensor:
        """Score each span by the dependency arcs that it cuts, [windows, first, last]."""
        counts = trees.mask & ~torch.isin(trees.labels, trees.labels.new_tensor(self.punctuation))
        leaving, entering = (cut.clamp(0, _MOST_CROSSINGS) for cut in crossing_arcs(trees.heads, counts))
        return self.crossings(leaving * (_MOST_CROSSINGS + 1) + entering).squeeze(-1)


class EventHead(nn.Module):
    """Scores predicates, senses and arguments. A role is read from its description, so unseen rolesets work."""

    def __init__(self, config: FrameParserConfig) -> None:
        super().__init__()
        self.traits = nn.EmbeddingBag(TRAIT_COUNT, _TRAIT_SIZE, mode="sum", padding_idx=0)
        nn.init.normal_(self.traits.weight, std=0.05)
        self.predicate_head = PredicateHead(config)
        self.sense_head = SenseHead(config)
        self.argument_head = ArgumentHead(config)

    def score_senses(self, trees: TreeBatch, predicates: Predicates, senses: SenseBatch, traits: Tensor) -> Tensor:
        """Score each predicate's senses. `traits` are those of the distinct rolesets of `senses`, ascending."""
        places = senses.rolesets.unique(return_inverse=True)[1]
        return self.sense_head(trees, predicates, senses, nn.functional.embedding(places, self._roles(traits).mean(1)))

    def score_arguments(self, trees: TreeBatch, predicates: Predicates, rolesets: Tensor, traits: Tensor) -> SpanScores:
        return self.argument_head(trees, predicates, rolesets, self._roles(traits))

    def _roles(self, traits: Tensor) -> Tensor:
        return 2 * self.traits(traits.flatten(0, 1)).unflatten(0, traits.shape[:2])
