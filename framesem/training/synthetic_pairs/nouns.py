"""Tell what kind of thing a phrase names: an actor, a place, a date and so on."""

import re
from collections.abc import Iterator
from itertools import groupby

from frame_parsing.annotation.annotation import Annotation
from framesem.training.synthetic_pairs.phrases import Chunk, Token, tokens, word_list, word_set

MONTHS = word_list("January February March April May June July August September October November December")
WEEKDAYS = word_list("Monday Tuesday Wednesday Thursday Friday Saturday Sunday")
YEAR = re.compile(r"1\d{3}|20[012]\d")
PEOPLE = word_set(
    """accountant actor agent artist aunt author boss boy brother captain child client coach colleague contractor
    cousin customer dad daughter dealer director doctor driver employee employer farmer father friend girl guard
    husband judge king lady landlord lawyer man manager mayor merchant mom mother neighbor nurse officer owner
    parent partner player president priest professor queen seller singer sister soldier son student supplier teacher
    tenant uncle wife woman worker writer"""
)
_GROUPS = word_set(
    """agency army band bank board cat church club committee company council court crew dog enemy family firm government
    group people police school staff team troops"""
)
_ACTOR_FRAMES = ("People", "Kinship", "Leadership", "Personal_relationship", "Organization", "Military", "Animals")
_PERSONAL = word_set("i me you he him she her we us they them")
_BOUND = word_set(
    """how that what when where which who whom whose why no not any anything anyone nothing nobody none each every only
    few little neither either both all much more most lot lots some such same other another there one it's"""
)
_SYMMETRIC = word_set(
    """accompany adjoin battle border collaborate combine compete connect date debate divorce encounter equal face fight
    intersect join link marry match meet merge neighbor overlap play resemble rival share tie wed become remain mean
    be name know rename argue chat negotiate"""
)
_IN_PLACE_NAMES = word_set("county city island park river street road valley hill bay lake township")
_OF_PLACES = ("from", "to", "into", "throughout", "across")


def is_actor(noun: Token) -> bool:
    """Tell whether a noun is a person, an animal or an organisation. A name counts as one."""
    if noun.pos == "PROPN":
        return noun.text not in (*MONTHS, *WEEKDAYS) and not noun.child("det")
    has_frame = (noun.frame or "").startswith(_ACTOR_FRAMES)
    return noun.lower in _PERSONAL or (noun.pos == "NOUN" and (has_frame or noun.lemma in PEOPLE | _GROUPS))


def is_symmetric(verb: Token) -> bool:
    """Tell whether a verb's parties can swap places. FrameNet numbers such roles, as Partner_1 and Partner_2."""
    frames = (frame for frame in verb.annotation.frames if verb.span in frame.target)
    is_naming = verb.lemma == "call" and verb.child("xcomp", "aux:pass") is not None
    return is_naming or verb.lemma in _SYMMETRIC or any(e.role[-1] in "12" for frame in frames for e in frame.elements)


def is_plain(phrase: Chunk) -> bool:
    """Tell whether a noun phrase means the same anywhere: it has no clause, question word or quantifier."""
    head = phrase.head
    is_noun = head.pos in ("NOUN", "PROPN") or head.lower in _PERSONAL or head.lower in ("it", "this")
    has_clause = any(token.pos in ("VERB", "AUX", "SCONJ") and token.dep != "amod" for token in phrase.tokens)
    is_bare = phrase.tokens[0].pos not in ("ADP", "CCONJ", "ADV") and not phrase.has(",", *_BOUND)
    return is_noun and is_bare and not has_clause and phrase.stands_free and len(phrase.tokens) <= 12


def names(annotation: Annotation) -> Iterator[tuple[str, Chunk]]:
    """Yield each whole name with its kind, which is guessed from the words around it."""
    for is_name, group in groupby(tokens(annotation), lambda token: token.pos == "PROPN"):
        run = list(group)
        heads = [token for token in run if token.head not in run or token.head == token]
        if not is_name or len(heads) != 1 or any(token.text.title() in (*MONTHS, *WEEKDAYS) for token in run):
            continue
        head, name = heads[0], Chunk(heads[0], run[0].place, run[-1].place)
        is_part = re.search(r"[A-Z]\w+ (of )?(the )?$", name.before[1:]) or re.match(r" (of |the )?[A-Z\d]", name.after)
        if is_part or not (name.stands_free or name.after.startswith("'s ")) or head.dep == "compound":
            continue
        if kind := _kind_of_name(head, name):
            yield kind, name
        elif name.text.istitle() and not head.child("det", "amod", "nmod:poss", "nummod", "compound"):
            yield "other", name


def _kind_of_name(head: Token, name: Chunk) -> str | None:
    if name.before.lower().endswith("the "):
        return "body" if head != name.tokens[0] and not name.is_plural else None
    if head.child("det", "amod", "nmod:poss", "nummod"):
        return None
    role = head.head if head.dep == "conj" else head
    if not (name.text.istitle() or name.text.islower()):
        return None
    if role.preposition in ("in", "near", "at") or name.tokens[-1].lower in _IN_PLACE_NAMES:
        return "place" if role.preposition != "at" else None
    if role.preposition in _OF_PLACES and not head.child("flat"):
        return "place" if role.governing_verb not in ("marry", "give", "sell", "send", "write") else None
    if head.child("flat"):
        return "person"
    is_party = role.dep in ("nsubj", "nmod:poss", "iobj", "obl:agent") or role.preposition in ("by", "with")
    return "person" if is_party and len(name.tokens) == 1 and not role.head.child("cop") else None
