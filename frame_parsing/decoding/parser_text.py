"""Splits a text into windows for the parser, and builds its annotation from what is found in them."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise, starmap
from typing import Any, NamedTuple

import torch
from torch import Tensor

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.annotation.stored_records import read_target
from frame_parsing.network.parser_inputs import ParserInputs
from frame_parsing.records import Event, Frame, Span, Word, words_in
from frame_parsing.text.documents import read_words
from modeling_frames.errors import InputError


class GivenTarget(NamedTuple):
    order: int
    spans: tuple[Span, ...]
    positions: list[int]  # within its window
    frame: int | None
    lexical_unit: str | None


@dataclass(slots=True)
class SentenceWindow:
    """A sentence, or as much of one as the encoder takes. `heads` index its own words; the root heads itself."""

    text: str
    first_word: int
    spans: list[Span]
    words: list[str]
    opens_sentence: bool
    given: list[GivenTarget] | None
    heads: list[int] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    lemmas: list[str] = field(default_factory=list)
    people: list[int] = field(default_factory=list)  # the nouns that name a person
    frames: list[tuple[int, Frame]] = field(default_factory=list)  # each after its place in the output
    own_frames: dict[int, Frame] = field(default_factory=dict)  # those that a user listed, by their chief word
    events: list[Event] = field(default_factory=list)
    states: Any = None  # [words, hidden], kept for the entities, which are found when the whole text is encoded

    def spans_of(self, positions: Sequence[int]) -> tuple[Span, ...]:
        """Return a span of characters for each run of neighbouring words among these positions."""
        spans: list[Span] = []
        for index, position in enumerate(positions):
            start, end = self.spans[position]
            spans.append((spans.pop()[0] if index and positions[index - 1] + 1 == position else start, end))
        return tuple(spans)


def is_bare(tags: Sequence[str]) -> bool:
    """Whether words are only prepositions and punctuation, like the "for" of "was paid for", and so fill no role."""
    return bool(tags) and all(tag in ("ADP", "PUNCT") for tag in tags)


class ParsedText:
    """A text while it is parsed. The heads write into `windows`, and `annotation` collects the results."""

    def __init__(
        self, text: str, inputs: ParserInputs, *, targets: Sequence[Mapping[str, Any]] | None, sentence_per_line: bool
    ) -> None:
        self.text = text
        found = list(read_words(text, sentence_per_line=sentence_per_line))
        words = [word for sentence in found for word, _ in sentence]
        spans = [span for sentence in found for _, span in sentence]
        sentences = list(starmap(range, pairwise(accumulate(map(len, found), initial=0))))
        self._sentences = tuple((spans[sentence[0]][0], spans[sentence[-1]][1]) for sentence in sentences)
        self.windows = [
            SentenceWindow(
                text,
                part.start,
                spans[part.start : part.stop],
                words[part.start : part.stop],
                opens_sentence=part.start == sentence.start,
                given=None if targets is None else [],
            )
            for sentence in sentences
            for part in inputs.split_windows(words, sentence)
        ]
        for order, target in enumerate(targets or ()):
            self._place(order, target, spans, inputs)

    def annotation(self, layers: tuple[str, ...]) -> Annotation:
        frames = sorted((found for window in self.windows for found in window.frames), key=lambda found: found[0])
        events = tuple(event for window in self.windows for event in window.events)
        words = self._words() if "syntax" in layers else ()
        return Annotation(self.text, self._sentences, words, tuple(frame for _, frame in frames), events, layers)

    def states(self) -> Tensor:
        return torch.cat([window.states for window in self.windows] or [torch.zeros(0, dtype=torch.float16)])

    def _words(self) -> tuple[Word, ...]:
        words: list[Word] = []
        for window in self.windows:
            if not window.heads:
                words += [Word(*span) for span in window.spans]
                continue
            heads: list[int | None] = [window.first_word + head for head in window.heads]
            root = window.labels.index("root")
            if window.opens_sentence:
                sentence_root, heads[root] = heads[root], None
            else:
                heads[root], window.labels[root] = sentence_root, "parataxis"
            words += map(Word, *zip(*window.spans, strict=True), heads, window.labels, window.lemmas, window.tags)
        return tuple(words)

    def _place(self, order: int, target: Mapping[str, Any], words: list[Span], inputs: ParserInputs) -> None:
        spans = read_target(target, self.text)
        frame, unit = target.get("frame"), target.get("lexical_unit")
        if not isinstance(frame, str | None) or not isinstance(unit, str | None):
            raise InputError(f'"frame" and "lexical_unit" must be names, not {frame!r} and {unit!r}.')
        if not (covered := sorted({word for span in spans for word in words_in(span, words)})):
            raise InputError(f"The target {[list(span) for span in spans]} holds no word.")
        window = self.windows[bisect_right(self.windows, covered[0], key=lambda window: window.first_word) - 1]
        positions = [word - window.first_word for word in covered if word - window.first_word < len(window.words)]
        frame_id = None if frame is None else inputs.lexicon.frame_id(frame)
        window.given = [*(window.given or ()), GivenTarget(order, spans, positions, frame_id, unit)]
