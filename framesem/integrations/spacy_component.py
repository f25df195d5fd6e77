"""`nlp.add_pipe("framesem")`. spaCy imports this whenever it makes a pipeline, so the parser is imported late.

All that was found lies in `doc.spans`, which `DocBin` keeps even without `store_user_data`.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup
from spacy.util import minibatch

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.annotation.stored_records import read_event, read_frame, read_layers
from frame_parsing.records import Event, Frame

if TYPE_CHECKING:
    from frame_parsing.frame_parser import FrameParser

# For each layer's group of targets, the group of their roles. The two share an `id_`, such as "events/3".
_ROLE_GROUPS = {"frames": "frame_roles", "events": "event_roles"}


@Language.factory(
    "framesem",
    default_config={"model": None, "layers": None, "min_score": 0.0, "device": None},
    assigns=["doc.spans"],
)
def make_component(
    nlp: Language, name: str, model: str | None, layers: list[str] | None, min_score: float, device: str | None
) -> "FramesemComponent":
    return FramesemComponent(model, None if layers is None else read_layers(layers), min_score, device)


class FramesemComponent:
    def __init__(self, model: str | None, layers: Sequence[str] | None, min_score: float, device: str | None) -> None:
        self._model, self._layers, self._min_score, self._device = model, layers, min_score, device

    @cached_property
    def parser(self) -> "FrameParser":
        """Loaded at first use, since `spacy.load` makes the component before it says where its parser was saved."""
        return self._load(self._model)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 256) -> Iterator[Doc]:
        for batch in minibatch(docs, size=batch_size):
            annotations = self.parser.parse([doc.text for doc in batch], layers=self._layers, min_score=self._min_score)
            yield from map(set_spans, batch, annotations)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """The whole parser, so that a newer bundled one does not change this pipeline's answers."""
        self.parser.save_pretrained(path)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        self.parser = self._load(path)
        return self

    def _load(self, model: str | Path | None) -> "FrameParser":
        from frame_parsing.frame_parser import FrameParser

        return FrameParser.from_pretrained(model, device=self._device)


def set_spans(doc: Doc, annotation: Annotation) -> Doc:
    """A target in several pieces is its first. A role has a span for each piece. Spans grow to spaCy's whole tokens."""
    groups: dict[str, list[Span | None]] = {key: [] for pair in _ROLE_GROUPS.items() for key in pair}

    def add(group: str, owner: str, label: str, pieces: Sequence[tuple[int, int]]) -> None:
        groups[group] += (doc.char_span(*piece, label, span_id=owner, alignment_mode="expand") for piece in pieces)

    for index, frame in enumerate(annotation.frames):
        add("frames", f"frames/{index}", frame.frame, frame.target[:1])
        for element in frame.elements:
            add("frame_roles", f"frames/{index}", element.role, element.spans)
    for index, event in enumerate(annotation.events):
        if not event.is_auxiliary:
            add("events", f"events/{index}", event.roleset or event.lemma, event.target[:1])
            for argument in event.arguments:
                add("event_roles", f"events/{index}", argument.label, argument.spans)
    for key, spans in groups.items():
        doc.spans[key] = SpanGroup(doc, name=key, spans=list(filter(None, spans)))
    doc.spans["frames"].attrs["framesem"] = annotation.to_dict()
    return doc


def _stored(doc: Doc) -> dict[str, Any] | None:
    return doc.spans["frames"].attrs.get("framesem") if "frames" in doc.spans else None


def _annotation(doc: Doc) -> Annotation | None:
    return Annotation.from_dict(stored) if (stored := _stored(doc)) else None


def _frame_or_event(span: Span) -> Frame | Event | None:
    layer, _, index = span.id_.partition("/")
    if layer not in _ROLE_GROUPS or not (stored := _stored(span.doc)):
        return None
    record, text = stored[layer][int(index)], stored["text"]
    return read_event(record, text) if layer == "events" else read_frame(record, text, len(stored.get("words", ())))


def _roles(span: Span) -> list[Span]:
    group = _ROLE_GROUPS.get(span.id_.partition("/")[0])
    return [role for role in span.doc.spans.get(group, ()) if role.id == span.id]


# Every pipeline in the process gets these, so they take no name that another library might want.
Doc.set_extension("framesem", getter=_annotation, force=True)
Span.set_extension("framesem", getter=_frame_or_event, force=True)
Span.set_extension("framesem_roles", getter=_roles, force=True)
