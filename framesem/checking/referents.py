"""Finds whom a sentence's opening pronoun stands for, by the parser's entities."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, takewhile
from typing import NamedTuple

from frame_parsing import FrameParser
from frame_parsing.records import Span
from framesem.checking.sentences import Sentence

_OPENING_PRONOUN = re.compile(r"(?:\S+\s+){0,3}?\W*\b(he|she|it|they|him|her|them|his|its|their)\b", re.IGNORECASE)
# Parsing costs as much as checking, so only this many earlier sentences are read.
_SENTENCES_BACK = 4


class Referent(NamedTuple):
    """A pronoun, as a span of its sentence's body; the words to put in its place; and the sentence that has them."""

    pronoun: Span
    name: str
    position: int


def find_referent(parser: FrameParser | None, sentences: Sequence[Sentence], position: int) -> Referent | None:
    """Return None if the sentence opens with no pronoun, or if the parser finds no proper name for it."""
    sentence = sentences[position]
    pronoun = sentence.leans_back and _OPENING_PRONOUN.match(sentence.body)
    if not pronoun or parser is None or "entities" not in parser.layers:
        return None
    earlier = reversed(sentences[max(position - _SENTENCES_BACK, 0) : position])
    first = position - len(list(takewhile(lambda one: one.passage == sentence.passage, earlier)))
    bodies = [one.body for one in sentences[first : position + 1]]
    starts = list(accumulate((len(body) + 1 for body in bodies[:-1]), initial=0))
    annotation = parser.parse(" ".join(bodies), layers=["syntax", "entities"])
    span = starts[-1] + pronoun.start(1), starts[-1] + pronoun.end(1)
    proper = [word.start for word in annotation.words if word.pos == "PROPN"]
    for entity in annotation.entities:
        # Links to common nouns are less sure, and are left to the model.
        naming = [
            start
            for start, end in entity.mentions
            if start < starts[-1]
            and entity.name in annotation.text[start:end]
            and any(start <= at < end for at in proper)
        ]
        if span in entity.mentions and naming and entity.name[0].isupper():
            is_possessive = any(word.start == span[0] and word.dep == "nmod:poss" for word in annotation.words)
            name = entity.name + "'s" * is_possessive
            return Referent(pronoun.span(1), name, first + bisect_right(starts, naming[-1]) - 1)
    return None


def with_names(parser: FrameParser | None, claims: Sequence[Sentence]) -> list[Sentence]:
    """Return an answer's sentences with names for their opening pronouns, so that each can be judged alone."""
    referents = (find_referent(parser, claims, position) for position in range(len(claims)))
    return [
        claim.reworded(found.pronoun, found.name) if found else claim
        for claim, found in zip(claims, referents, strict=True)
    ]
