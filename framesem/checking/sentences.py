"""A source or a claim as the sentences that a model reads, each with its place in the text as it was given."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from frame_parsing.records import Span
from frame_parsing.text.segmentation import split_sentences, split_words

# Longer sentences are read in pieces, so that four of a source and one of a claim fit a window of 512 tokens.
_MOST_WORDS, _LONGEST_WORD = 80, 100
_CITATION = r"\[\d{1,3}(?:, ?\d{1,3})*\]"
_MARKERS = re.compile(rf"(?:(?:[-*•–>]|#+|\d{{1,2}}[.)]|{_CITATION})\s+)*")
# Markdown's bold, citations, the space that tokenised text has before a stop, and runs of spaces.
_NOISE = re.compile(rf"\*\*|\s*{_CITATION}|\s+(?=[.,;:!?](?:\s|$))|(?<=\s)\s+")
_ENDED = re.compile(r"[.!?:;][\"'’”)]*$")
_PRONOUN = re.compile(r"\b(?:he|she|it|they|him|her|them|his|this|these|those)\b", re.IGNORECASE)
_OPENING_WORDS = 4


@dataclass(frozen=True, slots=True)
class Sentence:
    """`given` begins at `start`. A sentence that `leans_back` needs the one before it, to say who "she" is."""

    start: int
    given: str
    leans_back: bool

    @property
    def span(self) -> Span:
        return self.start, self.start + len(self.given)

    @property
    def text(self) -> str:
        """As the NLI models' training sentences are written: plainly, and with a stop."""
        text = re.sub(r"\s", " ", _NOISE.sub("", self.given))
        return text if _ENDED.search(text) else f"{text}."

    def as_given(self, start: int, end: int) -> Span:
        """A span of `text`, as one of the whole source or claim."""
        noise = {place for found in _NOISE.finditer(self.given) for place in range(*found.span())}
        places = [self.start + place for place in range(len(self.given)) if place not in noise]
        return places[min(start, len(places) - 1)], places[min(end, len(places)) - 1] + 1


def sentences_of(text: str) -> list[Sentence]:
    """Those that say something: a rule of dashes, or a citation by itself, is none."""
    found = (Sentence(start, given, goes_on or _opens_with_pronoun(given)) for start, given, goes_on in _pieces(text))
    return [sentence for sentence in found if any(map(str.isalnum, sentence.text))]


def _pieces(text: str) -> Iterator[tuple[int, str, bool]]:
    """Where each starts, its text, and whether it goes on with a sentence that was too long."""
    words = [
        (start, min(start + _LONGEST_WORD, end))
        for first, end in split_words(text)
        for start in range(first, end, _LONGEST_WORD)
    ]
    for sentence in split_sentences(text, words):
        size = math.ceil(len(sentence) / math.ceil(len(sentence) / _MOST_WORDS))
        for first, stop in pairwise([*sentence[::size], sentence.stop]):
            start, end = words[first][0], words[stop - 1][1]
            if first == sentence.start and (markers := _MARKERS.match(text, start, end)):
                start = markers.end()
            yield start, text[start:end], first > sentence.start


def _opens_with_pronoun(text: str) -> bool:
    return any(map(_PRONOUN.search, text.split(maxsplit=_OPENING_WORDS)[:_OPENING_WORDS]))
