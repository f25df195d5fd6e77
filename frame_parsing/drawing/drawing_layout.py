"""Where everything goes in the drawing of one sentence.

Each word has a column, which grows until the labels above and below it fit. Horizontal positions are in pixels;
vertical ones are levels counted up from the words, for arcs, and rows counted down, for frames and events.
"""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate, count, pairwise

from frame_parsing.drawing.drawing_sentences import Sentence, frame_spans, printable
from frame_parsing.records import AnnotationFields, Element, Frame, Span

WORD_SIZE = 16
LABEL_SIZE = 11.5
SMALL_SIZE = 11
COLUMN_GAP = 10
_BOX_PADDING = 12
_ARC_PADDING = 24
_LEG_SPACING = 7

# Helvetica's advances, rounded up, in ems. Arial and Liberation Sans share them.
_ADVANCES = {"ijl'|": 0.23, " !,./:;I[\\]ft": 0.28, '()-`r{}"*': 0.39, "Jcksvxyz": 0.5, "FTZ+<=>~": 0.62}
_ADVANCES |= {"abdeghnopquL0123456789#$?_^": 0.56, "ABEKPSVXY&": 0.67, "CDHNRUw": 0.73, "GOQ": 0.78, "Mm": 0.84}
_ASCII_EMS = {character: ems for characters, ems in _ADVANCES.items() for character in characters}


@dataclass(slots=True)
class Column:
    """A word, or a stretch of text that no word covers. `word` indexes `Annotation.words`."""

    start: int
    end: int
    word: int | None = None
    text: str = ""
    tag: str = ""
    left: float = 0
    width: float = 0

    @property
    def centre(self) -> float:
        return self.left + self.width / 2


@dataclass(slots=True)
class Arc:
    """A dependency between two columns. Its legs stand at offsets from their centres. A root is its own head."""

    head: int
    dependent: int
    label: str
    level: int = 0
    head_offset: float = 0
    dependent_offset: float = 0
    label_centre: float = 0

    def legs(self, columns: list[Column]) -> tuple[float, float]:
        """Where the arc leaves its head, and where it lands."""
        return columns[self.head].centre + self.head_offset, columns[self.dependent].centre + self.dependent_offset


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


@dataclass(frozen=True, slots=True)
class Layout:
    columns: list[Column]
    arcs: list[Arc]
    bands: list[Band]
    event_bands: list[Band]


def lay_out(annotation: AnnotationFields, sentence: Sentence) -> Layout:
    """Place the words, arcs, frames and events of a sentence so that no two labels overlap."""
    columns = _columns(annotation, sentence)
    arcs = _arcs(annotation, columns)
    starts = [column.start for column in columns]
    ends = list(accumulate((column.end for column in columns), max))
    bands = [_band(frame, starts, ends) for frame in sentence.frames]
    event_bands = [_band(event, starts, ends) for event in sentence.events]
    _stack_arcs(arcs, len(columns))
    _stack_bands(bands)
    _stack_bands(event_bands)
    _spread_legs(arcs, columns)
    _widen_columns(columns, [box for band in bands + event_bands for box in band.boxes])
    _position_columns(columns, arcs)
    _position_arc_labels(columns, arcs)
    return Layout(columns, arcs, bands, event_bands)


def text_width(text: str, size: float, *, bold: bool = False) -> float:
    """An estimate in pixels. It errs on the wide side, since only the browser knows the font."""
    return sum(map(_ems, unicodedata.normalize("NFC", text))) * size * (1.1 if bold else 1)


def _ems(character: str) -> float:
    if character.isascii():
        return _ASCII_EMS.get(character, 1.02)
    category = unicodedata.category(character)
    if category in ("Mn", "Me", "Cf"):
        return 0
    if category in ("So", "Cn"):
        return 1.3
    if unicodedata.east_asian_width(character) in "WF" or category == "Pd" or character == "…":
        return 1.02
    return 0.85 if category == "Lu" else 0.68


def _columns(annotation: AnnotationFields, sentence: Sentence) -> list[Column]:
    text, words = annotation.text, annotation.words
    edges = sorted(
        {edge for frame in sentence.frames + sentence.events for span in frame_spans(frame) for edge in span}
    )
    columns, covered = [], sentence.start
    for index in sentence.words:
        word = words[index]
        columns += _loose_columns(text, covered, word.start, edges)
        columns.append(Column(word.start, word.end, index, tag=printable(word.pos or "")))
        covered = max(covered, word.end)
    columns += _loose_columns(text, covered, sentence.end, edges)
    for column in columns:
        column.text = printable(text[column.start : column.end])
        column.width = max(text_width(column.text, WORD_SIZE, bold=True), text_width(column.tag, SMALL_SIZE))
    return columns


def _loose_columns(text: str, start: int, end: int, edges: list[int]) -> list[Column]:
    """Text outside any word, cut at spaces and at the `edges` of targets and fillers."""
    cuts = [start, *edges[bisect_right(edges, start) : bisect_left(edges, end)], end]
    return [Column(*match.span()) for span in pairwise(cuts) for match in re.compile(r"\S+").finditer(text, *span)]


def _arcs(annotation: AnnotationFields, columns: list[Column]) -> list[Arc]:
    column_of = {column.word: index for index, column in enumerate(columns) if column.word is not None}
    arcs = []
    for index, column in column_of.items():
        word = annotation.words[index]
        if word.head is not None or word.dep:
            arcs.append(Arc(column if word.head is None else column_of[word.head], column, printable(word.dep or "")))
    return sorted(arcs, key=lambda arc: abs(arc.head - arc.dependent))


def _stack_arcs(shortest_first: list[Arc], column_count: int) -> None:
    """Each arc clears the shorter ones beneath it, and roots clear them all."""
    skyline = [0] * column_count
    for arc in shortest_first:
        first, last = sorted((arc.head, arc.dependent))
        arc.level = max(skyline[first:last], default=0) + 1
        skyline[first:last] = [arc.level] * (last - first)
    top = max(skyline) + 1
    for arc in shortest_first:
        if arc.head == arc.dependent:
            arc.level = top


def _spread_legs(arcs: list[Arc], columns: list[Column]) -> None:
    """Set the legs on each word side by side, the tallest in the middle, so that nested arcs never cross."""
    legs: dict[int, list[tuple[int, Arc]]] = defaultdict(list)
    for arc in arcs:
        for here, there in {(arc.head, arc.dependent), (arc.dependent, arc.head)}:
            legs[here].append((there - here, arc))
    for here, standing in legs.items():
        standing.sort(key=lambda leg: (min(1, max(-1, leg[0])), leg[1].level if leg[0] < 0 else -leg[1].level))
        columns[here].width = max(columns[here].width, (len(standing) - 1) * _LEG_SPACING)
        for position, (_, arc) in enumerate(standing):
            offset = (position - (len(standing) - 1) / 2) * _LEG_SPACING
            if arc.head == here:
                arc.head_offset = offset
            if arc.dependent == here:
                arc.dependent_offset = offset


def _band(frame: Frame, starts: list[int], ends: list[int]) -> Band:
    """A role that shares words with the target or with another role takes a further row."""
    boxes = []
    taken: dict[int, set[int]] = defaultdict(set)
    for element in (None, *frame.elements):
        pieces = _column_ranges(element.spans if element else frame.target, starts, ends)
        covered = {column for piece in pieces for column in piece}
        row = next(row for row in count() if taken[row].isdisjoint(covered))
        taken[row] |= covered
        name = printable(element.role if element else frame.frame)
        boxes.append(Box(pieces[0], name, element, row))
        boxes += [Box(piece, f"… {name}" if element else "…", element, row) for piece in pieces[1:]]
    columns = range(min(box.columns.start for box in boxes), max(box.columns.stop for box in boxes))
    return Band(frame, boxes, columns, height=len(taken))


def _column_ranges(spans: Iterable[Span], starts: list[int], ends: list[int]) -> list[range]:
    """The columns that `spans` touch, neighbours merged. A span of white space borrows the next column."""
    ranges: list[range] = []
    for start, end in sorted(spans):
        first = min(bisect_right(ends, start), len(ends) - 1)
        stop = max(bisect_left(starts, end), first + 1)
        if ranges and first <= ranges[-1].stop:
            ranges[-1] = range(ranges[-1].start, max(stop, ranges[-1].stop))
        else:
            ranges.append(range(first, stop))
    return ranges


def _stack_bands(bands: list[Band]) -> None:
    """Widest first, each in the highest free rows below every frame that contains it."""
    placed: dict[int, list[Band]] = defaultdict(list)
    for band in sorted(bands, key=lambda band: -len(band.columns)):
        containers = (other for other in placed[band.columns.start] if other.columns.stop >= band.columns.stop)
        highest = max((other.row + other.height for other in containers), default=0)
        taken = {other.row + row for column in band.columns for other in placed[column] for row in range(other.height)}
        band.row = next(row for row in count(highest) if taken.isdisjoint(range(row, row + band.height)))
        for column in band.columns:
            placed[column].append(band)


def _widen_columns(columns: list[Column], boxes: list[Box]) -> None:
    for box in sorted(boxes, key=lambda box: len(box.columns)):
        above = columns[box.columns.start : box.columns.stop]
        room = sum(column.width + COLUMN_GAP for column in above) - COLUMN_GAP
        lack = text_width(box.label, LABEL_SIZE, bold=box.element is None) + _BOX_PADDING - room
        for column in above:
            column.width += max(lack, 0) / len(above)


def _position_columns(columns: list[Column], arcs: list[Arc]) -> None:
    """From left to right, each column far enough along for the labels of the arcs that end on it."""
    reaching: dict[int, list[tuple[Column, float]]] = defaultdict(list)
    for arc in arcs:
        (first, first_offset), (last, last_offset) = sorted(
            [(arc.head, arc.head_offset), (arc.dependent, arc.dependent_offset)]
        )
        label_width = text_width(arc.label, SMALL_SIZE)
        if first == last:
            columns[last].width = max(columns[last].width, label_width + 2 * abs(last_offset))
        else:
            reaching[last].append((columns[first], label_width + _ARC_PADDING + first_offset - last_offset))
    free = 0.0
    for index, column in enumerate(columns):
        column.left = max([free, *(other.centre + distance - column.width / 2 for other, distance in reaching[index])])
        free = column.left + column.width + COLUMN_GAP


def _position_arc_labels(columns: list[Column], arcs: list[Arc]) -> None:
    """Midway along each arc or, where taller arcs cross it, along its longest clear stretch."""
    legs = sorted((x, arc.level) for arc in arcs for x in arc.legs(columns))
    positions = [x for x, _ in legs]
    for arc in arcs:
        left, right = sorted(arc.legs(columns))
        between = legs[bisect_right(positions, left) : bisect_left(positions, right)]
        stretches = pairwise([left, *(x for x, level in between if level > arc.level), right])
        start, end = max(stretches, key=lambda stretch: stretch[1] - stretch[0])
        if end - start < text_width(arc.label, SMALL_SIZE) + _ARC_PADDING:
            start, end = left, right
        arc.label_centre = (start + end) / 2
