"""A text's events in a form that can be compared: each role under all its names, and its filler as lemmas."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.lexicon.lexicon import Lexicon
from frame_parsing.lexicon.relatives import scenes_of
from frame_parsing.records import Argument, Event, sentence_finder, words_in
from processors.event_matching.referents import referents

# How surely a phrase names each lemma.
Lemmas = Mapping[str, float]

ANY_VERB = ""
_CONTENT = frozenset(["ADJ", "ADV", "NOUN", "NUM", "PROPN", "VERB"])
_QUESTION_WORDS = frozenset(["how", "what", "when", "where", "which", "who", "whom", "whose", "why"])
_NOT_FILLERS = frozenset(["ARGM-DIS", "ARGM-LVB", "ARGM-MOD", "ARGM-NEG", "ARGM-PRR"])
_NAMES_THE_SAME = frozenset(["appos", "conj", "flat"])
# "Tom" is only partly named by "Tom's mother", and a pronoun may have been misread.
_MODIFIER, _PRONOUN = 0.5, 0.8


class Role(NamedTuple):
    """`names` has the role's name in each scene of its event. `is_asked` marks the one that holds a question word."""

    names: dict[str, str]
    filler: Lemmas
    is_core: bool
    is_asked: bool


class Happening(NamedTuple):
    """`scenes` are FrameNet's, by which "lend" meets "borrow"."""

    verb: str
    scenes: frozenset[str]
    roles: list[Role]
    negated: bool
    sentence: int


class Story:
    """The `happenings` of a text, and the lemmas of the whole and of each of its `sentences`."""

    def __init__(self, annotation: Annotation, lexicon: Lexicon) -> None:
        self._words, self._lexicon, self._referents = annotation.words, lexicon, referents(annotation)
        self._spans = [(word.start, word.end) for word in self._words]
        self._lemmas = [(word.lemma or annotation.text[word.start : word.end]).casefold() for word in self._words]
        self.forms = {annotation.text[slice(*span)].casefold() for span in self._spans}
        self.lemmas = self._named(range(len(self._words)))
        sentences = annotation.sentences or ((0, len(annotation.text)),)
        self.sentences = [self._named(words_in(span, self._spans)) for span in sentences]
        sentence_of = sentence_finder(annotation)
        self.happenings = [
            self._happening(event, sentence_of(event.target[0][0])[0]) for event in annotation.events if event.arguments
        ]

    def _happening(self, event: Event, sentence: int) -> Happening:
        verb, scenes = event.lemma.casefold(), scenes_of(event.frame or "", self._lexicon)
        arguments = (a for a in event.arguments if a.label not in _NOT_FILLERS and not a.label.startswith("R-"))
        roles = [self._role(argument, event, scenes) for argument in arguments]
        return Happening(verb, frozenset(scenes), roles, event.negated, sentence)

    def _role(self, argument: Argument, event: Event, scenes: dict[str, dict[str, str]]) -> Role:
        is_core, plain_name = argument.label[-1:].isdigit(), argument.label
        for party, span in (("agent", event.agent_span), ("patient", event.patient_span)):
            if span and argument.start <= span[0] < argument.end:
                plain_name = party
        names = {event.lemma.casefold(): argument.label, ANY_VERB: plain_name}
        for scene, in_scene in scenes.items():
            names[scene] = in_scene.get(argument.role or "", plain_name if not is_core else "")
        words = [word for span in argument.spans for word in words_in(span, self._spans)]
        is_asked = any(self._lemmas[word] in _QUESTION_WORDS for word in words[:2]) and len(words) < 6
        return Role(names, self._named(words, self._heads(words)), is_core, is_asked)

    def _heads(self, phrase: list[int]) -> set[int]:
        heads = {index for index in phrase if self._words[index].head not in phrase}
        for index in phrase:
            if self._words[index].head in heads and self._words[index].dep in _NAMES_THE_SAME:
                heads.add(index)
        return heads

    def _named(self, words: Iterable[int], heads: set[int] | None = None) -> Lemmas:
        named: dict[str, float] = {}
        for index in words:
            weight = 1.0 if heads is None or index in heads else _MODIFIER
            if index in self._referents:
                index, weight = self._referents[index], weight * _PRONOUN
            if self._words[index].pos in _CONTENT and (lemma := self._lemmas[index]) not in _QUESTION_WORDS:
                named[lemma] = max(weight, named.get(lemma, 0.0))
        return named
