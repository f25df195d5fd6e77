"""Make a supported claim wrong by one small edit, of the claim or of its source."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from frame_parsing.lexicon.opposites import every_opposite
from maintenance.checker.cases import CONTRADICTED, SUPPORTED, UNSUPPORTED, Case, Piece
from maintenance.checker.grammar import Grammar, templates

_NAME = re.compile(r"(?:(?<=[a-z,] )|^(?=\w+ [A-Z]))(?!The |In |An? )[A-Z][a-z]{2,}(?: [A-Z][a-z]+){0,2}")
_NUMBER = re.compile(r"(?<![\w.,:\[-])(?<!assage )\d+(?:[.,]\d+)*(?![\w:\]]|[.)] [A-Z])")
_NOUN = re.compile(
    r"(?:(?<=\bthe )|(?<=\ba )|(?<=\bof )|(?<=\band ))[a-z]{4,}(?=[.,]| (?:of|in|to|and|for|is|was|on)\b)"
)
_VERB = re.compile(r"(?<!the )\b[a-z]{4,}ed(?= (?:the|a|by|to|in|his|her)\b)")


class Edit(NamedTuple):
    start: int
    end: int
    text: str
    labels: frozenset[str] = CONTRADICTED


def corrupted(case: Case, grammar: Grammar) -> Case:
    """Return the case with one error in its supported words, or unchanged if no edit fits."""
    pieces, source = case.claims[0], " ".join(case.passages)
    places = [index for index, piece in enumerate(pieces) if piece.labels >= SUPPORTED and len(piece.text) > 15]
    if not places:
        return case
    (place,) = grammar.random.choices(places, [len(pieces[index].text) for index in places])
    text, labels, _ = pieces[place]
    kinds = [_numbers, _names, _names, _swapped_names, _by_rule, _by_rule, _opposites, _other_words]
    grammar.random.shuffle(kinds)
    for kind in kinds:
        if edits := [edit for edit in kind(text, source, grammar) if edit.text != text[edit.start : edit.end]]:
            start, end, new, wrong = grammar.random.choice(edits)
            old, passages = text[start:end], case.passages
            # With the edit in the source, the claim stays fluent, and only a comparison can find the error.
            if kind in (_numbers, _names) and len(case.claims[0]) == 1 and new not in text and grammar.chance(0.3):
                passages, new = [re.sub(rf"\b{re.escape(old)}\b", new, passage) for passage in passages], old
            # A deletion is marked on the word after it.
            stop = end if new else text.find(" ", end + 1) % (len(text) + 1)
            edited = [Piece(text[:start], labels), Piece(new + text[end:stop], wrong), Piece(text[stop:], labels)]
            return Case(passages, [[*pieces[:place], *edited, *pieces[place + 1 :]]], case.question)
    return case


def _numbers(text: str, source: str, grammar: Grammar) -> Iterator[Edit]:
    in_source = _NUMBER.findall(source)
    for found in _NUMBER.finditer(text):
        if found[0] in in_source and not re.search(r"(?:about|over|than|nearly|around) \W?$", text[: found.start()]):
            digits = list(found[0])
            places = [place for place, digit in enumerate(digits) if digit.isdigit()]
            one, other = grammar.random.choices(places, k=2)
            if digits[one] != digits[other] and "0" not in (digits[one], digits[other]):
                digits[one], digits[other] = digits[other], digits[one]
            else:
                digits[one] = grammar.random.choice("123456789")
            yield Edit(*found.span(), "".join(digits))
            yield Edit(*found.span(), grammar.random.choice(in_source))


def _names(text: str, source: str, grammar: Grammar) -> Iterator[Edit]:
    names = _NAME.findall(source)
    for found in _NAME.finditer(text):
        if found[0] in source:
            # "Keefe" may be the source's "Mary Doyle Keefe".
            aliases = {word for name in (*names, found[0]) if found[0] in name for word in name.split()}
            others = [name for name in names if aliases.isdisjoint(name.split())]
            is_from_source = others and grammar.chance(0.7)
            name = grammar.random.choice(others) if is_from_source else grammar.fill("({surname}|{person}|{city})")
            yield Edit(*found.span(), name, UNSUPPORTED)


def _swapped_names(text: str, source: str, grammar: Grammar) -> Iterator[Edit]:
    for one, other in pairwise(_NAME.finditer(text)):
        between = text[one.end() : other.start()]
        if re.search(r"\b(?:[a-z]+ed|to|by|from)\b", between) and not re.search(r"[.\n]|\b(?:and|or|with)\b", between):
            yield Edit(one.start(), other.end(), other[0] + between + one[0])


def _by_rule(text: str, source: str, grammar: Grammar) -> Iterator[Edit]:
    label = "contradicted" if grammar.chance(0.65) else "not_found"
    for pattern, template in templates("edits")[label]:
        for found in re.finditer(pattern, text):
            new = grammar.fill(template)
            yield Edit(*found.span(), found.expand(new) if template.startswith("\\") else new, frozenset({label}))


def _opposites(text: str, source: str, grammar: Grammar) -> Iterator[Edit]:
    for found in re.finditer(r"\b[a-z]{4,}\b", text):
        for ending in ("", "s", "ed", "d", "ing"):
            if found[0].endswith(ending) and (opposites := every_opposite(found[0].removesuffix(ending))):
                word = grammar.random.choice(sorted(opposites))
                word = word.removesuffix("e") if ending in ("ed", "d", "ing") else word
                yield Edit(*found.span(), word + ("ed" if ending == "d" else ending))
                break


def _other_words(text: str, source: str, grammar: Grammar) -> Iterator[Edit]:
    """A noun or a verb in the place of another."""
    for pattern in (_NOUN, _VERB):
        words = pattern.findall(source if grammar.chance(0.5) else " ".join(grammar.random.sample(grammar.facts, 9)))
        for found in pattern.finditer(text):
            if found[0] in source and (others := [word for word in words if word[:4] not in text]):
                yield Edit(*found.span(), grammar.random.choice(others), UNSUPPORTED)
