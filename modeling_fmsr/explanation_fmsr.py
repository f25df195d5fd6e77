"""Put two texts' frames side by side, and say whether their roles have the same fillers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.entities.entity_names import Names
from frame_parsing.frame_parser import FrameParser
from frame_parsing.lexicon.lexicon import Lexicon
from frame_parsing.lexicon.relatives import are_related
from frame_parsing.records import Element, Frame, words_in
from processors.structure_features import widest_first
from processors.tokenizing import FUNCTION_WORDS, word_spans

# Characters in a pair. The models read far fewer.
_LONGEST_RESOLVED = 20_000


class _FilledRole(NamedTuple):
    label: int
    element: Element
    lemmas: frozenset[str]


class _Structure(NamedTuple):
    label: int
    frame: Frame
    roles: list[_FilledRole]
    weight: float


def with_frames_read(annotation: Annotation, lexicon: Lexicon, max_structures: int | None) -> Annotation:
    """Keep only the frames that the model reads, so that no other takes the place of one that is ablated."""
    known = [frame for frame in widest_first(annotation) if frame.frame in lexicon.frame_ids]
    return replace(annotation, frames=tuple(known[:max_structures]))


def with_pronouns_resolved(texts: Sequence[Annotation], parser: FrameParser) -> Sequence[Annotation]:
    """Give each pronoun, as its lemma, the lemmas of what it refers to in its own text or in the other."""
    if len(texts) < 2 or "entities" not in parser.layers:
        return texts
    return [_resolved(one, other.text + "\n\n", parser) for one, other in (texts, texts[::-1])]


def _resolved(annotation: Annotation, before: str, parser: FrameParser) -> Annotation:
    if all(word.pos != "PRON" for word in annotation.words) or len(before + annotation.text) > _LONGEST_RESOLVED:
        return annotation
    joined = parser.parse(before + annotation.text, layers=["syntax", "entities"])
    names, spans = Names(joined), word_spans(joined)
    lemmas: dict[tuple[int, int], str] = {}
    for entity in joined.entities:
        cores = ([joined.words[word] for word in words_in(names.core(span), spans)] for span in entity.mentions)
        if core := next((words for words in cores if any(word.pos != "PRON" for word in words)), None):
            lemma = " ".join(word.lemma or "" for word in core if word.pos not in FUNCTION_WORDS)
            lemmas |= {(start - len(before), end - len(before)): lemma for start, end in entity.mentions}
    words = (
        replace(word, lemma=lemmas.get((word.start, word.end), word.lemma)) if word.pos == "PRON" else word
        for word in annotation.words
    )
    return replace(annotation, words=tuple(words))


def without_each_frame(texts: Sequence[Annotation]) -> Iterator[list[Annotation]]:
    """Yield the texts once for each frame, with that frame left out."""
    for side, annotation in enumerate(texts):
        for place in range(len(annotation.frames)):
            rest = replace(annotation, frames=annotation.frames[:place] + annotation.frames[place + 1 :])
            yield [*texts[:side], rest, *texts[side + 1 :]]


def frame_rows(texts: Sequence[Annotation], weights: Sequence[float], lexicon: Lexicon) -> list[dict[str, Any]]:
    """Return the "frames" of an explanation (see docs/fmsr.md). `weights` are in the order of `without_each_frame`."""
    remaining = iter(weights)
    first, second = (
        [_structure(annotation, frame, next(remaining), lexicon) for frame in annotation.frames]
        for annotation in [*texts, Annotation("")][:2]
    )

    def likeness(one: _Structure, other: _Structure) -> tuple[bool, bool, int]:
        shared = sum(_agree(a, b) for a, b in product(one.roles, other.roles))
        return one.label == other.label, one.frame.lexical_unit == other.frame.lexical_unit, shared

    return [
        {"first": _frame(one), "second": _frame(other), "roles": _compare_roles(one, other, lexicon)}
        for one, other in _align(first, second, lexicon, likeness)
    ]


def _structure(annotation: Annotation, frame: Frame, weight: float, lexicon: Lexicon) -> _Structure:
    frame_id = lexicon.frame_ids[frame.frame]
    roles = [
        _FilledRole(lexicon.role_label(lexicon.role_ids[frame_id, element.role]), element, _lemmas(annotation, element))
        for element in frame.elements
        if (frame_id, element.role) in lexicon.role_ids
    ]
    return _Structure(lexicon.frame_label(frame_id), frame, roles, weight)


def _lemmas(annotation: Annotation, element: Element) -> frozenset[str]:
    words = (word for word in annotation.words for start, end in element.spans if start <= word.start < end)
    lemmas = (word.lemma or annotation.text[word.start : word.end] for word in words if word.pos not in FUNCTION_WORDS)
    return frozenset(" ".join(lemmas).lower().split()) or frozenset(element.text.lower().split())


def _agree(one: _FilledRole, other: _FilledRole) -> bool:
    return 2 * len(one.lemmas & other.lemmas) > len(one.lemmas | other.lemmas)


def _align(first: Sequence[Any], second: Sequence[Any], lexicon: Lexicon, likeness: Any) -> list[tuple[Any, Any]]:
    """Pair each of `first` with the most similar related item of `second`, or None. The rest of `second` follow."""
    related = [
        (i, j)
        for (i, one), (j, other) in product(enumerate(first), enumerate(second))
        if are_related(one.label, other.label, lexicon)
    ]
    partners: dict[int, int] = {}
    for i, j in sorted(related, key=lambda pair: likeness(first[pair[0]], second[pair[1]]), reverse=True):
        if i not in partners and j not in partners.values():
            partners[i] = j
    pairs = [(one, second[partners[i]] if i in partners else None) for i, one in enumerate(first)]
    return pairs + [(None, other) for j, other in enumerate(second) if j not in partners.values()]


def _compare_roles(one: _Structure | None, other: _Structure | None, lexicon: Lexicon) -> list[dict[str, Any]]:
    first, second = (structure.roles if structure else [] for structure in (one, other))

    def agreement(a: _FilledRole | None, b: _FilledRole | None) -> str:
        if a is None or b is None:
            return "alone"
        if _agree(a, b):
            return "agree"
        is_swap = any(_agree(a, role) for role in second) and any(_agree(b, role) for role in first)
        return "swapped" if is_swap else "differ"

    return [
        {"first": _role(a), "second": _role(b), "fillers": agreement(a, b)}
        for a, b in _align(first, second, lexicon, _agree)
    ]


def _frame(structure: _Structure | None) -> dict[str, Any] | None:
    if structure is None:
        return None
    return {"frame": structure.frame.frame, "target": structure.frame.target_text, "weight": structure.weight}


def _role(role: _FilledRole | None) -> dict[str, Any] | None:
    return None if role is None else {"role": role.element.role, "text": role.element.text}
