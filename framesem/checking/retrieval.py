"""Which sentences of a source bear on a sentence of a claim."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from nltk.stem.snowball import EnglishStemmer

from frame_parsing.text.quantities import Quantities
from frame_parsing.text.segmentation import plain_spelling, split_words
from framesem.checking.sentences import Sentence, sentences_of
from processors.term_index import TermIndex

Embed = Callable[[Sequence[str]], np.ndarray]
Premise = tuple[Sentence, ...]

_FUNCTION_WORDS = frozenset(
    "a an the and or but if of to in on at by for from with as into about up out than then so also not no n't 's "  # noqa: SIM905
    "is are was were be been being am has have had do does did will would shall should can could may might must "
    "it its this that these those there he she they we you i him her them us his their our your my "
    "who whom which what when where".split()
)
# A sentence's closeness is the share of the claim's words that it holds, and so much of their cosine.
_COSINE_WEIGHT = 0.5
# In the choice of a further sentence: its closeness to the whole claim, against the claim's words that it adds.
_CLOSENESS_WEIGHT = 0.25
_MOST_JOINED = 3
_stem = lru_cache(100_000)(EnglishStemmer().stem)


class Passages(NamedTuple):
    """The premises are short, because each sentence that does not bear on a claim makes an NLI model less sure.

    1. The closest sentence. `similarity` is its cosine with the claim.
    2. That, and the one that adds most of the claim's other words, wherever it is. Each has the one it leans back on.
    3. Those two alone, and a third that adds still more.
    4. The second closest sentence, in case the first only looks the part.
    """

    premises: tuple[Premise, ...]
    similarity: float


class Source:
    """A source's sentences, indexed by their stems and by their embeddings, which have unit length."""

    def __init__(self, text: str, embed: Embed) -> None:
        self.sentences = sentences_of(text)
        texts = [sentence.text for sentence in self.sentences]
        self._vectors, self._quantities = embed(texts), Quantities(" ".join(texts))
        self._index = TermIndex(map(_terms, texts))

    def passages(self, claim: str, vector: np.ndarray) -> Passages:
        if not self.sentences:
            return Passages((), 0.0)
        lacking = _terms(claim)
        rarity = {term: self._index.idf(term) for term in lacking}
        total = sum(rarity.values())

        def shares(terms: Collection[str]) -> np.ndarray:
            """For each sentence, the share of the claim that it holds in these terms."""
            return self._index.scores({term: rarity[term] / total for term in terms})

        cosines = self._vectors @ vector
        closeness = shares(lacking) + _COSINE_WEIGHT * cosines
        ranked = np.argsort(-closeness, kind="stable")[:2].tolist()
        chosen = ranked[:1]
        while len(chosen) < _MOST_JOINED:
            lacking -= _terms(self.sentences[chosen[-1]].text)
            if not (added := shares(lacking)).any():
                break
            chosen.append(int(np.where(added > 0, added + _CLOSENESS_WEIGHT * closeness, -np.inf).argmax()))
        first, two, three, second = map(self._in_order, (chosen[:1], chosen[:2], chosen, ranked[-1:]))
        return Passages((first, self.in_context(two), three, second), float(cosines[chosen[0]]))

    def gives_another_number(self, claim: str, premise: Premise) -> bool:
        """Whether the claim has a number that is nowhere in the source, and the premise one that the claim lacks."""
        stated = Quantities(claim)
        is_new = any(one.in_digits and not one.hedge and one not in self._quantities for one in stated)
        given = Quantities(" ".join(sentence.text for sentence in premise))
        return is_new and any(one.in_digits and one not in stated for one in given)

    def in_context(self, premise: Premise) -> Premise:
        """With the sentences that its own lean back on."""
        indices = [bisect_left(self.sentences, sentence.start, key=attrgetter("start")) for sentence in premise]
        return self._in_order(indices + [index - 1 for index in indices if index and self.sentences[index].leans_back])

    def _in_order(self, indices: Sequence[int]) -> Premise:
        return tuple(self.sentences[index] for index in sorted(set(indices)))


def _terms(text: str) -> set[str]:
    words = (plain_spelling(text[start:end]).casefold() for start, end in split_words(text))
    return {_stem(word) for word in words if word not in _FUNCTION_WORDS and any(map(str.isalnum, word))}
