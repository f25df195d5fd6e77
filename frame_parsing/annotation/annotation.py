"""What is known about one text: its sentences, words, syntax and frames."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from frame_parsing.annotation.stored_records import LIST, in_order, read_field, read_frame, read_span, read_words
from frame_parsing.records import Element, Findings, Frame, sentence_finder, spanned_text
from modeling_frames.errors import check_version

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


@dataclass(frozen=True, slots=True)
class Annotation(Findings):
    """One parsed text."""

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
        text = read_field(stored, "text", str)
        check_version(read_field(stored, "version", object, ANNOTATION_VERSION), ANNOTATION_VERSION, "The annotation")
        words = read_field(stored, "words", LIST, ())
        return cls(
            text,
            in_order(tuple(read_span(span, text, "sentence") for span in read_field(stored, "sentences", LIST, ()))),
            read_words(words, text),
            tuple(read_frame(frame, text, len(words)) for frame in read_field(stored, "frames", LIST, ())),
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
        from frame_parsing.drawing.drawing_text import draw_text

        return draw_text(self)

    def to_html(self) -> str:
        """A drawing, with dependency arcs above the words and frames below, as an HTML fragment."""
        from frame_parsing.drawing.drawing_svg import draw_html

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
