"""Finds stored annotations by the raw text that they describe. docs/formats.md gives the rules."""

import os
import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.annotation.annotation_parts import MoveSpan, join_parts, merge_layers, sentence_annotations
from frame_parsing.formats.annotation_files import read_annotations
from frame_parsing.records import Span
from frame_parsing.text.text_alignment import Spelling, skeleton
from modeling_frames.errors import InputError

# The Penn Treebank ends a sentence such as "I left the U.S." with a second full stop.
_ADDED_STOP = re.compile(r"(?<=[^\W\d]\. )\.(?! ?\.)")
_QUOTED_CHARACTERS = 120


class AnnotationIndex:
    """Stands in for the parser with annotations that were made elsewhere. Each source has a name and annotations."""

    def __init__(self, sources: Iterable[tuple[str, Iterable[Annotation]]]) -> None:
        # A whole source decides, because one sentence without frames does not show whether any were looked for.
        stored = [(name, list(annotations)) for name, annotations in sources]
        with_frames = [source for source in stored if any(a.frames or a.events for a in source[1])]
        with_syntax = [source for source in stored if any(map(_has_syntax, source[1]))]
        if not any(annotations for _, annotations in stored):
            raise InputError(f"Found no annotations in the files {[name for name, _ in stored]}.")
        self._syntax = None
        if with_frames and with_syntax and with_frames != with_syntax:
            self._main, self._syntax = _Layer("frames", with_frames), _Layer("syntax", with_syntax)
        else:
            self._main = _Layer("annotation", with_frames or with_syntax or stored)

    @classmethod
    def from_files(cls, paths: Iterable[str | os.PathLike[str]] | str | os.PathLike[str]) -> "AnnotationIndex":
        """Index files of any format that `read_annotations` reads."""
        paths = [paths] if isinstance(paths, str | os.PathLike) else paths
        return cls((str(path), read_annotations(path)) for path in paths)

    def lookup(self, text: str) -> Annotation:
        """Return the annotation of `text`, with offsets that count its characters. A blank text needs no stored one."""
        spelling = Spelling(text)
        if not spelling.skeleton:
            return Annotation(text)
        found = self._main.find(spelling)
        syntax = self._syntax.find(spelling) if self._syntax else found
        return found if found.words == syntax.words else merge_layers(frames=found, syntax=syntax)


class _Layer:
    """The annotations that supply the frames, the syntax or both, keyed by their text's `skeleton`."""

    def __init__(self, kind: str, sources: Sequence[tuple[str, list[Annotation]]]) -> None:
        self._description = f"{kind} in {', '.join(name for name, _ in sources)}"
        self._by_skeleton: dict[str, dict[str, Annotation]] = {}
        whole = [annotation for _, annotations in sources for annotation in annotations]
        # One stored document may hold many rows of the data.
        sentences = chain.from_iterable(sentence_annotations(stored) for stored in whole if len(stored.sentences) > 1)
        for annotation in chain(whole, sentences):
            self._add(annotation)
            if _ADDED_STOP.search(annotation.text):
                self._add(replace(annotation, text=_ADDED_STOP.sub(" ", annotation.text)))
        self._longest = max(map(len, self._by_skeleton))

    def find(self, raw: Spelling) -> Annotation:
        if exact := self._by_skeleton.get(raw.skeleton, {}).get(raw.text):
            return exact
        return join_parts(raw.text, (self._part(raw, span) for span in self._cover(raw)))

    def _add(self, annotation: Annotation) -> None:
        self._by_skeleton.setdefault(skeleton(annotation.text), {}).setdefault(annotation.text, annotation)

    def _cover(self, raw: Spelling) -> list[Span]:
        """Return the fewest spans of stored skeletons that make up that of the text, by a breadth-first search."""
        size, edges = len(raw.skeleton), raw.word_edges()
        covers: dict[int, list[Span]] = {0: []}
        for start in (reached := [0]):
            for end in edges[bisect_right(edges, start) : bisect_right(edges, start + self._longest)]:
                if end not in covers and raw.skeleton[start:end] in self._by_skeleton:
                    covers[end] = [*covers[start], (start, end)]
                    reached.append(end)
            if size in covers:
                return covers[size]
        rest = raw.text[slice(*raw.to_text((max(covers), size)))]
        where = f", from {_quoted(rest)} on" if max(covers) else ""
        raise InputError(f"Found no {self._description} for the text {_quoted(raw.text)}{where}.")

    def _part(self, raw: Spelling, span: Span) -> tuple[Annotation, MoveSpan]:
        """Return the stored annotation of a part of the text, and a function that moves its spans into the text."""
        start, end = span
        candidates = self._by_skeleton[raw.skeleton[start:end]]
        spaces = Spelling(raw.text[slice(*raw.to_text(span))]).spaces() if len(candidates) > 1 else set()
        # A tokeniser adds spaces but removes none, which tells "not able" from "notable".
        stored = min(map(Spelling, candidates), key=lambda other: (len(spaces - other.spaces()), len(other.spaces())))

        def move(stored_span: Span) -> Span:
            first, stop = stored.to_skeleton(stored_span)
            return raw.to_text((start + first, start + stop))

        return candidates[stored.text], move


def _has_syntax(annotation: Annotation) -> bool:
    return any(word.dep or word.head is not None for word in annotation.words)


def _quoted(text: str) -> str:
    return repr(text if len(text) <= _QUOTED_CHARACTERS else text[:_QUOTED_CHARACTERS] + "…")
