"""Turning annotations into batches of the parser's inputs and gold labels."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.lexicon.lemmas import lemma_rule
from frame_parsing.network.parser_config import FrameParserConfig
from frame_parsing.network.parser_inputs import ParserInputs, Targets, as_parts
from frame_parsing.records import Frame, Span, Word, words_in
from frame_parsing.text.segmentation import split_sentences, split_words

UNKNOWN = -100
# How often a sentence is shown as people also type it.
_LOWER_CASE, _UPPER_CASE, _NO_FULL_STOP = 0.1, 0.02, 0.1
# How often a target's lexical units are hidden, so that words outside the lexicon work.
_HIDDEN_UNITS = 0.15
_EXEMPLAR_PHRASE_WEIGHT = 0.3


class Source(Enum):
    """The kind of annotation, which says what an unmarked word means."""

    FULL_TEXT = auto()  # it is no target
    EXEMPLAR = auto()  # nothing: only some targets are marked
    TREEBANK = auto()  # nothing: no target is marked


class Example(NamedTuple):
    annotation: Annotation
    source: Source

    @property
    def word_count(self) -> int:
        return len(self.annotation.words) or self.annotation.text.count(" ") + 1


class _Window(NamedTuple):
    words: list[str]
    spans: list[Span]
    first_word: int
    syntax: Sequence[Word]
    frames: list[tuple[list[int], Frame]]
    source: Source


class TrainingBatches(torch.utils.data.Dataset):
    """Each item is a whole batch of sentences of like length, from every source."""

    def __init__(
        self, examples: list[Example], inputs: ParserInputs, config: FrameParserConfig, *, batch_words: int, seed: int
    ) -> None:
        self._inputs, self.lexicon = inputs, inputs.lexicon
        self._labels, self._tags, self._rules = (
            defaultdict(lambda: UNKNOWN, {name: i for i, name in enumerate(names)})
            for names in (config.dependency_labels, config.parts_of_speech, map(tuple, config.lemma_rules))
        )
        shuffled = random.Random(seed).sample(examples, len(examples))
        # The encoder takes most of the time, so it is tokens, not words, that must be even.
        tokens = [len(inputs.tokenizer.encode(example.annotation.text)) for example in shuffled]
        self._batches: list[list[Example]] = []
        room = 0
        for example in (shuffled[i] for i in np.argsort(tokens, kind="stable")):
            if not self._batches or example.word_count > room:
                self._batches.append([])
                room = batch_words
            self._batches[-1].append(example)
            room -= example.word_count

    def __len__(self) -> int:
        return len(self._batches)

    def __getitem__(self, index: int) -> dict[str, Any]:
        windows = [window for example in self._batches[index] for window in self._windows(example)]
        words = [_retyped(window.words) for window in windows]
        batch = self._inputs.words(words)
        found = [(row, *frame) for row, window in enumerate(windows) for frame in window.frames]
        targets = self._inputs.targets(words, [(row, positions) for row, positions, _ in found])
        targets.units[torch.tensor([random.random() for _ in found]) < _HIDDEN_UNITS] = -1
        candidates = self._inputs.candidates(words, batch)
        is_target, weights = _target_answers(candidates, windows)
        with_elements = [number for number, (_, _, frame) in enumerate(found) if frame.elements_known]
        spans = [
            (number, *span)
            for number, (row, _, frame) in enumerate(found[number] for number in with_elements)
            for span in self._element_spans(windows[row], frame)
        ]
        return {
            "words": tuple(batch),
            "syntax": self._syntax_answers(windows, batch.mask.shape),
            "candidates": tuple(candidates.select(weights > 0)),
            "is_target": is_target[weights > 0],
            "candidate_weights": weights[weights > 0],
            "targets": tuple(targets),
            "frames": torch.tensor([self.lexicon.frame_ids[frame.frame] for _, _, frame in found], dtype=torch.long),
            "is_exemplar": torch.tensor([windows[row].source is Source.EXEMPLAR for row, _, _ in found]).bool(),
            "with_elements": torch.tensor(with_elements, dtype=torch.long),
            "spans": torch.tensor(spans, dtype=torch.long).view(-1, 4),
        }

    def _windows(self, example: Example) -> Iterator[_Window]:
        annotation, text = example.annotation, example.annotation.text
        has_syntax = any(word.dep for word in annotation.words)
        spans = [(word.start, word.end) for word in annotation.words] if has_syntax else split_words(text)
        words = [text[start:end] for start, end in spans]
        frames = [
            (covered, frame)
            for frame in annotation.frames
            if (covered := sorted({word for span in frame.target for word in words_in(span, spans)}))
        ]
        sentences = [words_in(sentence, spans) for sentence in annotation.sentences] or split_sentences(text, spans)
        for sentence in filter(None, sentences):
            if len(sentence) > 1 and words[sentence[-1]] in ".?" and random.random() < _NO_FULL_STOP:
                sentence = sentence[:-1]
            for part in self._inputs.split_windows(words, sentence):
                inside = slice(part.start, part.stop)
                placed = [([i - part.start for i in at if i in part], frame) for at, frame in frames if at[0] in part]
                syntax = annotation.words[inside] if has_syntax else ()
                yield _Window(words[inside], spans[inside], part.start, syntax, placed, example.source)

    def _element_spans(self, window: _Window, frame: Frame) -> Iterator[tuple[int, int, int]]:
        """Yield (first word, last word, role index in the frame). Of spans that overlap, the first is kept."""
        frame_id = self.lexicon.frame_ids[frame.frame]
        taken: set[int] = set()
        for element in frame.elements:
            slot = self.lexicon.role_ids[frame_id, element.role] - self.lexicon.roles_of_frame[frame_id][0]
            for covered in (words_in(span, window.spans) for span in element.spans):
                if covered and taken.isdisjoint(covered):
                    taken.update(covered)
                    yield covered[0], covered[-1], slot

    def _syntax_answers(self, windows: list[_Window], shape: torch.Size) -> Tensor:
        """Return the gold syntax, [windows, words, 4]: head, label, part of speech and lemma rule."""
        answers = np.full((*shape, 4), UNKNOWN)
        for row, window in enumerate(windows):
            for position, (form, word) in enumerate(zip(window.words, window.syntax, strict=False)):
                head = position if word.head is None else word.head - window.first_word
                arc = (head, self._labels[word.dep]) if word.dep and 0 <= head < len(window.words) else (UNKNOWN,) * 2
                rule = self._rules[lemma_rule(form, word.lemma)] if word.lemma else UNKNOWN
                answers[row, position] = *arc, self._tags[word.pos or ""], rule
        return torch.from_numpy(answers)


def _retyped(words: list[str]) -> list[str]:
    chance = random.random()
    if chance < _LOWER_CASE:
        return [word.lower() for word in words]
    return [word.upper() for word in words] if chance > 1 - _UPPER_CASE else words


def _target_answers(candidates: Targets, windows: list[_Window]) -> tuple[Tensor, Tensor]:
    """Return whether each candidate is a target, and the weight of that label.

    An exemplar labels only its own target: whether that is a phrase, or a word within what could be a phrase.
    """
    rows, parts = candidates.windows.numpy(), candidates.words.numpy()
    width = max(len(window.words) for window in windows)
    gold = np.array([[row, *as_parts(at)] for row, window in enumerate(windows) for at, _ in window.frames], int)
    gold = gold.reshape(-1, 1 + parts.shape[1])
    place_values = width ** np.arange(parts.shape[1], -1, -1)
    is_target = np.isin(np.column_stack([rows, parts]) @ place_values, gold @ place_values)

    def touches(targets: np.ndarray) -> Any:
        return np.isin(rows[:, None] * width + parts, targets[:, :1] * width + targets[:, 1:]).any(1)

    is_phrase = parts[:, 0] != parts[:, -1]
    concerns_phrase = (is_phrase & touches(gold)) | touches(np.column_stack([rows, parts])[is_phrase & is_target])
    is_full_text = np.array([window.source is Source.FULL_TEXT for window in windows])[rows]
    weights = np.where(is_full_text, 1.0, _EXEMPLAR_PHRASE_WEIGHT * concerns_phrase)
    return torch.from_numpy(is_target).float(), torch.from_numpy(weights).float()
