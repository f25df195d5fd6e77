"""Turns trees and rolesets into the tensors that the events head reads."""

import re
import zlib
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from frame_parsing.events.event_trees import Tree
from frame_parsing.lexicon.rolesets import NumberedRole, Rolesets
from frame_parsing.network.parser_events import (
    ALIAS_KINDS,
    LONGEST_GAP,
    NO_ROLESET,
    NUMBERED,
    TRAIT_COUNT,
    SenseBatch,
    TreeBatch,
)

_TRAITS_OF_A_ROLE = 8
_CACHED_WORDS = 30_000
_USUAL_KINDS = {"NOUN": "n", "ADJ": "j"}
_ENDINGS = (("s", ""), ("es", ""), ("ed", ""), ("ed", "e"), ("ing", ""), ("ing", "e"), ("ied", "y"), ("ies", "y"))


class Sense(NamedTuple):
    """A roleset that a word may have, and the positions of the words of its alias."""

    roleset: int
    kind: str
    lemma: str
    positions: tuple[int, ...]


class EventInputs:
    def __init__(self, rolesets: Rolesets, labels: Sequence[str], tags: Sequence[str]) -> None:
        self.rolesets = rolesets
        self._label_ids = {label: i for i, label in enumerate(labels)}
        self._tag_ids = {tag: i for i, tag in enumerate(tags)}
        self._traits = lru_cache(None)(self._new_traits)
        self._aliases = lru_cache(_CACHED_WORDS)(self._new_aliases)

    def senses(self, tree: Tree) -> list[list[Sense]]:
        """Return, for each word, the rolesets that it may have."""
        return [self._senses_of(tree, word) for word in range(len(tree.forms))]

    def trees(self, states: Tensor, trees: Sequence[Tree], senses: Sequence[list[list[Sense]]]) -> TreeBatch:
        lengths = np.array([len(tree.forms) for tree in trees])
        table = np.zeros((len(trees), lengths.max(), 5), np.int64)
        table[np.arange(lengths.max()) < lengths[:, None]] = [
            (1, head, self._label_ids[label], self._tag_ids[tag], kind_bits(listed))
            for tree, of_words in zip(trees, senses, strict=True)
            for head, label, tag, listed in zip(tree.heads, tree.labels, tree.tags, of_words, strict=True)
        ]
        mask, *columns = torch.from_numpy(table).to(states.device).unbind(-1)
        return TreeBatch(states, mask.bool(), *columns)

    def traits(self, rolesets: Sequence[int]) -> Tensor:
        """Return hashed features of each role's description, [rolesets, numbered roles, traits], padded with 0."""
        return torch.from_numpy(np.stack([self._traits(roleset) for roleset in rolesets]))

    def _senses_of(self, tree: Tree, word: int) -> list[Sense]:
        senses: dict[int, Sense] = {}
        usual_kind = _USUAL_KINDS.get(tree.tags[word], "v")
        for roleset, kind, lemma, rest in self._aliases(tree.forms[word], tree.lemmas[word], tree.tags[word] == "VERB"):
            if (not rest or rest[0] in tree.forms) and (positions := _find_phrase(tree, word, rest)):
                known = senses.get(roleset)
                if not known or (kind == usual_kind, len(positions)) > (known.kind == usual_kind, len(known.positions)):
                    senses[roleset] = Sense(roleset, kind, lemma, positions)
        return list(senses.values())

    def _new_aliases(self, form: str, lemma: str, is_verb: bool) -> list[tuple[int, str, str, list[str]]]:
        """Return the aliases that a word may open: each one's roleset, kind and lemma, and its later words."""
        form, lemma = form.replace("-", ""), lemma.replace("-", "")
        aliases = [found for key in dict.fromkeys((lemma, form)) for found in self.rolesets.starting_with(key)]
        if is_verb and not any(alias.kind == "v" for _, alias in aliases):
            aliases += (found for stem in _stems(form) for found in self.rolesets.starting_with(stem))
        return [
            (i, alias.kind, " ".join(alias.words), alias.words[1:]) for i, alias in aliases if alias.kind in ALIAS_KINDS
        ]

    def _new_traits(self, roleset: int) -> np.ndarray:
        rows = []
        for label in NUMBERED:
            if roleset == NO_ROLESET:
                traits = [f"{label} unknown"]
            else:
                role = self.rolesets.all[roleset].role(label)
                traits = _traits_of(role) if role else [f"{label} absent"]
            hashed = [1 + zlib.crc32(trait.encode()) % (TRAIT_COUNT - 1) for trait in traits]
            rows.append((hashed + [0] * _TRAITS_OF_A_ROLE)[:_TRAITS_OF_A_ROLE])
        return np.array(rows, np.int64)


def sense_batch(senses: Sequence[Sequence[Sense]], device: torch.device) -> SenseBatch:
    """Pad the candidate senses of each predicate into tensors."""
    counts = np.array([len(listed) for listed in senses])
    table = np.tile(np.array([NO_ROLESET, 0, 0]), (len(senses), max(counts.max(), 1), 1))
    rows = [(one.roleset, ALIAS_KINDS.index(one.kind), one.positions[-1]) for listed in senses for one in listed]
    table[np.arange(table.shape[1]) < counts[:, None]] = np.reshape(rows, (-1, 3))
    return SenseBatch(*torch.from_numpy(table).to(device).unbind(-1))


def kind_bits(senses: Sequence[Sense]) -> int:
    """Return a word's entry in `TreeBatch.alias_kinds`."""
    return sum({1 << ALIAS_KINDS.index(sense.kind) for sense in senses})


def _traits_of(role: NumberedRole) -> list[str]:
    words = re.findall("[a-z]+", role.description.lower())
    return [f"{role.label} {role.function}", role.function, f"as {role.thematic_role}", *words]


def _stems(form: str) -> list[str]:
    """Guess the stems of a verb, in case the parser's lemma is wrong."""
    stems = [form.removesuffix(ending) + added for ending, added in _ENDINGS if form.endswith(ending)]
    return [*stems, *(stem[:-1] for stem in stems if stem[-2:] == stem[-1:] * 2)]


def _find_phrase(tree: Tree, first: int, rest: Sequence[str]) -> tuple[int, ...]:
    """Return the positions of a phrase whose other words follow `first`, together and near it; or ()."""
    if not rest:
        return (first,)
    for start in range(first + 1, first + 2 + LONGEST_GAP):
        if list(tree.forms[start : start + len(rest)]) == rest:
            return (first, *range(start, start + len(rest)))
    return ()
