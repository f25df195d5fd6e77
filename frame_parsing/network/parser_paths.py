"""Features of a batch of dependency trees: the paths between words, and the arcs that each span cuts."""

from typing import NamedTuple

import torch
from torch import Tensor, nn


class Paths(NamedTuple):
    """The path from a predicate to each word: up to their lowest common ancestor, then down. [predicates, words]"""

    ups: Tensor
    downs: Tensor
    last_up: Tensor  # the word from which the last step up is taken
    branch: Tensor  # the word that the first step down leads to; an argument is most often all that hangs on one


def paths(heads: Tensor, windows: Tensor, predicates: Tensor) -> Paths:
    """Trace the paths from each predicate, given by its window and word. `heads` is [windows, words]."""
    words = torch.arange(heads.shape[1], device=heads.device)
    # Each round doubles the ancestors that are known. A tree from training may have a cycle, so no root is awaited.
    ancestors, jumps = words.expand_as(heads)[..., None], heads
    for _ in range((len(words) - 1).bit_length()):
        ancestors = torch.cat([ancestors, jumps.gather(1, ancestors.flatten(1)).view_as(ancestors)], -1)
        jumps = jumps.gather(1, jumps)
    is_under = torch.zeros(*heads.shape, len(words), device=heads.device).scatter_(2, ancestors, 1.0)
    depths = is_under.sum(-1).long()
    shared = (is_under @ is_under.mT)[windows, predicates].long()
    ups, downs = depths[windows, predicates, None] - shared, depths[windows] - shared
    last_up = ancestors[windows, predicates].gather(1, (ups - 1).clamp(min=0))
    return Paths(ups, downs, last_up, ancestors[windows[:, None], words, (downs - 1).clamp(min=0)])


def crossing_arcs(heads: Tensor, counts: Tensor) -> tuple[Tensor, Tensor]:
    """Count the arcs that leave each span for a head outside it, and those that enter it: [windows, first, last].

    A whole phrase has one and none. Only the words where `counts` is true are counted.
    """
    words = torch.arange(heads.shape[1], device=heads.device)
    arcs = (heads[..., None] == words) & (counts & (heads != words))[..., None]
    sums = nn.functional.pad(arcs.cumsum(1).cumsum(2), (1, 0, 1, 0))
    corners = sums.diagonal(dim1=1, dim2=2)
    inside = corners[:, None, 1:] + corners[:, :-1, None] - sums[:, :-1, 1:] - sums[:, 1:, :-1].mT
    members, dependents = nn.functional.pad(counts.cumsum(1), (1, 0)), sums[:, -1]
    leaving, entering = (total[:, None, 1:] - total[:, :-1, None] - inside for total in (members, dependents))
    return leaving, entering
