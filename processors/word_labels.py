"""Turn an annotation into SS-MRC's label sequences: a dependency label, a frame and roles for each word."""

from collections.abc import Sequence

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.lexicon.lexicon import Lexicon
from frame_parsing.records import words_in
from processors.structure_features import frame_slots
from processors.tokenizing import word_spans, words_of

# The relations of Universal Dependencies 2. Saved models depend on this order. Id 0 is padding, and 1 is no syntax.
_RELATIONS = (
    "acl advcl advmod amod appos aux case cc ccomp clf compound conj cop csubj dep det discourse dislocated expl fixed "
    "flat goeswith iobj list mark nmod nsubj nummod obj obl orphan parataxis punct reparandum root vocative xcomp"
)
_RELATION_IDS = {name: index for index, name in enumerate(["", *_RELATIONS.split()], 1)}
DEPENDENCY_COUNT = len(_RELATION_IDS) + 1
# CoreNLP gave the names of version 1 until 2020.
_RENAMED = {
    "auxpass": "aux",
    "csubjpass": "csubj",
    "dobj": "obj",
    "mwe": "fixed",
    "name": "flat",
    "neg": "advmod",
    "nsubjpass": "nsubj",
}


def word_labels(annotation: Annotation, lexicon: Lexicon) -> list[list[int]]:
    """Return each word's dependency id, the id of the frame that it evokes or 0, and its roles, innermost first."""
    spans = word_spans(annotation)
    frames = [0] * len(spans)
    roles: list[list[tuple[int, int]]] = [[] for _ in spans]
    # Of two frames on one word, the surer comes last and stays.
    for frame in sorted(annotation.frames, key=lambda frame: frame.score or 0.0):
        for slot, (label, pieces) in enumerate(frame_slots(frame, lexicon)):
            covered = {index for piece in pieces for index in words_in(piece, spans)}
            for index in covered:
                if slot:
                    roles[index].append((len(covered), label))
                else:
                    frames[index] = label
    return [
        [dependency_id(word.dep), frame, *(role for _, role in sorted(covering))]
        for word, frame, covering in zip(words_of(annotation), frames, roles, strict=True)
    ]


def dependency_id(label: str | None) -> int:
    """Return a relation's id. Subtypes are dropped, so that every parser's labels fit one table."""
    relation = (label or "").lower().partition(":")[0]
    return _RELATION_IDS.get(_RENAMED.get(relation, relation), _RELATION_IDS["dep"])


def rectangular(words: Sequence[list[int]]) -> list[list[int]]:
    """Pad the rows with 0 to one width, with at least one word and one place for a role."""
    width = max([3, *map(len, words)])
    return [word + [0] * (width - len(word)) for word in words or [[]]]
