"""SS-MRC's matches of each option with the passage's events: does it fill the role that is asked for, or another?"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from statistics import fmean
from typing import NamedTuple

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.lexicon.lexicon import Lexicon
from frame_parsing.records import sentence_finder, words_in
from processors.alignment.pronouns import resolve_pronouns
from processors.alignment.text_roles import EventRole, Predicate, TextRoles

# Saved models depend on this order. Each match lies between -1 and 1.
MATCHES = (
    "asked_role",  # the option fills the role that is asked for, in an event like the question's
    "other_role",  # it fills another role of that event
    "other_polarity",  # it fills the asked role, but one of the two events is negated
    "same_sentence",  # it is in that event's sentence
    "nearby",  # or in the sentence before or after
    "in_order",  # on the side of that event that "before" or "after" asks for
    "told",  # the option's own events are in the passage, with the same fillers in the same roles
    "swapped",  # they are, with fillers in other roles
    "denied",  # they are, with the other polarity
    "mentioned",  # its words are anywhere in the passage
    "mentioned_if_not",  # the same, where the question asks what is not so
    "in_question",  # its words are the question's own
)
_LATER = {"after": 1, "next": 1, "then": 1, "last": 1, "finally": 1, "before": -1, "first": -1}
_NOT = frozenset(["not", "n't", "n’t", "never", "except", "wrong", "false"])
# How alike two events are for their verbs alone. "Be" and "do" say little.
_SAME_SCENE, _UNRELATED, _LIGHT_VERBS = 0.8, 0.3, frozenset(["be", "do", "happen"])
_CONTENT = frozenset(["ADJ", "ADV", "NOUN", "NUM", "PROPN", "VERB"])
_QUESTION_WORDS = frozenset(["how", "what", "when", "where", "which", "who", "whom", "whose", "why"])
_NOT_FILLERS = ("ARGM-DIS", "ARGM-LVB", "ARGM-MOD", "ARGM-NEG", "ARGM-PRR", "R-")
_NAMES_THE_SAME = frozenset(["appos", "conj", "flat"])
# "Tom" is only partly named by "Tom's mother", and a pronoun may have been misread.
_MODIFIER, _PRONOUN = 0.5, 0.8

# The lemmas of a phrase, each with how surely the phrase names it.
_Lemmas = Mapping[str, float]


class _WeightedRole(NamedTuple):
    role: EventRole
    lemmas: _Lemmas
    is_asked: bool  # It holds a question word.


class _WeightedPredicate(NamedTuple):
    predicate: Predicate
    fillers: list[_WeightedRole]
    sentence: int


class WeightedText(TextRoles):
    """A text's roles with pronouns resolved, and weighted lemmas for the whole, each sentence and each filler."""

    def __init__(self, annotation: Annotation, lexicon: Lexicon) -> None:
        super().__init__(annotation, lexicon)
        self._antecedents, sentence_of = resolve_pronouns(annotation), sentence_finder(annotation)
        self.forms = {self.text[slice(*span)].casefold() for span in self.spans}
        self.whole = self._weighted(range(len(self.words)))
        sentences = annotation.sentences or ((0, len(self.text)),)
        self.sentences = [self._weighted(words_in(span, self.spans)) for span in sentences]
        self.clauses = [
            _WeightedPredicate(one, list(self._fillers(one)), sentence_of(one.event.target[0][0])[0])
            for one in self.predicates
            if one.roles
        ]

    def _fillers(self, predicate: Predicate) -> Iterator[_WeightedRole]:
        for role in (role for role in predicate.roles if not role.label.startswith(_NOT_FILLERS)):
            heads = {index for index in role.words if self.words[index].head not in role.words}
            for index in role.words:
                if self.words[index].head in heads and self.words[index].dep in _NAMES_THE_SAME:
                    heads.add(index)
            is_asked = len(role.words) < 6 and any(self.lemmas[word] in _QUESTION_WORDS for word in role.words[:2])
            yield _WeightedRole(role, self._weighted(role.words, heads), is_asked)

    def _weighted(self, words: Iterable[int], heads: set[int] | None = None) -> _Lemmas:
        weights: dict[str, float] = {}
        for index in words:
            weight = 1.0 if heads is None or index in heads else _MODIFIER
            if index in self._antecedents:
                index, weight = self._antecedents[index], weight * _PRONOUN
            if self.words[index].pos in _CONTENT and (lemma := self.lemmas[index]) not in _QUESTION_WORDS:
                weights[lemma] = max(weight, weights.get(lemma, 0.0))
        return weights


class _Alignment:
    """A `clause` of a question or option beside one that the passage has `told`.

    `agreement` is the share of its fillers that have the same role there, and `crossing` the share with another role.
    """

    def __init__(self, clause: _WeightedPredicate, told: _WeightedPredicate) -> None:
        self.clause, self.told = clause, told
        one, other = clause.predicate, told.predicate
        if one.verb == other.verb:
            self.kinship = _UNRELATED if one.verb in _LIGHT_VERBS else 1.0
        else:
            self.kinship = _SAME_SCENE if one.scenes & other.scenes else _UNRELATED
        shares = [self._shares(filler) for filler in clause.fillers if filler.lemmas and not filler.is_asked]
        self.agreement, self.crossing = map(fmean, zip(*shares or [(0.0, 0.0)], strict=True))
        self.fit = self.kinship * ((1 + self.agreement - self.crossing) / 2) ** 2
        self.is_denied = one.event.negated != other.event.negated

    def is_same_role(self, role: EventRole, told_role: EventRole) -> bool:
        return self.clause.predicate.has_same_role(role, self.told.predicate, told_role)

    def _shares(self, filler: _WeightedRole) -> tuple[float, float]:
        """Return how much of a filler has the same role in the passage, and how much more has another core role."""
        same = other = 0.0
        for role, lemmas, _ in self.told.fillers:
            if self.is_same_role(filler.role, role) or not (filler.role.is_core and role.is_core):
                same = max(same, _share(filler.lemmas, lemmas))
            else:
                other = max(other, _share(filler.lemmas, lemmas))
        return same, max(other - same, 0.0)


def event_matches(passage: WeightedText, question: WeightedText, *choices: WeightedText) -> list[list[float]]:
    """Return the `MATCHES` of each option. The order of the options changes nothing."""
    asked = _alignments(question, passage)
    shared = Counter(lemma for choice in choices for lemma in choice.whole)
    rows = []
    for choice in choices:
        # A word counts for as much as it tells this option from the others.
        own = {lemma: (len(choices) - shared[lemma]) / shared[lemma] for lemma in choice.whole}
        found = _as_answer(own, asked, passage, question) | _as_statement(_alignments(choice, passage))
        found["mentioned"], found["in_question"] = _share(own, passage.whole), _share(own, question.whole)
        found["mentioned_if_not"] = found["mentioned"] * bool(question.forms & _NOT)
        rows.append([found[name] for name in MATCHES])
    return rows


def _alignments(text: WeightedText, passage: WeightedText) -> list[_Alignment]:
    every = (_Alignment(clause, told) for clause in text.clauses for told in passage.clauses)
    return [aligned for aligned in every if aligned.kinship > _UNRELATED or aligned.agreement]


def _as_answer(
    option: _Lemmas, asked: list[_Alignment], passage: WeightedText, question: WeightedText
) -> dict[str, float]:
    """Return the matches of an option that is read as the answer to the question word."""
    in_sentence = dict(enumerate(_share(option, sentence) for sentence in passage.sentences))
    best, around = dict.fromkeys(("asked_role", "other_role", "other_polarity"), 0.0), dict.fromkeys((-1, 0, 1), 0.0)
    for aligned in asked:
        wanted = [filler.role for filler in aligned.clause.fillers if filler.is_asked]
        for role, lemmas, _ in aligned.told.fillers if wanted else ():
            if any(aligned.is_same_role(asked_role, role) for asked_role in wanted):
                name = "other_polarity" if aligned.is_denied else "asked_role"
            elif role.is_core:
                name = "other_role"
            else:
                continue
            best[name] = max(best[name], aligned.fit * _share(option, lemmas))
        for step in around:
            around[step] = max(around[step], aligned.fit * in_sentence.get(aligned.told.sentence + step, 0.0))
    before, same, after = around.values()
    direction = max(-1, min(1, sum(_LATER.get(form, 0) for form in question.forms)))
    return best | {"same_sentence": same, "nearby": max(before, after), "in_order": direction * (after - before)}


def _as_statement(stated: list[_Alignment]) -> dict[str, float]:
    """Return the matches of an option that is read as a statement of its own."""

    def best(denied: bool) -> float:
        return max((a.kinship * a.agreement**2 for a in stated if a.is_denied == denied), default=0.0)

    swapped = max((aligned.kinship * aligned.crossing for aligned in stated), default=0.0)
    return {"told": best(denied=False), "denied": best(denied=True), "swapped": swapped}


def _share(wanted: _Lemmas, named: _Lemmas) -> float:
    whole = sum(wanted.values())
    return whole and sum(weight * named.get(lemma, 0.0) for lemma, weight in wanted.items()) / whole
