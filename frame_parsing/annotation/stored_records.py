"""Reads a stored annotation, and checks each part against its text."""

import reprlib
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from numbers import Integral
from typing import Any

from frame_parsing.records import (
    FRAMES_AND_SYNTAX,
    LAYERS,
    Argument,
    Element,
    Entity,
    Event,
    Frame,
    Span,
    Word,
    filler_at,
    make_frame,
    spanned_text,
)
from modeling_frames.errors import InputError, check_version, suggest

ANNOTATION_VERSION = 1
LIST = (list, tuple)
_REQUIRED: Any = object()


def read_annotation_fields(stored: object) -> tuple[Any, ...]:
    """Return the fields of a stored annotation, in the order that `Annotation` takes them."""
    text = read_field(stored, "text", str)
    check_version(read_field(stored, "version", object, ANNOTATION_VERSION), ANNOTATION_VERSION, "The annotation")
    sentences = _in_order([read_span(span, text, "sentence") for span in read_field(stored, "sentences", LIST, ())])
    words = _read_words(read_field(stored, "words", LIST, ()), text)
    frames = tuple(read_frame(frame, text, len(words)) for frame in read_field(stored, "frames", LIST, ()))
    events = tuple(read_event(event, text) for event in read_field(stored, "events", LIST, ()))
    entities = tuple(_read_entity(entity, text) for entity in read_field(stored, "entities", LIST, ()))
    present = [layer for layer in ("events", "entities") if read_field(stored, layer, LIST, None) is not None]
    layers = read_layers([*read_field(stored, "layers", LIST, FRAMES_AND_SYNTAX), *present])
    return text, sentences, words, frames, events, layers, entities


def read_span(span: object, text: str, what: str) -> Span:
    """Return a stored `[start, end]`, which must lie within the text."""
    if not (isinstance(span, LIST) and len(span) == 2 and all(map(_is_whole_number, span))):
        raise InputError(f"A {what} must be [start, end] in whole numbers, not {reprlib.repr(span)}.")
    start, end = map(int, span)
    if not 0 <= start < end <= len(text):
        raise InputError(f"The {what} [{start}, {end}] is empty or outside its text of {len(text)} characters.")
    return start, end


def read_target(stored: object, text: str) -> tuple[Span, ...]:
    """Return the `target` spans of a stored or given frame, in order."""
    spans = tuple(sorted(read_span(span, text, "target span") for span in read_field(stored, "target", LIST)))
    if not spans:
        raise InputError("A target needs at least one [start, end] span.")
    return spans


def _is_whole_number(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def read_field(stored: object, key: str, kind: type | tuple[type, ...], default: Any = _REQUIRED) -> Any:
    """Return the value under `key`, which must be of this type. Without a default it is required."""
    if not isinstance(stored, Mapping):
        raise InputError(f'Expected an object with "{key}", not {reprlib.repr(stored)}.')
    value = stored.get(key)
    if value is None and default is _REQUIRED:
        raise InputError(f'"{key}" is missing from {reprlib.repr(stored)}.')
    if value is not None and not isinstance(value, kind):
        raise InputError(f'"{key}" has the wrong type: {reprlib.repr(value)}.')
    return default if value is None else value


def _in_order(spans: list[Span]) -> tuple[Span, ...]:
    for before, after in pairwise(spans):
        if after[0] < before[0]:
            raise InputError(f"Words and sentences must be in order, but {list(after)} follows {list(before)}.")
    return tuple(spans)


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
    """Refuse a stored text that differs from what its offsets hold, as when they count bytes or UTF-16 units."""
    copy = read_field(stored, key, str, spanned)
    if copy.split() != spanned.split():
        raise InputError(f'"{key}" is {reprlib.repr(copy)}, but its offsets hold {reprlib.repr(spanned)}.')


def read_names(stored: object, *keys: str) -> dict[str, Any]:
    return {key: read_field(stored, key, str, None) for key in keys}


def _read_words(stored: Sequence[object], text: str) -> tuple[Word, ...]:
    words = []
    for index, span in enumerate(_in_order([_read_offsets(word, text, "word") for word in stored])):
        if (head := _read_head(stored[index], len(stored))) == index:
            raise InputError(f'Word {index} is its own "head". Words count from 0, and a root has null.')
        words.append(Word(*span, head, **read_names(stored[index], "dep", "lemma", "pos")))
    return tuple(words)


def _read_filler(stored: object, text: str, what: str, *names: str) -> dict[str, Any]:
    pieces = [read_span(span, text, "piece") for span in read_field(stored, "pieces", LIST, ())]
    filler = filler_at(text, pieces or [_read_offsets(stored, text, what)])
    _check_copy(stored, "text", filler["text"])
    return filler | read_names(stored, *names) | {"score": _read_score(stored)}


def read_frame(stored: object, text: str, word_count: int) -> Frame:
    def element(one: object) -> Element:
        role, head = read_field(one, "role", str), _read_head(one, word_count)
        return Element(role, head=head, **_read_filler(one, text, "element", "core_type"))

    _check_copy(stored, "target_text", spanned_text(text, target := read_target(stored, text)))
    name, elements = read_field(stored, "frame", str), map(element, read_field(stored, "elements", LIST, ()))
    details = {"score": _read_score(stored), "elements_known": read_field(stored, "elements_known", bool, True)}
    return make_frame(text, name, target, elements, **details, **read_names(stored, "lexical_unit"))


def read_event(stored: object, text: str) -> Event:
    def argument(one: object) -> Argument:
        return Argument(read_field(one, "label", str), **_read_filler(one, text, "argument", "name", "role"))

    target_text = spanned_text(text, target := read_target(stored, text))
    _check_copy(stored, "target_text", target_text)
    details = read_names(stored, "roleset", "pos", "frame", "modal", "agent", "patient")
    details |= {"score": _read_score(stored), "negated": read_field(stored, "negated", bool, False)}
    for key in ("agent_span", "patient_span"):
        if (span := read_field(stored, key, LIST, None)) is not None:
            details[key] = read_span(span, text, key.replace("_", " "))
    arguments = sorted(map(argument, read_field(stored, "arguments", LIST, ())), key=lambda one: (one.start, one.end))
    lemma = read_field(stored, "lemma", str, target_text.lower())
    return Event(target, target_text, lemma, arguments=tuple(arguments), **details)


def _read_entity(stored: object, text: str) -> Entity:
    mentions = sorted(read_span(span, text, "mention") for span in read_field(stored, "mentions", LIST))
    if not mentions:
        raise InputError("An entity needs at least one [start, end] mention.")
    return Entity(read_field(stored, "name", str, text[slice(*mentions[0])]), tuple(mentions))


def read_layers(names: str | Iterable[str]) -> tuple[str, ...]:
    """Check one layer's name or several, and return them in the usual order."""
    names = [names] if isinstance(names, str) or not isinstance(names, Iterable) else list(names)
    known = f"The layers are {', '.join(LAYERS)}."
    for name in names:
        if name not in LAYERS:
            raise InputError(f"There is no layer {reprlib.repr(name)}.{suggest(str(name), LAYERS)} {known}")
    if not names:
        raise InputError(f"Name at least one layer. {known}")
    return tuple(layer for layer in LAYERS if layer in names)
