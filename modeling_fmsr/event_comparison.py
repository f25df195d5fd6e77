"""Combine each word's state with its flags from `word_flags`, and pool the words. This is not in the paper."""

import torch
from torch import Tensor, nn

from modeling_fmsr.attention_fmsr import max_and_mean
from modeling_fmsr.configuration_fmsr import FMSRConfig
from processors.alignment.word_flags import EVENT_FLAGS, WORD_FLAGS

# A few flags beside hundreds of numbers would be lost at the same scale.
_FLAG_SCALE = 4.0


class EventComparison(nn.Module):
    """Pools the words of a pair by their maximum as well as their mean, since one swapped filler or "not" decides it.

    The last layer also sees c^r, so it can overrule the encoder just where the encoder tends to err.
    """

    def __init__(self, config: FMSRConfig, context_size: int) -> None:
        super().__init__()
        size = self.output_size = config.event_size
        # A processor gives the flags of whatever was parsed, and those of events must not count by accident.
        ignored = () if config.compare_events else EVENT_FLAGS
        self.flag_mask = sum(1 << place for place, flag in enumerate(WORD_FLAGS) if flag not in ignored)
        self.dropout = nn.Dropout(config.dropout)
        self.state = nn.Linear(config.encoder_config.hidden_size, size)
        self.findings = nn.Linear(len(WORD_FLAGS), size)
        self.word = nn.Sequential(nn.GELU(), nn.Linear(size, size), nn.GELU())
        self.pair = nn.Sequential(nn.Linear(4 * size + context_size, size), nn.GELU(), nn.Dropout(config.dropout))

    def forward(self, words: Tensor, states: Tensor, context: Tensor) -> Tensor:
        """Return a vector for each pair, [batch, size].

        Args:
            words: [batch, 2, words, 3]: each word's first token, the token after its last, and its flags as bits.
            states: [batch, 2, words, width], the encoder's states of those tokens.
            context: [batch, width], c^r.
        """
        flags = ((words[..., 2:] & self.flag_mask) >> torch.arange(len(WORD_FLAGS), device=words.device)) & 1
        found = self.state(self.dropout(states)) + self.findings(_FLAG_SCALE * flags.to(states.dtype))
        pooled = max_and_mean(self.word(found), words[..., 1] > 0)
        return self.pair(torch.cat([pooled, self.dropout(context).to(pooled.dtype)], dim=-1))
