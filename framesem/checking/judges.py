"""An NLI model's reading of a premise and a sentence of a claim: by a plain cross-encoder, or by FMSR."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from transformers import Pipeline

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.annotation.annotation_parts import join_parts
from framesem.checking.retrieval import Premise
from framesem.checking.sentences import Sentence
from modeling_fmsr.differences_fmsr import differences
from modeling_frames.backbones import longest_input
from modeling_frames.errors import InputError
from modeling_frames.label_names import label_key
from processors.tokenizing import TOKENIZER_LOCK, encodable
from processors.unknown_tokens import is_unreadable

MARKS = ("truncated", "unreadable")
_ENTAILMENT = {"entailment", "entailed", "entails", "entail", "supported", "supports", "support"}
_CONTRADICTION = {"contradiction", "contradicted", "contradicts", "contradict", "refuted", "refutes"}

# The sentences of a premise, and that of a claim.
Question = tuple[tuple[str, ...], str]


class Reading(NamedTuple):
    """Two probabilities. A model of two classes has none of `contradiction`."""

    entailment: float
    contradiction: float | None
    marks: Collection[str] = ()


def question(premise: Premise, claim: Sentence) -> Question:
    return tuple(sentence.text for sentence in premise), claim.text


def by_length(questions: Collection[Question]) -> list[Question]:
    return sorted(questions, key=lambda asked: (sum(map(len, asked[0])) + len(asked[1]), asked))


class Judge:
    """Asks a text-classification pipeline, whose labels it knows by their names."""

    def __init__(self, matcher: Pipeline) -> None:
        self.matcher, labels = matcher, list(matcher.model.config.id2label.values())
        self._entailment, self._contradiction = (
            next((label for label in labels if label_key(label) in names), None)
            for names in (_ENTAILMENT, _CONTRADICTION)
        )
        if len(labels) < 2 or not self._entailment:
            raise InputError(f"Checking needs an NLI model, with a label named entailment. This one has {labels}.")

    def read(self, questions: Collection[Question]) -> dict[Question, Reading]:
        ordered = by_length(questions)
        return dict(zip(ordered, map(self._reading, self._answers(ordered)), strict=True)) if questions else {}

    def differences(self, premise: Premise, claim: Sentence) -> list[dict[str, Any]]:
        """Only FMSR, which parses the texts, can name any."""
        return []

    def _answers(self, questions: Sequence[Question]) -> Iterator[list[dict[str, Any]]]:
        tokenizer = self.matcher.tokenizer
        limit = min(tokenizer.model_max_length, longest_input(self.matcher.model.config))
        pairs = [{"text": encodable(" ".join(premise)), "text_pair": encodable(claim)} for premise, claim in questions]
        with TOKENIZER_LOCK:
            answers = self.matcher(pairs, top_k=None, truncation=True, max_length=limit)
            lengths = [len(tokenizer(**pair, verbose=False)["input_ids"]) for pair in pairs]
        for pair, length, (best, *rest) in zip(pairs, lengths, answers, strict=True):
            unreadable = is_unreadable(pair["text"], pair["text_pair"], tokenizer, limit)
            yield [best | {"truncated": length > limit, "unreadable": unreadable}, *rest]

    def _reading(self, ranked: list[dict[str, Any]]) -> Reading:
        scores, marks = {row["label"]: row["score"] for row in ranked}, set(filter(ranked[0].get, MARKS))
        entailment = 0.0 if "unreadable" in marks else scores[self._entailment]
        return Reading(entailment, scores.get(self._contradiction), marks)


class FrameJudge(Judge):
    """A sentence is parsed when a premise first holds it. Premises are put together from those annotations."""

    def differences(self, premise: Premise, claim: Sentence) -> list[dict[str, Any]]:
        """Their offsets are into the source and the claim. That the source says more is no difference."""
        sides = [sentence.text for sentence in premise], [claim.text]
        return [
            {
                "kind": found["kind"],
                "source": _placed(found["first"], premise),
                "claim": _placed(found["second"], [claim]),
            }
            for found in differences(*map(self._joined, sides), self.matcher.processor.parser.lexicon)
            if found["kind"] != "dropped"
        ]

    def _answers(self, questions: Sequence[Question]) -> Iterator[list[dict[str, Any]]]:
        # The parser is faster on many texts at once.
        self.matcher.processor.annotate(text for premise, claim in questions for text in (*premise, claim))
        pairs = [{"text": self._joined(premise), "text_pair": self._joined([claim])} for premise, claim in questions]
        yield from self.matcher(pairs, top_k=None)

    def _joined(self, texts: Sequence[str]) -> Annotation:
        moves = (lambda span, start=start: (start + span[0], start + span[1]) for start in _starts(texts))
        return join_parts(" ".join(texts), zip(self.matcher.processor.annotate(texts), moves, strict=True))


def _starts(texts: Sequence[str]) -> list[int]:
    """Where each is, once they are joined by spaces."""
    return [sum(len(text) + 1 for text in texts[:index]) for index in range(len(texts))]


def _placed(phrases: Sequence[dict[str, Any]], sentences: Sequence[Sentence]) -> list[dict[str, Any]]:
    """Phrases of the joined sentences, as phrases of the text that they came from."""
    placed = []
    for sentence, offset in zip(sentences, _starts([sentence.text for sentence in sentences]), strict=True):
        for phrase in phrases:
            if (start := max(phrase["start"] - offset, 0)) < (end := min(phrase["end"] - offset, len(sentence.text))):
                start, end = sentence.as_given(start, end)
                placed.append(
                    {"start": start, "end": end, "text": sentence.given[start - sentence.start : end - sentence.start]}
                )
    return placed
