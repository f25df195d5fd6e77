"""The spaCy component `framesem`, and the `._.` attributes that read its results.

spaCy imports this module whenever it makes a pipeline, so the parser is imported late.
"""

import io
import shutil
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path
from struct import Struct
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Self, cast
from weakref import WeakKeyDictionary
from zipfile import ZipFile

import srsly
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc, Span, SpanGroup
from spacy.util import minibatch

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.annotation.annotation_parts import join_parts
from frame_parsing.annotation.stored_records import read_layers
from frame_parsing.records import Event, Frame

if TYPE_CHECKING:
    from frame_parsing.frame_parser import FrameParser

# For each group of targets, the group of their roles. A target and its roles share an id, such as "events/3".
_ROLE_GROUPS = {"frames": "frame_roles", "events": "event_roles"}
# A span over each text that was parsed. `Doc.from_docs` joins several, and an id is unique only within one.
_TEXTS = "framesem_texts"
# One group for each entity, under the names that spaCy's own coreference component uses.
_CLUSTERS = "coref_clusters_"
_STORED_SPAN = Struct(">QQQllll")
_ANNOTATIONS: WeakKeyDictionary[Doc, Annotation] = WeakKeyDictionary()


@Language.factory(
    "framesem",
    default_config={"model": None, "layers": None, "min_score": 0.0, "device": None},
    assigns=["doc.spans"],
)
def make_component(
    nlp: Language, name: str, model: str | None, layers: list[str] | None, min_score: float, device: str | None
) -> "FramesemComponent":
    return FramesemComponent(name, model, None if layers is None else read_layers(layers), min_score, device)


class FramesemComponent(Pipe):
    """Adds frames, events and entities to `doc.spans`."""

    def __init__(
        self, name: str, model: str | None, layers: Sequence[str] | None, min_score: float, device: str | None
    ) -> None:
        self.name, self._model, self._layers, self._min_score, self._device = name, model, layers, min_score, device

    @cached_property
    def parser(self) -> "FrameParser":
        """The parser, loaded at first use: `spacy.load` makes the component before it says where its files are."""
        return self._load(self._model)

    def __call__(self, doc: Doc) -> Doc:
        return self._parse([doc])[0]

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 256) -> Iterator[Doc]:
        for batch in minibatch(stream, size=batch_size):
            try:
                docs: Iterable[Doc] = self._parse(batch)
            except Exception:
                # One at a time, so that the error handler gets only the documents that fail.
                docs = super().pipe(batch)
            yield from docs

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Save the whole parser, so that a newer bundled one does not change this pipeline's answers."""
        self.parser.save_pretrained(path)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        self.parser = self._load(path)
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """Return the files of `to_disk` as a zip archive."""
        with TemporaryDirectory() as folder:
            self.to_disk(saved := Path(folder, "parser"))
            return Path(shutil.make_archive(str(saved), "zip", saved)).read_bytes()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            ZipFile(io.BytesIO(data)).extractall(folder)
            return self.from_disk(folder)

    def _parse(self, docs: list[Doc]) -> list[Doc]:
        annotations = self.parser.parse([doc.text for doc in docs], layers=self._layers, min_score=self._min_score)
        return list(map(set_spans, docs, annotations))

    def _load(self, model: str | Path | None) -> "FrameParser":
        from frame_parsing.frame_parser import FrameParser

        return FrameParser.from_pretrained(model, device=self._device)


class _CharacterSpans(SpanGroup):
    """Spans that stay on their characters. spaCy's own keep token indices, which the retokenizer does not update."""

    def __getitem__(self, index: int) -> Span:
        try:
            span = super().__getitem__(index)
            return self._span(span.id, span.kb_id, span.label, span.start_char, span.end_char)
        except IndexError:
            # spaCy makes no span that ends past the last token, so only the group's stored form has its characters.
            stored = srsly.msgpack_loads(super().to_bytes())["spans"]
            for place, (span_id, kb_id, label, _, _, start, end) in enumerate(map(_STORED_SPAN.unpack, stored)):
                self[place] = self._span(span_id, kb_id, label, start, end)  # type: ignore[index]
            return super().__getitem__(index)

    def to_bytes(self) -> bytes:
        return SpanGroup(self.doc, name=self.name, attrs=self.attrs, spans=list(self)).to_bytes()

    def _span(self, span_id: int, kb_id: int, label: int, start: int, end: int) -> Span:
        return cast(Span, self.doc.char_span(start, end, label, kb_id, alignment_mode="expand", span_id=span_id))


def set_spans(doc: Doc, annotation: Annotation) -> Doc:
    """Store an annotation in `doc.spans`: the first piece of each target, each piece of a role, and each mention."""
    groups: dict[str, list[Span | None]] = {key: [] for pair in _ROLE_GROUPS.items() for key in pair}

    def add(group: str, owner: str, label: str, pieces: Sequence[tuple[int, int]]) -> None:
        # `Doc.to_json` keeps a span's `kb_id`, but not its `id`.
        groups[group] += (doc.char_span(*at, label, owner, span_id=owner, alignment_mode="expand") for at in pieces)

    for index, frame in enumerate(annotation.frames):
        add("frames", f"frames/{index}", frame.frame, frame.target[:1])
        for element in frame.elements:
            add("frame_roles", f"frames/{index}", element.role, element.spans)
    for index, event in enumerate(annotation.events):
        if not event.is_auxiliary:
            add("events", f"events/{index}", event.roleset or event.lemma, event.target[:1])
            for argument in event.arguments:
                add("event_roles", f"events/{index}", argument.label, argument.spans)
    if "entities" in annotation.layers:
        for stale in [key for key in doc.spans if key.startswith(_CLUSTERS)]:
            del doc.spans[stale]
    for number, entity in enumerate(annotation.entities, 1):
        groups[f"{_CLUSTERS}{number}"] = [
            doc.char_span(*at, entity.name, alignment_mode="expand") for at in entity.mentions
        ]
    for key, spans in (groups | {_TEXTS: [doc[:]]}).items():
        doc.spans[key] = _CharacterSpans(doc, name=key, spans=list(filter(None, spans)))
    # A plain `DocBin` keeps only the first of these places, and `Doc.from_docs` and `Doc.to_json` only the second.
    doc.spans["frames"].attrs["framesem"] = doc[:]._.framesem_data = annotation.to_dict()
    _ANNOTATIONS.pop(doc, None)
    return doc


def _parsed_texts(doc: Doc) -> Sequence[Span]:
    return doc.spans.get(_TEXTS) or [doc[:]]


def _stored(text: Span) -> dict[str, Any]:
    """Return the `to_dict()` of a parsed text's annotation. It is empty if the document has lost it."""
    return text._.framesem_data or getattr(text.doc.spans.get("frames"), "attrs", {}).get("framesem", {})


def _annotation(doc: Doc) -> Annotation | None:
    """Return the annotation of all the parsed texts in a document, with offsets that count its characters."""
    if doc not in _ANNOTATIONS:
        texts = list(_parsed_texts(doc))
        if not all(map(_stored, texts)):
            return None
        parts = [(Annotation.from_dict(_stored(text)), partial(_shifted, text.start_char)) for text in texts]
        _ANNOTATIONS[doc] = parts[0][0] if parts[0][0].text == doc.text else join_parts(doc.text, parts)
    return _ANNOTATIONS[doc]


def _shifted(offset: int, span: tuple[int, int]) -> tuple[int, int]:
    return span[0] + offset, span[1] + offset


def _frame_or_event(span: Span) -> Frame | Event | None:
    layer, _, index = _owner(span).partition("/")
    if layer not in _ROLE_GROUPS or not (annotation := _annotation(span.doc)):
        return None
    earlier = (_stored(text) for text in _parsed_texts(span.doc) if text.end_char <= span.start_char)
    return getattr(annotation, layer)[sum(len(stored.get(layer, ())) for stored in earlier) + int(index)]


def _roles(span: Span) -> list[Span]:
    owner = _owner(span)
    roles = [
        role for role in span.doc.spans.get(_ROLE_GROUPS.get(owner.partition("/")[0]), ()) if _owner(role) == owner
    ]
    text = next((text for text in _parsed_texts(span.doc) if span.start_char < text.end_char), span)
    return [role for role in roles if text.start_char <= role.start_char < text.end_char]


def _owner(span: Span) -> str:
    """Return the id of the frame or event that a span belongs to."""
    return span.id_ or span.kb_id_


# Every pipeline in the process gets these, so they take no name that another library might want.
Doc.set_extension("framesem", getter=_annotation, force=True)
Span.set_extension("framesem", getter=_frame_or_event, force=True)
Span.set_extension("framesem_roles", getter=_roles, force=True)
Span.set_extension("framesem_data", default=None, force=True)
