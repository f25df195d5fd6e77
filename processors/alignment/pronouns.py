"""Resolve pronouns by a rule of thumb: the latest noun that fits, and a subject before an object."""

from collections.abc import Sequence

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.records import Word, sentence_finder


def _kinds(**listed: str) -> dict[str, str]:
    return {word: kind for kind, words in listed.items() for word in words.split()}


_PRONOUNS = _kinds(he="he him his", she="she her hers", it="it", they="they them their")
_GENDERED = _kinds(
    he="boy brother dad daddy father grandfather grandpa husband king man mr. prince son uncle",
    she="aunt daughter girl grandma grandmother lady miss mom mommy mother mrs. princess queen sister wife woman",
)
_SENTENCES_BACK = 4


def resolve_pronouns(annotation: Annotation) -> dict[int, int]:
    """Map the index of each third-person pronoun to that of its noun, where one fits."""
    words, sentence_of = annotation.words, sentence_finder(annotation)
    forms = [annotation.text[word.start : word.end].casefold() for word in words]
    sentences = [sentence_of(word.start)[0] for word in words]
    joined = {word.head for word in words if word.dep == "conj"}
    # A name takes the gender of the first pronoun that stands for it.
    genders = dict(_GENDERED)
    found: dict[int, int] = {}
    mentions: list[int] = []

    def fits(mention: int, kind: str) -> bool:
        noun = found.get(mention, mention)
        if mention in found:
            return _PRONOUNS[forms[mention]] == kind
        is_plural = words[noun].pos == "NOUN" and forms[noun] != (words[noun].lemma or forms[noun]).casefold()
        if kind == "they":
            return is_plural or noun in joined
        if kind == "it":
            return words[noun].pos == "NOUN" and not is_plural and forms[noun] not in genders
        may_be_someone = words[noun].pos == "PROPN" or (_is_subject(words[noun]) and not is_plural)
        return genders.get(forms[noun], kind if may_be_someone else None) == kind

    for index, word in enumerate(words):
        if kind := _PRONOUNS.get(forms[index]):
            mentions = [mention for mention in mentions if sentences[index] - sentences[mention] <= _SENTENCES_BACK]
            fitting = [other for other in mentions if fits(other, kind) and not _acts_on(words, other, index)]
            if not fitting:
                continue
            best = max(fitting, key=lambda at: (sentences[at], _is_subject(words[at]) == (kind != "it"), at))
            found[index] = found.get(best, best)
            if kind in ("he", "she"):
                genders.setdefault(forms[found[index]], kind)
        if index in found or (word.pos in ("NOUN", "PROPN") and word.dep not in ("compound", "flat", "vocative")):
            mentions.append(index)
    return found


def _is_subject(word: Word) -> bool:
    return (word.dep or "").startswith("nsubj")


def _acts_on(words: Sequence[Word], noun: int, pronoun: int) -> bool:
    """Whether both are arguments of one verb. In "Ann saw her", the one who is seen is not Ann."""
    return words[noun].head == words[pronoun].head and words[pronoun].dep != "nmod:poss"
