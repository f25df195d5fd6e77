"""The parser's heads for targets and their frames."""

import torch
from torch import Tensor, nn

from frame_parsing.network.parser_config import FrameParserConfig
from frame_parsing.network.parser_inputs import PARTS, Targets
from frame_parsing.network.parser_syntax import IMPOSSIBLE, feed_forward

UNIT_KINDS = ("n", "v", "a", "adv", "prep")
_UNIT_SIZE = 16
# Biases act on logits directly. Scaling them lets them move as fast as the layers beside them.
_BIAS_SCALE = 8.0


def target_vectors(states: Tensor, targets: Targets) -> Tensor:
    """Return the mean state of each target's first and last word, [targets, hidden]."""
    return (states[targets.windows, targets.words[:, 0]] + states[targets.windows, targets.words[:, -1]]) / 2


class TargetHead(nn.Module):
    """Scores whether a word or phrase evokes a frame. Being in the lexicon helps, but is not required."""

    def __init__(self, config: FrameParserConfig) -> None:
        super().__init__()
        size = config.head_size
        self.context = nn.Linear(config.encoder_config.hidden_size, size)
        self.unit = nn.Embedding(config.unit_count, _UNIT_SIZE)
        self.evidence = nn.Linear(_UNIT_SIZE + len(UNIT_KINDS) + 1 + PARTS, size)
        self.output = nn.Sequential(nn.GELU(), nn.Dropout(config.dropout), nn.Linear(size, 1))

    def forward(self, vectors: Tensor, targets: Targets, unit_kinds: Tensor) -> Tensor:
        """Return a logit for each candidate. `unit_kinds` is [targets, units]."""
        is_unit = (targets.units >= 0)[..., None]
        units = (self.unit(targets.units.clamp(min=0)) * is_unit).sum(1) / is_unit.sum(1).clamp(min=1)
        kinds = (nn.functional.one_hot(unit_kinds, len(UNIT_KINDS) + 1) * is_unit).amax(1)
        widths = nn.functional.one_hot((targets.words[:, -1] - targets.words[:, 0]).clamp(max=PARTS - 1), PARTS)
        evidence = torch.cat([units, kinds.to(units), widths.to(units)], -1) * _BIAS_SCALE
        return self.output(self.context(vectors) + self.evidence(evidence)).squeeze(-1).float()


class FrameHead(nn.Module):
    """Scores every frame, partly by its definition, and adds a learned bonus for those that the lexicon lists."""

    def __init__(self, config: FrameParserConfig) -> None:
        super().__init__()
        hidden, size = config.encoder_config.hidden_size, config.head_size
        self.source = nn.Embedding(2, hidden)
        self.query = nn.Sequential(feed_forward(hidden, hidden, config.dropout), nn.Linear(hidden, size))
        self.frame = nn.Embedding(config.frame_count, size)
        self.definition = nn.Linear(config.definition_size, size, bias=False)
        self.kind_bonus = nn.Linear(hidden, len(UNIT_KINDS) + 1)
        # Exemplars were picked to show each sense, so only running text tells how common a sense is.
        self.unit_bonus = nn.Embedding(config.unit_count, 2)

    def forward(
        self,
        vectors: Tensor,
        *,
        units: Tensor,
        unit_kinds: Tensor,
        unit_frames: Tensor,
        definitions: Tensor,
        is_exemplar: Tensor,
    ) -> tuple[Tensor, Tensor]:
        """Return the frames' logits, [targets, frames], and the bonus of each of the `units`, [targets, units]."""
        vectors = vectors + self.source(is_exemplar.long())
        logits = (self.query(vectors) @ (self.frame.weight + self.definition(definitions)).T).float()
        everywhere, in_running_text = self.unit_bonus(units.clamp(min=0)).unbind(-1)
        own = (everywhere + in_running_text * ~is_exemplar[:, None]) * _BIAS_SCALE
        bonus = (self.kind_bonus(vectors).gather(1, unit_kinds).float() + own).masked_fill(units < 0, IMPOSSIBLE)
        best = torch.zeros_like(logits).scatter_reduce(1, unit_frames, nn.functional.softplus(bonus + 3), "amax")
        return logits + best, bonus
