"""Cuts an annotation into sentences for drawing, and makes text safe to show."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from frame_parsing.drawing.drawing_events import event_as_frame
from frame_parsing.records import AnnotationFields, Frame, Span, make_frame

# Controls, direction overrides, and what UTF-8 or XML cannot hold. Joiners stay: emoji and Persian need them.
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True, slots=True)
class DrawnSentence:
    """A stretch of text that can be drawn by itself. `words` indexes `Annotation.words`."""

    start: int
    end: int
    words: list[int] = field(default_factory=list)
    frames: list[Frame] = field(default_factory=list)
    events: list[Frame] = field(default_factory=list)
    mentions: list[Frame] = field(default_factory=list)  # each named after its entity


def drawable_sentences(annotation: AnnotationFields) -> list[DrawnSentence]:
    """Cut the text where its sentences start, except where that would cut a word, arc, frame, event or mention."""
    text = annotation.text
    if not text.strip():
        return []
    starts = sorted({start for start, _ in annotation.sentences})
    # A blank sentence joins a neighbour.
    starts = [start for start, end in pairwise([*starts, len(text)]) if text[start:end].strip()][1:]
    events = [event_as_frame(event, text) for event in annotation.events if not event.is_auxiliary]
    mentions = [make_frame(text, one.name, [span], ()) for one in annotation.entities for span in one.mentions]
    crossed: set[int] = set()
    for start, end in _unbreakable_spans(annotation, events + mentions):
        crossed.update(starts[bisect_right(starts, start) : bisect_left(starts, end)])
    cuts = [start for start in starts if start not in crossed]
    sentences = [DrawnSentence(*span) for span in pairwise([0, *cuts, len(text)])]
    for index, word in enumerate(annotation.words):
        sentences[bisect_right(cuts, word.start)].words.append(index)
    for frame in annotation.frames:
        sentences[bisect_right(cuts, frame.target[0][0])].frames.append(frame)
    for event in events:
        sentences[bisect_right(cuts, event.target[0][0])].events.append(event)
    for mention in mentions:
        sentences[bisect_right(cuts, mention.target[0][0])].mentions.append(mention)
    return sentences


def frame_spans(frame: Frame) -> list[Span]:
    """Return every piece of a frame's target and fillers."""
    return [*frame.target, *(span for element in frame.elements for span in element.spans)]


def printable(text: str) -> str:
    """Return `text` on one line, with control characters spelled out as Python escapes."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], " ".join(text.split()))


def quote_pieces(text: str, spans: tuple[Span, ...]) -> str:
    """Return the printable text of a target or filler, with dots where words are left out."""
    quoted = text[slice(*spans[0])]
    for (_, previous_end), (start, end) in pairwise(spans):
        between = text[previous_end:start]
        quoted += (" ... " if between.strip() else between) + text[start:end]
    return printable(quoted)


def _unbreakable_spans(annotation: AnnotationFields, others: list[Frame]) -> Iterator[Span]:
    for word in annotation.words:
        head = word if word.head is None else annotation.words[word.head]
        yield min(word.start, head.start), max(word.end, head.end)
    for frame in (*annotation.frames, *others):
        starts, ends = zip(*frame_spans(frame), strict=True)
        yield min(starts), max(ends)
