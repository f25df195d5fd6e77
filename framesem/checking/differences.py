"""Say which words make a sentence fail and, where the parser can, name the difference."""

import re
from collections.abc import Sequence
from typing import Any

from frame_parsing import FrameParser
from frame_parsing.records import SENTENCE_LAYERS, Span
from framesem.checking.labels import CONTRADICTED, NOT_FOUND
from framesem.checking.sentences import Sentence
from framesem.checking.verdicts import SentenceVerdict
from modeling_fmsr.differences_fmsr import differences

Phrase = dict[str, Any]

# The kinds of difference whose words in the claim are missing from the evidence.
_NEW_WORDS = ("added", "name", "number")


def sentence_differences(verdict: SentenceVerdict, parser: FrameParser | None) -> list[dict[str, Any]]:
    """Return the differences of a sentence that fails. Only such a sentence is ever parsed."""
    if verdict.label not in (CONTRADICTED, NOT_FOUND):
        return []
    claim = verdict.claim.sentence
    marked = _whole_words(verdict.score.unsupported, claim)
    needs_parse = verdict.evidence and (verdict.label == CONTRADICTED or not marked)
    named = _named(verdict.against or verdict.evidence, claim, parser) if parser and needs_parse else []
    if verdict.label == NOT_FOUND:
        added = marked or [phrase for found in named if found["kind"] in _NEW_WORDS for phrase in found["claim"]]
        added.sort(key=lambda phrase: phrase["start"])
        return [{"kind": "added", "source": [], "claim": added}] if added else []
    # A faithful paraphrase differs from its evidence too, so a difference counts only where the model saw an error.
    found = [one for one in named if one["kind"] not in ("added", "dropped") and _overlap(one["claim"], marked)]
    return found or ([{"kind": "changed", "source": [], "claim": marked}] if marked else [])


def _named(evidence: Sequence[Sentence], claim: Sentence, parser: FrameParser) -> list[dict[str, Any]]:
    layers = [layer for layer in parser.layers if layer in SENTENCE_LAYERS]
    annotations = parser.parse([" ".join(sentence.text for sentence in evidence), claim.text], layers=layers)
    return [
        {"kind": found["kind"], "source": _placed(found["first"], evidence), "claim": _placed(found["second"], [claim])}
        for found in differences(annotations[0], annotations[1], parser.lexicon)
    ]


def _placed(phrases: Sequence[Phrase], sentences: Sequence[Sentence]) -> list[Phrase]:
    """Map phrases of the sentences, joined by spaces, to the text that was given. A sentence's context has none."""
    placed, offset = [], 0
    for sentence in sentences:
        for phrase in phrases:
            start = max(phrase["start"] - offset, len(sentence.text) - len(sentence.body))
            if start < (end := min(phrase["end"] - offset, len(sentence.text))):
                placed.append(_phrase(sentence.as_given(start, end), sentence))
        offset += len(sentence.text) + 1
    return placed


def _whole_words(tokens: Sequence[Span], sentence: Sentence) -> list[Phrase]:
    """Return the words that these tokens are part of. Words that stand together are one phrase."""
    spans: list[Span] = []
    for word in re.finditer(r"[-−]?[$£€]?\w+(?:[-.,:'’/]\w+)*%?", sentence.given):
        start, end = sentence.start + word.start(), sentence.start + word.end()
        if any(first < end and start < last for first, last in tokens):
            is_joined = spans and not sentence.given[spans[-1][1] - sentence.start : word.start()].strip(" ,")
            spans.append((spans.pop()[0] if is_joined else start, end))
    return [_phrase(span, sentence) for span in spans]


def _overlap(phrases: Sequence[Phrase], others: Sequence[Phrase]) -> bool:
    """Whether any two share a character. If either list is empty, nothing speaks against it."""
    shared = (one["start"] < other["end"] and other["start"] < one["end"] for one in phrases for other in others)
    return not (phrases and others) or any(shared)


def _phrase(span: Span, sentence: Sentence) -> Phrase:
    start, end = span
    return {"start": start, "end": end, "text": sentence.given[start - sentence.start : end - sentence.start]}
