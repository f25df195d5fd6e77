"""Reads the JSON of the SEMAFOR frame parser: a record for each sentence, with spans that count tokens."""

import reprlib
from itertools import accumulate

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.annotation.stored_records import read_field
from frame_parsing.records import Frame, Span, Word, make_element, make_frame
from modeling_frames.errors import InputError


def read_semafor(record: object) -> Annotation:
    """Return one sentence's annotation. SEMAFOR keeps no raw text, so the text is its tokens joined by spaces."""
    tokens = read_field(record, "tokens", list)
    if not all(isinstance(token, str) and token for token in tokens):
        raise InputError(f'SEMAFOR\'s "tokens" must be words, not {reprlib.repr(tokens)}.')
    text, starts = " ".join(tokens), accumulate((len(token) + 1 for token in tokens), initial=0)
    words = tuple(Word(start, start + len(token)) for start, token in zip(starts, tokens, strict=False))
    frames = (_read_frame(frame, text, words) for frame in read_field(record, "frames", list))
    return Annotation(text, ((0, len(text)),) if text else (), words, tuple(sorted(frames, key=lambda one: one.target)))


def _read_frame(frame: object, text: str, words: tuple[Word, ...]) -> Frame:
    """Return a frame with the roles of its best-ranked reading, and no score: SEMAFOR's are not probabilities."""
    target = read_field(frame, "target", dict)
    if not (target_spans := _read_spans(target, words)):
        raise InputError(f'A SEMAFOR "target" needs a span, but this is {reprlib.repr(target)}.')
    readings = read_field(frame, "annotationSets", list)
    best: object = min(readings, key=lambda one: read_field(one, "rank", int), default={})
    elements = [
        make_element(text, read_field(element, "name", str), spans)
        for element in read_field(best, "frameElements", list, [])
        if (spans := _read_spans(element, words))
    ]
    return make_frame(text, read_field(target, "name", str), target_spans, elements)


def _read_spans(owner: object, words: tuple[Word, ...]) -> list[Span]:
    spans = [
        (read_field(span, "start", int), read_field(span, "end", int)) for span in read_field(owner, "spans", list)
    ]
    if not all(0 <= start < end <= len(words) for start, end in spans):
        raise InputError(f"SEMAFOR's spans must lie within the {len(words)} tokens, but these are {spans}.")
    return [(words[start].start, words[end - 1].end) for start, end in spans]
