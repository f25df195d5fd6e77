"""Arranges the drawing of one sentence: a column for each word, levels for arcs above, and rows for frames below.

Widths and line breaks are left to the browser.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import accumulate, count, pairwise

from frame_parsing.drawing.drawing_sentences import DrawnSentence, frame_spans
from frame_parsing.records import AnnotationFields, Element, Frame, Span


@dataclass(slots=True)
class Arc:
    """A dependency between two columns, at a level above the words. A root is its own head."""

    head: int
    dependent: int
    level: int


@dataclass(slots=True)
class Column:
    """A word, or a stretch of text that no word covers, and the arcs that touch it or pass over it."""

    start: int
    end: int
    word: int | None = None  # indexes `Annotation.words`
    arcs: list[Arc] = field(default_factory=list)


@dataclass(slots=True)
class Box:
    """One piece of a filler, or of the target if `element` is None, in one of its frame's rows."""

    columns: range
    label: str
    element: Element | None
    row: int


@dataclass(slots=True)
class Band:
    """A frame: the columns from its first word to its last, and `height` rows from `row` down."""

    frame: Frame
    boxes: list[Box]
    columns: range
    height: int
    row: int = 0


def word_columns(annotation: AnnotationFields, sentence: DrawnSentence) -> list[Column]:
    """Return the columns of a sentence, with their arcs."""
    text, frames = annotation.text, sentence.frames + sentence.events + sentence.mentions
    edges = sorted({edge for frame in frames for span in frame_spans(frame) for edge in span})
    columns, covered = [], sentence.start
    for index in sentence.words:
        word = annotation.words[index]
        columns += [*_loose_columns(text, covered, word.start, edges), Column(word.start, word.end, index)]
        covered = max(covered, word.end)
    columns += _loose_columns(text, covered, sentence.end, edges)
    _add_arcs(annotation, columns)
    return columns


def _loose_columns(text: str, start: int, end: int, edges: list[int]) -> list[Column]:
    """Cut text that is outside any word at spaces, and at the `edges` of targets and fillers."""
    cuts = [start, *edges[bisect_right(edges, start) : bisect_left(edges, end)], end]
    return [Column(*match.span()) for span in pairwise(cuts) for match in re.compile(r"\S+").finditer(text, *span)]


def _add_arcs(annotation: AnnotationFields, columns: list[Column]) -> None:
    """Add the arcs, shortest first, so that each clears those beneath it."""
    column_of = {column.word: index for index, column in enumerate(columns) if column.word is not None}
    words = ((annotation.words[word], column) for word, column in column_of.items())
    links = [(c if w.head is None else column_of[w.head], c) for w, c in words if w.head is not None or w.dep]
    skyline = [0] * len(columns)
    for head, dependent in sorted(links, key=lambda link: abs(link[0] - link[1])):
        first, last = sorted((head, dependent))
        arc = Arc(head, dependent, level=max(skyline[first:last], default=0) + 1)
        skyline[first:last] = [arc.level] * (last - first)
        for column in columns[first : last + 1]:
            column.arcs.append(arc)


def frame_bands(frames: list[Frame], columns: list[Column]) -> list[Band]:
    """Return a band for each frame. The widest go first, each in the highest free rows below all that contain it."""
    starts, ends = [column.start for column in columns], list(accumulate((column.end for column in columns), max))
    bands = [_band(frame, starts, ends) for frame in frames]
    placed: dict[int, list[Band]] = defaultdict(list)
    for band in sorted(bands, key=lambda band: -len(band.columns)):
        containers = (other for other in placed[band.columns.start] if other.columns.stop >= band.columns.stop)
        highest = max((other.row + other.height for other in containers), default=0)
        taken = {other.row + row for column in band.columns for other in placed[column] for row in range(other.height)}
        band.row = next(row for row in count(highest) if taken.isdisjoint(range(row, row + band.height)))
        for column in band.columns:
            placed[column].append(band)
    return bands


def _band(frame: Frame, starts: list[int], ends: list[int]) -> Band:
    """Make a frame's boxes. A role that shares words with the target or with another role takes a further row."""
    boxes = []
    taken: dict[int, set[int]] = defaultdict(set)
    for element in (None, *frame.elements):
        pieces = _column_ranges(element.spans if element else frame.target, starts, ends)
        covered = {column for piece in pieces for column in piece}
        row = next(row for row in count() if taken[row].isdisjoint(covered))
        taken[row] |= covered
        name = element.role if element else frame.frame
        boxes.append(Box(pieces[0], name, element, row))
        boxes += [Box(piece, f"… {name}" if element else "…", element, row) for piece in pieces[1:]]
    columns = range(min(box.columns.start for box in boxes), max(box.columns.stop for box in boxes))
    return Band(frame, boxes, columns, height=len(taken))


def _column_ranges(spans: Iterable[Span], starts: list[int], ends: list[int]) -> list[range]:
    """Return the columns that `spans` touch, with neighbours merged. A span of white space borrows the next column."""
    ranges: list[range] = []
    for start, end in sorted(spans):
        first = min(bisect_right(ends, start), len(ends) - 1)
        stop = max(bisect_left(starts, end), first + 1)
        if ranges and first <= ranges[-1].stop:
            ranges[-1] = range(ranges[-1].start, max(stop, ranges[-1].stop))
        else:
            ranges.append(range(first, stop))
    return ranges
