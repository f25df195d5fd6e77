"""Find who fills which role in a text, under names by which the roles of two texts are aligned."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.lexicon.lexicon import Lexicon
from frame_parsing.lexicon.relatives import scenes_of
from frame_parsing.records import Argument, Event, Frame, Span, words_in
from processors.tokenizing import FUNCTION_WORDS, words_of

VIEWS = ("scene", "verb", "party", "preposition", "syntax")
_WITHIN_A_PHRASE = frozenset(["amod", "appos", "compound", "conj", "flat", "nummod"])
# So that the passive and the active give a word the same relation.
_ACTIVE = {"nsubj:pass": "obj", "obl:agent": "nsubj", "iobj": "to"}


class RoleKey(NamedTuple):
    """Roles of two texts align if their keys are equal. `scope` is the scene or verb in which `name` has meaning."""

    scope: str
    name: str


class EventRole(NamedTuple):
    """An argument of an event: the indices of its words, and its name in each scene that has one for it.

    `party` is "agent", "patient", or else the PropBank `label`.
    """

    label: str
    party: str
    scene_names: dict[str, str]
    words: list[int]

    @property
    def is_core(self) -> bool:
        return self.label[-1:].isdigit()

    def name_in(self, scene: str) -> str | None:
        # A scene has no name for most modifiers, such as a time.
        return self.scene_names.get(scene, None if self.is_core else self.party)


class Predicate(NamedTuple):
    """An event with its roles. `scenes` are the FrameNet scenes of its frame, in which "lend" meets "borrow"."""

    event: Event
    verb: str
    scenes: frozenset[str]
    roles: list[EventRole]

    def has_same_role(self, role: EventRole, other: "Predicate", other_role: EventRole) -> bool:
        """Compare its `role` with another predicate's, in the closest view that they share: verb, scene or party."""
        if self.verb == other.verb:
            return role.label == other_role.label
        if not (scenes := self.scenes & other.scenes):
            return role.party == other_role.party
        names = ((role.name_in(scene), other_role.name_in(scene)) for scene in scenes)
        return any(name and name == other_name for name, other_name in names)


class TextRoles:
    """The words and predicates of an annotation, and who fills each role in each of five `VIEWS`.

    There are several views so that one parsing error does not hide a swap:

    - scene: FrameNet's roles, and those of the scene that a frame is a perspective on. "Sold" meets "bought" here.
    - verb: PropBank's arguments of the same verb, which every verb has.
    - party: the agent and the patient, whatever the verb.
    - preposition: what follows "from", "to" and the like, wherever the phrase is attached.
    - syntax: each word's relation to its head.
    """

    def __init__(self, annotation: Annotation, lexicon: Lexicon) -> None:
        self.annotation, self.text, self._lexicon = annotation, annotation.text, lexicon
        self.words = words_of(annotation)
        self.spans = [(word.start, word.end) for word in self.words]
        self.lemmas = [(word.lemma or self.text[word.start : word.end]).casefold() for word in self.words]
        self.predicates = list(map(self._predicate, annotation.events))
        self.predicate_at = {index: one for one in self.predicates for index in self.words_at(one.event.target)[:1]}

    def words_at(self, spans: Iterable[Span]) -> list[int]:
        return [index for span in spans for index in words_in(span, self.spans)]

    def is_content(self, index: int) -> bool:
        return self.words[index].pos not in FUNCTION_WORDS and any(map(str.isalnum, self.lemmas[index]))

    @cached_property
    def scenes(self) -> dict[int, set[str]]:
        """The scenes that each word evokes, by its frame or by its event."""
        scenes: dict[int, set[str]] = defaultdict(set)
        frames_and_events: list[Frame | Event] = [*self.annotation.frames, *self.annotation.events]
        for evoked in frames_and_events:
            for index in self.words_at(evoked.target)[:1]:
                scenes[index].update(scenes_of(evoked.frame or "", self._lexicon))
        return scenes

    @cached_property
    def participants(self) -> dict[int, set[str]]:
        """The lemmas in the core roles of each predicate, by the index of its word."""
        return {
            index: {self.lemmas[w] for role in one.roles if role.is_core for w in filter(self.is_content, role.words)}
            for index, one in self.predicate_at.items()
        }

    @cached_property
    def verbs(self) -> dict[str, list[int]]:
        """The indices of the predicates' words, by lemma."""
        verbs = defaultdict(list)
        for index, predicate in self.predicate_at.items():
            verbs[predicate.event.lemma].append(index)
        return verbs

    @cached_property
    def fillers(self) -> dict[str, dict[RoleKey, set[int]]]:
        """For each view, the indices of the content words that fill each role."""
        fillers: dict[str, dict[RoleKey, set[int]]] = {view: {} for view in VIEWS}
        for view, key, words in (*self._semantic_roles(), *self._syntactic_roles()):
            if content := set(filter(self.is_content, words)):
                fillers[view].setdefault(key, set()).update(content)
        return fillers

    def _predicate(self, event: Event) -> Predicate:
        def role(argument: Argument) -> EventRole:
            party = argument.label
            for name, span in _parties(event):
                if argument.start <= span[0] < argument.end:
                    party = name
            names = self._scene_names(event.frame, argument.role)
            return EventRole(argument.label, party, names, self.words_at(argument.spans))

        scenes = frozenset(scenes_of(event.frame or "", self._lexicon))
        return Predicate(event, event.lemma.casefold(), scenes, list(map(role, event.arguments)))

    def _scene_names(self, frame: str | None, role: str | None) -> dict[str, str]:
        return {scene: names[role] for scene, names in scenes_of(frame or "", self._lexicon).items() if role in names}

    def _semantic_roles(self) -> Iterator[tuple[str, RoleKey, list[int]]]:
        for frame in self.annotation.frames:
            for element in frame.elements:
                names, words = self._scene_names(frame.frame, element.role), self.words_at(element.spans)
                yield from (("scene", RoleKey(*name), words) for name in names.items())
        for event, verb, _, roles in self.predicates:
            for role in roles:
                yield "verb", RoleKey(verb, role.label), role.words
                yield from (("scene", RoleKey(*name), role.words) for name in role.scene_names.items())
            if event.pos == "VERB":
                yield from (("party", RoleKey("", name), self.words_at([span])) for name, span in _parties(event))

    def _syntactic_roles(self) -> Iterator[tuple[str, RoleKey, list[int]]]:
        prepositions = {
            word.head: lemma for word, lemma in zip(self.words, self.lemmas, strict=True) if word.dep == "case"
        }
        for index in filter(self.is_content, range(len(self.words))):
            if marked := [head for head in self._ancestors(index, _WITHIN_A_PHRASE) if head in prepositions]:
                yield "preposition", RoleKey("", prepositions[marked[0]]), [index]
            # Conjuncts may change places, so each takes the relation of the first.
            *_, first = self._ancestors(index, frozenset(["appos", "conj"]))
            if (head := self.words[first].head) is not None and (relation := self.words[first].dep):
                relation = _ACTIVE.get(relation) or prepositions.get(first) or relation
                yield "syntax", RoleKey("", f"{relation} {self.lemmas[head]}"), [index]

    def _ancestors(self, index: int, relations: frozenset[str]) -> Iterator[int]:
        """Yield a word, then its heads as far as these relations lead."""
        for _ in self.words:  # Bounded, because a stored annotation may hold a cycle.
            yield index
            word = self.words[index]
            if word.head is None or (word.dep or "").partition(":")[0] not in relations:
                return
            index = word.head


def _parties(event: Event) -> list[tuple[str, Span]]:
    return [(name, span) for name, span in (("agent", event.agent_span), ("patient", event.patient_span)) if span]
