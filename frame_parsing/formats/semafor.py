"""The JSON that the SEMAFOR frame parser writes: a record for each sentence, with spans that count tokens."""

import reprlib
from itertools import accumulate

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.records import Element, Frame, Span, Word, make_element, make_frame
from modeling_frames.errors import InputError


def read_semafor(record: object) -> Annotation:
    """One sentence. SEMAFOR keeps no raw text, so the text is its tokens with a space between them."""
    match record:
        case {"tokens": [*tokens], "frames": [*frames]} if all(isinstance(token, str) and token for token in tokens):
            text = " ".join(tokens)
            starts = accumulate((len(token) + 1 for token in tokens), initial=0)
            words = tuple(Word(start, start + len(token)) for start, token in zip(starts, tokens, strict=False))
            in_order = sorted((_read_frame(frame, text, words) for frame in frames), key=lambda frame: frame.target)
            return Annotation(text, ((0, len(text)),) if text else (), words, tuple(in_order))
    raise _malformed("record", 'a list of "frames" and a list of "tokens", none of them empty', record)


def _read_frame(frame: object, text: str, words: tuple[Word, ...]) -> Frame:
    # The scores are left out: they are not probabilities, as ours are.
    match frame:
        case {"target": {"name": str(name), "spans": [_, *_] as spans}, "annotationSets": [*readings]}:
            target = [_read_span(span, words) for span in spans]
            elements = [_read_element(element, text, words) for element in _best_reading(readings)]
            return make_frame(text, name, target, filter(None, elements))
    raise _malformed("frame", '"annotationSets" and a "target" with a "name" and "spans"', frame)


def _best_reading(readings: list[object]) -> list[object]:
    by_rank: dict[int, list[object]] = {}
    for reading in readings:
        match reading:
            case {"rank": int(rank), "frameElements": [*elements]}:
                by_rank.setdefault(rank, elements)
            case _:
                raise _malformed("annotation set", 'a "rank" and a list of "frameElements"', reading)
    return by_rank[min(by_rank)] if by_rank else []


def _read_element(element: object, text: str, words: tuple[Word, ...]) -> Element | None:
    match element:
        case {"name": str(role), "spans": [*spans]}:
            return make_element(text, role, [_read_span(span, words) for span in spans]) if spans else None
    raise _malformed("frame element", 'a "name" and a list of "spans"', element)


def _read_span(span: object, words: tuple[Word, ...]) -> Span:
    match span:
        case {"start": int(start), "end": int(end)} if 0 <= start < end <= len(words):
            return words[start].start, words[end - 1].end
    raise _malformed("span", f'whole numbers "start" < "end" within the {len(words)} tokens', span)


def _malformed(what: str, needs: str, found: object) -> InputError:
    return InputError(f"A SEMAFOR {what} needs {needs}, but this is {reprlib.repr(found)}.")
