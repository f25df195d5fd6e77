"""Score how an option fits the passage's events. This is not in the paper.

The paper's fusion reads labels without their words, so it cannot tell who fills a role. `event_matches` can.
"""

import torch
from torch import Tensor, nn

from processors.alignment.event_matches import MATCHES

# A weight must reach several units in a few hundred steps, at the learning rate that suits the context module.
_WEIGHT_SCALE = 200


class EventBranch(nn.Module):
    """A weight for each of the `MATCHES`. They start at zero."""

    def __init__(self) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.zeros(len(MATCHES)))

    def forward(self, matches: Tensor) -> Tensor:
        """Return the weighted sum of `matches`, [batch, options, matches], for each option."""
        return _WEIGHT_SCALE * (matches * self.weight).sum(-1)
