"""Find what a sentence's pronouns stand for, by the parser's entities."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, takewhile
from typing import NamedTuple

from frame_parsing import FrameParser
from frame_parsing.records import Span
from framesem.checking.sentences import Sentence, opens_with_pronoun

_PRONOUN = re.compile(r"he|she|it|they|him|her|them|his|its|their", re.IGNORECASE)
# Late in a sentence, "it" and "they" nearly always refer to something within it, so they are not worth a parse.
_MAY_REFER_BACK = re.compile(rf"^(?:\S+\s+){{0,3}}?\W*\b(?:{_PRONOUN.pattern})\b|\b(?:s?he|him)\b", re.IGNORECASE)
# Parsing costs as much as checking, so only this many earlier sentences of a source are read.
_SENTENCES_BACK = 4


class Referent(NamedTuple):
    """A pronoun, as a span of its sentence's body; the words to put in its place; and the sentence that has them."""

    pronoun: Span
    name: str
    position: int


def antecedents(parser: FrameParser | None, sentences: Sequence[Sentence], position: int) -> set[int]:
    """Return the positions of the sentences, in the same passage, that name the pronouns of the one at `position`."""
    sentence, earlier = sentences[position], reversed(sentences[max(position - _SENTENCES_BACK, 0) : position])
    first = position - len(list(takewhile(lambda one: one.passage == sentence.passage, earlier)))
    if not _MAY_REFER_BACK.search(sentence.body):
        return set()
    return {first + referent.position for referent in _referents(parser, sentences[first : position + 1])[-1]}


def with_names(parser: FrameParser | None, claims: Sequence[Sentence]) -> list[Sentence]:
    """Return an answer's sentences with names for their pronouns, so that each can be judged alone."""
    named = list(claims)
    for position, referents in enumerate(_referents(parser, claims)):
        for referent in sorted(referents, reverse=True):
            named[position] = named[position].reworded(referent.pronoun, referent.name)
        if referents and not claims[position - 1].body.endswith("?"):
            named[position] = replace(named[position], leans_back=opens_with_pronoun(named[position].body))
    return named


def _referents(parser: FrameParser | None, sentences: Sequence[Sentence]) -> list[list[Referent]]:
    """For each sentence, its first pronoun for each entity that only an earlier sentence names."""
    found: list[list[Referent]] = [[] for _ in sentences]
    bodies = [one.body for one in sentences]
    if parser is None or "entities" not in parser.layers or not any(map(_MAY_REFER_BACK.search, bodies[1:])):
        return found
    starts = list(accumulate((len(body) + 1 for body in bodies[:-1]), initial=0))
    annotation = parser.parse(" ".join(bodies), layers=["syntax", "entities"])
    possessives = {word.start for word in annotation.words if word.dep == "nmod:poss"}
    for entity in annotation.entities:
        last = naming = None
        for start, end in entity.mentions:
            position, words = bisect_right(starts, start) - 1, annotation.text[start:end]
            if not _PRONOUN.fullmatch(words):
                naming = position if entity.name in words else naming
            elif naming is not None and position != last:
                pronoun = start - starts[position], end - starts[position]
                found[position].append(Referent(pronoun, entity.name + "'s" * (start in possessives), naming))
            last = position
    return found
