"""Rewrites that swap two things of one kind, and so their roles."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import combinations

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.lexicon.opposites import are_opposites
from framesem.training.synthetic_pairs.nouns import MONTHS, PEOPLE, WEEKDAYS, YEAR, is_symmetric, names
from framesem.training.synthetic_pairs.phrases import Chunk, Rewrite, Token, exchanged, tokens, word_set

_MODIFIERS = {
    "rank": word_set("first second third fourth fifth sixth seventh eighth ninth tenth last final"),
    "side": word_set("north south east west northeast northwest southeast southwest"),
    "region": word_set("northern southern eastern western central northeastern northwestern southeastern southwestern"),
    "colour": word_set("black white red green blue yellow brown grey gray orange purple dark pale"),
    "quality": word_set(
        "new old large small big major minor young famous popular modern original former main short long"
    ),
    "field": word_set(
        "political military religious economic cultural social commercial scientific musical medical legal"
    ),
    "reach": word_set("local national international regional federal public private"),
    "count": word_set("two three four five six seven eight nine ten eleven twelve twenty"),
}
_CURRENCIES = word_set("euros dollars pounds pesos francs")
_BEYOND_A_NOUN = ("nmod", "obl", "acl", "acl:relcl", "advcl", "punct", "conj", "cc", "appos", "advmod", "mark")
_ENDS = re.compile(r"\bfrom ((?:[\w$'-]+ ){1,5}?)(?:to|into) ", re.IGNORECASE)
# With these the order of the ends says nothing, or "to" does not mark an end.
_WITHOUT_DIRECTION = re.compile(
    r"\b(rang\w+|var(y|i)\w*|far|distance|everything|anything|anywhere|stretch\w*|extend\w*)\b"
)


def swapped_alikes(annotation: Annotation) -> Iterator[Rewrite]:
    """Swap two names, dates, numbers or modifiers, or two nouns that evoke one frame."""
    said = Counter(token.lower for token in tokens(annotation))
    found = [*names(annotation), *((_kind(token), token.alone) for token in tokens(annotation))]
    # A word that is said twice would leave "Pete and Pete".
    once = [(kind, phrase) for kind, phrase in found if kind and all(said[token.lower] == 1 for token in phrase.tokens)]
    for (kind, one), (other_kind, other) in combinations(once, 2):
        are_opposed = one.head.dep == other.head.dep == "amod" and are_opposites(one.text, other.text)
        if (kind == other_kind or are_opposed) and _have_other_roles(one, other):
            yield Rewrite(exchanged(one, other), False, "swap")


def swapped_ends(annotation: Annotation) -> Iterator[Rewrite]:
    """Swap the ends of "from Rome to Oslo". With their prepositions, the meaning stays."""
    words = tokens(annotation)
    for found in () if _WITHOUT_DIRECTION.search(annotation.text) else _ENDS.finditer(annotation.text):
        inside = [token for token in words if found.start(1) <= token.span[0] < found.end(1)]
        if not inside or inside[-1].place + 2 >= len(words) or (to := words[inside[-1].place + 1]).pos != "ADP":
            continue
        start = Chunk(inside[-1], inside[0].place, inside[-1].place)
        end = Chunk(to.head, to.place + 1, to.head.phrase(*_BEYOND_A_NOUN).last)
        if end.last < end.first or not _are_ends(start, end):
            continue
        yield Rewrite(exchanged(start, end), False, "from_to")
        is_time = start.has("NUM", "first", "today", "tomorrow") or any(
            token.text.title() in (*MONTHS, *WEEKDAYS) for token in start.tokens
        )
        if not is_time and start.before.lower() != "from " and to.head.dep != "conj":
            whole = (Chunk(phrase.head, phrase.first - 1, phrase.last) for phrase in (start, end))
            yield Rewrite(exchanged(*whole), True, "from_to_order")


def _are_ends(start: Chunk, end: Chunk) -> bool:
    goes_on = re.match(r",? (of|and|or|which|who|that|[A-Z\d]\w*|accounts?|dollars|[ap]m)\b", end.after)
    are_nouns = not any(
        phrase.has("ADP", "AUX", "CCONJ", "SCONJ", "ADV", "one", "another", "other", "it", "me", "you")
        or not phrase.stands_free
        for phrase in (start, end)
    )
    is_alike = start.has("NUM") == end.has("NUM") and (not start.has("NUM") or len(start.tokens) == len(end.tokens))
    return are_nouns and is_alike and not goes_on and start.text.lower() != end.text.lower() and len(end.tokens) <= 5


def _kind(token: Token) -> str | None:
    if not token.alone.stands_free and not (token.text.isdigit() and token.alone.before.endswith("$")):
        return None
    if token.text in MONTHS or token.text in WEEKDAYS:
        return "month" if token.text in MONTHS else "weekday"
    if token.pos == "NUM" and re.fullmatch(r"[\d,.]+", token.text) and token.text != "1":
        if YEAR.fullmatch(token.text):
            return "year"
        near = token.annotation.text[max(0, token.span[0] - 10) : token.span[1] + 10]
        return "day" if any(month in near for month in MONTHS) else "number"
    if token.place and token.dep == "amod" and re.fullmatch(r"[A-Z]\w+(an|ese|ish|nch|tch|eek)", token.text):
        return "nation" if token.head.pos == "NOUN" else None
    if token.text.islower() and (token.dep in ("amod", "nummod") or token.lower in _MODIFIERS["side"]):
        return next((kind for kind, words in _MODIFIERS.items() if token.lower in words), "modifier " + token.lower)
    shelf = "person" if token.lemma in PEOPLE else "currency" if token.lower in _CURRENCIES else token.frame
    if (
        token.pos == "NOUN"
        and token.text.islower()
        and shelf
        and not token.child("compound")
        and token.dep != "compound"
    ):
        determiners = [word.dep for word in token.children("det", "nmod:poss")]
        return f"{shelf} {token.lower == token.lemma} {determiners}"
    return None


def _have_other_roles(one: Chunk, other: Chunk) -> bool:
    """Tell whether two phrases have different roles. Conjuncts, appositions and the sides of "is" do not."""
    first, second = sorted((one, other), key=lambda phrase: phrase.first)
    between = first.after[: second.span[0] - first.span[1]]
    if re.fullmatch(r",? ?((and|or|to|as|nor|with|-)( the| an?| in)?)? ?", between) or re.search(
        r"\b(known as|called|named|renamed)\b", between
    ):
        return False
    a, b = (_first_of_its_list(phrase.head) for phrase in (one, other))
    if one.head.pos == "PROPN" and ("with" in (a.preposition, b.preposition) or is_symmetric(b.head)):
        return False
    if a == b or (a.head == b.head and (a.dep, a.preposition) == (b.dep, b.preposition)):
        return False
    if a.dep in ("amod", "nummod") and _first_of_its_list(a.head) == _first_of_its_list(b.head):
        return a.head.lemma != b.head.lemma
    for subject, rest in ((a, b), (b, a)):
        is_equated = subject.head == rest or (subject.head == rest.head and is_symmetric(subject.head))
        if subject.dep.startswith("nsubj") and (
            is_equated or (subject.head == rest.head and rest.preposition == "with")
        ):
            return False
    return True


def _first_of_its_list(token: Token) -> Token:
    for _ in token.annotation.words:
        if token.dep not in ("conj", "appos", "flat"):
            break
        token = token.head
    return token
