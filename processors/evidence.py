"""Which sentences of a passage bear on a question and its options."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.records import words_in
from frame_parsing.text.segmentation import split_sentences
from processors.word_labels import word_spans

_FUNCTION_WORDS = frozenset(["ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "PUNCT", "SCONJ"])
# Text without full stops is still chosen in pieces that fit a window.
_LONGEST_SENTENCE = 48
# Against a word of the question, which weighs one.
_CHOICE_WEIGHT, _FRAME_WEIGHT = 0.7, 0.2
# What a match is still worth one sentence further on. A sentence needs its neighbours, to say who "she" is.
_REACH = 0.85


class Evidence:
    """A passage, indexed by its lemmas and frames. `sentences` are ranges of its words, and cover them all."""

    def __init__(self, passage: Annotation) -> None:
        self.words = word_spans(passage)
        found = [words_in(span, self.words) for span in passage.sentences] or split_sentences(passage.text, self.words)
        starts = sorted({0, *(sentence.start for sentence in found), len(self.words)})
        self.sentences = [
            range(start, min(start + _LONGEST_SENTENCE, stop))
            for first, stop in pairwise(starts)
            for start in range(first, stop, _LONGEST_SENTENCE)
        ]
        sentence_of = [index for index, sentence in enumerate(self.sentences) for _ in sentence]
        self._places: dict[str, set[int]] = defaultdict(set)
        for term, word, _ in _terms(passage):
            self._places[term].add(sentence_of[word])

    def relevance(self, question: Annotation, choices: Sequence[Annotation], *, reach: float = _REACH) -> np.ndarray:
        """For each sentence, the sum over the terms asked about of: weight × rarity × reach ^ distance to the term."""
        weights = {term: _CHOICE_WEIGHT * weight for choice in choices for term, _, weight in _terms(choice)}
        weights |= {term: weight for term, _, weight in _terms(question)}
        positions, scores = np.arange(len(self.sentences)), np.zeros(len(self.sentences))
        # Sorted, so that the order of the options cannot change even the rounding.
        for term in sorted(weights.keys() & self._places.keys()):
            places = np.array(sorted(self._places[term]))
            after = places.searchsorted(positions).clip(max=len(places) - 1)
            distances = np.minimum(abs(places[after] - positions), abs(places[after - 1] - positions))
            scores += weights[term] * np.log((len(positions) + 1) / len(places)) * reach**distances
        return scores


def _terms(annotation: Annotation) -> Iterator[tuple[str, int, float]]:
    """The lemma of each content word and the name of each frame, with its word and its weight."""
    spans = word_spans(annotation)
    for index, (start, end) in enumerate(spans):
        word = annotation.words[index] if annotation.words else None
        lemma = (word and word.lemma) or annotation.text[start:end]
        if any(map(str.isalnum, lemma)) and not (word and word.pos in _FUNCTION_WORDS):
            yield lemma.casefold(), index, 1.0
    for frame in annotation.frames:
        for index in words_in(frame.target[0], spans)[:1]:
            yield f"frame {frame.frame}", index, _FRAME_WEIGHT
