"""A parsed text in another order, and whether it then means the same. The parser and these rules decide, no person."""

import re
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from frame_parsing.annotation.annotation import Annotation
from framesem.training._made_pairs.passive_verbs import passive_verbs
from framesem.training._made_pairs.phrases import Phrase, dependents, exchanged, rewritten

_NOMINAL = ("NOUN", "PROPN", "PRON", "NUM")
_BEYOND_A_NOUN = ("nmod", "obl", "acl", "acl:relcl", "advcl", "punct")
_MOVABLE_ROLES = ("Time", "Place")
_NUMBERED = re.compile("_?[12]$")
_LONGEST_FILLER = 6


class Rewrite(NamedTuple):
    text: str
    means_the_same: bool


class _Filler(NamedTuple):
    frame: int
    role: str
    phrase: Phrase


def swapped_roles(annotation: Annotation) -> Iterator[Rewrite]:
    """Two fillers change places, and their prepositions stay. Roles such as Partner_1 and Partner_2 are symmetric."""
    for one, other in sorted(combinations(_fillers(annotation), 2), key=lambda pair: pair[0].frame != pair[1].frame):
        # Only like for like: a sentence that is plainly broken teaches nothing about roles.
        are_alike = one.phrase.head.pos == other.phrase.head.pos
        if are_alike and one.role != other.role and _can_exchange(one.phrase, other.phrase):
            stems = {_NUMBERED.sub("", filler.role) for filler in (one, other)}
            yield Rewrite(exchanged(one.phrase, other.phrase), one.frame == other.frame and len(stems) == 1)


def swapped_ends(annotation: Annotation) -> Iterator[Rewrite]:
    """The ends of "from Rome to Oslo" change places, without their prepositions and with them.

    Few swaps of roles are of this kind, so it is a rule of its own, and has its own turn.
    """
    nouns = (place for place, word in enumerate(annotation.words) if word.pos in _NOMINAL)
    phrases = [Phrase.under(annotation, noun, without=_BEYOND_A_NOUN) for noun in nouns]
    for start, end in combinations(phrases, 2):
        one, other = start.without_preposition(), end.without_preposition()
        are_ends = start.text.startswith("from ") and end.text.startswith("to ") and start.last + 1 == end.first
        if are_ends and one != start and other != end and _can_exchange(one, other):
            yield Rewrite(exchanged(one, other), False)
            yield Rewrite(exchanged(start, end), True)


def swapped_conjuncts(annotation: Annotation) -> Iterator[Rewrite]:
    """The two sides of "and" or "or" share one role."""
    for place, word in enumerate(annotation.words):
        if word.dep == "conj" and word.head is not None and word.pos in (*_NOMINAL, "ADJ"):
            around = ("cc", "case", "conj", "punct", "cop", "aux", "nsubj", "mark", "acl", "advcl", "obl")
            one, other = (Phrase.under(annotation, head, without=around) for head in (word.head, place))
            between = annotation.text[one.span[1] : other.span[0]].strip(", ")
            if between in ("and", "or") and one.head.pos == word.pos and _can_exchange(one, other):
                yield Rewrite(rewritten(annotation, {one.span: other.text, other.span: one.text}), True)


def moved_phrases(annotation: Annotation) -> Iterator[Rewrite]:
    """A Time or Place goes from the end of its sentence to the start, or the other way."""
    elements = (element for frame in annotation.frames for element in frame.elements)
    for span in dict.fromkeys((e.start, e.end) for e in elements if e.role in _MOVABLE_ROLES and not e.pieces):
        phrase = Phrase.covering(annotation, span)
        if not phrase or not phrase.can_move or not _is_adverbial(phrase):
            continue
        clause = _clause_around(phrase)
        if clause.first < phrase.first and phrase.last == clause.last:
            rest = Phrase(annotation, clause.first, phrase.first - 1).text.rstrip(", ")
            yield Rewrite(rewritten(annotation, {clause.span: f"{phrase.text}, {rest}"}), True)
        elif clause.first == phrase.first and phrase.last + 1 < clause.last:
            rest = Phrase(annotation, phrase.last + 1, clause.last).text.lstrip(", ")
            yield Rewrite(rewritten(annotation, {clause.span: f"{rest} {phrase.text}"}), True)


def passives(annotation: Annotation) -> Iterator[Rewrite]:
    """The passive, which keeps each role, and the passive that keeps the order of the words instead."""
    for frame in annotation.frames:
        verb = Phrase.covering(annotation, frame.target[0])
        if not verb or verb.head.pos != "VERB" or any(_NUMBERED.search(element.role) for element in frame.elements):
            continue
        heads = dependents(annotation, verb.first, "nsubj", "obj", "iobj", "conj", "xcomp", "compound:prt")
        if [annotation.words[head].dep for head in heads] != ["nsubj", "obj"]:
            continue
        doer, done_to = (Phrase.under(annotation, head, without=("punct",)) for head in heads)
        is_inverted = any(helper < doer.first for helper in dependents(annotation, verb.first, "aux"))
        if not is_inverted and doer.last < verb.first == done_to.first - 1 and _can_exchange(doer, done_to):
            for subject, agent in ((done_to, doer), (doer, done_to)):
                if verbs := passive_verbs(Phrase(annotation, doer.last + 1, verb.first), subject):
                    clause = f"{subject.as_subject()} {verbs} by {agent.as_object()}"
                    yield Rewrite(rewritten(annotation, {(doer.span[0], done_to.span[1]): clause}), agent is doer)


FROM_FRAMES = (swapped_roles, swapped_ends, swapped_conjuncts, moved_phrases, passives)


def _fillers(annotation: Annotation) -> Iterator[_Filler]:
    for number, frame in enumerate(annotation.frames):
        for element in frame.elements:
            if not element.pieces and (whole := Phrase.covering(annotation, (element.start, element.end))):
                phrase = whole.without_preposition()
                if phrase.head.pos in _NOMINAL and phrase.is_whole:
                    yield _Filler(number, element.role, phrase)


def _can_exchange(one: Phrase, other: Phrase) -> bool:
    are_free = all(phrase.can_move and len(phrase.words) <= _LONGEST_FILLER for phrase in (one, other))
    return are_free and not one.overlaps(other) and one.as_object().lower() != other.as_object().lower()


def _is_adverbial(phrase: Phrase) -> bool:
    return phrase.words[0].pos == "ADP" or (phrase.head.dep or "").startswith(("obl", "advmod", "advcl"))


def _clause_around(phrase: Phrase) -> Phrase:
    """The sentence of a phrase, without the marks that end it."""
    annotation = phrase.annotation
    span = next((span for span in annotation.sentences if span[0] <= phrase.span[0] < span[1]), phrase.span)
    sentence = Phrase.covering(annotation, span) or phrase
    marks = next((count for count, word in enumerate(reversed(sentence.words)) if word.pos != "PUNCT"), 0)
    return Phrase(annotation, sentence.first, sentence.last - marks)
