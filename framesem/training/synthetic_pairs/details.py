"""Rewrites that change one number, date, name or thing."""

import random
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from frame_parsing.annotation.annotation import Annotation
from framesem.training.synthetic_pairs.nouns import MONTHS, WEEKDAYS, YEAR, names
from framesem.training.synthetic_pairs.phrases import Chunk, Rewrite, Token, rewritten, tokens, word_list
from framesem.training.synthetic_pairs.wording import NUMBER_WORDS

_ORDINALS = word_list("second third fourth fifth sixth seventh")
_DAYS = (("today", "tomorrow"), ("day", "week", "month", "year"), ("days", "weeks", "months", "years"))
_THINGS = [
    tuple(words.split(","))
    for words in word_list(
        """pin,password,username transfer,refund,deposit,withdrawal checking,savings euros,dollars,pounds,pesos
        visa,mastercard,amex flight,hotel,train alarm,timer,reminder oil,tire,battery breakfast,lunch,dinner
        mother,aunt father,uncle brother,cousin sister,niece mom,dad,boss milk,eggs,bread,butter,rice
        chicken,beef,pork,fish pizza,pasta,sushi,soup calendar,playlist phone,wallet,laptop,passport
        football,basketball,baseball,tennis novel,film,play"""
    )
]


def other_details(annotation: Annotation) -> Iterator[Rewrite]:
    """Replace one number, date or thing with another of its kind."""
    chance, said = random.Random(annotation.text), {token.lower for token in tokens(annotation)}
    for token in tokens(annotation):
        kind, choices = _alternatives(token)
        # One that the text has already would make nonsense, such as "from 1990 to 1990".
        if choices := [word for word in choices if word.lower() not in said]:
            new = chance.choice(choices)
            yield Rewrite(
                rewritten(annotation, {token.span: new.lower() if token.text.islower() else new}), False, kind
            )


def other_names(annotation: Annotation, stock: Mapping[str, Sequence[str]]) -> Iterator[Rewrite]:
    """Replace one name with another of its kind from the `stock`."""
    chance = random.Random(annotation.text)
    for kind, name in (found for found in names(annotation) if found[0] != "other"):
        new = chance.choice(stock.get(_shelf(kind, name)) or [name.text])
        if not any(word.lower() in annotation.text.lower() for word in new.split()):
            yield Rewrite(rewritten(annotation, {name.span: new}), False, "name")


def stock_of_names(annotations: Iterable[Annotation]) -> dict[str, list[str]]:
    """Collect the names in some texts, by the kinds that can replace each other."""
    stock: dict[str, dict[str, None]] = {}
    for kind, name in (found for annotation in annotations for found in names(annotation)):
        stock.setdefault(_shelf(kind, name), {})[name.text] = None
    return {shelf: list(found) for shelf, found in stock.items()}


def _shelf(kind: str, name: Chunk) -> str:
    """Return the key that interchangeable names share: a university replaces a university, and so on."""
    return f"{name.head.text if kind == 'body' else kind} {name.text.islower()} {min(len(name.tokens), 2)}"


def _alternatives(token: Token) -> tuple[str, Sequence[str]]:
    phrase = token.alone
    if YEAR.fullmatch(token.text) and not phrase.before.endswith("$") and not re.match(r" [a-z]+[^a]s\b", phrase.after):
        return "date", [str(int(token.text) + step) for step in (-7, -3, -2, -1, 1, 2, 4)]
    if token.text.isdecimal() and (number := int(token.text)) > 1 and token.text[0] != "0":
        if any(month in phrase.before[-10:] + phrase.after[:10] for month in MONTHS):
            return "date", [str(day) for day in range(2, 29)]
        step = 10 ** (len(token.text) - len(token.text.rstrip("0")))
        return "number", [str(number + step * by) for by in (-3, -2, -1, 1, 2, 3) if number + step * by > 1]
    if not phrase.stands_free:
        return "", ()
    for dates in (MONTHS, WEEKDAYS):
        if token.text.title() in dates and token.pos == "PROPN":
            return "date", dates
    if token.place and not token.text.islower():
        return "", ()
    groups = [("number", NUMBER_WORDS), ("number", _ORDINALS if token.pos == "ADJ" else ())]
    if token.pos == "NOUN":
        groups += [
            ("date", days)
            for days in _DAYS
            if token.child("nummod") or token.lower in _DAYS[0] or re.search("(next|last) $", phrase.before)
        ]
        groups += [
            ("thing", things) for things in _THINGS if token.dep != "compound" and not token.child("compound", "amod")
        ]
    return next(((kind, words) for kind, words in groups if token.lower in words), ("", ()))
