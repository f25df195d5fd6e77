"""What sets two texts apart, by name: swapped roles, a negation, opposites, a number, a name, or words added."""

from collections.abc import Iterable, Iterator
from typing import Any

from frame_parsing.lexicon.opposites import every_opposite
from processors.comparison.cast import NEGATORS, VIEWS, Cast
from processors.comparison.word_findings import counterpart, word_findings

_REVERSING_PREFIXES = ("de", "dis", "im", "in", "non", "un")

# The words of the first text and of the second.
Sides = tuple[set[int], set[int]]


def differences(first: Cast, second: Cast) -> list[dict[str, Any]]:
    """The gravest first, and each word under one kind. docs/fmsr.md describes them."""
    named: Sides = set(), set()
    found = []
    for kind, sides in _candidates(first, second):
        one, other = (words - taken for words, taken in zip(sides, named, strict=True))
        if one or other:
            found.append({"kind": kind, "first": _phrases(first, one), "second": _phrases(second, other)})
            named = named[0] | one, named[1] | other
    return found


def _candidates(first: Cast, second: Cast) -> Iterator[tuple[str, Sides]]:
    casts = first, second
    findings = word_findings(first, second), word_findings(second, first)
    one, other = ({index for index, found in enumerate(side) if "as often" not in found} for side in findings)

    def among(words: Iterable[int], cast: Cast, *tags: str) -> set[int]:
        lacked = set(cast.lemmas) - set(casts[cast is first].lemmas)
        return {i for i in words if cast.lemmas[i] in lacked and cast.is_content(i) and cast.words[i].pos in tags}

    swapped = tuple({index for index, found in enumerate(side) if _is_swapped(found, side)} for side in findings)
    if all(swapped):
        yield "swapped_roles", (swapped[0], swapped[1])
        # "Sold" for "bought" is part of that swap, and no word added.
        one, other = (
            {i for i in words if "converse" not in side[i]} for words, side in zip((one, other), findings, strict=True)
        )
    yield "negation", _negation(first, second)
    yield "opposite", (_opposed(first, one, second, other), _opposed(second, other, first, one))
    for kind, tag in (("number", "NUM"), ("name", "PROPN")):
        if all(sides := (among(one, first, tag), among(other, second, tag))):
            yield kind, sides
    content = "ADJ", "ADV", "NOUN", "NUM", "PRON", "PROPN", "VERB"
    yield "added", (set(), among(other, second, *content))
    yield "dropped", (among(one, first, *content), set())


def _is_swapped(found: set[str], of_all_words: list[set[str]]) -> bool:
    """With converse verbs the subject is another, and rightly so. Only the scene can then tell."""
    is_converse = "scene plays" in found and any(
        "converse" in other and "same verb" not in other for other in of_all_words
    )
    return any(f"{view} swapped" in found for view in (["scene"] if is_converse else VIEWS))


def _negation(first: Cast, second: Cast) -> Sides:
    """The events that happen in one text only, with the words that deny them."""
    partners = ((index, counterpart(index, first, second)) for index in first.events)
    flipped = [(i, j) for i, j in partners if j is not None and first.events[i].negated != second.events[j].negated]
    one, other = ({i for i, lemma in enumerate(cast.lemmas) if lemma in NEGATORS} for cast in (first, second))
    is_any_negated = [any(event.negated for event in cast.events.values()) for cast in (first, second)]
    if not flipped and (len(one) == len(other) or all(is_any_negated)):
        return set(), set()
    return one | {i for i, _ in flipped}, other | {j for _, j in flipped}


def _opposed(cast: Cast, words: set[int], other: Cast, others: set[int]) -> set[int]:
    """The `words` that have an opposite among the `others`."""
    lemmas = {other.lemmas[index] for index in others}
    opposites = {opposite for lemma in lemmas for opposite in every_opposite(lemma) | _reversed(lemma)}
    return {index for index in words if cast.lemmas[index] in opposites}


def _reversed(lemma: str) -> set[str]:
    """With a reversing prefix, or without its own."""
    stems = {lemma.removeprefix(prefix) for prefix in _REVERSING_PREFIXES} - {lemma}
    prefixed = {prefix + lemma for prefix in _REVERSING_PREFIXES if len(lemma) > 3}
    return prefixed | {stem for stem in stems if len(stem) > 3}


def _phrases(cast: Cast, words: set[int]) -> list[dict[str, Any]]:
    """Words that stand together are one phrase."""
    starts = (cast.words[index].start for index in sorted(words) if index - 1 not in words)
    ends = (cast.words[index].end for index in sorted(words) if index + 1 not in words)
    return [{"start": start, "end": end, "text": cast.text[start:end]} for start, end in zip(starts, ends, strict=True)]
