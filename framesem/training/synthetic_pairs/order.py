"""Rewrites that keep the meaning: the same words in another order, or in two sentences."""

import re
from collections.abc import Iterator
from itertools import pairwise

from frame_parsing.annotation.annotation import Annotation
from framesem.training.synthetic_pairs.nouns import MONTHS, WEEKDAYS, YEAR
from framesem.training.synthetic_pairs.phrases import (
    Chunk,
    Rewrite,
    Token,
    capitalised,
    exchanged,
    rewritten,
    tokens,
    word_set,
)

_OF_TIME_AND_PLACE = ("in", "on", "at", "during", "after", "before", "since", "until", "following")
_LINKS = ("if", "when", "because", "after", "before", "although", "while", "once", "until", "since")
_TAKES_A_QUESTION = word_set("know see check tell ask wonder find show say remember remind let confirm explain")
_THIRD_PERSON = word_set("he she it they his her its their him them")
_AFTER_THE_CORE = ("conj", "parataxis", "advcl", "punct")
_OF_THE_WHOLE_LIST = (
    "cc",
    "case",
    "conj",
    "punct",
    "cop",
    "aux",
    "nsubj",
    "mark",
    "advcl",
    "obl",
    "cc:preconj",
    "advmod",
)
_ORDERED = re.compile(r"\b(respectively|former|latter|then|other|others|another|later|more|so|forth|between \d)\b")


def moved_adjuncts(annotation: Annotation) -> Iterator[Rewrite]:
    """Move a time, a place or a condition from the start of its clause to the end, or the other way."""
    words = tokens(annotation)
    roots = [token for token in words if token.head == token]
    if len(roots) != 1 or len(annotation.sentences) != 1:
        return
    root = roots[0]
    for adjunct in filter(_is_adjunct, root.children()):
        phrase, core = adjunct.phrase(), root.phrase(*_AFTER_THE_CORE)
        if not phrase.stands_free or (adjunct.dep == "advcl" and root.child("conj", "parataxis", "ccomp")):
            continue
        if phrase.first == 0 and phrase.last < root.place:
            rest = Chunk(root, phrase.last + 1 + phrase.after.startswith(","), core.last)
            # At the end of a long clause it would be read with another verb.
            is_simple = not any(t.pos == "VERB" and t.place > root.place and t.dep != "xcomp" for t in rest.tokens)
            is_last = re.match(r"[.?]|$|,? (and|but) ", rest.after)
            if is_simple and is_last and not rest.has(",") and not _points_at(rest, phrase):
                moved = {(0, rest.span[1]): f"{rest.text} {phrase.text}"}
                yield Rewrite(rewritten(annotation, moved), True, "adjunct")
        elif (
            phrase.first > root.place
            and re.match(r"[.?]?$| and |, (and|but|where) ", phrase.after)
            and _opens_plainly(root, adjunct)
        ):
            rest = Chunk(root, 0, phrase.first - 1)
            is_simple = not any(
                token.pos == "VERB" and token.dep != "xcomp" for token in words[root.place + 1 : phrase.first]
            )
            if is_simple and not (phrase.has(*_THIRD_PERSON) and words[0].lower not in _THIRD_PERSON):
                moved = {(0, phrase.span[1]): f"{phrase.text}, {rest.text.rstrip(',')}"}
                yield Rewrite(rewritten(annotation, moved), True, "adjunct")


def swapped_conjuncts(annotation: Annotation) -> Iterator[Rewrite]:
    """Swap two neighbours in a list with "and" or "or"."""
    for first in () if _ORDERED.search(annotation.text) else tokens(annotation):
        others = first.children("conj")
        if first.pos not in ("NOUN", "PROPN", "ADJ") or not others or any(other.pos != first.pos for other in others):
            continue
        if any(other.child("nsubj", "cop", "case") for other in others) or not others[-1].child("cc"):
            continue
        phrases = [
            first.phrase(*_OF_THE_WHOLE_LIST, "acl", "acl:relcl", "nmod", "appos"),
            *(o.phrase("cc") for o in others),
        ]
        # A word such as "the" or "my" before the first alone belongs to them all.
        if first.child("det", "nmod:poss") and not others[0].child("det", "nmod:poss"):
            if first.pos == "PROPN" or phrases[0].first != first.place - 1:
                continue
            phrases[0] = Chunk(first, first.place, phrases[0].last)
        for one, other in pairwise(phrases):
            between = one.after[: other.span[0] - one.span[1]]
            if re.fullmatch(r",? (and|or) |, ", between) and _are_peers(one, other):
                yield Rewrite(exchanged(one, other), True, "conjuncts")


def splits(annotation: Annotation) -> Iterator[Rewrite]:
    """Make two sentences of two clauses that "and" joins. A pronoun that they share is repeated."""
    for root in (token for token in tokens(annotation) if token.head == token and annotation.text.endswith(".")):
        subject, second = root.child("nsubj", "nsubj:pass"), root.children("conj")
        if not subject or len(second) != 1 or not (link := second[0].child("cc")) or link.lower != "and":
            continue
        start = len(annotation.text[: link.span[0]].rstrip(", "))
        rest, own = annotation.text[link.span[1] + 1 :], second[0].child("nsubj", "nsubj:pass")
        is_finite = second[0].child("aux", "aux:pass", "cop") or (
            second[0].pos == "VERB" and not root.child("aux", "aux:pass", "cop")
        )
        if own and own.place > link.place:
            yield Rewrite(f"{annotation.text[:start]}. {capitalised(rest)}", True, "split")
        elif is_finite and subject.lower in ("i", "he", "she", "it", "we", "they"):
            yield Rewrite(f"{annotation.text[:start]}. {capitalised(subject.text)} {rest}", True, "split")


def _is_adjunct(token: Token) -> bool:
    if token.dep == "advcl":
        link = token.phrase().tokens[0].lower
        return link in _LINKS and token.head.lemma not in _TAKES_A_QUESTION and not token.head.child("xcomp")
    if not token.dep.startswith("obl") or token.preposition not in _OF_TIME_AND_PLACE:
        return False
    phrase = token.phrase()
    if phrase.has("VERB", "AUX", "CCONJ"):
        return False
    is_date = any(YEAR.fullmatch(word.text) or word.text in (*MONTHS, *WEEKDAYS) for word in phrase.tokens)
    roles = {e.role for frame in token.annotation.frames for e in frame.elements if (e.start, e.end) == phrase.span}
    is_needed = token.head.child("aux:pass", "cop") or not token.head.child("obj")
    return (
        is_date
        or "Time" in roles
        or ("Place" in roles and not is_needed)
        or (phrase.first == 0 and phrase.after[:1] == ",")
    )


def _opens_plainly(root: Token, adjunct: Token) -> bool:
    if adjunct.dep == "advcl" and adjunct.phrase().tokens[0].lower == "if":
        return "," not in adjunct.phrase().before
    subject = root.child("nsubj", "nsubj:pass")
    is_alone = not any(child.lemma in ("not", "never") for child in root.children())
    return subject is not None and subject.phrase().first == 0 and is_alone and not root.annotation.text.endswith("?")


def _points_at(clause: Chunk, adjunct: Chunk) -> bool:
    """Tell whether the clause may refer to the adjunct, as in "When Ann came, she sat". Then the order must stay."""
    has_noun = any(
        (token.dep.startswith("nsubj") and token.pos != "PRON") or token.dep == "nmod:poss" for token in adjunct.tokens
    )
    return has_noun and clause.has(*_THIRD_PERSON)


def _are_peers(one: Chunk, other: Chunk) -> bool:
    if not (one.stands_free and other.stands_free) or one.text.lower() == other.text.lower():
        return False
    if any(
        phrase.has(",", "ADP", "VERB", "AUX", "CCONJ", "no", "only", *_THIRD_PERSON) or len(phrase.tokens) > 5
        for phrase in (one, other)
    ):
        return False
    if one.head.pos == "PROPN":
        if re.match(" (the|an?) ", other.after):
            return False
        # Not inside one name, such as "Ministry of Trade and Industry".
        return not re.search(r"[A-Z]\w+ (of |for )?$", one.before[1:]) and not re.match(
            r" [A-Z]|, [A-Z]\w+\.", other.after
        )
    if re.search(r"\w+ of $", one.before) and "," in one.before:
        return False
    # In "old men and women" and "oil and gas prices", a word of one side may belong to both.
    return bool(one.head.child("amod", "compound")) == bool(other.head.child("amod", "compound")) or bool(
        other.head.child("det")
    )
