"""The parts of an annotation. Offsets count characters of the text exactly as it was given, and ends are exclusive."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any

Span = tuple[int, int]
_START, _END = itemgetter(0), itemgetter(1)

FRAMES_AND_SYNTAX = ("frames", "syntax")
# The layers that are found a sentence at a time. Entities take the whole text.
SENTENCE_LAYERS = (*FRAMES_AND_SYNTAX, "events")
LAYERS = (*SENTENCE_LAYERS, "entities")


@dataclass(frozen=True, slots=True)
class Word:
    """A Universal Dependencies word. `head` indexes `Annotation.words`; it is None for a root, or without syntax."""

    start: int
    end: int
    head: int | None = None
    dep: str | None = None
    lemma: str | None = None
    pos: str | None = None


@dataclass(frozen=True, slots=True)
class Element:
    """A role and what fills it. A filler in several `pieces` spans them all. `head` indexes `Annotation.words`."""

    role: str
    start: int
    end: int
    text: str
    score: float | None = None
    core_type: str | None = None
    head: int | None = None
    pieces: tuple[Span, ...] = ()

    @property
    def spans(self) -> tuple[Span, ...]:
        """The stretches of text that fill the role: its pieces, or else its one span."""
        return self.pieces or ((self.start, self.end),)


@dataclass(frozen=True, slots=True)
class Frame:
    """A frame that `target` evokes. `elements_known` is False where a corpus names a frame but not its elements."""

    frame: str
    target: tuple[Span, ...]
    target_text: str
    lexical_unit: str | None = None
    score: float | None = None
    elements: tuple[Element, ...] = ()
    elements_known: bool = True


@dataclass(frozen=True, slots=True)
class Argument:
    """What fills a PropBank role, such as `ARG0` or `ARGM-TMP`. A filler in several `pieces` spans them all.

    `name` is the roleset's own description of the role, and `role` the FrameNet element that it maps to.
    """

    label: str
    start: int
    end: int
    text: str
    name: str | None = None
    role: str | None = None
    score: float | None = None
    pieces: tuple[Span, ...] = ()

    @property
    def spans(self) -> tuple[Span, ...]:
        """The stretches of text that fill the role: its pieces, or else its one span."""
        return self.pieces or ((self.start, self.end),)


@dataclass(frozen=True, slots=True)
class Event:
    """A PropBank predicate: who did what to whom, and whether it happened.

    `pos` is VERB, AUX, NOUN or ADJ. `agent` and `patient` are the same for active and passive.
    """

    target: tuple[Span, ...]
    target_text: str
    lemma: str
    roleset: str | None = None
    pos: str | None = None
    frame: str | None = None
    score: float | None = None
    negated: bool = False
    modal: str | None = None
    agent: str | None = None
    patient: str | None = None
    agent_span: Span | None = None
    patient_span: Span | None = None
    arguments: tuple[Argument, ...] = ()

    @property
    def is_auxiliary(self) -> bool:
        """PropBank marks the "has" of "has sold" too. As in Universal Dependencies, a copula counts as one."""
        return self.pos == "AUX"


@dataclass(frozen=True, slots=True)
class Entity:
    """A person or thing that the text mentions at least twice.

    `mentions` are its noun phrases and pronouns, in order and without their relative clauses. `name` is the most
    informative of them, without titles or ages.
    """

    name: str
    mentions: tuple[Span, ...]


@dataclass(frozen=True, slots=True)
class AnnotationFields:
    """The fields of an `Annotation`. The drawings take this base class, since `Annotation` imports them."""

    text: str
    sentences: tuple[Span, ...] = ()
    words: tuple[Word, ...] = ()
    frames: tuple[Frame, ...] = ()
    events: tuple[Event, ...] = ()
    # Those that were looked for, which tells a text with no events from one that was not parsed for them.
    layers: tuple[str, ...] = field(default=FRAMES_AND_SYNTAX, compare=False)
    entities: tuple[Entity, ...] = ()


def spanned_text(text: str, spans: tuple[Span, ...]) -> str:
    """Return the text of a target or filler, its pieces joined by a space."""
    return " ".join(text[start:end] for start, end in spans)


def filler_at(text: str, spans: Iterable[Span]) -> dict[str, Any]:
    """Return `start`, `end`, `text` and `pieces` for an element or argument at these spans."""
    pieces = tuple(sorted(spans))
    start, end = pieces[0][0], max(end for _, end in pieces)
    return {"start": start, "end": end, "text": text[start:end], "pieces": pieces if len(pieces) > 1 else ()}


def make_element(text: str, role: str, spans: Iterable[Span], **details: Any) -> Element:
    return Element(role, **filler_at(text, spans), **details)


def make_argument(text: str, label: str, spans: Iterable[Span], **details: Any) -> Argument:
    return Argument(label, **filler_at(text, spans), **details)


def make_frame(text: str, frame: str, target: Iterable[Span], elements: Iterable[Element], **details: Any) -> Frame:
    """Make a frame, with its target and its elements in the order of the text."""
    spans = tuple(sorted(target))
    ordered = tuple(sorted(elements, key=lambda element: (element.start, element.end)))
    return Frame(frame, spans, spanned_text(text, spans), elements=ordered, **details)


def sentence_finder(annotation: AnnotationFields) -> Callable[[int], tuple[int, Span]]:
    """Return a function from an offset to its sentence's number and span. A text without sentences counts as one."""
    sentences = annotation.sentences or ((0, len(annotation.text)),)
    starts = [start for start, _ in sentences]

    def sentence_of(offset: int) -> tuple[int, Span]:
        index = max(bisect_right(starts, offset) - 1, 0)
        return index, sentences[index]

    return sentence_of


def words_in(span: Span, words: Sequence[Span]) -> range:
    """Return the indices of the words that share a character with `span`."""
    start, end = span
    return range(bisect_right(words, start, key=_END), bisect_left(words, end, key=_START))
