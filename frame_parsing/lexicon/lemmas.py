"""Lemmas as edits of a word's ending, which the parser predicts and the lexicon checks."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from frame_parsing.lexicon.lexicon import Lexicon
from frame_parsing.text.segmentation import plain_spelling

UNIT_KIND_OF_TAG = {"VERB": "v", "AUX": "v", "NOUN": "n", "PROPN": "n", "ADJ": "a", "ADV": "adv", "ADP": "prep"}
_CACHED_LEMMAS = 30_000


def lemma_rule(word: str, lemma: str) -> tuple[bool, str, str]:
    """Return the edit from a word to its lemma: whether to keep capitals, the ending to remove, the one to add."""
    word = plain_spelling(word)
    keeps_case = lemma != lemma.lower()
    form = word if keeps_case else word.lower()
    stem = next(length for length in range(len(form), -1, -1) if lemma.startswith(form[:length]))
    return keeps_case, form[stem:], lemma[stem:]


class Lemmatizer:
    def __init__(self, rules: Sequence[Sequence[Any]], lexicon: Lexicon) -> None:
        self._rules = rules
        self._listed = defaultdict(list)
        for spelling, units in lexicon.spellings.items():
            for unit in (lexicon.units[i] for i in units if len(spelling) == 1):
                if (lemma := unit.name.rpartition(".")[0]).isalpha():
                    self._listed[spelling[0], unit.part_of_speech].append(lemma.lower())
        self.lemma = lru_cache(_CACHED_LEMMAS)(self._lemma)

    def _lemma(self, word: str, tag: str, *best_rules: int) -> str:
        """Apply the best rule that fits the word. The lexicon corrects the result for irregular verbs and nouns."""
        lemma = word = plain_spelling(word) or word
        for keeps_case, removed, added in (self._rules[rule] for rule in best_rules):
            form = word if keeps_case else word.lower()
            if form.endswith(removed) and (len(form) > len(removed) or added):
                lemma = form.removesuffix(removed) + added
                break
        listed = self._listed.get((word.lower(), UNIT_KIND_OF_TAG[tag])) if tag in ("VERB", "NOUN") else None
        if listed and lemma not in listed and (others := [other for other in listed if other != word.lower()]):
            return others[0]
        return lemma
