"""Find the sentences of a source that bear on a claim."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from frame_parsing import FrameParser
from frame_parsing.text.quantities import Quantities
from framesem.checking.premises import Premise, premise_text, without_other_rows, without_other_sections
from framesem.checking.referents import antecedents
from framesem.checking.sentences import Sentence, join_sentences
from framesem.checking.sources import Source
from framesem.checking.terms import closed_up, compounds, stems, terms
from processors.term_index import TermIndex
from processors.tokenizing import encodable

# A sentence's closeness is the share of the claim's words that it holds, plus this much of their cosine.
_COSINE_WEIGHT = 0.5
# In the choice of further evidence: the weight of its closeness, against the claim's words that it adds.
_CLOSENESS_WEIGHT = 0.25
# A word in the next sentence counts this much, which brings a close sentence's neighbours into the premise.
_NEIGHBOUR_WEIGHT = 0.4
_MOST_EVIDENCE, _MOST_RIVALS, _MOST_CANDIDATES = 3, 4, 100
# A premise is full once this many sentences did not fit.
_MOST_MISFITS = 4
_MOST_CELLS = 12
_HE_OR_SHE = re.compile(r"\b(?:he|she|his|her)\b", re.IGNORECASE)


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
        self._parser, self._antecedents = parser, dict[int, set[int]]()
        in_order = [stems(sentence.text) for sentence in self.sentences]
        self._stems = {stem for sentence in in_order for stem in sentence}
        self.terms = TermIndex([*own, *compounds(one.text)] for own, one in zip(in_order, self.sentences, strict=True))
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
        chosen: Premise = ()
        misfits = 0
        for rank, sentence in enumerate(self._not_misleading(self._candidates(claim, among), claim)):
            added = self.in_context([sentence], may_parse=rank < _MOST_EVIDENCE)
            longer = tuple(sorted({*chosen, *added}, key=lambda one: one.start))
            if not chosen or length(premise_text(longer)) <= most:
                chosen = longer
            elif (misfits := misfits + 1) == _MOST_MISFITS:
                break
        return chosen

    def rivals(self, claim: str) -> Premise:
        """Return the closest sentence, and those elsewhere that may say something else of the same thing.

        A rival has the claim's first word and half of the others, and lacks words in one place at most.
        So "The Pro plan costs $25" has a rival in "The Pro plan costs $30", but none in "The Basic plan costs $10".
        Another word after "the" picks another thing, as in "Fold the top corner" and "Fold the left corner".
        """
        first, *others = self.closest(claim, _MOST_RIVALS)
        shared = [term for term in stems(claim) if term in terms(first.text)]

        picking = terms(" ".join(re.findall(r"\bthe ([a-z]+)", claim)))

        def is_rival(other: Sentence) -> bool:
            is_paragraph = first.kind == other.kind == "paragraph" and first.context == other.context
            is_apart = first.passage != other.passage or (is_paragraph and first.group != other.group)
            # A mark for each shared term: + if the other has it, - if not, and # if it lacks one that picks a thing.
            held = "".join("+" if term in terms(other.text) else "#" if term in picking else "-" for term in shared)
            is_one_place = re.fullmatch(r"\++(?:-*\+*|[-#]*)", held)
            return is_apart and held.count("+") >= max(2, len(held) / 2) and bool(is_one_place)

        return (first, *filter(is_rival, others))

    def in_context(self, sentences: Iterable[Sentence], *, may_parse: bool = False) -> Premise:
        """Return the sentences in order, each with its pronouns' antecedents, or else with the one that it leans on."""
        positions = {self._positions[sentence.start] for sentence in sentences}
        for position in list(positions):
            if may_parse and position not in self._antecedents:
                self._antecedents[position] = antecedents(self._parser, self.sentences, position)
            positions |= (named := self._antecedents[position] if may_parse else set())
            if self.sentences[position].leans_back and (not named or self.sentences[position - 1].body.endswith("?")):
                positions.add(position - 1)
        return tuple(self.sentences[position] for position in sorted(positions))

    def readable(self, evidence: Premise) -> Premise:
        """Add what a person needs in order to read the evidence: an item's lead-in, and a cell's row name or row."""
        shown = set(evidence)
        for one in evidence:
            position = self._positions[one.start]
            if one.kind == "item":
                before = (self.sentences[earlier] for earlier in range(position - 1, -1, -1))
                lead_in = next((other for other in before if other.group != one.group), one)
                if lead_in.introduces and lead_in.kind == "paragraph" and lead_in.passage == one.passage:
                    shown.add(lead_in)
            elif one.kind == "cell":
                is_name_alone = one.introduces and sum(other.group == one.group for other in evidence) == 1
                near = self.sentences[max(position - _MOST_CELLS, 0) : position + _MOST_CELLS]
                shown.update(cell for cell in near if cell.group == one.group and (cell.introduces or is_name_alone))
        return tuple(sorted(shown, key=lambda sentence: sentence.start))

    def _not_misleading(self, sentences: Sequence[Sentence], claim: str) -> Premise:
        """Drop the sentences that a model would wrongly take to be about the claim's subject, unless that is all."""
        kept = without_other_sections(without_other_rows(sentences, claim), claim)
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
        closeness = self._closeness(claim, among) + self._shares(claim, decay=_NEIGHBOUR_WEIGHT)
        ranked = np.argsort(-closeness, kind="stable")[: min(_MOST_CANDIDATES, len(among))]
        covering = self._covering(claim, among, 2 * _MOST_EVIDENCE)
        return list(dict.fromkeys([*covering, *(self.sentences[position] for position in ranked)]))

    def _covering(self, claim: str, among: Premise | None, most: int) -> list[Sentence]:
        if not self.sentences:
            return []
        closeness, found = self._closeness(claim, among), set[str]()
        chosen = [self.sentences[closeness.argmax()]]
        while len(chosen) < most:
            found |= terms(chosen[-1].text) | compounds(chosen[-1].text)
            added = self._shares(claim, without=found)
            gains = np.where(added > 0, added + _CLOSENESS_WEIGHT * closeness, -np.inf)
            if gains.max() == -np.inf:
                break
            chosen.append(self.sentences[gains.argmax()])
        return chosen

    def _closeness(self, claim: str, among: Premise | None) -> np.ndarray:
        """For each sentence; minus infinity for one that is not `among` those to choose from."""
        closeness = self._shares(claim)
        if self._embed and self._vectors is not None:
            closeness += _COSINE_WEIGHT * (self._vectors @ self._embed(claim))
        if among is None or among is self.sentences:
            return closeness
        is_among = np.isin(np.arange(len(closeness)), [self._positions[sentence.start] for sentence in among])
        return np.where(is_among, closeness, -np.inf)

    def _shares(self, claim: str, *, without: Collection[str] = (), decay: float = 0.0) -> np.ndarray:
        """For each sentence, the share of the claim's terms that it holds, `without` some. Rare terms weigh more."""
        weights = {term: self.terms.idf(term) for term in sorted(terms(closed_up(claim, self._stems)))}
        total = sum(weights.values())
        return self.terms.scores({term: weights[term] / total for term in weights if term not in without}, decay=decay)


def unit_vectors(embedder: Any, texts: Sequence[str]) -> np.ndarray:
    return embedder.encode(list(map(encodable, texts)), normalize_embeddings=True, show_progress_bar=False)
