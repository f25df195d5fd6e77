"""Decodes the events head's scores into predicates, their senses, and the words that fill their roles."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import torch
from torch import Tensor

from frame_parsing.decoding.parser_decoding import best_spans, span_batches
from frame_parsing.decoding.parser_text import is_bare
from frame_parsing.events.event_exchanges import fitting_senses
from frame_parsing.events.event_inputs import EventInputs, Sense, sense_batch
from frame_parsing.events.event_trees import Tree
from frame_parsing.lexicon.rolesets import Roleset
from frame_parsing.network.parser_events import LABELS, NO_ROLESET, NUMBERED, Predicates, TreeBatch
from frame_parsing.network.parser_network import ParserNetwork

# A verb with one of these labels serves as another part of speech: "following the war", "a used car".
_NOT_A_CLAUSE = ("amod", "case", "mark", "fixed", "compound", "flat", "goeswith", "discourse", "advmod", "aux")


class Filler(NamedTuple):
    label: str
    pieces: list[range]
    score: float


@dataclass(slots=True)
class Proposition:
    """An event in positions of words. `target` is the predicate and then its particle, if it has one."""

    target: tuple[int, ...]
    lemma: str
    roleset: Roleset | None
    score: float
    fillers: list[Filler] = field(default_factory=list)

    @property
    def word(self) -> int:
        return self.target[0]


def find_propositions(
    network: ParserNetwork,
    inputs: EventInputs,
    states: Tensor,
    trees: Sequence[Tree],
    given: Sequence[Collection[int]] | None = None,
    certain: Sequence[Collection[int]] = (),
) -> list[list[Proposition]]:
    """Return each tree's propositions, in order.

    `given` holds its predicates, to use instead of finding them, and `certain` those to find whatever their scores.
    """
    senses = [inputs.senses(tree) for tree in trees]
    batch = inputs.trees(states, trees, senses)
    chances = network.event_head.predicate_head(batch).float().sigmoid().tolist()
    threshold = network.config.predicate_threshold
    for tree, of_words in zip(trees, chances, strict=True):
        for word in (word for word, tag in enumerate(tree.tags) if tag == "VERB"):
            if not tree.is_a(word, *_NOT_A_CLAUSE):
                of_words[word] = max(of_words[word], threshold)
    for of_words, words in zip(chances, certain, strict=False):
        for word in words:
            of_words[word] = 1.0
    places = [
        (row, word)
        for row, tree in enumerate(trees)
        for word in range(len(tree.forms))
        if (chances[row][word] >= threshold if given is None else word in given[row])
    ]
    found: list[list[Proposition]] = [[] for _ in trees]
    for some in span_batches(places, states):
        predicates = Predicates(*torch.tensor(some, device=states.device).unbind(1))
        listed = [fitting_senses(inputs.rolesets, trees[row], word, senses[row][word]) for row, word in some]
        chosen = _best_senses(network, inputs, batch, predicates, listed)
        rolesets = [sense.roleset if sense else NO_ROLESET for sense, _ in chosen]
        fillers = _best_fillers(network, inputs, batch, predicates, rolesets)
        for (row, word), (sense, chance), filled in zip(some, chosen, fillers, strict=True):
            target, lemma = (sense.positions, sense.lemma) if sense else ((word,), trees[row].lemmas[word])
            roleset = inputs.rolesets.all[sense.roleset] if sense else None
            kept = _joined([one for one in filled if not is_bare([trees[row].tags[i] for i in one.pieces[0]])])
            found[row].append(Proposition(target, lemma, roleset, round(chances[row][word] * chance, 4), kept))
    return found


def _best_senses(
    network: ParserNetwork,
    inputs: EventInputs,
    batch: TreeBatch,
    predicates: Predicates,
    listed: Sequence[Sequence[Sense]],
) -> list[tuple[Sense | None, float]]:
    senses = sense_batch(listed, batch.mask.device)
    traits = inputs.traits(senses.rolesets.unique().tolist()).to(batch.mask.device)
    chances, best = network.event_head.score_senses(batch, predicates, senses, traits).float().softmax(-1).max(-1)
    choices = zip(listed, best.tolist(), chances.tolist(), strict=True)
    return [(of_word[place], chance) if of_word else (None, 1.0) for of_word, place, chance in choices]


def _best_fillers(
    network: ParserNetwork, inputs: EventInputs, batch: TreeBatch, predicates: Predicates, rolesets: list[int]
) -> list[list[Filler]]:
    """Return each predicate's argument spans, likeliest first."""
    device = batch.mask.device
    traits = inputs.traits(rolesets).to(device)
    scores = network.event_head.score_arguments(batch, predicates, torch.tensor(rolesets, device=device), traits)
    spans: list[list[Filler]] = [[] for _ in rolesets]
    for row, first, last, label, chance in best_spans(scores, network.config.argument_threshold):
        spans[row].append(Filler(LABELS[label], [range(first, last + 1)], round(min(chance, 1.0), 4)))
    return spans


def _joined(likeliest_first: list[Filler]) -> list[Filler]:
    """Keep one filler for each numbered role, and add the continuations (C-ARG1) to it as pieces."""
    numbered: dict[str, Filler] = {}
    others = []
    for filler in sorted(likeliest_first, key=lambda filler: filler.label.startswith("C-")):
        label = filler.label.removeprefix("C-")
        if label not in NUMBERED:
            others.append(filler)
        elif label not in numbered:
            numbered[label] = filler._replace(label=label)
        elif label != filler.label:
            pieces = sorted(numbered[label].pieces + filler.pieces, key=min)
            numbered[label] = Filler(label, pieces, min(filler.score, numbered[label].score))
    return sorted([*numbered.values(), *others], key=lambda filler: filler.pieces[0].start)
