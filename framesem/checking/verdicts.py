"""From the readings of a sentence's premises to its verdict, and from those to the claim's."""

import re
from collections.abc import Sequence
from operator import itemgetter
from statistics import fmean
from typing import Any

from framesem.checking.judges import MARKS, Reading

SUPPORTED, CONTRADICTED, NOT_FOUND = ("supported", "contradicted", "not_found")

# The score of a sentence that is neither entailed nor contradicted.
_UNDENIED = 1 / 3
# So many premises hold the closest sentence. Only they may contradict.
_WITH_THE_CLOSEST = 3
# Each sentence is judged alone, so who "he" is goes unchecked.
_NAMELESS, _NAMELESS_FACTOR = re.compile(r"(?:he|she|they|his|her|their)\b", re.IGNORECASE), 0.9
# NLI models take a sentence on another topic for a contradiction.
_SAME_TOPIC = 0.35
_LIKELY = 0.5
_WRONG_NUMBER = 0.9
# The kinds of difference whose words in the claim are missing from the evidence.
_NEW_WORDS = ("added", "name", "number")
# The most that the doubts about its other sentences take off a claim's score, as a share. They only break ties.
_TIE_BREAK = 0.001


def with_another_number(reading: Reading) -> Reading:
    """What would entail a claim but for a number contradicts it."""
    moved = _WRONG_NUMBER * reading.entailment
    denial = None if reading.contradiction is None else reading.contradiction + moved
    return Reading(reading.entailment - moved, denial, reading.marks)


def support(sentence: str, readings: Sequence[Reading]) -> float:
    """The best entailment of any premise, and a share for the one that contradicts it least.

    An NLI model calls a premise neutral for the least detail that it lacks, so neutral is likelier true than denied.
    """
    if not readings:
        return 0.0
    score = max(reading.entailment for reading in readings)
    if denials := _denials(readings):
        score = (1 - _UNDENIED) * score + _UNDENIED * (1 - min(denials))
    return score * _NAMELESS_FACTOR if _NAMELESS.match(sentence) else score


def label_of(score: float, readings: Sequence[Reading], similarity: float, threshold: float) -> str:
    if readings and score >= threshold:
        return SUPPORTED
    is_denied = similarity >= _SAME_TOPIC and fmean(_denials(readings) or [0]) >= _LIKELY
    return CONTRADICTED if is_denied and not any("unreadable" in reading.marks for reading in readings) else NOT_FOUND


def deciding(label: str, readings: Sequence[Reading]) -> int:
    """Which premise to show: the first that gives the label by itself, or else the one that comes nearest."""
    if label == NOT_FOUND:
        return 1
    scores = [reading.entailment for reading in readings]
    if label == CONTRADICTED:
        scores = [reading.contradiction or 0 for reading in readings[:_WITH_THE_CLOSEST]]
    return max(range(len(scores)), key=lambda index: min(scores[index], _LIKELY))


def telling(differences: Sequence[dict[str, Any]], label: str) -> list[dict[str, Any]]:
    """Added words are all that can be said of a passage that is only the closest. Beside a conflict, they are noise."""
    conflicts = [found for found in differences if found["kind"] != "added" and label == CONTRADICTED]
    added = [phrase for found in differences if found["kind"] in _NEW_WORDS for phrase in found["claim"]]
    if conflicts or not added:
        return conflicts
    return [{"kind": "added", "source": [], "claim": sorted(added, key=itemgetter("start"))}]


def claim_verdict(sentences: list[dict[str, Any]]) -> dict[str, Any]:
    """A claim is as good as its weakest sentence. Its evidence is that of the sentences which have its label."""
    label = next(label for label in (CONTRADICTED, NOT_FOUND, SUPPORTED) if any(s["label"] == label for s in sentences))
    weakest, *others = sorted(sentence["score"] for sentence in sentences)
    doubt = fmean(1 - score for score in others) if others else 0
    alike = [sentence for sentence in sentences if sentence["label"] == label]
    return {
        "label": label,
        "score": weakest * (1 - _TIE_BREAK * doubt),
        "evidence": [list(span) for span in sorted({tuple(span) for one in alike for span in one["evidence"]})],
        "differences": [difference for sentence in alike for difference in sentence["differences"]],
        "sentences": sentences,
        **{mark: True for mark in MARKS if any(mark in sentence for sentence in sentences)},
    }


def _denials(readings: Sequence[Reading]) -> list[float]:
    return [reading.contradiction for reading in readings[:_WITH_THE_CLOSEST] if reading.contradiction is not None]
