"""Splits annotations into sentences, joins them, and merges the layers of two."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.records import (
    FRAMES_AND_SYNTAX,
    LAYERS,
    Element,
    Entity,
    Event,
    Frame,
    Span,
    Word,
    filler_at,
    sentence_finder,
    spanned_text,
)

MoveSpan = Callable[[Span], Span]


def join_parts(text: str, parts: Iterable[tuple[Annotation, MoveSpan]]) -> Annotation:
    """Join the annotations of the parts of `text`. Each comes with the function that maps its spans into `text`."""
    sentences: list[Span] = []
    words: list[Word] = []
    frames: list[Frame] = []
    events: list[Event] = []
    entities: list[Entity] = []
    layers: set[str] = set()
    for part, move in parts:
        words_before = len(words)
        sentences += map(move, part.sentences or [(0, len(part.text))])
        words += (_moved_word(word, move, words_before) for word in part.words)
        frames += (_moved_frame(frame, text, move, words_before) for frame in part.frames)
        events += (_moved_event(event, text, move) for event in part.events)
        entities += (replace(entity, mentions=tuple(map(move, entity.mentions))) for entity in part.entities)
        layers.update(part.layers)
    found = tuple(sentences), tuple(words), tuple(frames), tuple(events)
    return Annotation(text, *found, _in_order(layers), tuple(entities))


def sentence_annotations(annotation: Annotation) -> Iterator[Annotation]:
    """Yield an annotation of each sentence, without entities.

    A sentence whose words, arcs, frames or events reach outside it is skipped.
    """
    sentence_of = sentence_finder(annotation)
    frames_of: dict[Span, list[Frame]] = {}
    for frame in annotation.frames:
        frames_of.setdefault(sentence_of(frame.target[0][0])[1], []).append(frame)
    events_of: dict[Span, list[Event]] = {}
    for event in annotation.events:
        events_of.setdefault(sentence_of(event.target[0][0])[1], []).append(event)
    for start, end in annotation.sentences:
        indices = _words_within(annotation.words, (start, end))
        words, frames = annotation.words[indices.start : indices.stop], frames_of.get((start, end), [])
        elements = [element for frame in frames for element in frame.elements]
        headed: list[Word | Element] = [*words, *elements]
        spans = [(item.start, item.end) for item in headed] + [span for frame in frames for span in frame.target]
        events = events_of.get((start, end), [])
        spans += (span for event in events for span in _spans_of(event))
        if all(start <= span[0] and span[1] <= end for span in spans) and all(
            item.head is None or item.head in indices for item in headed
        ):
            text, move = annotation.text[start:end], _shift(-start)
            yield Annotation(
                text,
                ((0, len(text)),),
                tuple(_moved_word(word, move, -indices.start) for word in words),
                tuple(_moved_frame(frame, text, move, -indices.start) for frame in frames),
                tuple(_moved_event(event, text, move) for event in events),
                _in_order(set(annotation.layers) - {"entities"}),
            )


def merge_layers(*, frames: Annotation, syntax: Annotation) -> Annotation:
    """Combine one annotation's frames with another's words for the same text, and find each element's head."""

    def with_head(element: Element) -> Element:
        return replace(element, head=_head_of(element, syntax.words))

    merged = (replace(frame, elements=tuple(map(with_head, frame.elements))) for frame in frames.frames)
    layers = _in_order({*frames.layers, *syntax.layers})
    events, entities = frames.events or syntax.events, frames.entities or syntax.entities
    return replace(syntax, frames=tuple(merged), events=events, entities=entities, layers=layers)


def _in_order(layers: set[str]) -> tuple[str, ...]:
    return tuple(layer for layer in LAYERS if layer in layers) or FRAMES_AND_SYNTAX


def _spans_of(event: Event) -> list[Span]:
    plain = filter(None, (event.agent_span, event.patient_span))
    return [*event.target, *plain, *((argument.start, argument.end) for argument in event.arguments)]


def _head_of(element: Element, words: Sequence[Word]) -> int | None:
    inside = [index for span in element.spans for index in _words_within(words, span)]
    members = set(inside)
    tops = (index for index in inside if words[index].head not in members)
    return min(tops, key=lambda index: words[index].dep in ("punct", None), default=None)


def _words_within(words: Sequence[Word], span: Span) -> range:
    first, stop = (bisect_left(words, offset, key=lambda word: word.start) for offset in span)
    return range(first, stop)


def _shift(distance: int) -> MoveSpan:
    return lambda span: (span[0] + distance, span[1] + distance)


def _moved_head(head: int | None, word_shift: int) -> int | None:
    return None if head is None else head + word_shift


def _moved_word(word: Word, move: MoveSpan, word_shift: int) -> Word:
    start, end = move((word.start, word.end))
    return replace(word, start=start, end=end, head=_moved_head(word.head, word_shift))


def _moved_frame(frame: Frame, text: str, move: MoveSpan, word_shift: int) -> Frame:
    target = tuple(map(move, frame.target))
    elements = tuple(
        replace(element, head=_moved_head(element.head, word_shift), **filler_at(text, map(move, element.spans)))
        for element in frame.elements
    )
    return replace(frame, target=target, target_text=spanned_text(text, target), elements=elements)


def _moved_event(event: Event, text: str, move: MoveSpan) -> Event:
    if span := event.agent_span and move(event.agent_span):
        event = replace(event, agent=text[slice(*span)], agent_span=span)
    if span := event.patient_span and move(event.patient_span):
        event = replace(event, patient=text[slice(*span)], patient_span=span)
    target = tuple(map(move, event.target))
    arguments = tuple(replace(one, **filler_at(text, map(move, one.spans))) for one in event.arguments)
    return replace(event, target=target, target_text=spanned_text(text, target), arguments=arguments)
