"""Who plays which part in one text, seen in five ways, so that one parsing error does not hide a swap."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.lexicon.lexicon import Lexicon
from frame_parsing.lexicon.relatives import scenes_of
from frame_parsing.records import Event, Span, Word, words_in
from frame_parsing.text.segmentation import split_words

VIEWS = ("scene", "verb", "party", "preposition", "syntax")
NEGATORS = frozenset(["neither", "never", "no", "nobody", "none", "nor", "not", "nothing", "nowhere", "without"])
FUNCTION_WORDS = frozenset(["ADP", "AUX", "CCONJ", "DET", "PART", "PUNCT", "SCONJ"])
_WITHIN_A_PHRASE = frozenset(["amod", "appos", "compound", "conj", "flat", "nummod"])
# So that the passive and the active give a word the same relation.
_ACTIVE = {"nsubj:pass": "obj", "obl:agent": "nsubj", "iobj": "to"}


class Part(NamedTuple):
    """Two parts can be compared if they are of one `scene`."""

    scene: str
    role: str


class Cast:
    """For each of the `VIEWS`, the words that play each part.

    - scene: FrameNet's roles, and those of the scene that a frame is a perspective on. "Sold" meets "bought" here.
    - verb: PropBank's arguments of the same verb, which every verb has.
    - party: the agent and the patient, whatever the verb.
    - preposition: what follows "from", "to" and the like, wherever the phrase is attached.
    - syntax: each word's relation to its head.
    """

    def __init__(self, annotation: Annotation, lexicon: Lexicon) -> None:
        self.text, self._lexicon = annotation.text, lexicon
        self.words = annotation.words or tuple(Word(*span) for span in split_words(self.text))
        self.spans = [(word.start, word.end) for word in self.words]
        self.lemmas = [(word.lemma or self.text[word.start : word.end]).casefold() for word in self.words]
        self.events = {index: event for event in annotation.events for index in self.words_at(event.target)[:1]}
        self.parties = {index: self._parties(event) for index, event in self.events.items()}
        self.events_of_verb: dict[str, list[int]] = defaultdict(list)
        for index, event in self.events.items():
            self.events_of_verb[event.lemma].append(index)
        self.scenes: dict[int, set[str]] = defaultdict(set)
        self.players: dict[str, dict[Part, set[int]]] = {view: defaultdict(set) for view in VIEWS}
        for frame in annotation.frames:
            self._add_frame(frame.frame, frame.target, ((element.role, element.spans) for element in frame.elements))
        for event in annotation.events:
            self._add_event(event)
        self._add_syntax()

    def words_at(self, spans: Iterable[Span]) -> list[int]:
        return [index for span in spans for index in words_in(span, self.spans)]

    def is_content(self, index: int) -> bool:
        return self.words[index].pos not in FUNCTION_WORDS and any(map(str.isalnum, self.lemmas[index]))

    def _parties(self, event: Event) -> set[str]:
        arguments = (argument for argument in event.arguments if argument.label[-1:].isdigit())
        words = self.words_at(span for argument in arguments for span in argument.spans)
        return {self.lemmas[word] for word in words if self.is_content(word)}

    def _add(self, view: str, part: Part, spans: Iterable[Span]) -> None:
        if words := set(filter(self.is_content, self.words_at(spans))):
            self.players[view][part] |= words

    def _add_frame(self, name: str, target: Iterable[Span], roles: Iterable[tuple[str, Iterable[Span]]]) -> None:
        scenes = scenes_of(name, self._lexicon)
        for index in self.words_at(target)[:1]:
            self.scenes[index].update(scenes)
        for role, spans in roles:
            for scene, names in scenes.items():
                if role in names:
                    self._add("scene", Part(scene, names[role]), spans)

    def _add_event(self, event: Event) -> None:
        if event.frame:
            self._add_frame(event.frame, event.target, ((a.role, a.spans) for a in event.arguments if a.role))
        for argument in event.arguments:
            self._add("verb", Part(event.lemma.casefold(), argument.label), argument.spans)
        for party, span in (("agent", event.agent_span), ("patient", event.patient_span)):
            if span and event.pos == "VERB":
                self._add("party", Part("", party), [span])

    def _add_syntax(self) -> None:
        prepositions = {
            word.head: lemma for word, lemma in zip(self.words, self.lemmas, strict=True) if word.dep == "case"
        }
        for index in filter(self.is_content, range(len(self.words))):
            if marked := [head for head in self._rising(index, _WITHIN_A_PHRASE) if head in prepositions]:
                self.players["preposition"][Part("", prepositions[marked[0]])].add(index)
            # Conjuncts may change places, so each takes the relation of the first.
            *_, first = self._rising(index, frozenset(["appos", "conj"]))
            if (head := self.words[first].head) is not None and (relation := self.words[first].dep):
                relation = _ACTIVE.get(relation) or prepositions.get(first) or relation
                self.players["syntax"][Part("", f"{relation} {self.lemmas[head]}")].add(index)

    def _rising(self, index: int, relations: frozenset[str]) -> Iterator[int]:
        """A word, and its heads as far as these relations lead. A stored annotation may hold a cycle."""
        for _ in self.words:
            yield index
            word = self.words[index]
            if word.head is None or (word.dep or "").partition(":")[0] not in relations:
                return
            index = word.head
