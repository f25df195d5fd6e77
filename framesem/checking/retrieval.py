"""Find the sentences of a source that bear on a claim."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property, lru_cache

import numpy as np
from nltk.stem.snowball import EnglishStemmer

from frame_parsing import FrameParser
from frame_parsing.text.quantities import Quantities
from frame_parsing.text.segmentation import plain_spelling, split_words
from framesem.checking.referents import Referent, find_referent
from framesem.checking.sentences import Sentence, join_sentences
from framesem.checking.sources import Source
from processors.term_index import TermIndex

Premise = tuple[Sentence, ...]

_FUNCTION_WORDS = frozenset(
    "a an the and or but if of to in on at by for from with as into about up out than then so also not no n't 's "  # noqa: SIM905
    "is are was were be been being am has have had do does did will would shall should can could may might must "
    "it its this that these those there he she they we you i him her them us his their our your my "
    "who whom which what when where".split()
)
# A sentence's closeness is the share of the claim's words that it holds, plus this much of their cosine.
_COSINE_WEIGHT = 0.5
# In the choice of further evidence: the weight of its closeness, against the claim's words that it adds.
_CLOSENESS_WEIGHT = 0.25
# A word in the next sentence counts this much, which brings a close sentence's neighbours into the premise.
_NEIGHBOUR_WEIGHT = 0.4
_MOST_EVIDENCE, _MOST_RIVALS, _MOST_CANDIDATES = 3, 4, 100
_MOST_CELLS = 12
_HE_OR_SHE = re.compile(r"\b(?:he|she|his|her)\b", re.IGNORECASE)
_ISO_DATE = re.compile(r"(?<![\w-])(\d{4})-(0[1-9]|1[0-2])-([0-3]\d)(?:(T)(?=\d)|(?![\w-]))")
_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_stem = lru_cache(100_000)(EnglishStemmer().stem)


class SourceIndex:
    """A source's sentences, indexed by their stems and, if `embed` is given, by their unit vectors.

    `parser` resolves the pronouns of the evidence.
    """

    def __init__(
        self,
        source: Source,
        embed: Callable[[Sequence[str]], np.ndarray] | None = None,
        parser: FrameParser | None = None,
    ) -> None:
        self.source, self.sentences = source, tuple(source.sentences())
        self._positions = {sentence.start: position for position, sentence in enumerate(self.sentences)}
        self._parser = parser
        self._referents: dict[int, Referent | None] = {}
        self._terms = TermIndex(terms(sentence.text) for sentence in self.sentences)
        self._embed = embed and lru_cache(256)(lambda text: embed([text])[0])
        self._vectors = embed([one.text for one in self.sentences]) if embed and self.sentences else None

    @cached_property
    def quantities(self) -> Quantities:
        return Quantities(join_sentences(self.sentences))

    def closest(self, claim: str, count: int, among: Premise | None = None) -> Premise:
        """Return the sentences that are closest to a claim, the closest first."""
        ranked = np.argsort(-self._closeness(claim, among), kind="stable")[: min(count, len(among or self.sentences))]
        return tuple(self.sentences[position] for position in ranked)

    def evidence(self, claim: str, among: Premise | None = None) -> Premise:
        """Return the closest sentence, and up to two that add the claim's other words, wherever they are."""
        return self.in_context(self._covering(claim, among, _MOST_EVIDENCE), may_parse=True)

    def premise(self, claim: str, most: int, length: Callable[[str], int], among: Premise | None = None) -> Premise:
        """Return the sentences that bear most on a claim, as many as fit a `length` of `most`."""
        among = among or self.sentences
        if len(among) <= most and length(premise_text(among)) <= most:
            return self._not_misleading(among, claim)
        chosen: set[Sentence] = set()
        for sentence in self._not_misleading(self._candidates(claim, among), claim):
            new = set(self.in_context([sentence])) - chosen
            cost = sum(length(one.text) for one in new)
            if cost <= most or not chosen:
                chosen |= new
                most -= cost
        return tuple(sorted(chosen, key=lambda sentence: sentence.start))

    def rivals(self, claim: str) -> Premise:
        """Return the closest sentence, and those elsewhere that may say something else of the same thing.

        A rival has the claim's first word and half of the others, and lacks words in one place at most.
        So "The Pro plan costs $25" has a rival in "The Pro plan costs $30", but none in "The Basic plan costs $10".
        """
        first, *others = self.closest(claim, _MOST_RIVALS)
        shared = [term for term in _stems(claim) if term in terms(first.text)]

        def is_rival(other: Sentence) -> bool:
            is_paragraph = first.kind == other.kind == "paragraph" and first.context == other.context
            is_apart = first.passage != other.passage or (is_paragraph and first.group != other.group)
            held = "".join("+" if term in terms(other.text) else "-" for term in shared)
            return is_apart and held.count("+") >= max(2, len(held) / 2) and bool(re.fullmatch(r"\++-*\+*", held))

        return (first, *filter(is_rival, others))

    def in_context(self, sentences: Iterable[Sentence], *, may_parse: bool = False) -> Premise:
        """Return the sentences in order, each with the one that it leans on. Parsing adds the one that names "she"."""
        positions = {self._positions[sentence.start] for sentence in sentences}
        for position in [position for position in positions if self.sentences[position].leans_back]:
            if may_parse and position not in self._referents:
                self._referents[position] = find_referent(self._parser, self.sentences, position)
            positions.add(position - 1)
            if may_parse and (referent := self._referents[position]):
                positions.add(referent.position)
        return tuple(self.sentences[position] for position in sorted(positions))

    def readable(self, evidence: Premise) -> Premise:
        """Add what a person needs in order to read the evidence: an item's lead-in, and the row of a row's name."""
        shown = set(evidence)
        for one in evidence:
            position = self._positions[one.start]
            if one.kind == "item":
                before = (self.sentences[earlier] for earlier in range(position - 1, -1, -1))
                lead_in = next((other for other in before if other.group != one.group), one)
                if lead_in.introduces and lead_in.kind == "paragraph" and lead_in.passage == one.passage:
                    shown.add(lead_in)
            elif one.kind == "cell" and one.introduces and sum(other.group == one.group for other in evidence) == 1:
                shown.update(
                    other for other in self.sentences[position : position + _MOST_CELLS] if other.group == one.group
                )
        return tuple(sorted(shown, key=lambda sentence: sentence.start))

    def _not_misleading(self, sentences: Sequence[Sentence], claim: str) -> Premise:
        """Drop the sentences that a model would wrongly take to be about the claim's subject, unless that is all."""
        kept = _without_other_rows(sentences, claim)
        if len({one.passage for one in kept}) > 1 and not _HE_OR_SHE.search(claim):
            kept = tuple(one for one in kept if not self._is_about_nobody(one))
        return kept or tuple(sentences)

    def _is_about_nobody(self, sentence: Sentence) -> bool:
        """Whether it opens with "he" or "she", as does all of its passage before it."""
        for position in range(self._positions[sentence.start], -1, -1):
            if (earlier := self.sentences[position]).passage != sentence.passage:
                break
            if not _HE_OR_SHE.match(earlier.text):
                return False
        return True

    def _candidates(self, claim: str, among: Premise) -> list[Sentence]:
        closeness = self._closeness(claim, among) + self._shares(claim, terms(claim), _NEIGHBOUR_WEIGHT)
        ranked = np.argsort(-closeness, kind="stable")[: min(_MOST_CANDIDATES, len(among))]
        covering = self._covering(claim, among, 2 * _MOST_EVIDENCE)
        return list(dict.fromkeys([*covering, *(self.sentences[position] for position in ranked)]))

    def _covering(self, claim: str, among: Premise | None, most: int) -> list[Sentence]:
        if not self.sentences:
            return []
        closeness, lacking = self._closeness(claim, among), terms(claim)
        chosen = [self.sentences[closeness.argmax()]]
        while len(chosen) < most:
            lacking -= terms(chosen[-1].text)
            added = self._shares(claim, lacking)
            gains = np.where(added > 0, added + _CLOSENESS_WEIGHT * closeness, -np.inf)
            if gains.max() == -np.inf:
                break
            chosen.append(self.sentences[gains.argmax()])
        return chosen

    def _closeness(self, claim: str, among: Premise | None) -> np.ndarray:
        """For each sentence; minus infinity for one that is not `among` those to choose from."""
        closeness = self._shares(claim, terms(claim))
        if self._embed and self._vectors is not None:
            closeness += _COSINE_WEIGHT * (self._vectors @ self._embed(claim))
        if among is None or among is self.sentences:
            return closeness
        is_among = np.isin(np.arange(len(closeness)), [self._positions[sentence.start] for sentence in among])
        return np.where(is_among, closeness, -np.inf)

    def _shares(self, claim: str, counted: Collection[str], decay: float = 0.0) -> np.ndarray:
        """For each sentence, the share of the claim that it holds in the `counted` terms. Rare terms weigh more."""
        total = sum(map(self._terms.idf, sorted(terms(claim))))
        return self._terms.scores({term: self._terms.idf(term) / total for term in counted}, decay=decay)


def premise_text(premise: Premise) -> str:
    """Return a premise as a model reads it, with a mark between its passages."""
    passages: dict[int, list[Sentence]] = {}
    for sentence in premise:
        passages.setdefault(sentence.passage, []).append(sentence)
    return " ¶ ".join(map(join_sentences, passages.values()))


def _without_other_rows(sentences: Sequence[Sentence], claim: str) -> Premise:
    """Drop the cells of rows that a claim does not name, if it names one. A model would borrow their values."""
    said, names = terms(claim), terms(" ".join(re.findall(r"\b[A-Z]\w*", claim)))
    contexts = {one: terms(" ".join(one.context)) for one in sentences if one.kind in ("cell", "field")}
    named = {context for context in contexts.values() if context & names and context - names}

    def is_of_another_row(cell: Sentence) -> bool:
        """Whether its context is like a named cell's, but has words that the claim lacks in the name's place."""
        own = contexts[cell]
        alike = (other for other in named if other - names <= own and other - own and own - other)
        return names.isdisjoint(terms(cell.body)) and any(said.isdisjoint(own - other) for other in alike)

    return tuple(one for one in sentences if one not in contexts or not is_of_another_row(one))


def dates_in_words(text: str) -> str:
    """Rewrite 2024-03-09 as "March 9, 2024", which is how answers say it."""
    return _ISO_DATE.sub(lambda day: f"{_MONTHS[int(day[2]) - 1]} {int(day[3])}, {day[1]}{' ' * bool(day[4])}", text)


@lru_cache(1024)
def terms(text: str) -> frozenset[str]:
    """Return the stems of a text's content words."""
    return frozenset(_stems(text))


def _stems(text: str) -> list[str]:
    text = dates_in_words(text).replace("_", " ")
    words = (plain_spelling(text[start:end]).casefold() for start, end in split_words(text))
    return [_stem(word) for word in words if word not in _FUNCTION_WORDS and any(map(str.isalnum, word))]
