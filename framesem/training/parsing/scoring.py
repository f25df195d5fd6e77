"""Scoring a parser against gold annotations. model_cards/frame-parser.md states each protocol."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.frame_parser import FrameParser
from frame_parsing.records import FRAMES_AND_SYNTAX, Frame, Span

Items = Callable[[Annotation], Iterator[Hashable]]


def score_frames(parser: FrameParser, gold: Sequence[Annotation]) -> dict[str, float]:
    """Score targets, frames and elements, in percent, on sentences whose targets are all marked."""
    found = parse_gold(parser, gold)
    with_elements = with_known_elements(gold)
    return {
        "target_f1": f1(gold, found, targets),
        "target_f1_by_first_word": f1(gold, found, lambda a: (frame.target[0][0] for frame in a.frames)),
        "frame_accuracy_given_unit": _accuracy(gold, parse_gold(parser, gold, "target", "lexical_unit")),
        "frame_accuracy_given_target": _accuracy(gold, parse_gold(parser, gold, "target")),
        "frame_f1_from_text": f1(gold, found, frames),
        "element_f1_given_frame": f1(with_elements, parse_gold(parser, with_elements, "target", "frame"), elements),
        "element_f1_from_text": f1(gold, found, elements),
    }


def score_syntax(parser: FrameParser, gold: Sequence[Annotation]) -> dict[str, float]:
    """Score syntax as the CoNLL 2018 shared task does: F1 in percent, where a wrongly split word is always wrong."""
    found = parse_gold(parser, gold)

    def arcs(annotation: Annotation, labelled: bool) -> Iterator[Hashable]:
        for word in annotation.words:
            head = None if word.head is None else annotation.words[word.head]
            yield word.start, word.end, head and (head.start, head.end), labelled and (word.dep or "").partition(":")[0]

    return {
        "word_f1": f1(gold, found, lambda a: ((word.start, word.end) for word in a.words)),
        "part_of_speech_f1": f1(gold, found, lambda a: ((word.start, word.end, word.pos) for word in a.words)),
        "lemma_f1": f1(gold, found, lambda a: ((word.start, word.end, word.lemma) for word in a.words)),
        "unlabelled_attachment": f1(gold, found, lambda a: arcs(a, False)),
        "labelled_attachment": f1(gold, found, lambda a: arcs(a, True)),
    }


def parse_gold(parser: FrameParser, gold: Sequence[Annotation], *given: str) -> list[Annotation]:
    """Parse the texts of `gold`, telling the parser the fields of their frames that are named in `given`."""
    told: Any = [[{key: getattr(frame, key) for key in given} for frame in a.frames] for a in gold] if given else None
    are_sentences = all(len(annotation.sentences) == 1 for annotation in gold)
    texts = [annotation.text for annotation in gold]
    return parser.parse(texts, targets=told, layers=FRAMES_AND_SYNTAX, sentence_per_line=are_sentences)


def with_known_elements(gold: Sequence[Annotation]) -> list[Annotation]:
    return [replace(a, frames=tuple(frame for frame in a.frames if frame.elements_known)) for a in gold]


def f1(gold: Sequence[Annotation], found: Sequence[Annotation], items: Items) -> float:
    """Return the F1, in percent, of the `items` of each found annotation against those of its gold one."""
    return set_f1(*({(row, item) for row, a in enumerate(side) for item in items(a)} for side in (gold, found)))


def set_f1(right: set[Any], proposed: set[Any]) -> float:
    return 200 * len(right & proposed) / max(len(right) + len(proposed), 1)


def targets(annotation: Annotation) -> Iterator[Hashable]:
    return (_characters(annotation, frame.target) for frame in annotation.frames)


def frames(annotation: Annotation) -> Iterator[Hashable]:
    return (frame_key(annotation, frame) for frame in annotation.frames)


def elements(annotation: Annotation) -> Iterator[Hashable]:
    """Yield each labelled span. A filler in two pieces counts twice."""
    for frame in annotation.frames:
        for element in frame.elements:
            for span in element.spans:
                yield element_key(annotation, frame, element.role, span)


def frame_key(annotation: Annotation, frame: Frame) -> Hashable:
    return frame.frame, _characters(annotation, frame.target)


def element_key(annotation: Annotation, frame: Frame, role: str, span: Span) -> Hashable:
    return frame_key(annotation, frame), role, _characters(annotation, (span,))


def _characters(annotation: Annotation, spans: Sequence[Span]) -> frozenset[int]:
    """Return the spans' offsets without spaces, since FrameNet marks "give up" as either one span or two."""
    return frozenset(i for start, end in spans for i in range(start, end) if not annotation.text[i].isspace())


def _accuracy(gold: Sequence[Annotation], found: Sequence[Annotation]) -> float:
    pairs = [pair for a, b in zip(gold, found, strict=True) for pair in zip(a.frames, b.frames, strict=True)]
    return 100 * sum(right.frame == proposed.frame for right, proposed in pairs) / max(len(pairs), 1)
