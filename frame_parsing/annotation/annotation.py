"""The parse of one text: its sentences, words, syntax, frames, events and entities."""

from collections.abc import Mapping
from dataclasses import dataclass
from html import escape
from typing import Any

from frame_parsing.annotation.stored_records import ANNOTATION_VERSION, read_annotation_fields
from frame_parsing.records import (
    FRAMES_AND_SYNTAX,
    AnnotationFields,
    Element,
    Event,
    Frame,
    sentence_finder,
    spanned_text,
)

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
class Annotation(AnnotationFields):
    """One parsed text."""

    def to_dict(self) -> dict[str, Any]:
        """Return the stored form, ready for `json.dumps`. docs/formats.md describes it."""
        stored: dict[str, Any] = {
            "version": ANNOTATION_VERSION,
            "text": self.text,
            "sentences": [list(span) for span in self.sentences],
        }
        if not set(FRAMES_AND_SYNTAX) <= set(self.layers):
            # A missing "words" or "frames" would otherwise be read as an empty one.
            stored["layers"] = list(self.layers)
        if self.words or "syntax" in self.layers:
            stored["words"] = [
                {"start": w.start, "end": w.end, "head": w.head, "dep": w.dep, "lemma": w.lemma, "pos": w.pos}
                for w in self.words
            ]
        if self.frames or "frames" in self.layers:
            stored["frames"] = [self._frame_to_dict(frame) for frame in self.frames]
        if self.events or "events" in self.layers:
            stored["events"] = [_event_to_dict(event) for event in self.events]
        if self.entities or "entities" in self.layers:
            stored["entities"] = [_stored(entity, "name mentions") for entity in self.entities]
        return stored

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> "Annotation":
        """Read the form that `to_dict` gives. Only `text` is required, and offsets that do not fit it are refused."""
        return cls(*read_annotation_fields(stored))

    def to_records(self) -> list[dict[str, Any]]:
        """Return rows for `pandas.DataFrame`: one for each role, and one for each frame that has none."""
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
        # A saved matcher or reader does not carry the drawing.
        try:
            from frame_parsing.drawing.drawing_text import draw_text
        except ImportError:
            return repr(self)
        return draw_text(self)

    def to_html(self) -> str:
        """Return an HTML fragment that draws dependency arcs above the words, and frames and events below."""
        try:
            from frame_parsing.drawing.drawing_html import draw_html
        except ImportError:
            return f"<pre>{escape(repr(self))}</pre>"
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
        keys = "role start end text score core_type head"
        elements = [_stored(one, keys) | {"head_word": self._head_word(one)} | _pieces(one) for one in frame.elements]
        unknown = {} if frame.elements_known else {"elements_known": False}
        return _stored(frame, "frame lexical_unit target target_text score") | {"elements": elements} | unknown


def _event_to_dict(event: Event) -> dict[str, Any]:
    keys = "target target_text lemma roleset pos frame score negated modal agent patient agent_span patient_span"
    arguments = [_stored(one, "label name role start end text score") | _pieces(one) for one in event.arguments]
    return _stored(event, keys) | {"arguments": arguments}


def _pieces(filler: Any) -> dict[str, Any]:
    return _stored(filler, "pieces") if filler.pieces else {}


def _stored(record: object, keys: str) -> dict[str, Any]:
    return {key: _as_lists(getattr(record, key)) for key in keys.split()}


def _as_lists(field: object) -> object:
    return list(map(_as_lists, field)) if isinstance(field, tuple) else field
