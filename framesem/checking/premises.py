"""Word a premise so that a model reads it rightly, and leave out what it would borrow a value from."""

import re
from collections.abc import Sequence

from frame_parsing.text.quantities import read_quantities
from framesem.checking.sentences import Sentence, join_sentences
from framesem.checking.terms import terms

Premise = tuple[Sentence, ...]

# In "signature required: no. city: Bath.", a model takes "no." for "number", and reads on.
_NO_AS_VALUE = re.compile(r"(?<=: )(?<!said: )[Nn]o(?=\.(?: \D|$))")
# A model does not take "Revenue (€m), 2024: 128.6" for €128.6 million. With no currency, "(m)" may be metres.
_SCALE_IN_LABEL = re.compile(
    r" \((?:in )?(?=[$€£¥]|\w{7})(?P<currency>[$€£¥]?) ?(?P<scale>mn?|bn?|k|[mb]illions?|thousands?|)\)"
    r"(?P<labels>(?:, [^:.()]{1,60})?): (?P<minus>[-−]?)(?P<figure>\d+(?:[.,]\d+)*)(?=\.(?: |$))",
    re.IGNORECASE,
)
_SCALE_WORDS = {"m": " million", "b": " billion", "k": " thousand", "t": " thousand", "": ""}
# A unit or a month has a capital, but names no row.
_BESIDE_NUMBER = re.compile(r"\b\d+ ?[^\W\d]+|\b[^\W\d]+ (?=\d\d?\b)")


def premise_text(premise: Premise) -> str:
    """Return a premise as a model reads it, with a mark between its passages."""
    passages: dict[int, list[Sentence]] = {}
    for sentence in premise:
        passages.setdefault(sentence.passage, []).append(sentence)
    text = " ¶ ".join(map(join_sentences, passages.values()))
    return _SCALE_IN_LABEL.sub(_with_scale_on_figure, _NO_AS_VALUE.sub("false", text))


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
    said, figures = terms(claim), read_quantities(claim)
    wording = said.difference(*(terms(claim[figure.start : figure.end]) for figure in figures))
    stating = [one for one in sentences if figures and one.headings and read_quantities(one.body)]
    named = [one for one in stating if set() < terms(one.headings[-1]) <= said]

    def is_outdone(sentence: Sentence, by: Sentence) -> bool:
        own_name = terms(sentence.headings[-1]) - terms(by.headings[-1])
        is_unnamed_sibling = sentence.headings[:-1] == by.headings[:-1] and own_name and said.isdisjoint(own_name)
        return bool(is_unnamed_sibling) and set() < wording & terms(sentence.body) <= terms(by.body)

    dropped = {one for one in stating if any(is_outdone(one, by) for by in named)}
    return tuple(one for one in sentences if one not in dropped)


def _with_scale_on_figure(cell: re.Match[str]) -> str:
    return cell.expand(r"\g<labels>: \g<minus>\g<currency>\g<figure>") + _SCALE_WORDS[cell["scale"][:1].lower()]
