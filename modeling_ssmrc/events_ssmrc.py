"""Our addition to SS-MRC: a score for how an option fits the passage's events.

The paper's fusion reads labels without their words, so it cannot tell who fills a role. The matches have compared them.
"""

import torch
from torch import Tensor, nn

from processors.alignment.event_matches import MATCHES

# A weight must reach several units in a few hundred steps, at the learning rate that suits the context module.
_PACE = 200


class EventBranch(nn.Module):
    """A weight for each of the `MATCHES`. They start at zero."""

    def __init__(self) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.zeros(len(MATCHES)))

    def forward(self, matches: Tensor) -> Tensor:
        """[batch, options, matches] to [batch, options]."""
        return _PACE * (matches * self.weight).sum(-1)
