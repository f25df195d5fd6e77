"""Turns annotations into batches of the parser's inputs and gold labels."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from frame_parsing.events.event_inputs import Sense, kind_bits, sense_batch
from frame_parsing.events.event_trees import Tree
from frame_parsing.frame_parser import FrameParser
from frame_parsing.lexicon.lemmas import lemma_rule
from frame_parsing.network.parser_events import LABELS, NO_ROLESET
from frame_parsing.network.parser_inputs import Targets, WordBatch, as_parts
from frame_parsing.records import Event, Frame, Span, Word, words_in
from frame_parsing.text.segmentation import split_sentences, split_words
from framesem.training.parsing.corpus import Coverage, ParserExample

UNKNOWN = -100
# How often a sentence is shown as people also type it.
_LOWER_CASE, _UPPER_CASE, _NO_FULL_STOP = 0.1, 0.02, 0.1
# How often a target's lexical units are hidden, so that words outside the lexicon work.
_HIDDEN_UNITS = 0.15
_EXEMPLAR_PHRASE_WEIGHT = 0.3
_CACHED_WORDS = 30_000


class _Window(NamedTuple):
    words: list[str]
    spans: list[Span]
    first_word: int
    syntax: Sequence[Word]
    frames: list[tuple[list[int], Frame]]
    events: list[tuple[int, Event]]
    example: ParserExample


class TrainingBatches(torch.utils.data.Dataset):
    """Each item is a whole batch of sentences of like length, from every source.

    It has an entry for each layer that has gold labels in it; or for every layer, if the parser `is_taught`.
    """

    def __init__(
        self, examples: list[ParserExample], parser: FrameParser, *, is_taught: bool, batch_words: int, seed: int
    ) -> None:
        self._parser, self._is_taught = parser, is_taught
        config = parser.network.config
        self._labels, self._tags, self._rules = (
            defaultdict(lambda: UNKNOWN, {name: i for i, name in enumerate(names)})
            for names in (config.dependency_labels, config.parts_of_speech, map(tuple, config.lemma_rules))
        )
        self._likely_lemma = lru_cache(_CACHED_WORDS)(self._find_likely_lemma)
        shuffled = random.Random(seed).sample(examples, len(examples))
        # The encoder takes most of the time, so it is tokens, not words, that must be even.
        tokens = list(map(len, parser.tokenizer.encode_batch_fast([example.annotation.text for example in shuffled])))
        self._batches: list[list[ParserExample]] = []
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
        inputs, network = self._parser.inputs.words(words), self._parser.network
        batch: dict[str, Any] = {"words": tuple(inputs), "seed": random.getrandbits(32)}
        if network.syntax_head and (self._is_taught or any(window.syntax for window in windows)):
            batch["syntax"] = self._syntax_answers(windows, inputs.mask.shape)
        if self._is_taught or any(window.frames or window.example.source is Coverage.FULL_TEXT for window in windows):
            batch["frames"] = self._frame_answers(windows, words, inputs)
        if network.event_head and (self._is_taught or any(one.events or one.example.has_all_events for one in windows)):
            batch["events"] = self._event_answers(windows, inputs.mask)
        return batch

    def _windows(self, example: ParserExample) -> Iterator[_Window]:
        annotation, text = example.annotation, example.annotation.text
        has_syntax = any(word.dep for word in annotation.words)
        spans = [(word.start, word.end) for word in annotation.words] if has_syntax else split_words(text)
        words = [text[start:end] for start, end in spans]
        frames = [
            (covered, frame)
            for frame in annotation.frames
            if (covered := sorted({word for span in frame.target for word in words_in(span, spans)}))
        ]
        events = [(word, event) for event in annotation.events for word in words_in(event.target[0], spans)[:1]]
        sentences = [words_in(sentence, spans) for sentence in annotation.sentences] or split_sentences(text, spans)
        for sentence in filter(None, sentences):
            if len(sentence) > 1 and words[sentence[-1]] in ".?" and random.random() < _NO_FULL_STOP:
                sentence = sentence[:-1]
            for part in self._parser.inputs.split_windows(words, sentence):
                inside = slice(part.start, part.stop)
                yield _Window(
                    words[inside],
                    spans[inside],
                    part.start,
                    annotation.words[inside] if has_syntax else (),
                    [([i - part.start for i in at if i in part], frame) for at, frame in frames if at[0] in part],
                    [(word - part.start, event) for word, event in events if word in part],
                    example,
                )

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

    def _frame_answers(self, windows: list[_Window], words: list[list[str]], batch: WordBatch) -> dict[str, Any]:
        inputs, lexicon = self._parser.inputs, self._parser.lexicon
        found = [(row, *frame) for row, window in enumerate(windows) for frame in window.frames]
        frames = [lexicon.frame_ids[frame.frame] for _, _, frame in found]
        targets = inputs.targets(words, [(row, positions) for row, positions, _ in found])
        # A user's own word is never hidden, since nothing else evokes its frame.
        is_hidden = torch.tensor([random.random() for _ in found]) < _HIDDEN_UNITS
        targets.units[is_hidden & ~inputs.is_own[targets.units].any(1)] = -1
        candidates = inputs.candidates(words, batch)
        is_target, weights = _target_answers(candidates, windows)
        with_elements = [number for number, (_, _, frame) in enumerate(found) if frame.elements_known]
        spans = []
        for place, number in enumerate(with_elements):
            (row, _, frame), roles = found[number], lexicon.roles_of_frame[frames[number]]
            slots = (roles.index(lexicon.role_ids[frames[number], element.role]) for element in frame.elements)
            pieces = [(span, slot) for one, slot in zip(frame.elements, slots, strict=True) for span in one.spans]
            spans += [(place, *span) for span in _word_spans(windows[row], pieces)]
        return {
            "candidates": tuple(candidates),
            "is_target": is_target,
            "candidate_weights": weights,
            "targets": tuple(targets),
            "frames": _longs(frames),
            "is_exemplar": _longs([windows[row].example.source is Coverage.EXEMPLAR for row, _, _ in found]).bool(),
            "with_elements": _longs(with_elements),
            "spans": _longs(spans).view(-1, 4),
        }

    def _event_answers(self, windows: list[_Window], mask: Tensor) -> dict[str, Any]:
        """Return the gold events, and each word's senses, as a row of "senses". The first row is empty."""
        senses = [listed for window in windows for listed in self._senses(window)]
        has_senses = _longs(list(map(bool, senses)))
        found = [(row, *event) for row, window in enumerate(windows) for event in window.events]
        predicates = _longs([(row, word) for row, word, _ in found]).view(-1, 2).unbind(1)
        spans = [
            (number, *span)
            for number, (row, word, event) in enumerate(found)
            for span in _word_spans(windows[row], _argument_pieces(event), word)
        ]
        ids, blank = self._parser.require_events().rolesets.ids, torch.zeros_like(mask, dtype=torch.long)
        return {
            "alias_kinds": blank.masked_scatter(mask, _longs([kind_bits(one) if one else 0 for one in senses])),
            "senses": tuple(sense_batch([[], *compress(senses, senses)], mask.device)),
            "sense_rows": blank.masked_scatter(mask, has_senses.cumsum(0) * has_senses),
            "is_predicate": blank.float().index_put(predicates, torch.tensor(1.0)),
            "is_judged": mask & torch.tensor([[window.example.has_all_events] for window in windows]),
            "predicates": predicates,
            "rolesets": _longs([ids.get(event.roleset or "", NO_ROLESET) for _, _, event in found]),
            "spans": _longs(spans).view(-1, 4),
        }

    def _senses(self, window: _Window) -> list[list[Sense]]:
        """List each word's senses. Without a treebank's lemmas and tags, it has those of any word of its spelling."""
        forms = self._parser.inputs.forms(window.words)
        lemmas = [(word.lemma or "").lower() for word in window.syntax] or list(map(self._likely_lemma, forms))
        tags = [word.pos or "VERB" for word in window.syntax] or ["VERB"] * len(forms)
        return self._parser.require_events().senses(Tree(forms, lemmas, tags, (), ()))

    def _find_likely_lemma(self, form: str) -> str:
        lexicon = self._parser.lexicon
        lemmas = (lexicon.units[unit].name.rpartition(".")[0] for unit in lexicon.spellings.get((form,), ()))
        return next((lemma for lemma in lemmas if lemma != form and lemma.isalpha()), form)


def _longs(values: Sequence[Any]) -> Tensor:
    return torch.from_numpy(np.array(values, np.int64))


def _argument_pieces(event: Event) -> Iterator[tuple[Span, int]]:
    for argument in event.arguments:
        for number, span in enumerate(argument.spans):
            if (label := f"C-{argument.label}" if number else argument.label) in LABELS:
                yield span, LABELS.index(label)


def _word_spans(window: _Window, pieces: Iterable[tuple[Span, int]], *barred: int) -> Iterator[tuple[int, int, int]]:
    """Yield (first word, last word, label) for each piece that overlaps no earlier one, and no `barred` word."""
    taken = set(barred)
    for span, label in pieces:
        if (covered := words_in(span, window.spans)) and taken.isdisjoint(covered):
            taken.update(covered)
            yield covered[0], covered[-1], label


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
    is_full_text = np.array([window.example.source is Coverage.FULL_TEXT for window in windows])[rows]
    weights = np.where(is_full_text, 1.0, _EXEMPLAR_PHRASE_WEIGHT * concerns_phrase)
    return torch.from_numpy(is_target).float(), torch.from_numpy(weights).float()
