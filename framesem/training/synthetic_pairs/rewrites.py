"""All the rewrites of some parsed texts. The parser and rules label them, so they are model-labelled."""

from collections.abc import Sequence
from typing import NamedTuple

from frame_parsing.annotation.annotation import Annotation
from framesem.training.synthetic_pairs.clauses import converses, datives, swapped_parties, voices
from framesem.training.synthetic_pairs.details import other_details, other_names, stock_of_names
from framesem.training.synthetic_pairs.order import moved_adjuncts, splits, swapped_conjuncts
from framesem.training.synthetic_pairs.phrases import Rewrite
from framesem.training.synthetic_pairs.polarity import negations, opposites, reworded_negations
from framesem.training.synthetic_pairs.swaps import swapped_alikes, swapped_ends
from framesem.training.synthetic_pairs.wording import contractions, synonyms

_HARMLESS = (voices, datives, converses, moved_adjuncts, swapped_conjuncts, splits)
_REWORDING = (reworded_negations, synonyms, contractions)
_CHANGING = (swapped_parties, swapped_alikes, swapped_ends, negations, opposites, other_details)
FROM_FRAMES = (*_HARMLESS, *_REWORDING, *_CHANGING)


class Rewritten(NamedTuple):
    text: str
    rewrites: list[Rewrite]
    corpus: str = ""


def rewrite_all(annotations: Sequence[Annotation]) -> list[Rewritten]:
    """Apply every rule to every text. A replaced name comes from one of the other texts."""
    stock, rewritten = stock_of_names(annotations), []
    for annotation in annotations:
        found = [*(rewrite for rule in FROM_FRAMES for rewrite in rule(annotation)), *other_names(annotation, stock)]
        distinct = {rewrite.text: rewrite for rewrite in found if rewrite.text != annotation.text}
        rewritten.append(Rewritten(annotation.text, list(distinct.values())))
    return rewritten
