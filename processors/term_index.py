"""Lexical retrieval of sentences, for the reader's evidence and for the premises of `check`."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import numpy as np


class TermIndex:
    """An inverted index from terms to sentences. The caller chooses what a term is: a stem, a lemma or a frame."""

    def __init__(self, terms_of_sentences: Iterable[Iterable[str]]) -> None:
        self.size = 0
        sentences_of_term = defaultdict(list)
        for terms in terms_of_sentences:
            for term in set(terms):
                sentences_of_term[term].append(self.size)
            self.size += 1
        self._sentences = {term: np.array(indices) for term, indices in sentences_of_term.items()}

    def __contains__(self, term: str) -> bool:
        return term in self._sentences

    def idf(self, term: str, smoothing: float = 0.5) -> float:
        """Return the term's inverse sentence frequency. Without `smoothing`, the term must be in the index."""
        return float(np.log((self.size + 1) / (len(self._sentences.get(term, ())) + smoothing)))

    def scores(self, weights: Mapping[str, float], *, decay: float = 0.0) -> np.ndarray:
        """Return, for each sentence, the total weight of the terms that it holds.

        With `decay`, a term that is n sentences away counts too, by its weight × decay ^ n.
        """
        positions, scores = np.arange(self.size), np.zeros(self.size)
        # Sorted, so that the order of the terms cannot change even the rounding.
        for term in sorted(filter(self.__contains__, weights)):
            holders = self._sentences[term]
            if decay:
                after = holders.searchsorted(positions).clip(max=len(holders) - 1)
                distances = np.minimum(abs(holders[after] - positions), abs(holders[after - 1] - positions))
                scores += weights[term] * decay**distances
            else:
                scores[holders] += weights[term]
        return scores
