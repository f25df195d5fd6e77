"""Tokenize a passage, a question and its options within `max_length`. Only the passage is ever cut."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from transformers import PreTrainedTokenizerBase

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.text.limits import check_options
from frame_parsing.text.spacing import spans_as_given
from modeling_frames.errors import InputError
from processors.evidence import PassageIndex
from processors.prompts import ask_for_letter, ask_for_words
from processors.tokenizing import TOKENIZER_LOCK, encodable


class AnnotatedQuestion(NamedTuple):
    passage: Annotation
    question: Annotation
    choices: Sequence[Annotation]


class FittedPassage(NamedTuple):
    """A tokenized question. `kept` are the ranges of the passage's words that `tokens` hold."""

    tokens: dict[str, Any]
    kept: list[range]
    is_whole: bool


@dataclass(frozen=True)
class PassageFitter:
    tokenizer: PreTrainedTokenizerBase
    max_length: int
    encoder_decoder: bool
    select_evidence: bool
    lettered: bool

    def room(self, question: str, choices: Sequence[str]) -> int:
        """Return how many tokens are left for the passage. Refuse a question that does not fit."""
        check_options(len(choices))
        if (length := self._length(self._tokens("", question, choices))) > self.max_length:
            options = "its options" if self.encoder_decoder else "its longest option"
            raise InputError(f"The question and {options} take {length} tokens, and the window is {self.max_length}.")
        return self.max_length - length

    def needs_evidence(self, passage: str, question: str, *choices: str) -> bool:
        """Whether only some sentences of the passage will be kept. Choosing them takes a parse."""
        return self.select_evidence and self._length(self._tokens(passage, question, choices)) > self.max_length

    def fit(self, asked: AnnotatedQuestion, evidence: PassageIndex) -> FittedPassage:
        """Tokenize a question with as much of its passage as fits. Every option sees the same part."""
        text, question, choices = asked.passage.text, asked.question.text, [choice.text for choice in asked.choices]
        room, words = self.room(question, choices), evidence.words
        tokens = self._tokens(text, question, choices)
        if self._length(tokens) <= self.max_length:
            return FittedPassage(tokens, [range(len(words))] if words else [], is_whole=True)

        before = self._tokens_before(text, [end for _, end in words])
        order = np.argsort(-evidence.relevance(asked.question, asked.choices), kind="stable")
        best_first = [evidence.sentences[index] for index in order]
        while True:
            kept = _best_that_fit(best_first, before, room) if self.select_evidence else []
            if not kept and (beginning := range(before.searchsorted(room, "right") - 1)):
                kept = [beginning]
            shortened = " ".join(text[words[part[0]][0] : words[part[-1]][1]] for part in kept)
            tokens = self._tokens(shortened, question, choices)
            # A word may take other tokens at the edge of a cut.
            if (excess := self._length(tokens) - self.max_length) <= 0:
                return FittedPassage(tokens, kept, is_whole=False)
            room -= excess

    def padded(self, tokens: dict[str, Any]) -> dict[str, Any]:
        """Pad the encoder's features to `max_length`."""
        own = {name: tokens[name] for name in self.tokenizer.model_input_names if name in tokens}
        return tokens | dict(self.tokenizer.pad(own, "max_length", self.max_length, padding_side="right"))

    def _tokens(self, passage: str, question: str, choices: Sequence[str]) -> dict[str, Any]:
        passage, question, *choices = map(encodable, (passage, question, *choices))
        if not self.encoder_decoder:
            seconds = [f"{question} {choice}" for choice in choices]
            return self._encode([passage] * len(choices), seconds)
        prompt, targets = (ask_for_letter if self.lettered else ask_for_words)(passage, question, choices)
        answers = self._encode(text_target=targets)
        return {
            **self._encode(prompt, return_token_type_ids=False),
            "choice_ids": answers["input_ids"],
            "choice_attention_mask": answers["attention_mask"],
        }

    def _encode(self, *texts: str | list[str], **options: Any) -> dict[str, Any]:
        with TOKENIZER_LOCK:
            return dict(self.tokenizer(*texts, verbose=False, **options))

    def _length(self, tokens: dict[str, Any]) -> int:
        return len(tokens["input_ids"]) if self.encoder_decoder else max(map(len, tokens["input_ids"]))

    def _tokens_before(self, text: str, word_ends: list[int]) -> np.ndarray:
        """Count the tokens before each word, and then those before the end of the last."""
        encoded = self._encode(encodable(text), add_special_tokens=False, return_offsets_mapping=True)
        return np.searchsorted(
            [end for _, end in spans_as_given(text, encoded["offset_mapping"])], [-1, *word_ends], "right"
        )


def _best_that_fit(best_first: list[range], tokens_before: np.ndarray, room: int) -> list[range]:
    """Return the best sentences that fit in `room` tokens, in the order of the text. Neighbours are joined."""
    chosen = []
    for sentence in best_first:
        if (cost := tokens_before[sentence.stop] - tokens_before[sentence.start]) <= room:
            chosen.append(sentence)
            room -= cost
    kept: list[range] = []
    for sentence in sorted(chosen, key=lambda sentence: sentence.start):
        start = kept.pop().start if kept and kept[-1].stop == sentence.start else sentence.start
        kept.append(range(start, sentence.stop))
    return kept
