"""One vector for each frame and role, from its definition (FMSR, equations 2 and 3)."""

import torch
from torch import Tensor, nn


class DefinitionVectors(nn.Module):
    """The table of vectors. Ids count from 1, and 0, which is padding, gives zeros."""

    weight: Tensor

    def __init__(self, count: int, size: int, *, trainable: bool) -> None:
        super().__init__()
        # As a buffer, it stays frozen whatever loads or wraps the model.
        self.weight = (nn.Parameter if trainable else nn.Buffer)(torch.empty(count, size))

    def forward(self, ids: Tensor) -> Tensor:
        return nn.functional.embedding((ids - 1).clamp(min=0), self.weight) * (ids > 0)[..., None]
