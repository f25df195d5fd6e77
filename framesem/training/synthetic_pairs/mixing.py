"""Pairs from rewrites, chosen so that the words which two texts share say nothing of their label."""

import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle
from typing import NamedTuple

from framesem.training.synthetic_pairs.phrases import Rewrite
from framesem.training.synthetic_pairs.rewrites import Rewritten

# A recipe is the change that decides the label, and perhaps a harmless one that the other text must have.
_Recipe = tuple[str, ...]
_SHARES: dict[bool, dict[_Recipe, int]] = {
    True: {
        ("voice",): 19,
        ("synonym",): 14,
        ("converse",): 12,
        ("adjunct",): 10,
        ("conjuncts",): 15,
        ("split",): 7,
        ("from_to_order",): 7,
        ("dative",): 4,
        ("symmetric",): 3,
        ("contraction",): 5,
        ("reworded_negation",): 4,
    },
    False: {
        ("swap",): 36,
        ("swap", "voice"): 9,
        ("swap", "converse"): 8,
        ("opposite",): 14,
        ("from_to",): 11,
        ("negation",): 11,
        ("name",): 6,
        ("number",): 6,
        ("date",): 5,
        ("thing",): 3,
    },
}
_USES_OF_A_TEXT = 2
_COMPOSED_CANDIDATES = 3
_TEXTS_TO_CHOOSE_FROM = 40
_BINS = 16


class SyntheticPair(NamedTuple):
    """A synthetic pair. `rewrites` names every change between its texts, first the one that decides the label."""

    text: str
    text_pair: str
    means_the_same: bool
    rewrites: tuple[str, ...]
    original: str


def balanced_pairs(texts: Sequence[Rewritten], chance: random.Random) -> Iterator[SyntheticPair]:
    """Yield pairs with alternating labels, in which each recipe keeps its share for as long as it can.

    A rewrite stands beside its original or beside a harmless rewrite of that. So the passive of "A chased B" meets
    "B chased A". Of these choices, the one is taken whose overlap its label has had least. Likewise each
    corpus gets about as many pairs of one label as of the other.
    """
    waiting = {
        label: {recipe: _with(recipe, texts, chance) * _USES_OF_A_TEXT for recipe in shares}
        for label, shares in _SHARES.items()
    }
    counts: Counter[_Recipe] = Counter()
    surplus: Counter[tuple[int, int]] = Counter()
    lead: Counter[str] = Counter()
    seen: set[frozenset[str]] = set()
    for label in cycle((False, True)):
        if not any(left for recipes in waiting.values() for left in recipes.values()):
            return
        sign = 1 if label else -1
        while left := [recipe for recipe, rest in waiting[label].items() if rest]:
            recipe = min(left, key=lambda recipe: counts[recipe] / _SHARES[label][recipe])
            queue = waiting[label][recipe]
            text = queue.pop(
                min(range(len(queue))[-_TEXTS_TO_CHOOSE_FROM:], key=lambda at: sign * lead[queue[at].corpus])
            )
            candidates = _candidates(recipe, text, chance)
            if new := [pair for pair in candidates if pair.text != pair.text_pair and frozenset(pair[:2]) not in seen]:
                pair = min(new, key=lambda pair: sign * sum(surplus[mark] for mark in _marks(pair)))
                surplus.update(dict.fromkeys(_marks(pair), sign))
                counts[recipe] += 1
                lead[text.corpus] += sign
                seen.add(frozenset(pair[:2]))
                yield in_any_order(pair, chance)
                break


def word_swaps(texts: Iterable[str], chance: random.Random) -> Iterator[SyntheticPair]:
    """Yield the baseline's pairs, which need no parser: two inner words swap, and that counts as another meaning."""
    for text in texts:
        if len(words := text.split()) > 3:
            one, other = chance.sample(range(1, len(words) - 1), 2)
            if words[one] != words[other]:
                words[one], words[other] = words[other], words[one]
                yield in_any_order(SyntheticPair(text, " ".join(words), False, ("words",), text), chance)


def overlap(text: str, other: str, length: int) -> float:
    """Return the share of their runs of `length` words that two texts have in common (Dice's coefficient)."""
    one, two = (
        Counter(zip(*(words[at:] for at in range(length)), strict=False)) for words in map(_words, (text, other))
    )
    return 2 * (one & two).total() / max(1, one.total() + two.total())


def _words(text: str) -> list[str]:
    return re.findall(r"[\w']+", text.lower())


def _with(recipe: _Recipe, texts: Sequence[Rewritten], chance: random.Random) -> list[Rewritten]:
    fitting = [text for text in texts if set(recipe) <= {rewrite.kind for rewrite in text.rewrites}]
    return chance.sample(fitting, len(fitting))


def _candidates(recipe: _Recipe, text: Rewritten, chance: random.Random) -> list[SyntheticPair]:
    def pair(beside: Rewrite | None) -> SyntheticPair:
        kinds = (main.kind, beside.kind) if beside else (main.kind,)
        return SyntheticPair(beside.text if beside else text.text, main.text, main.means_the_same, kinds, text.text)

    of_kind = [rewrite for rewrite in text.rewrites if rewrite.kind == recipe[0]]
    # The swap of a verb's own parties comes first, and is the one that a passive or a converse hides.
    main = of_kind[0] if recipe[1:] else chance.choice(of_kind)
    harmless = [other for other in text.rewrites if other.means_the_same and other != main]
    if recipe[1:]:
        return [pair(other) for other in harmless if other.kind == recipe[1]]
    return [pair(None), *map(pair, chance.sample(harmless, min(len(harmless), _COMPOSED_CANDIDATES)))]


def _marks(pair: SyntheticPair) -> list[tuple[int, int]]:
    """Return what a model could see without reading: the overlap of words and word pairs, and the gap in length."""
    gap = abs(len(_words(pair.text)) - len(_words(pair.text_pair)))
    return [
        (0, gap),
        *((length, int(_BINS * length * overlap(pair.text, pair.text_pair, length))) for length in (1, 2)),
    ]


def in_any_order(pair: SyntheticPair, chance: random.Random) -> SyntheticPair:
    return pair._replace(text=pair.text_pair, text_pair=pair.text) if chance.random() < 0.5 else pair
