"""The parts of a stored annotation, each checked against its text."""

import reprlib
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from numbers import Integral
from typing import Any

from frame_parsing.records import (
    LAYERS,
    Argument,
    Element,
    Event,
    Frame,
    Span,
    Word,
    make_argument,
    make_element,
    make_frame,
    spanned_text,
)
from modeling_frames.errors import InputError, suggest

LIST = (list, tuple)
_REQUIRED: Any = object()


def read_span(span: object, text: str, what: str) -> Span:
    """A `[start, end]` from outside, checked against its text."""
    if not (isinstance(span, LIST) and len(span) == 2 and all(map(_is_whole_number, span))):
        raise InputError(f"A {what} must be [start, end] in whole numbers, not {reprlib.repr(span)}.")
    start, end = map(int, span)
    if not 0 <= start < end <= len(text):
        raise InputError(f"The {what} [{start}, {end}] is empty or outside its text of {len(text)} characters.")
    return start, end


def read_target(stored: object, text: str) -> tuple[Span, ...]:
    """The `target` of a stored or given frame."""
    spans = tuple(sorted(read_span(span, text, "target span") for span in read_field(stored, "target", LIST)))
    if not spans:
        raise InputError("A target needs at least one [start, end] span.")
    return spans


def _is_whole_number(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def read_field(stored: object, key: str, kind: type | tuple[type, ...], default: Any = _REQUIRED) -> Any:
    if not isinstance(stored, Mapping):
        raise InputError(f'Expected an object with "{key}", not {reprlib.repr(stored)}.')
    value = stored.get(key)
    if value is None and default is _REQUIRED:
        raise InputError(f'"{key}" is missing from {reprlib.repr(stored)}.')
    if value is not None and not isinstance(value, kind):
        raise InputError(f'"{key}" has the wrong type: {reprlib.repr(value)}.')
    return default if value is None else value


def in_order(spans: tuple[Span, ...]) -> tuple[Span, ...]:
    for before, after in pairwise(spans):
        if after[0] < before[0]:
            raise InputError(f"Words and sentences must be in order, but {list(after)} follows {list(before)}.")
    return spans


def _read_offsets(stored: object, text: str, what: str) -> Span:
    return read_span((read_field(stored, "start", int), read_field(stored, "end", int)), text, what)


def _read_head(stored: object, word_count: int) -> int | None:
    head = read_field(stored, "head", int, None)
    if head is not None and not 0 <= head < word_count:
        raise InputError(f'"head" is {head}, but it must index the {word_count} words.')
    return head


def _read_score(stored: object) -> float | None:
    score = read_field(stored, "score", (int, float), None)
    if score is not None and not 0 <= score <= 1:
        raise InputError(f'"score" is {score}, but it must be from 0 to 1.')
    return score


def _check_copy(stored: object, key: str, spanned: str) -> None:
    """Offsets that count bytes or UTF-16 units show here."""
    copy = read_field(stored, key, str, spanned)
    if copy.split() != spanned.split():
        raise InputError(f'"{key}" is {reprlib.repr(copy)}, but its offsets hold {reprlib.repr(spanned)}.')


def read_words(words: Sequence[object], text: str) -> tuple[Word, ...]:
    spans = in_order(tuple(_read_offsets(word, text, "word") for word in words))
    for index, word in enumerate(words):
        if _read_head(word, len(words)) == index:
            raise InputError(f'Word {index} is its own "head". Words count from 0, and a root has null.')
    return tuple(
        Word(
            *span, _read_head(word, len(words)), *(read_field(word, key, str, None) for key in ("dep", "lemma", "pos"))
        )
        for span, word in zip(spans, words, strict=True)
    )


def _read_filler(stored: object, text: str, what: str) -> list[Span]:
    pieces = [read_span(span, text, "piece") for span in read_field(stored, "pieces", LIST, ())]
    return pieces or [_read_offsets(stored, text, what)]


def _read_element(stored: object, text: str, word_count: int) -> Element:
    element = make_element(
        text,
        read_field(stored, "role", str),
        _read_filler(stored, text, "element"),
        score=_read_score(stored),
        core_type=read_field(stored, "core_type", str, None),
        head=_read_head(stored, word_count),
    )
    _check_copy(stored, "text", element.text)
    return element


def read_frame(stored: object, text: str, word_count: int) -> Frame:
    _check_copy(stored, "target_text", spanned_text(text, read_target(stored, text)))
    return make_frame(
        text,
        read_field(stored, "frame", str),
        read_target(stored, text),
        (_read_element(element, text, word_count) for element in read_field(stored, "elements", LIST, ())),
        lexical_unit=read_field(stored, "lexical_unit", str, None),
        score=_read_score(stored),
        elements_known=read_field(stored, "elements_known", bool, True),
    )


def _read_argument(stored: object, text: str) -> Argument:
    argument = make_argument(
        text,
        read_field(stored, "label", str),
        _read_filler(stored, text, "argument"),
        name=read_field(stored, "name", str, None),
        role=read_field(stored, "role", str, None),
        score=_read_score(stored),
    )
    _check_copy(stored, "text", argument.text)
    return argument


def read_event(stored: object, text: str) -> Event:
    target = read_target(stored, text)
    target_text = spanned_text(text, target)
    _check_copy(stored, "target_text", target_text)
    names = ("roleset", "pos", "frame", "modal", "agent", "patient")
    plain = {key: read_field(stored, key, str, None) for key in names}
    for key in ("agent_span", "patient_span"):
        if (span := read_field(stored, key, LIST, None)) is not None:
            plain[key] = read_span(span, text, key.replace("_", " "))
    arguments = (_read_argument(argument, text) for argument in read_field(stored, "arguments", LIST, ()))
    return Event(
        target,
        target_text,
        read_field(stored, "lemma", str, target_text.lower()),
        score=_read_score(stored),
        negated=read_field(stored, "negated", bool, False),
        arguments=tuple(sorted(arguments, key=lambda argument: (argument.start, argument.end))),
        **plain,
    )


def read_layers(names: str | Iterable[str]) -> tuple[str, ...]:
    """One name or several, checked and put in the usual order."""
    names = [names] if isinstance(names, str) or not isinstance(names, Iterable) else list(names)
    known = f"The layers are {', '.join(LAYERS)}."
    for name in names:
        if name not in LAYERS:
            raise InputError(f"There is no layer {reprlib.repr(name)}.{suggest(str(name), LAYERS)} {known}")
    if not names:
        raise InputError(f"Name at least one layer. {known}")
    return tuple(layer for layer in LAYERS if layer in names)
