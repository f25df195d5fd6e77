"""Annotate the texts that the processor is given, and keep the recent annotations."""

import threading
from collections import OrderedDict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.frame_parser import FrameParser
from frame_parsing.records import FRAMES_AND_SYNTAX
from modeling_frames.errors import InputError

# About 30,000 short sentences, in 100 MB.
_MOST_CHARACTERS, _MOST_TEXTS = 1_500_000, 25_000

Text = str | Annotation | Mapping[str, Any]


class AnnotationCache:
    """Parses each distinct text once. Threads may share it."""

    def __init__(self, parser: FrameParser, layers: tuple[str, ...] = FRAMES_AND_SYNTAX) -> None:
        self.parser, self.layers = parser, layers
        self._lock = threading.Lock()
        self._recent: OrderedDict[str, Annotation] = OrderedDict()
        self._characters = 0
        self._others: dict[tuple[str, ...], AnnotationCache] = {}

    def __reduce__(self) -> tuple[type, tuple[FrameParser, tuple[str, ...]]]:
        # `datasets` caches by a hash of the processor, which must not change with use.
        return type(self), (self.parser, self.layers)

    def of_layers(self, layers: tuple[str, ...] | None) -> "AnnotationCache":
        """Return the cache that parses just these layers with the same parser. None stands for this one's."""
        if layers is None or layers == self.layers:
            return self
        return self._others.setdefault(layers, AnnotationCache(self.parser, layers))

    def annotate(self, texts: Iterable[Text]) -> list[Annotation]:
        texts = list(texts)
        strings = dict.fromkeys(text for text in texts if isinstance(text, str))
        with self._lock:
            known = {text: self._recent[text] for text in strings if text in self._recent}
        new = [text for text in strings if text not in known]
        if new:
            layers = [layer for layer in self.layers if layer in self.parser.layers]
            parsed = self.parser.parse(new, layers=layers) if layers else [Annotation(one, layers=()) for one in new]
            known.update(zip(new, parsed, strict=True))
        with self._lock:
            for text, annotation in known.items():
                self._characters += 0 if text in self._recent else len(text)
                self._recent[text] = annotation
                self._recent.move_to_end(text)
            while self._characters > _MOST_CHARACTERS or len(self._recent) > _MOST_TEXTS:
                self._characters -= len(self._recent.popitem(last=False)[0])
        return [known[text] if isinstance(text, str) else _as_annotation(text) for text in texts]

    def can_give_events(self, rows: Sequence[Sequence[Annotation]]) -> bool:
        return "events" in self.parser.layers or all("events" in one.layers for row in rows for one in row)

    def completed(self, rows: Sequence[Sequence[Annotation]]) -> list[list[Annotation]]:
        """Parse again each annotation that lacks this cache's last layer, syntax or events. It keeps its own frames."""

        def is_lacking(annotation: Annotation) -> bool:
            return bool(self.layers) and self.layers[-1] not in annotation.layers

        if (lacking := [one.text for row in rows for one in row if is_lacking(one)]) and "events" in self.layers:
            self.parser.require_events()
        parsed = iter(self.annotate(lacking))
        return [[replace(next(parsed), frames=one.frames) if is_lacking(one) else one for one in row] for row in rows]


def is_one(text: object) -> bool:
    """Whether this is a single text, and not a list of them."""
    return isinstance(text, str | Mapping) or not isinstance(text, Iterable)


def as_list(texts: Any) -> list[Any]:
    return [texts] if is_one(texts) else list(texts)


def _as_annotation(item: Any) -> Annotation:
    # Saved code has its own copy of the class, so an annotation is known by its shape.
    if hasattr(item, "frames"):
        # A copy that was saved before there were events lacks fields.
        return item if hasattr(item, "layers") else Annotation.from_dict(item.to_dict())
    if not isinstance(item, Mapping):
        raise InputError(f"A text must be a string or an annotation, not {type(item).__name__}.")
    return Annotation.from_dict(item)
