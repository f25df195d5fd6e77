"""Turn an annotation into FMSR's structures: each a frame, then its filled elements in the order of the text."""

import warnings
from collections.abc import Sequence

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.lexicon.lexicon import Lexicon
from frame_parsing.records import Frame, Span, words_in
from modeling_frames.errors import InputError
from processors.tokenizing import word_spans

# A label's id, where 0 is padding, and the spans of its text.
Slot = tuple[int, tuple[Span, ...]]


def widest_first(annotation: Annotation) -> list[Frame]:
    """Sort the frames by the words that their targets and elements cover, then by score, then by position."""
    words = word_spans(annotation)

    def rank(frame: Frame) -> tuple[int, float, int]:
        spans = [*frame.target, *(span for element in frame.elements for span in element.spans)]
        covered = {word for span in spans for word in words_in(span, words)}
        # Rounded, so that the noise of batching does not reorder two frames.
        return -len(covered), -round(frame.score or 0.0, 3), frame.target[0][0]

    return sorted(annotation.frames, key=rank)


def frame_slots(frame: Frame, lexicon: Lexicon) -> list[Slot]:
    """Return the id and the spans of a frame, and of each of its elements.

    Other parsers use other releases of FrameNet, so a name that the lexicon lacks is left out with a warning.
    """
    try:
        frame_id = lexicon.frame_id(frame.frame)
    except InputError as error:
        warnings.warn(f"{error} It is left out.", stacklevel=2)
        return []
    slots: list[Slot] = [(lexicon.frame_label(frame_id), frame.target)]
    for element in frame.elements:
        try:
            slots.append((lexicon.role_label(lexicon.role_id(frame_id, element.role)), element.spans))
        except InputError as error:
            warnings.warn(f"{error} It is left out.", stacklevel=2)
    return slots


def structure_features(
    annotation: Annotation, lexicon: Lexicon, tokens: Sequence[Span], first_token: int
) -> tuple[list[list[int]], list[list[list[int]]]]:
    """Return the ids of every structure, widest first, and for each id the range of tokens that its text takes.

    `tokens` are the spans of the text's tokens. A text with no frame gets one structure of padding.
    """
    structures = [slots for frame in widest_first(annotation) if (slots := frame_slots(frame, lexicon))]

    def token_range(spans: tuple[Span, ...]) -> list[int]:
        covered = words_in((spans[0][0], spans[-1][1]), tokens)
        return [first_token + covered.start, first_token + covered.stop] if covered else [0, 0]

    ids = [[label for label, _ in slots] for slots in structures]
    ranges = [[token_range(spans) for _, spans in slots] for slots in structures]
    return ids or [[0]], ranges or [[[0, 0]]]
