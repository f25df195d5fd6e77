"""Decodes scores into dependency trees, and into targets and spans that do not overlap."""

from collections.abc import Iterator
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor

from frame_parsing.network.parser_elements import SpanScores

T = TypeVar("T")
# More than any tree can gain, so that the best tree has one root.
_ROOT_COST = 1e4
# Targets times words that a head for spans reads at once. It bounds memory, and stays within a CPU's cache.
_SPAN_POSITIONS = {"cpu": 4096, "cuda": 131_072}


def span_batches(targets: list[T], states: Tensor) -> Iterator[list[T]]:
    """Split the targets of a batch, whose states are [windows, words, hidden], into groups that fit a span head."""
    size = max(_SPAN_POSITIONS.get(states.device.type, _SPAN_POSITIONS["cpu"]) // states.shape[1], 1)
    return (targets[start : start + size] for start in range(0, len(targets), size))


def best_trees(arcs: Tensor, mask: Tensor) -> Tensor:
    """Return each word's head in the best tree, [windows, words]. The one root is its own head."""
    arcs, mask = arcs.cpu(), mask.cpu()
    heads = arcs.argmax(-1)
    tops = heads
    for _ in range(heads.shape[1].bit_length()):
        tops = tops.gather(1, tops)
    root = tops[:, :1]
    is_tree = ((tops == root) | ~mask).all(1) & (heads.gather(1, root) == root).squeeze(1)
    for row in (~is_tree).nonzero().flatten().tolist():
        length = int(mask[row].sum())
        heads[row, :length] = torch.from_numpy(best_tree(arcs[row, :length, :length].numpy()))
    return heads


def best_tree(arcs: np.ndarray) -> np.ndarray:
    """Return the heads of the best tree with one root. `arcs` is [dependents, heads], with roots on its diagonal."""
    count = len(arcs)
    graph = np.full((count + 1, count + 1), -np.inf)
    graph[1:, 1:] = np.nan_to_num(arcs)
    graph[1:, 0] = graph.diagonal()[1:]
    np.fill_diagonal(graph, -np.inf)
    heads = _chu_liu_edmonds(graph)[1:] - 1
    if (heads < 0).sum() > 1:
        graph[:, 0] -= _ROOT_COST
        heads = _chu_liu_edmonds(graph)[1:] - 1
    return np.where(heads < 0, np.arange(count), heads)


def _chu_liu_edmonds(graph: np.ndarray) -> np.ndarray:
    """Return the heads of the best tree under node 0, by contracting each cycle of best arcs and then opening it."""
    heads = graph.argmax(1)
    cycle = np.array(_find_cycle(heads.tolist()), int)
    if not len(cycle):
        return heads
    rest = np.delete(np.arange(len(graph)), cycle)
    entering = graph[cycle][:, rest] - graph[cycle, heads[cycle]][:, None]
    leaving = graph[rest][:, cycle]
    contracted = np.full((len(rest) + 1, len(rest) + 1), -np.inf)
    contracted[:-1, :-1], contracted[-1, :-1], contracted[:-1, -1] = (
        graph[rest][:, rest],
        entering.max(0),
        leaving.max(1),
    )
    solved = _chu_liu_edmonds(contracted)
    heads[rest] = np.where(solved[:-1] == len(rest), cycle[leaving.argmax(1)], rest[solved[:-1] % len(rest)])
    heads[cycle[entering[:, solved[-1]].argmax()]] = rest[solved[-1]]
    return heads


def _find_cycle(heads: list[int]) -> list[int]:
    rooted = {0}
    for node in range(1, len(heads)):
        path: list[int] = []
        while node not in rooted:
            if node in path:
                return path[path.index(node) :]
            path.append(node)
            node = heads[node]
        rooted.update(path)
    return []


def best_targets(windows: Tensor, words: Tensor, probabilities: Tensor, threshold: float) -> Tensor:
    """Return the rows of the candidates that reach the threshold. Of two that share a word, the likelier stays."""
    rows = (probabilities >= threshold).nonzero().flatten()
    rows = rows[probabilities[rows].argsort(descending=True, stable=True)]
    width = int(words.max()) + 1
    places = windows[rows, None] * width + words[rows]
    ranks = torch.arange(len(rows), device=rows.device)[:, None].expand_as(places)
    owners = rows.new_zeros((int(windows.max()) + 1) * width)
    owners.scatter_reduce_(0, places.flatten(), ranks.flatten(), "amin", include_self=False)
    return rows[(owners[places] == ranks).all(1)]


def best_spans(scores: SpanScores, threshold: float) -> Iterator[tuple[int, int, int, int, float]]:
    """Yield (target, first word, last word, role, probability) for likely spans. A target's spans never overlap."""
    filled = scores.span_probabilities()
    targets, firsts, lasts = (filled >= threshold).nonzero(as_tuple=True)
    shares, roles = (scores.starts[targets, firsts] + scores.ends[targets, lasts]).softmax(-1).max(-1)
    probabilities = filled[targets, firsts, lasts] * shares
    order = probabilities.argsort(descending=True, stable=True)[: int((probabilities >= threshold).sum())]
    taken = [0] * len(filled)
    columns = (column[order].tolist() for column in (targets, firsts, lasts, roles, probabilities))
    for target, first, last, role, probability in zip(*columns, strict=True):
        covered = (2 << last) - (1 << first)
        if not taken[target] & covered:
            taken[target] |= covered
            yield target, first, last, role, probability
