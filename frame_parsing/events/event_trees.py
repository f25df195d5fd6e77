"""A window's dependency tree, as lists for the rules that read it."""

from collections.abc import Sequence
from typing import NamedTuple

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
