"""Name what sets two texts apart: swapped roles, a negation, opposites, a number, a name, or words added."""

from collections.abc import Iterable, Iterator
from typing import Any

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.lexicon.lexicon import Lexicon
from frame_parsing.lexicon.opposites import every_opposite
from frame_parsing.text.quantities import Quantities, conflicts
from processors.alignment.text_roles import VIEWS, TextRoles
from processors.alignment.word_flags import NEGATORS, aligned_predicate, word_flags

_REVERSING_PREFIXES = ("de", "dis", "im", "in", "non", "un")
_CONTENT_TAGS = ("ADJ", "ADV", "NOUN", "NUM", "PRON", "PROPN", "VERB")

# Indices of words of the first text, and of the second.
_Sides = tuple[set[int], set[int]]


def differences(first: Annotation, second: Annotation, lexicon: Lexicon) -> list[dict[str, Any]]:
    """Return the differences, the most serious first. Each word is under one kind. docs/fmsr.md has the fields."""
    texts = TextRoles(first, lexicon), TextRoles(second, lexicon)
    named: _Sides = set(), set()
    found = []
    for kind, sides in _candidates(*texts):
        one, other = (words - taken for words, taken in zip(sides, named, strict=True))
        if one or other:
            found.append({"kind": kind, "first": _phrases(texts[0], one), "second": _phrases(texts[1], other)})
            named = named[0] | one, named[1] | other
    return found


def _candidates(first: TextRoles, second: TextRoles) -> Iterator[tuple[str, _Sides]]:
    flags = word_flags(first, second), word_flags(second, first)
    one, other = ({index for index, found in enumerate(side) if "as often" not in found} for side in flags)
    one, other = one - _equal_quantities(first, second), other - _equal_quantities(second, first)

    def among(words: Iterable[int], text: TextRoles, *tags: str) -> set[int]:
        # A resolved pronoun has several lemmas.
        theirs = set(" ".join((second if text is first else first).lemmas).split())
        lacked = {lemma for lemma in text.lemmas if not theirs.issuperset(lemma.split())}
        return {i for i in words if text.lemmas[i] in lacked and text.is_content(i) and text.words[i].pos in tags}

    swapped = tuple({index for index, found in enumerate(side) if _is_swapped(found, side)} for side in flags)
    if all(swapped):
        yield "swapped_roles", (swapped[0], swapped[1])
        # "Sold" for "bought" is part of that swap, and no word added.
        one, other = (
            {i for i in words if "converse" not in side[i]} for words, side in zip((one, other), flags, strict=True)
        )
    yield "negation", _negation(first, second)
    yield "opposite", (_opposites(first, one, second, other), _opposites(second, other, first, one))
    numbers = among(one, first, "NUM"), among(other, second, "NUM")
    for pair in conflicts(first.text, second.text):
        for words, text, quantity in zip(numbers, (first, second), pair, strict=True):
            # With the same figure, the difference is in the sign, the scale or the unit.
            span = (pair[0].figure != pair[1].figure and quantity.number) or (quantity.start, quantity.end)
            words.update(text.words_at([span]))
    for kind, sides in (("number", numbers), ("name", (among(one, first, "PROPN"), among(other, second, "PROPN")))):
        if all(sides):
            yield kind, sides
    yield "added", (set(), among(other, second, *_CONTENT_TAGS))
    yield "dropped", (among(one, first, *_CONTENT_TAGS), set())


def _equal_quantities(text: TextRoles, other: TextRoles) -> set[int]:
    """Return the words of the quantities that the other text has too, in any spelling."""
    theirs = Quantities(other.text)
    spans = (one.part_equal_to(equal) for one in Quantities(text.text) for equal in theirs.equal_to(one))
    return set(text.words_at(filter(None, spans)))


def _is_swapped(flags: set[str], flags_of_text: list[set[str]]) -> bool:
    """Whether a word swapped its role. Converse verbs rightly have another subject, so only their scene can tell."""
    is_converse = "scene filler" in flags and any(
        "converse" in other and "same verb" not in other for other in flags_of_text
    )
    return any(f"{view} swapped" in flags for view in (["scene"] if is_converse else VIEWS))


def _negation(first: TextRoles, second: TextRoles) -> _Sides:
    """Return the events that happen in one text only, with the words that deny them."""
    negated = [{i for i, one in text.predicate_at.items() if one.event.negated} for text in (first, second)]
    partners = ((index, aligned_predicate(index, first, second)) for index in first.predicate_at)
    flipped = [(i, j) for i, j in partners if j is not None and (i in negated[0]) != (j in negated[1])]
    one, other = ({i for i, lemma in enumerate(text.lemmas) if lemma in NEGATORS} for text in (first, second))
    if not flipped and (len(one) == len(other) or all(negated)):
        return set(), set()
    return one | {i for i, _ in flipped}, other | {j for _, j in flipped}


def _opposites(text: TextRoles, words: set[int], other: TextRoles, others: set[int]) -> set[int]:
    """Return the `words` that have an opposite among the `others`."""
    lemmas = {other.lemmas[index] for index in others}
    opposites = {opposite for lemma in lemmas for opposite in every_opposite(lemma) | _reversed(lemma)}
    return {index for index in words if text.lemmas[index] in opposites}


def _reversed(lemma: str) -> set[str]:
    """Return the lemma with each reversing prefix, and without its own."""
    stems = {lemma.removeprefix(prefix) for prefix in _REVERSING_PREFIXES} - {lemma}
    prefixed = {prefix + lemma for prefix in _REVERSING_PREFIXES if len(lemma) > 3}
    return prefixed | {stem for stem in stems if len(stem) > 3}


def _phrases(text: TextRoles, words: set[int]) -> list[dict[str, Any]]:
    """Join adjacent words into phrases, each with its offsets and text."""
    starts = (text.words[index].start for index in sorted(words) if index - 1 not in words)
    ends = (text.words[index].end for index in sorted(words) if index + 1 not in words)
    return [{"start": start, "end": end, "text": text.text[start:end]} for start, end in zip(starts, ends, strict=True)]
