"""Puts a corpus's entities onto the mentions that the parser finds, and makes batches of them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from benchmarks.parsing.coreference_data import GapExample
from frame_parsing.entities.entity_inputs import EntityInputs
from frame_parsing.entities.entity_mentions import HE, IT, SHE, THEY, TextMentions
from frame_parsing.network.parser_entities import MentionBatch, MentionPairs
from frame_parsing.network.parser_inputs import ParserInputs
from frame_parsing.records import Span, words_in
from framesem import Annotation

NONE, UNKNOWN = -1, -2
# GAP labels one pronoun in a text, and a hard one.
GAP_WEIGHT = 3.0
_NAMED_PRONOUNS = {"he": HE, "she": SHE, "it": IT}
_GENDERS = (HE, SHE, IT, THEY)


class Example(NamedTuple):
    """A text, and for each of its mentions: its entity, the weight of its antecedent, and its pronouns."""

    text: TextMentions
    states: Tensor
    entities: list[int]
    weights: list[float]
    pronouns: list[set[int]]


class Batch(NamedTuple):
    mentions: MentionBatch
    pairs: MentionPairs
    is_right: Tensor  # [anaphors, 1 + candidates]
    is_unknown: Tensor  # [anaphors, 1 + candidates]
    weights: Tensor  # [anaphors]
    genders: Tensor  # [mentions, GENDERS]: those that may be right

    def to(self, device: torch.device) -> "Batch":
        mentions, pairs, *labels = self
        moved = MentionBatch(*(one.to(device) for one in mentions)), MentionPairs(*(one.to(device) for one in pairs))
        return Batch(*moved, *(one.to(device) for one in labels))


def label_document(gold: Annotation, text: TextMentions, states: Tensor) -> Example:
    """Label a document in which every entity that is mentioned twice is marked."""
    marked = sorted(((span, number) for number, one in enumerate(gold.entities) for span in one.mentions), key=_length)
    places = _places(text, [span for span, _ in marked])
    entity_of = {place: number for place, (_, number) in zip(places, marked, strict=True)}
    entities = [entity_of.get(place, NONE) for place in range(len(text.mentions))]
    used = {number: {_NAMED_PRONOUNS.get(one.name, 0)} for number, one in enumerate(gold.entities)}
    for mention, entity in zip(text.mentions, entities, strict=True):
        used.setdefault(entity, set()).add(mention.pronoun)
    pronouns = []
    for mention, entity in zip(text.mentions, entities, strict=True):
        guess = {THEY if mention.is_plural else mention.pronoun}
        pronouns.append(guess if entity == NONE or mention.pronoun else used[entity] & {*_GENDERS} or guess)
    return Example(text, states, entities, [1.0] * len(entities), pronouns)


def label_gap(gold: GapExample, text: TextMentions, states: Tensor) -> Example:
    """Label a pronoun and its name. Other forms of that name are right too, and other pronouns may be."""
    mentions = text.mentions
    pronoun, *names = _places(text, [gold.pronoun, *(span for span, _ in gold.names)])
    entities, weights = [NONE] * len(mentions), [0.0] * len(mentions)
    pronouns: list[set[int]] = [set() for _ in mentions]
    if pronoun is None:
        return Example(text, states, entities, weights, pronouns)
    kind = mentions[pronoun].pronoun
    for name, (_, is_right) in zip(names, gold.names, strict=True):
        if name is None:
            continue
        pronouns[name] = {kind}
        if is_right and names[0] != names[1]:
            words = set(mentions[name].name) - {0}
            for place, other in enumerate(mentions):
                if other.pronoun == kind or (words & set(other.name) and place not in names):
                    entities[place] = 0 if other.name == mentions[name].name and words else UNKNOWN
            entities[name] = entities[pronoun] = 0
            weights[pronoun] = GAP_WEIGHT * (entities.index(0) < pronoun)
    return Example(text, states, entities, weights, pronouns)


def make_batch(examples: Sequence[Example], inputs: ParserInputs) -> Batch:
    table = EntityInputs([example.text for example in examples])
    entities = torch.tensor([entity for example in examples for entity in example.entities])
    weights = torch.tensor([weight for example in examples for weight in example.weights])
    pairs = table.pairs(np.flatnonzero(weights.numpy()))
    of_candidates = entities[pairs.candidates].masked_fill(pairs.candidates < 0, NONE)
    is_right = (of_candidates == entities[pairs.anaphors, None]) & (of_candidates >= 0)
    return Batch(
        table.mentions([example.states for example in examples], inputs),
        pairs,
        is_right=torch.cat([~is_right.any(1, keepdim=True), is_right], 1),
        is_unknown=torch.nn.functional.pad(of_candidates == UNKNOWN, (1, 0)),
        weights=weights[pairs.anaphors],
        genders=torch.tensor([[kind in used for kind in _GENDERS] for one in examples for used in one.pronouns]),
    )


def _places(text: TextMentions, spans: Sequence[Span]) -> list[int | None]:
    """Return the place among the text's mentions of each span, or None. An "and" stands for the group that it joins."""
    phrases, words = text.phrases, text.phrases.words
    word_spans = [(word.start, word.end) for word in words]
    place_of = {(mention.head, mention.is_group): place for place, mention in enumerate(text.mentions)}

    def place(span: Span) -> int | None:
        if not (inside := words_in(span, word_spans)):
            return None
        tops = [word for word in inside if words[word].head not in inside]
        head = max(tops, key=lambda word: (words[word].pos != "PUNCT", phrases.last[word] - phrases.first[word], word))
        if words[head].dep == "cc":
            return place_of.get((text.head_of(words[words[head].head or 0].head or 0), True))
        name = phrases.names.get(head)
        # "Helsinki" is not "the University of Helsinki".
        if name and phrases.top(head) not in inside and (name[-1] not in inside or words[inside[0] - 1].pos == "ADP"):
            return None
        head = text.head_of(head)
        return place_of.get((head, any(word in inside for word in phrases.conjuncts(head))))

    return list(map(place, spans))


def _length(marked: tuple[Span, int]) -> int:
    return marked[0][1] - marked[0][0]
