"""Turns mentions into the tensors that the entity head reads: each one's candidate antecedents, and their features."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from frame_parsing.entities.entity_mentions import WE, YOU, I, Mention, TextMentions
from frame_parsing.network.parser_entities import MentionBatch, MentionPairs
from frame_parsing.network.parser_inputs import ParserInputs

# A mention's candidates are the latest mentions, the latest subjects and names before those, and the latest that
# share a word with it. Their number is fixed, so the time grows in step with the text.
_LATEST, _SALIENT, _MATCHING = 20, 10, 9
_STEPS = np.array([1, 2, 3, 4, 6, 9, 14, 24, 60])
_WORD_STEPS = np.array([-8, 0, 2, 4, 8, 16, 32, 64, 128])


class EntityInputs:
    """The mentions of several texts in one table, whose columns are the fields of `Mention`."""

    def __init__(self, texts: Sequence[TextMentions]) -> None:
        self.texts = texts
        self.columns: Any = Mention._make(
            map(np.array, zip(*(one for text in texts for one in text.mentions), strict=True))
        )
        counts = [len(text.mentions) for text in texts]
        self._text_of = np.repeat(np.arange(len(texts)), counts)
        first_of_text = np.repeat(np.cumsum(counts) - counts, counts)
        self.first_of_text, self.candidates = torch.from_numpy(first_of_text), self._candidates(first_of_text)

    def mentions(self, states: Sequence[Tensor], inputs: ParserInputs) -> MentionBatch:
        """Return what the head reads of each mention. `states` are those of each text's words."""
        counts = np.array([len(text.phrases.words) for text in self.texts])
        offsets = (np.cumsum(counts) - counts)[self._text_of, None]
        forms = [form for text in self.texts for form in text.phrases.forms]
        words = inputs.words([[forms[word] for word in (self.columns.spelled_words + offsets).flat]])
        tokens = words.input_ids[0, torch.stack([words.first_tokens[0], words.last_tokens[0]], -1)]
        read = torch.cat(list(states))[torch.from_numpy(self.columns.read_words + offsets)]
        return MentionBatch(read, tokens.view(len(read), -1, 2), torch.from_numpy(self.columns.traits))

    def pairs(self, anaphors: NDArray[np.int64]) -> MentionPairs:
        """Return the candidates of these mentions, with the features of each pair."""
        candidates = self.candidates[anaphors]
        rows, columns = np.nonzero(candidates >= 0)
        features = _features(self.columns, anaphors[rows], candidates[rows, columns])
        return MentionPairs(*map(torch.from_numpy, (anaphors, candidates, features)))

    def _candidates(self, first_of_text: NDArray[np.int64]) -> NDArray[np.int64]:
        """Return each mention's candidates, [mentions, candidates], the latest first. A gap is -1."""
        own = np.arange(len(first_of_text))
        latest = own[:, None] - np.arange(1, _LATEST + 1)
        salient = np.append(np.flatnonzero(self.columns.is_subject | (self.columns.last_name != 0)), -1)
        places = np.searchsorted(salient[:-1], own - _LATEST)[:, None] - np.arange(1, _SALIENT + 1)
        matching = np.array([row for text in self.texts for row in _matching(text)]) + first_of_text[:, None]
        near = np.concatenate([latest, salient[places.clip(-1)]], 1).clip(-1)
        # Only a pronoun or a definite phrase, such as "the firm", refers to other words than its own.
        is_pronoun = self.columns.pronoun != 0
        may_refer = is_pronoun[:, None] | (self.columns.is_definite[:, None] & ~is_pronoun[near])
        found = np.concatenate([np.where(may_refer, near, -1), matching], 1)
        found = -np.sort(-np.where(found >= first_of_text[:, None], found, -1))
        found[:, 1:][found[:, 1:] == found[:, :-1]] = -1
        return found


def _matching(text: TextMentions) -> list[list[int]]:
    """For each mention, list earlier ones that share its noun, its pronoun or a word of its name, and its speaker."""
    earlier: dict[object, list[int]] = defaultdict(list)
    rows = []
    for index, mention in enumerate(text.mentions):
        words = mention.modifiers[:1] if mention.is_group else (mention.last_name, *mention.name, mention.noun)
        keys = dict.fromkeys(filter(None, (*words, mention.initials)))
        if mention.pronoun or text.phrases.words[mention.head].dep == "vocative":
            keys[mention.pronoun or YOU] = None
        found = earlier[("head", mention.speaker)][-1:] if mention.pronoun in (I, WE) else []
        for key in keys:
            found += earlier[key][-3:]
            earlier[key].append(index)
        earlier[("head", mention.head)].append(index)
        rows.append((found + [-1] * _MATCHING)[:_MATCHING])
    return rows


def _features(columns: Any, anaphors: NDArray[np.int64], candidates: NDArray[np.int64]) -> NDArray[np.bool_]:
    """Return the features, [pairs, PAIR_FEATURES], of each anaphor `a` with its candidate antecedent `b`."""
    a, b = _Rows(columns, anaphors), _Rows(columns, candidates)
    is_named, has_name = a.last_name != 0, b.last_name != 0
    a_in_b, b_in_a = _shared(a.name, b.name), _shared(b.name, a.name)
    a_is_part, b_is_part = (a_in_b == (a.name != 0)).all(1) & is_named, (b_in_a == (b.name != 0)).all(1) & has_name
    modifiers = _shared(a.modifiers, np.concatenate([b.modifiers, b.name, b.noun[:, None]], 1))
    differs = (modifiers != (a.modifiers != 0)).any(1)
    same_sentence = a.sentence == b.sentence
    subjects, names = np.cumsum(columns.is_subject), np.cumsum(columns.last_name != 0)
    flags = [
        # Syntax
        a.governor == b.governor,
        (b.first <= a.head) & (a.head <= b.last),
        (a.first <= b.head) & (b.head <= a.last),
        (b.clause_first <= a.head) & (a.head <= b.clause_last),
        (b.clause_first <= a.head) & (a.head <= b.clause_last) & b.is_subject,
        (a.clause_first <= b.head) & (b.head <= a.clause_last),
        a.governor == b.head,
        a.subject == b.head,
        a.dep == b.dep,
        a.is_plural == b.is_plural,
        # Words
        _same(a.pronoun, b.pronoun),
        (a.pronoun != b.pronoun) & (a.pronoun != 0) & (b.pronoun != 0),
        _same(a.noun, b.noun),
        _same(a.noun, b.noun) & (a.is_plural == b.is_plural),
        _same(a.noun, b.last_name) | _same(a.last_name, b.noun),
        _shared(a.noun[:, None], np.concatenate([b.modifiers, b.name], 1))[:, 0],
        modifiers.any(1),
        differs,
        (a.modifiers == b.modifiers).all(1) & (a.modifiers[:, 0] != 0),
        (a.wording == b.wording) & (a.pronoun == 0),
        _same(a.article, b.article),
        _same(a.noun, b.noun) & (a.occurrence == b.occurrence + 1),
        _same(a.noun, b.noun) & (b.modifiers[:, 0] == 0),
        _same(a.noun, b.noun) & (a.modifiers[:, 0] == 0),
        _same(a.noun, b.noun) & (a.is_plural == b.is_plural) & a.is_definite & ~differs,
        _same(a.noun, b.noun) & differs & (b.modifiers[:, 0] != 0),
        _same(a.noun, b.noun) & a.is_definite & b.is_definite,
        # Names
        a_is_part,
        b_is_part,
        a_is_part & b_is_part,
        a_in_b.any(1),
        is_named & has_name & ~a_is_part & ~b_is_part,
        _same(a.last_name, b.last_name),
        _same(a.name[:, 0], b.name[:, 0]),
        _same(a.last_name, b.initials) | _same(a.initials, b.last_name),
        # Speech
        a.speech == b.speech,
        a.is_quoted != b.is_quoted,
        (a.speaker == b.speaker) | _same(a.speaker_name, b.speaker_name),
        (a.speaker == b.head) | _same(a.speaker_name, b.last_name),
        (b.speaker == a.head) | _same(b.speaker_name, a.last_name),
        _same(a.speaker_name, b.owner) | ((a.speaker == b.governor) & ~b.is_subject),
        same_sentence,
    ]
    distances = [
        (anaphors - candidates)[:, None] > _STEPS,
        abs(a.sentence - b.sentence)[:, None] > _STEPS[:6],
        (a.head - b.head)[:, None] > _WORD_STEPS,
        (subjects[anaphors - 1] - subjects[candidates])[:, None] >= _STEPS[:4],
        (names[anaphors - 1] - names[candidates])[:, None] >= _STEPS[:4],
    ]
    return np.concatenate([np.stack(flags, 1), *distances], 1)


class _Rows:
    """Some rows of a table of columns. A column is copied when it is first read."""

    def __init__(self, columns: Any, rows: NDArray[np.int64]) -> None:
        self._columns, self._rows = columns, rows

    def __getattr__(self, name: str) -> Any:
        setattr(self, name, column := getattr(self._columns, name)[self._rows])
        return column


def _same(first: NDArray[np.int64], second: NDArray[np.int64]) -> NDArray[np.bool_]:
    return (first == second) & (first != 0)


def _shared(words: NDArray[np.int64], others: NDArray[np.int64]) -> NDArray[np.bool_]:
    """Return which of `words`, [pairs, words], are among `others`."""
    return np.logical_or.reduce([words == column[:, None] for column in others.T]) & (words != 0)
