"""Turn the scores of an answer's sentences into their verdicts, and those into the answer's."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from frame_parsing.text.quantities import conflicts
from framesem.checking.labels import CONTRADICTED, NO_CLAIM, NOT_FOUND, SUPPORTED
from framesem.checking.premises import Premise, premise_text
from framesem.checking.queries import Claim
from framesem.checking.retrieval import SourceIndex
from framesem.checking.scorers import ClaimScore
from framesem.checking.sentences import Sentence
from framesem.checking.terms import terms

MARKS = ("truncated", "unreadable")


@dataclass
class SentenceVerdict:
    """The verdict on one sentence of an answer.

    Attributes:
        against: If the source both supports and contradicts the sentence, the evidence that contradicts it.
    """

    claim: Claim
    score: ClaimScore
    label: str
    evidence: Premise
    against: Premise = ()
    wrong_citations: tuple[int, ...] = ()

    def add_conflict(self, rivals: Sequence[ClaimScore], threshold: float, allowance: float = 1) -> None:
        """Fail the sentence if, of premises that were read one by one, one supports it and another contradicts it."""
        for one, other in product(rivals, rivals):
            supports = one.with_odds_times(allowance).support >= threshold
            # A passage that says less than the claim may look like a weak contradiction.
            is_conflict = supports and other.support < threshold / 2 and other.is_denied
            if is_conflict and set(one.premise).isdisjoint(other.premise):
                self.score, self.label, self.evidence, self.against = other, CONTRADICTED, one.premise, other.premise
                return

    def to_dict(self, differences: list[dict[str, Any]]) -> dict[str, Any]:
        conflict = {"supporting": _spans(self.evidence), "contradicting": _spans(self.against)}
        return {
            "start": self.claim.sentence.start,
            "end": self.claim.sentence.span[1],
            "text": self.claim.sentence.given,
            "label": self.label,
            "score": self.score.support,
            "evidence": _spans(self.evidence + self.against),
            "differences": differences,
            **({"conflict": conflict} if self.against else {}),
            **({"wrong_citations": list(self.wrong_citations)} if self.wrong_citations else {}),
            **{mark: True for mark in MARKS if getattr(self.score, mark)},
        }


def sentence_verdict(
    claim: Claim, scores: Sequence[ClaimScore], index: SourceIndex, threshold: float
) -> SentenceVerdict:
    """Judge a sentence by the premise that supports it best or, if none does, by the first."""
    best = max(scores, key=lambda score: score.support)
    score = best if best.support >= threshold else scores[0]._replace(support=best.support)
    if not score.is_claim and not score.unreadable:
        return SentenceVerdict(claim, score, NO_CLAIM, ())
    evidence = index.evidence(claim.search_text, score.premise)
    if score.unreadable or not evidence:
        score = score._replace(support=0.0, is_denied=False)
    elif score.support >= threshold:
        score = _with_numbers_checked(score, claim.sentence, evidence, index)
    is_supported = evidence and score.support >= threshold
    # NLI models take a sentence on another topic for a contradiction.
    is_denied = score.is_denied and not terms(premise_text(evidence)).isdisjoint(terms(claim.search_text))
    label = SUPPORTED if is_supported else CONTRADICTED if is_denied else NOT_FOUND
    if label == CONTRADICTED:
        # A wrong number must not draw in some other sentence that happens to hold it.
        evidence = index.evidence(re.sub(r"\b\d[\d.,]*\b", " ", claim.search_text), score.premise)
    return SentenceVerdict(claim, score, label, evidence)


def answer_verdict(sentences: list[dict[str, Any]]) -> dict[str, Any]:
    """An answer is as good as its weakest claim, however many it has. Its evidence is that of its worst label."""
    labels = {sentence["label"] for sentence in sentences}
    label = next(label for label in (CONTRADICTED, NOT_FOUND, SUPPORTED, NO_CLAIM) if label in labels)
    alike = [sentence for sentence in sentences if sentence["label"] == label]
    claims = [sentence for sentence in sentences if sentence["label"] != NO_CLAIM]
    wrong_citations = sorted({number for sentence in sentences for number in sentence.get("wrong_citations", ())})
    return {
        "label": label,
        "score": min(sentence["score"] for sentence in claims or sentences),
        "evidence": [list(span) for span in sorted({tuple(span) for one in alike for span in one["evidence"]})],
        "differences": [difference for sentence in alike for difference in sentence["differences"]],
        "sentences": sentences,
        **({"wrong_citations": wrong_citations} if wrong_citations else {}),
        **{mark: True for mark in MARKS if any(mark in sentence for sentence in sentences)},
    }


def _with_numbers_checked(score: ClaimScore, claim: Sentence, evidence: Premise, index: SourceIndex) -> ClaimScore:
    """A model may miss that 48231 is not 48213, or that -5 is not 5. A comparison of the values does not."""
    stated = (quantity for _, quantity in conflicts(premise_text(evidence), claim.text))
    wrong = tuple(claim.as_given(one.start, one.end) for one in stated if one not in index.quantities)
    return score._replace(support=0.0, is_denied=True, unsupported=wrong) if wrong else score


def _spans(sentences: Iterable[Sentence]) -> list[list[int]]:
    return sorted(list(sentence.span) for sentence in sentences)
