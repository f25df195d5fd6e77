"""Score the sentences of a passage by their relevance to a question and its options."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.records import words_in
from frame_parsing.text.segmentation import split_sentences
from processors.term_index import TermIndex
from processors.tokenizing import FUNCTION_WORDS, word_spans, words_of

# Text without full stops is still chosen in pieces that fit a window.
_LONGEST_SENTENCE = 48
# Against a word of the question, which weighs one.
_CHOICE_WEIGHT, _FRAME_WEIGHT = 0.7, 0.2
# What a match is still worth one sentence further on. A sentence needs its neighbours, to say who "she" is.
_DECAY = 0.85


class PassageIndex:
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
        terms: list[list[str]] = [[] for _ in self.sentences]
        for term, word, _ in _terms(passage):
            terms[sentence_of[word]].append(term)
        self._index = TermIndex(terms)

    def relevance(self, question: Annotation, choices: Sequence[Annotation], *, decay: float = _DECAY) -> np.ndarray:
        """Score each sentence by the terms of the question and its options that are in it or near it."""
        weights = {term: _CHOICE_WEIGHT * weight for choice in choices for term, _, weight in _terms(choice)}
        weights |= {term: weight for term, _, weight in _terms(question)}
        index = self._index
        weighted = {term: weight * index.idf(term, smoothing=0) for term, weight in weights.items() if term in index}
        return index.scores(weighted, decay=decay)


def _terms(annotation: Annotation) -> Iterator[tuple[str, int, float]]:
    """Yield each content word's lemma and each frame's name, with the index of its word and its weight."""
    spans = word_spans(annotation)
    for index, word in enumerate(words_of(annotation)):
        lemma = word.lemma or annotation.text[word.start : word.end]
        if any(map(str.isalnum, lemma)) and word.pos not in FUNCTION_WORDS and word.pos != "PRON":
            yield lemma.casefold(), index, 1.0
    for frame in annotation.frames:
        for index in words_in(frame.target[0], spans)[:1]:
            yield f"frame {frame.frame}", index, _FRAME_WEIGHT
