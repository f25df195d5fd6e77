"""Score pairs of a list's texts, of any length, from the matcher's scores for their parts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from statistics import fmean

from framesem.duplicates.embedding import Embeddings, PlacePair
from framesem.duplicates.entries import IndexEntry
from framesem.duplicates.parts import differing_parts, least_similar_parts, requests_of, without_signature
from framesem.duplicates.scorer import ComparedTexts, DuplicateScorer

# A pair with more characters is judged by its parts.
_LONGEST_PAIR = 2_000
# Of many true rewordings the matcher doubts a few, so the worst part may score this many times less than the whole.
_WORST_PART_ALLOWANCE = 4

_Scores = dict[ComparedTexts, float]


@dataclass(frozen=True)
class TextComparer:
    """Compares the `entries` of one run. If a pair might have come in `either_order`, both orders must match."""

    entries: Sequence[IndexEntry]
    embeddings: Embeddings
    scorer: DuplicateScorer
    threshold: float
    min_similarity: float
    either_order: bool

    def scores(self, pairs: Sequence[PlacePair]) -> list[float]:
        """Score each pair on what its texts do not share.

        If even a sentence is too long for the model, the pair scores 0, and both entries are marked as truncated.
        """
        places = dict.fromkeys(chain(*pairs))
        bodies = {place: without_signature(self.entries[place].body, self.embeddings) for place in places}
        differing = [differing_parts(bodies[one], bodies[other], self.embeddings) for one, other in pairs]

        scores = self._as_wholes(differing)
        scores |= self._by_parts(texts for texts in differing if texts not in scores)
        scores |= self._limited_by_requests(scores)

        for (one, other), texts in zip(pairs, differing, strict=True):
            if texts not in scores:
                self.entries[one].truncated = self.entries[other].truncated = True
        return [scores.get(texts, 0.0) for texts in differing]

    def _as_wholes(self, pairs: Sequence[ComparedTexts]) -> _Scores:
        """Score the pairs that are short enough. One with an empty side scores 0, since the other adds a request."""
        one_sided = {pair: 0.0 for pair in pairs if not all(pair)}
        short = [pair for pair in pairs if all(pair) and sum(map(len, pair)) <= _LONGEST_PAIR]
        return one_sided | self._matched(short)

    def _by_parts(self, pairs: Iterable[ComparedTexts]) -> _Scores:
        """Score long pairs by each text's least similar sentences, if the model can read them all."""
        parts = {pair: least_similar_parts(*pair, self.embeddings) for pair in dict.fromkeys(pairs)}
        found = self._matched([part for sides in parts.values() for part in chain(*sides)])
        scores = {}
        for pair, sides in parts.items():
            if all(part in found for part in chain(*sides)):
                first, second = ([found[part] for part in side] for side in sides)
                # One text may have a detail that the other lacks. If each has one, they ask different things.
                scores[pair] = _limited(min(fmean(first), fmean(second)), by_part=max(min(first), min(second)))
        return scores

    def _limited_by_requests(self, scores: _Scores) -> _Scores:
        """Score again the matching pairs whose texts both ask for something, since their requests must agree too."""
        matches = (pair for pair, score in scores.items() if score >= self.threshold)
        requests = {pair: asked for pair in matches if (asked := requests_of(*pair))}
        found = self._matched(list(requests.values()))
        return {pair: _limited(scores[pair], by_part=found.get(asked, 1)) for pair, asked in requests.items()}

    def _matched(self, pairs: Sequence[ComparedTexts]) -> _Scores:
        """Return the matcher's scores, without the pairs that it had to cut. Distant texts get 0, and are not read."""
        cosines = {pair: self.embeddings.cosine(*pair) for pair in pairs}
        distant = {pair: 0.0 for pair in pairs if cosines[pair] < self.min_similarity}
        near = (pair for pair in pairs if pair not in distant)
        found = self.scorer.probabilities(near, either_order=self.either_order)
        return distant | {pair: self.scorer.weigh(probability, cosines[pair]) for pair, probability in found.items()}


def _limited(score: float, *, by_part: float) -> float:
    """Lower the score of two texts if a part of them, on which they must agree, scores far less."""
    return round(min(score, _WORST_PART_ALLOWANCE * by_part), 6)
