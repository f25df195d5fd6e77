"""Runs the entity head on parsed texts, and links their mentions into entities."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, product
from typing import NamedTuple

import numpy as np
from torch import Tensor

from frame_parsing.entities.entity_inputs import EntityInputs
from frame_parsing.entities.entity_mentions import (
    COMPANY,
    HE,
    IT,
    PUBLIC_BODY,
    SHE,
    THEY,
    WE,
    YOU,
    I,
    Mention,
    TextMentions,
)
from frame_parsing.entities.entity_names import plain_name
from frame_parsing.entities.entity_phrases import is_acronym, word_set
from frame_parsing.network.parser_entities import MentionBatch, MentionPairs
from frame_parsing.network.parser_inputs import ParserInputs
from frame_parsing.network.parser_network import ParserNetwork
from frame_parsing.records import AnnotationFields, Entity, Span

# A mention's likeliest antecedents, as (its place among the text's mentions, its probability).
Antecedents = list[tuple[int, float]]

_ANAPHORS_AT_A_TIME = 512
_LIKELIEST = 8
# Weights on the odds of a link, chosen on dev data. A repeated name is nearly always the same thing. A link between
# two different common nouns is the likeliest to be wrong, and gains no name.
_NAME_WEIGHT, _OTHER_NOUN_WEIGHT = 5.0, 0.4
_REGIONS = word_set("central east eastern greater new north northern south southern west western")
# The kinds that one entity cannot both be. A company may be "it", "they" and "we".
_CLASHES = {
    *product((HE, SHE), (IT, THEY, WE, COMPANY, PUBLIC_BODY)),
    *product([I], (IT, WE, COMPANY, PUBLIC_BODY)),
    (HE, SHE),
    (COMPANY, PUBLIC_BODY),
}


def find_entities(
    network: ParserNetwork, inputs: ParserInputs, parsed: Sequence[AnnotationFields], states: Sequence[Tensor]
) -> list[tuple[Entity, ...]]:
    """Return the entities of each text, from its syntax and its words' states."""
    texts = list(map(TextMentions, parsed))
    ranked = _rank_antecedents(network, inputs, texts, states)
    threshold = network.config.entity_threshold
    return [link_mentions(text, list(islice(ranked, len(text.mentions))), threshold) for text in texts]


def _rank_antecedents(
    network: ParserNetwork, inputs: ParserInputs, texts: Sequence[TextMentions], states: Sequence[Tensor]
) -> Iterator[Antecedents]:
    """Yield the antecedents of all the texts' mentions, in order."""
    table, device = EntityInputs(texts), network.device
    mentions = MentionBatch(*(tensor.to(device) for tensor in table.mentions(states, inputs)))
    vectors = network.entity_head.read(mentions, network.encoder.get_input_embeddings())
    for start in range(0, len(table.candidates), _ANAPHORS_AT_A_TIME):
        pairs = table.pairs(np.arange(start, min(start + _ANAPHORS_AT_A_TIME, len(table.candidates))))
        logits = network.entity_head(vectors, MentionPairs(*(tensor.to(device) for tensor in pairs)))
        probabilities, places = logits.softmax(-1)[:, 1:].cpu().topk(_LIKELIEST)
        antecedents = pairs.candidates.gather(1, places) - table.first_of_text[pairs.anaphors, None]
        for candidates, shares in zip(antecedents.tolist(), probabilities.tolist(), strict=True):
            yield [pair for pair in zip(candidates, shares, strict=True) if pair[1] > 0.005]


class _Name(NamedTuple):
    """The words of a proper name, and those that any short form of it keeps."""

    words: tuple[str, ...] = ()
    kept: tuple[str, ...] = ()

    @classmethod
    def of(cls, text: TextMentions, mention: Mention) -> "_Name":
        if not mention.last_name or (named := text.name_of(mention.head)) is None:
            return cls()
        words = text.phrases.name_words(named)
        regions = tuple(word for word in words[:-1] if word in _REGIONS)
        # Africa is not South Africa, England is not the Bank of England, and Leeds is not Leeds City Council.
        if any(text.phrases.words[word].pos == "ADP" for word in text.phrases.names[named]):
            return cls(words, (*regions, words[0]))
        return cls(words, (*regions, words[-1]) if mention.kind == PUBLIC_BODY else regions)

    def fits(self, other: "_Name") -> bool:
        short, full = sorted((self, other), key=lambda name: len(name.words))
        is_part = set(full.kept) <= set(short.words) <= set(full.words)
        return not short.words or is_part or is_acronym(short.words, full.words)


@dataclass(eq=False)
class _Cluster:
    mentions: list[Mention] = field(default_factory=list)
    heads: set[int] = field(default_factory=set)
    kinds: set[int] = field(default_factory=set)
    nouns: dict[int, bool] = field(default_factory=dict)  # each common noun, and whether it is plural
    name: _Name = field(default_factory=_Name)

    def add(self, mention: Mention, name: _Name) -> None:
        self.mentions.append(mention)
        self.heads.add(mention.head)
        self.kinds.add(mention.kind)
        self.nouns[mention.noun] = mention.is_plural
        self.name = max(self.name, name, key=lambda one: len(one.words))

    def admits(self, mention: Mention, name: _Name) -> bool:
        """Whether a mention fits all that are here, which its score with a single one does not show."""
        last = self.mentions[-1]
        # "His son" is not "he", and in "Ann paid her" Ann is not paid.
        if last.governor == mention.head or not self.heads.isdisjoint((mention.governor, mention.subject)):
            return False
        if mention.pronoun == YOU and mention.speaker in self.heads:
            return False
        if mention.noun and self.nouns.get(mention.noun, mention.is_plural) != mention.is_plural:
            return False
        if any((kind, mention.kind) in _CLASHES or (mention.kind, kind) in _CLASHES for kind in self.kinds):
            return False
        return self.name.fits(name)

    def weight(self, mention: Mention, name: _Name) -> float:
        """Return how far to trust the head on a link to this cluster."""
        if name.words:
            return _NAME_WEIGHT if len(name.words) <= len(self.name.words) else 1.0
        return 1.0 if mention.pronoun or self.name.words or mention.noun in self.nouns else _OTHER_NOUN_WEIGHT


def link_mentions(text: TextMentions, antecedents: Sequence[Antecedents], threshold: float) -> tuple[Entity, ...]:
    """Join each mention to the entity whose mentions are together its likeliest antecedent, unless in doubt."""
    cluster_of: list[_Cluster] = []
    at_word: dict[int, _Cluster] = {}
    for mention, likely in zip(text.mentions, antecedents, strict=True):
        name, cluster = _Name.of(text, mention), _Cluster()
        shares = defaultdict(float, {cluster: 1 - sum(probability for _, probability in likely)})
        for antecedent, probability in likely:
            if (earlier := cluster_of[antecedent]).admits(mention, name):
                shares[earlier] += probability * earlier.weight(mention, name)
        best = max(shares, key=lambda one: shares[one] * (one is not cluster))
        if mention.pronoun == I and not mention.is_quoted and mention.speaker in at_word:
            cluster = at_word[mention.speaker]
        elif shares[best] >= threshold * sum(shares.values()):
            cluster = best
        cluster.add(mention, name)
        cluster_of.append(cluster)
        at_word[mention.head] = cluster
    repeated = (one for one in dict.fromkeys(cluster_of) if len(one.mentions) > 1 or _has_apposition(text, one))
    entities = (Entity(_best_name(text, one.mentions), _spans(text, one.mentions)) for one in repeated)
    return tuple(sorted((one for one in entities if len(one.mentions) > 1), key=lambda entity: entity.mentions))


def _has_apposition(text: TextMentions, cluster: _Cluster) -> bool:
    return not cluster.mentions[0].is_group and bool(text.appositions[cluster.mentions[0].head])


def _spans(text: TextMentions, mentions: Sequence[Mention]) -> tuple[Span, ...]:
    phrases, found = text.phrases, []
    for mention in mentions:
        if mention.is_group:
            last = phrases.conjuncts(mention.head)[-1]
            found.append(range(phrases.extent(mention.head).start, phrases.extent(last).stop))
        else:
            found += map(phrases.extent, (mention.head, *text.appositions[mention.head]))
    return tuple(sorted(set(map(phrases.span, found))))


def _best_name(text: TextMentions, mentions: Sequence[Mention]) -> str:
    """Return the longest proper name, or else the first noun phrase, or else the first pronoun."""

    def name(mention: Mention) -> str:
        parts = [mention.head, *(text.phrases.conjuncts(mention.head) if mention.is_group else ())]
        *others, last = (plain_name(text.phrases, part) for part in parts)
        return f"{', '.join(others)} and {last}" if others else last

    def length(mention: Mention) -> int:
        named = text.name_of(mention.head) if mention.last_name else None
        return 0 if named is None else len(text.phrases.names[named])

    return name(max(mentions, key=lambda mention: (length(mention), not mention.pronoun, -mention.head)))
