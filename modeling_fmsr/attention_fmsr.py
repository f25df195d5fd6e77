"""FMSR's two attentions over structures: between the texts, and within each."""

import torch
from torch import Tensor, nn


def masked_softmax(scores: Tensor, mask: Tensor, dim: int) -> Tensor:
    return scores.masked_fill(~mask, torch.finfo(scores.dtype).min).softmax(dim)


def max_and_mean(vectors: Tensor, exists: Tensor) -> Tensor:
    """Pool each text's `vectors`, [batch, 2, items, size], that exist, [batch, 2, items], into [batch, 4 * size]."""
    exists = exists[..., None]
    means = (vectors * exists).sum(2) / exists.sum(2).clamp(min=1)
    return torch.cat([vectors.masked_fill(~exists, -1).amax(2), means], dim=-1).flatten(1)


class CoAttention(nn.Module):
    """Equations 7-12: each structure becomes a mix of the other text's structures.

    φ(P, Q) = (W^g P + b^g)^T Q,  S = softmax(φ) over Q's structures,  U^p = Q S^T;  and U^q with P and Q exchanged.
    """

    def __init__(self, size: int) -> None:
        super().__init__()
        self.gate = nn.Linear(size, size)

    def forward(self, structures: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """Return U, in the shape of `structures`, and S, [batch, 2, structures, the other text's structures].

        `structures` is [batch, 2, structures, size], and `mask` is [batch, 2, structures].
        """
        others, others_mask = structures.flip(1), mask.flip(1)
        affinities = self.gate(structures) @ others.mT  # Equations 7-8
        weights = masked_softmax(affinities, others_mask[:, :, None], dim=-1)  # Equations 9-10
        return weights @ others, weights  # Equations 11-12


class SourceToToken(nn.Module):
    """Equations 13-18: a text's structures become one vector, with a weight for each feature of each structure.

    f(u_i) = W^T ELU(W_k u_i + b),  a = softmax(f) over i,  Ũ = Σ a_i ⊙ u_i;  k is 1 or 2, by the text.
    """

    def __init__(self, size: int) -> None:
        super().__init__()
        self.first = nn.Linear(size, size)  # W_1, and the b that both texts share
        self.second = nn.Linear(size, size, bias=False)
        self.score = nn.Linear(size, size, bias=False)

    def forward(self, structures: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """Return Ũ, [batch, 2, size], and a, in the shape of `structures`: [batch, 2, structures, size]."""
        hidden = torch.stack([self.first(structures[:, 0]), self.second(structures[:, 1]) + self.first.bias], dim=1)
        scores = self.score(nn.functional.elu(hidden))  # Equations 13 and 16
        weights = masked_softmax(scores, mask[..., None], dim=2)  # Equations 14 and 17
        return (weights * structures).sum(2), weights  # Equations 15 and 18
