"""Word a premise so that a model reads it rightly, and leave out what it would borrow a value from."""

import re
from collections.abc import Sequence, Set
from dataclasses import replace

from frame_parsing.text.quantities import read_quantities
from framesem.checking.sentences import Sentence, join_sentences
from framesem.checking.terms import terms

Premise = tuple[Sentence, ...]

# In "signature required: no. city: Bath.", a model takes "no." for "number", and reads on.
_NO_AS_VALUE = re.compile(r"(?<=: )(?<!said: )[Nn]o(?=\.(?: \D|$))")
# With no currency, a scale must be spelt out: "(m)" may be metres.
_UNIT_NOTE = re.compile(
    r" \((?:in )?(?=[$€£¥]|\w{7})(?P<currency>[$€£¥]?) ?(?P<scale>mn?|bn?|k|[mb]illions?|thousands?|)\)$", re.IGNORECASE
)
_BARE_FIGURE = re.compile(r"(?P<minus>[-−]?)(?P<figure>\d+(?:[.,]\d+)*)\.")
_OWN_UNIT = re.compile(r"[%(]|\bper(?:cent\w*)?\b", re.IGNORECASE)
_PERIOD = re.compile(r"(?:19|20)\d\d\b|\b(?:Q[1-4]|H[12]|FY ?\d\d)\b")
_SCALE_WORDS = {"m": " million", "b": " billion", "k": " thousand", "t": " thousand", "": ""}
# A unit or a month has a capital, but names no row.
_BESIDE_NUMBER = re.compile(r"\b\d+ ?[^\W\d]+|\b[^\W\d]+ (?=\d\d?\b)")


def premise_text(premise: Premise) -> str:
    """Return a premise as a model reads it, with a mark between its passages."""
    passages: dict[int, list[Sentence]] = {}
    for sentence in premise:
        passages.setdefault(sentence.passage, []).append(_with_unit_on_figure(sentence))
    return _NO_AS_VALUE.sub("false", " ¶ ".join(map(join_sentences, passages.values())))


def without_other_rows(sentences: Sequence[Sentence], claim: str) -> Premise:
    """Drop the cells of rows that a claim does not name, if it names one. A model would borrow their values."""
    said, names = terms(claim), terms(" ".join(re.findall(r"\b[A-Z]\w*", claim)))
    contexts = {one: terms(" ".join(one.context)) for one in sentences if one.kind in ("cell", "field")}
    named = {context for context in contexts.values() if context & names and context - names}

    def is_of_another_row(cell: Sentence) -> bool:
        """Whether its context is like a named cell's, but has words that the claim lacks in the name's place."""
        own = contexts[cell]
        alike = (other for other in named if other - names <= own and other - own and own - other)
        is_named = names & terms(_BESIDE_NUMBER.sub(" ", cell.body))
        return not is_named and any(said.isdisjoint(own - other) for other in alike)

    return tuple(one for one in sentences if one not in contexts or not is_of_another_row(one))


def without_other_sections(sentences: Sequence[Sentence], claim: str) -> Premise:
    """Drop a figure of a section that a claim does not name, if the section that it names gives that figure too.

    Under "Snapshots" and "Archives", two sentences may say how long they "are kept". A model would take either.
    """
    if len(figures := read_quantities(claim)) != 1:
        # A second figure may rightly come from the other section, as in "up from 5".
        return tuple(sentences)
    said = terms(claim)
    wording = said - terms(claim[figures[0].start : figures[0].end])
    stating = [one for one in sentences if one.headings and read_quantities(one.body)]
    named = [one for one in stating if _is_within(terms(one.headings[-1]), said)]

    def is_outdone(sentence: Sentence, by: Sentence) -> bool:
        name, words = terms(by.headings[-1]), terms(sentence.body)
        own_name = terms(sentence.headings[-1]) - name
        is_sibling = (sentence.passage, sentence.headings[:-1]) == (by.passage, by.headings[:-1])
        # Under "Update", a sentence may be about snapshots all the same.
        is_about_another = bool(own_name) and said.isdisjoint(own_name) and name.isdisjoint(words)
        return is_sibling and is_about_another and _is_within(wording & words, terms(by.body))

    dropped = {one for one in stating if any(is_outdone(one, by) for by in named)}
    return tuple(one for one in sentences if one not in dropped)


def _is_within(some: Set[str], others: Set[str]) -> bool:
    """Whether there are `some`, and all are among the `others`."""
    return bool(some) and some <= others


def _with_unit_on_figure(cell: Sentence) -> Sentence:
    """Move a unit from a cell's label to its figure. A model does not take "Sales (€m): 7" for €7 million."""
    if cell.kind != "cell" or not cell.labels or not (figure := _BARE_FIGURE.fullmatch(cell.body)):
        return cell
    row, _, column = cell.labels[-1].rpartition(", ")
    # The unit of "2024 ($m)" does not hold for "Employees", nor that of "Sales ($m)" for "Growth".
    measure, other = (row, column) if _PERIOD.search(column) else (column, row)
    if not (unit := _UNIT_NOTE.search(measure)) or _OWN_UNIT.search(other):
        return cell
    body = f"{figure['minus']}{unit['currency']}{figure['figure']}{_SCALE_WORDS[unit['scale'][:1].lower()]}."
    return replace(cell, labels=tuple(label.replace(unit[0], "") for label in cell.labels), body=body)
