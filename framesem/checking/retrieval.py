"""Find the sentences of a source that bear on a claim."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import chain, zip_longest

import numpy as np
from nltk.stem.snowball import EnglishStemmer

from frame_parsing.text.quantities import Quantities
from frame_parsing.text.segmentation import plain_spelling, split_words
from framesem.checking.sentences import Sentence, join_sentences
from framesem.checking.sources import Source
from processors.term_index import TermIndex

Premise = tuple[Sentence, ...]

_FUNCTION_WORDS = frozenset(
    "a an the and or but if of to in on at by for from with as into about up out than then so also not no n't 's "  # noqa: SIM905
    "is are was were be been being am has have had do does did will would shall should can could may might must "
    "it its this that these those there he she they we you i him her them us his their our your my "
    "who whom which what when where".split()
)
# A sentence's closeness is the share of the claim's words that it holds, plus this much of their cosine.
_COSINE_WEIGHT = 0.5
# In the choice of further evidence: the weight of its closeness, against the claim's words that it adds.
_CLOSENESS_WEIGHT = 0.25
# A word in the next sentence counts this much, which brings a close sentence's neighbours into the premise.
_NEIGHBOUR_WEIGHT = 0.4
_MOST_EVIDENCE, _MOST_CANDIDATES = 3, 100
_stem = lru_cache(100_000)(EnglishStemmer().stem)


class SourceIndex:
    """A source's sentences, indexed by their stems and, if `embed` is given, by their unit vectors."""

    def __init__(self, source: Source, embed: Callable[[Sequence[str]], np.ndarray] | None = None) -> None:
        self.source, self.sentences = source, tuple(source.sentences())
        self._positions = {sentence.start: position for position, sentence in enumerate(self.sentences)}
        self._terms = TermIndex(terms(sentence.text) for sentence in self.sentences)
        self._embed = embed and lru_cache(256)(lambda text: embed([text])[0])
        self._vectors = embed([one.text for one in self.sentences]) if embed and self.sentences else None

    @cached_property
    def quantities(self) -> Quantities:
        return Quantities(join_sentences(self.sentences))

    def closest(self, claim: str, count: int, among: Premise | None = None) -> Premise:
        """Return the sentences that are closest to a claim, the closest first."""
        ranked = np.argsort(-self._closeness(claim, among), kind="stable")[: min(count, len(among or self.sentences))]
        return tuple(self.sentences[position] for position in ranked)

    def evidence(self, claim: str, among: Premise | None = None) -> Premise:
        """Return the closest sentence, and up to two that add the claim's other words, wherever they are."""
        return self.in_context(self._covering(claim, among, _MOST_EVIDENCE))

    def premise(
        self, claims: Sequence[str], most: int, length: Callable[[str], int], among: Premise | None = None
    ) -> Premise:
        """Return the sentences that fit a `length` of `most`. The claims take turns to add the best that is left."""
        among = among or self.sentences
        if len(among) <= most and length(premise_text(among)) <= most:
            return among
        chosen: set[Sentence] = set()
        for sentence in chain.from_iterable(zip_longest(*(self._candidates(claim, among) for claim in claims))):
            new = set(self.in_context([sentence])) - chosen if sentence else set()
            cost = sum(length(one.text) for one in new)
            if cost <= most or not chosen:
                chosen |= new
                most -= cost
        return tuple(sorted(chosen, key=lambda sentence: sentence.start))

    def in_context(self, sentences: Iterable[Sentence]) -> Premise:
        """Return the sentences in the source's order, each with the one that it needs to say who "she" is."""
        positions = {self._positions[sentence.start] for sentence in sentences}
        positions |= {position - 1 for position in positions if self.sentences[position].leans_back}
        return tuple(self.sentences[position] for position in sorted(positions))

    def _candidates(self, claim: str, among: Premise) -> list[Sentence]:
        closeness = self._closeness(claim, among) + self._shares(claim, terms(claim), _NEIGHBOUR_WEIGHT)
        ranked = np.argsort(-closeness, kind="stable")[: min(_MOST_CANDIDATES, len(among))]
        covering = self._covering(claim, among, 2 * _MOST_EVIDENCE)
        return list(dict.fromkeys([*covering, *(self.sentences[position] for position in ranked)]))

    def _covering(self, claim: str, among: Premise | None, most: int) -> list[Sentence]:
        if not self.sentences:
            return []
        closeness, lacking = self._closeness(claim, among), terms(claim)
        chosen = [self.sentences[closeness.argmax()]]
        while len(chosen) < most:
            lacking -= terms(chosen[-1].text)
            added = self._shares(claim, lacking)
            gains = np.where(added > 0, added + _CLOSENESS_WEIGHT * closeness, -np.inf)
            if gains.max() == -np.inf:
                break
            chosen.append(self.sentences[gains.argmax()])
        return chosen

    def _closeness(self, claim: str, among: Premise | None) -> np.ndarray:
        """For each sentence; minus infinity for one that is not `among` those to choose from."""
        closeness = self._shares(claim, terms(claim))
        if self._embed and self._vectors is not None:
            closeness += _COSINE_WEIGHT * (self._vectors @ self._embed(claim))
        if among is None or among is self.sentences:
            return closeness
        is_among = np.isin(np.arange(len(closeness)), [self._positions[sentence.start] for sentence in among])
        return np.where(is_among, closeness, -np.inf)

    def _shares(self, claim: str, counted: Collection[str], decay: float = 0.0) -> np.ndarray:
        """For each sentence, the share of the claim that it holds in the `counted` terms. Rare terms weigh more."""
        total = sum(map(self._terms.idf, sorted(terms(claim))))
        return self._terms.scores({term: self._terms.idf(term) / total for term in counted}, decay=decay)


def premise_text(premise: Premise) -> str:
    """Return a premise as a model reads it, with a mark between its passages."""
    passages: dict[int, list[Sentence]] = {}
    for sentence in premise:
        passages.setdefault(sentence.passage, []).append(sentence)
    return " ¶ ".join(map(join_sentences, passages.values()))


@lru_cache(1024)
def terms(text: str) -> frozenset[str]:
    """Return the stems of a text's content words."""
    words = (plain_spelling(text[start:end]).casefold() for start, end in split_words(text))
    return frozenset(_stem(word) for word in words if word not in _FUNCTION_WORDS and any(map(str.isalnum, word)))
