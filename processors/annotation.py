"""What is known about one text: its sentences, words, syntax and frames.

Offsets count characters of the text exactly as it was given, and ends are exclusive.
"""

import reprlib
from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from numbers import Integral
from typing import Any

from modeling_frames.errors import InputError, check_version

ANNOTATION_VERSION = 1
RECORD_COLUMNS = (
    "sentence_index",
    "sentence",
    "frame_index",
    "frame",
    "lexical_unit",
    "target",
    "target_start",
    "target_end",
    "frame_score",
    "role",
    "core_type",
    "filler",
    "head_word",
    "head_lemma",
    "head_pos",
    "start",
    "end",
    "role_score",
)

Span = tuple[int, int]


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
class Annotation:
    """One parsed text."""

    text: str
    sentences: tuple[Span, ...] = ()
    words: tuple[Word, ...] = ()
    frames: tuple[Frame, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        """The stored form, ready for `json.dumps`. docs/formats.md describes it."""
        return {
            "version": ANNOTATION_VERSION,
            "text": self.text,
            "sentences": [list(span) for span in self.sentences],
            "words": [
                {"start": w.start, "end": w.end, "head": w.head, "dep": w.dep, "lemma": w.lemma, "pos": w.pos}
                for w in self.words
            ],
            "frames": [self._frame_to_dict(frame) for frame in self.frames],
        }

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> "Annotation":
        """The inverse of `to_dict`. Only `text` is required, and anything that does not fit it is refused."""
        text = _field(stored, "text", str)
        check_version(_field(stored, "version", object, ANNOTATION_VERSION), ANNOTATION_VERSION, "The annotation")
        words = _field(stored, "words", _LIST, ())
        return cls(
            text,
            _in_order(tuple(read_span(span, text, "sentence") for span in _field(stored, "sentences", _LIST, ()))),
            _read_words(words, text),
            tuple(_read_frame(frame, text, len(words)) for frame in _field(stored, "frames", _LIST, ())),
        )

    def to_records(self) -> list[dict[str, Any]]:
        """A flat table for `pandas.DataFrame`: a row for each role, and one for each frame that has none."""
        records = []
        sentence_of = sentence_finder(self)
        for frame_index, frame in enumerate(self.frames):
            sentence_index, sentence = sentence_of(frame.target[0][0])
            row = dict.fromkeys(RECORD_COLUMNS) | {
                "sentence_index": sentence_index,
                "sentence": self.text[slice(*sentence)],
                "frame_index": frame_index,
                "frame": frame.frame,
                "lexical_unit": frame.lexical_unit,
                "target": frame.target_text,
                "target_start": frame.target[0][0],
                "target_end": frame.target[-1][1],
                "frame_score": frame.score,
            }
            records += [row | self._element_record(element) for element in frame.elements] or [row]
        return records

    def __str__(self) -> str:
        from processors.drawing_text import draw_text

        return draw_text(self)

    def to_html(self) -> str:
        """A drawing, with dependency arcs above the words and frames below, as an HTML fragment."""
        from processors.drawing_svg import draw_html

        return draw_html(self)

    _repr_html_ = to_html

    def _head_word(self, element: Element) -> str | None:
        if element.head is None:
            return None
        return self.text[self.words[element.head].start : self.words[element.head].end]

    def _element_record(self, element: Element) -> dict[str, Any]:
        head = None if element.head is None else self.words[element.head]
        return {
            "role": element.role,
            "core_type": element.core_type,
            "filler": spanned_text(self.text, element.spans),
            "head_word": self._head_word(element),
            "head_lemma": head and head.lemma,
            "head_pos": head and head.pos,
            "start": element.start,
            "end": element.end,
            "role_score": element.score,
        }

    def _frame_to_dict(self, frame: Frame) -> dict[str, Any]:
        return {
            "frame": frame.frame,
            "lexical_unit": frame.lexical_unit,
            "target": [list(span) for span in frame.target],
            "target_text": frame.target_text,
            "score": frame.score,
            "elements": [
                {
                    "role": element.role,
                    "start": element.start,
                    "end": element.end,
                    "text": element.text,
                    "score": element.score,
                    "core_type": element.core_type,
                    "head": element.head,
                    "head_word": self._head_word(element),
                    **({"pieces": [list(span) for span in element.pieces]} if element.pieces else {}),
                }
                for element in frame.elements
            ],
            **({} if frame.elements_known else {"elements_known": False}),
        }


def spanned_text(text: str, spans: tuple[Span, ...]) -> str:
    """The text of a target or filler, its pieces joined by a space."""
    return " ".join(text[start:end] for start, end in spans)


def make_element(text: str, role: str, spans: Iterable[Span], **details: Any) -> Element:
    """An element that is filled by one or several spans of `text`."""
    pieces = tuple(sorted(spans))
    start, end = pieces[0][0], max(end for _, end in pieces)
    return Element(role, start, end, text[start:end], pieces=pieces if len(pieces) > 1 else (), **details)


def make_frame(text: str, frame: str, target: Iterable[Span], elements: Iterable[Element], **details: Any) -> Frame:
    """A frame with its target and its elements in the order of the text."""
    spans = tuple(sorted(target))
    ordered = tuple(sorted(elements, key=lambda element: (element.start, element.end)))
    return Frame(frame, spans, spanned_text(text, spans), elements=ordered, **details)


def sentence_finder(annotation: Annotation) -> Callable[[int], tuple[int, Span]]:
    """A function from an offset to the number and span of its sentence. A text without sentences counts as one."""
    sentences = annotation.sentences or ((0, len(annotation.text)),)
    starts = [start for start, _ in sentences]

    def sentence_of(offset: int) -> tuple[int, Span]:
        index = max(bisect_right(starts, offset) - 1, 0)
        return index, sentences[index]

    return sentence_of


def read_span(span: object, text: str, what: str) -> Span:
    """A `[start, end]` from outside, checked against its text."""
    if not (isinstance(span, _LIST) and len(span) == 2 and all(map(_is_whole_number, span))):
        raise InputError(f"A {what} must be [start, end] in whole numbers, not {reprlib.repr(span)}.")
    start, end = map(int, span)
    if not 0 <= start < end <= len(text):
        raise InputError(f"The {what} [{start}, {end}] is empty or outside its text of {len(text)} characters.")
    return start, end


def read_target(stored: object, text: str) -> tuple[Span, ...]:
    """The `target` of a stored or given frame."""
    spans = tuple(sorted(read_span(span, text, "target span") for span in _field(stored, "target", _LIST)))
    if not spans:
        raise InputError("A target needs at least one [start, end] span.")
    return spans


_LIST = (list, tuple)
_REQUIRED: Any = object()


def _is_whole_number(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def _field(stored: object, key: str, kind: type | tuple[type, ...], default: Any = _REQUIRED) -> Any:
    if not isinstance(stored, Mapping):
        raise InputError(f'Expected an object with "{key}", not {reprlib.repr(stored)}.')
    value = stored.get(key)
    if value is None and default is _REQUIRED:
        raise InputError(f'"{key}" is missing from {reprlib.repr(stored)}.')
    if value is not None and not isinstance(value, kind):
        raise InputError(f'"{key}" has the wrong type: {reprlib.repr(value)}.')
    return default if value is None else value


def _in_order(spans: tuple[Span, ...]) -> tuple[Span, ...]:
    for before, after in pairwise(spans):
        if after[0] < before[0]:
            raise InputError(f"Words and sentences must be in order, but {list(after)} follows {list(before)}.")
    return spans


def _read_offsets(stored: object, text: str, what: str) -> Span:
    return read_span((_field(stored, "start", int), _field(stored, "end", int)), text, what)


def _read_head(stored: object, word_count: int) -> int | None:
    head = _field(stored, "head", int, None)
    if head is not None and not 0 <= head < word_count:
        raise InputError(f'"head" is {head}, but it must index the {word_count} words.')
    return head


def _read_score(stored: object) -> float | None:
    score = _field(stored, "score", (int, float), None)
    if score is not None and not 0 <= score <= 1:
        raise InputError(f'"score" is {score}, but it must be from 0 to 1.')
    return score


def _check_copy(stored: object, key: str, spanned: str) -> None:
    """Offsets that count bytes or UTF-16 units show here."""
    copy = _field(stored, key, str, spanned)
    if copy.split() != spanned.split():
        raise InputError(f'"{key}" is {reprlib.repr(copy)}, but its offsets hold {reprlib.repr(spanned)}.')


def _read_words(words: Sequence[object], text: str) -> tuple[Word, ...]:
    spans = _in_order(tuple(_read_offsets(word, text, "word") for word in words))
    for index, word in enumerate(words):
        if _read_head(word, len(words)) == index:
            raise InputError(f'Word {index} is its own "head". Words count from 0, and a root has null.')
    return tuple(
        Word(*span, _read_head(word, len(words)), *(_field(word, key, str, None) for key in ("dep", "lemma", "pos")))
        for span, word in zip(spans, words, strict=True)
    )


def _read_element(stored: object, text: str, word_count: int) -> Element:
    pieces = [read_span(span, text, "piece") for span in _field(stored, "pieces", _LIST, ())]
    element = make_element(
        text,
        _field(stored, "role", str),
        pieces or [_read_offsets(stored, text, "element")],
        score=_read_score(stored),
        core_type=_field(stored, "core_type", str, None),
        head=_read_head(stored, word_count),
    )
    _check_copy(stored, "text", element.text)
    return element


def _read_frame(stored: object, text: str, word_count: int) -> Frame:
    _check_copy(stored, "target_text", spanned_text(text, read_target(stored, text)))
    return make_frame(
        text,
        _field(stored, "frame", str),
        read_target(stored, text),
        (_read_element(element, text, word_count) for element in _field(stored, "elements", _LIST, ())),
        lexical_unit=_field(stored, "lexical_unit", str, None),
        score=_read_score(stored),
        elements_known=_field(stored, "elements_known", bool, True),
    )
