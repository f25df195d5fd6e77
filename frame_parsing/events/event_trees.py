"""A window's dependency tree: as lists for the rules that read it, and as paths and spans for the network."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from frame_parsing.decoding.parser_text import SentenceWindow
from frame_parsing.text.segmentation import plain_spelling


class Tree(NamedTuple):
    """A window's words and syntax. Forms and lemmas are in lower case, and the root is its own head."""

    forms: Sequence[str]
    lemmas: Sequence[str]
    tags: Sequence[str]
    labels: Sequence[str]
    heads: Sequence[int]
    people: Sequence[int] = ()  # the nouns that name a person

    @classmethod
    def of(cls, window: SentenceWindow) -> "Tree":
        forms = [plain_spelling(word).lower() for word in window.words]
        return cls(
            forms, [lemma.lower() for lemma in window.lemmas], window.tags, window.labels, window.heads, window.people
        )

    def children(self, word: int, *labels: str) -> list[int]:
        """Return the dependents of a word, or those with one of `labels`. "nsubj" also stands for "nsubj:pass"."""
        found = [child for child, head in enumerate(self.heads) if head == word != child]
        return [child for child in found if not labels or self.is_a(child, *labels)]

    def under(self, word: int) -> list[int]:
        """Return a word and all its descendants, in order."""
        found = [word]
        for member in found:
            found += self.children(member)
        return sorted(found)

    def head_of(self, words: range) -> int:
        """Return the first word of a phrase whose head is outside it, preferring one that is no function word."""
        tops = [word for word in words if self.heads[word] == word or self.heads[word] not in words]
        return min(tops, key=lambda word: self.is_a(word, "case", "mark", "punct", "det"))

    def is_a(self, word: int, *labels: str) -> bool:
        return self.labels[word] in labels or self.labels[word].partition(":")[0] in labels


class Paths(NamedTuple):
    """The path from a predicate to each word: up to their lowest common ancestor, then down. [predicates, words]"""

    ups: Tensor
    downs: Tensor
    last_up: Tensor  # the word from which the last step up is taken
    branch: Tensor  # the word that the first step down leads to; an argument is most often all that hangs on one


def paths(heads: Tensor, windows: Tensor, predicates: Tensor) -> Paths:
    """Trace the paths from each predicate, given by its window and word. `heads` is [windows, words]."""
    words = torch.arange(heads.shape[1], device=heads.device)
    steps = [words.expand_as(heads)]
    while not torch.equal(above := heads.gather(1, steps[-1]), steps[-1]):
        steps.append(above)
    ancestors = torch.stack(steps, -1)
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
