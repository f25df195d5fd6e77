"""Reads an annotation as clauses: which word embeds each one, and what it shares with the clause before it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal, NamedTuple

from frame_parsing.entities.entity_names import Names
from frame_parsing.entities.entity_phrases import word_set
from frame_parsing.records import AnnotationFields, Event, Span, Word, sentence_finder, words_in
from frame_parsing.text.segmentation import split_words

# A clause with a tense ("that it paid"), an infinitive ("to pay"), or a gerund or noun ("paying", "the payment").
Form = Literal["finite", "infinitive", "nominal"]
_NOT = ("not", "n't", "n’t", "never", "no")
_TENSELESS = word_set("be been being get getting have having")
# Nouns for what nobody vouches for. "The report" states a thing, but "reports" are hearsay.
HEARSAY = word_set(
    "buzz chatter gossip hearsay legend reports rumor rumors rumour rumours speculation talk theory tradition "
    "whispers word"
)
# An offer that is turned down was still made.
_TURN_DOWN = word_set("decline dismiss refuse reject")
_OFFERS = word_set("appeal application approach bid claim complaint demand invitation offer proposal request")


class Embedding(NamedTuple):
    """The verb, noun or adjective that takes a clause as its complement, and the form of the clause."""

    governor: int
    form: Form


class Clauses:
    """A document's words, trees and events. A word is named by its index, and a clause by its head word."""

    def __init__(self, annotation: AnnotationFields) -> None:
        if not annotation.words:  # Without syntax, each event is a clause by itself.
            annotation = replace(annotation, words=tuple(Word(*span) for span in split_words(annotation.text)))
        self.text, self.words, self.names = annotation.text, annotation.words, Names(annotation)
        self.has_syntax = any(word.dep for word in self.words)
        self.forms = self.names.phrases.forms
        self.lemmas = [(word.lemma or form).lower() for word, form in zip(self.words, self.forms, strict=True)]
        self.sentence_of = sentence_finder(annotation)
        self._spans = [(word.start, word.end) for word in self.words]
        self.events = {self.word_of(event): event for event in annotation.events}
        self._frames = {self.words_in(frame.target[0]).start: frame.frame for frame in annotation.frames}

    def words_in(self, span: Span) -> range:
        return words_in(span, self._spans)

    def word_of(self, event: Event) -> int:
        return self.words_in(event.target[0]).start

    def span_under(self, word: int) -> Span:
        return self.words[self.names.phrases.first[word]].start, self.words[self.names.phrases.last[word]].end

    def sentence(self, word: int) -> str:
        return self.text[slice(*self.sentence_of(self.words[word].start)[1])]

    def frame(self, word: int) -> str | None:
        return self.events[word].frame if word in self.events else self._frames.get(word)

    def is_a(self, word: int, *labels: str) -> bool:
        """Whether a word has one of these dependency labels. "nsubj" also stands for "nsubj:pass"."""
        label = self.words[word].dep or ""
        return label in labels or label.partition(":")[0] in labels

    def children(self, word: int, *labels: str) -> list[int]:
        return [child for child in self.names.phrases.children[word] if not labels or self.is_a(child, *labels)]

    def child_forms(self, word: int, *labels: str) -> set[str]:
        return {self.forms[child] for child in self.children(word, *labels)}

    def ancestors(self, word: int) -> Iterator[int]:
        """Yield a word, its head, and so on up to the root."""
        above: int | None = word
        for _ in self.words:  # An annotation from a file may have a cycle.
            if above is None:
                return
            yield above
            above = self.words[above].head

    def first_conjunct(self, word: int) -> int | None:
        """Return the verb whose subject and tense this one shares: "sell" for "leave" in "will sell and leave"."""
        is_bare = self.is_a(word, "conj") and not self.children(word, "nsubj", "aux", "cop")
        return self.words[word].head if is_bare else None

    def is_negated(self, word: int) -> bool:
        """Whether a clause has a negation of its own. That of "failed to pay" belongs to "failed"."""
        if word in self.events and self.words[word].pos in ("VERB", "ADJ", None) and not self.is_a(word, "xcomp"):
            return self.events[word].negated
        openers = self.children(word, "advmod", "det")
        openers += [det for noun in self.children(word, "obj") for det in self.children(noun, "det")]
        return any(self.forms[one] in _NOT and self.forms[one + 1 : one + 2] != ["only"] for one in openers)

    def subject(self, word: int) -> Span | None:
        """Return the span of a clause's agent, or else of its active subject."""
        agent = self.events[word].agent_span if word in self.events else None
        # The agent of "worried that it paid" is the clause.
        if agent and self.words[self.words_in(agent).start].pos != "SCONJ":
            return agent
        subjects = self.children(word, "nsubj") or self.children(self.first_conjunct(word) or word, "nsubj")
        return next((self.span_under(one) for one in subjects if self.words[one].dep == "nsubj"), None)

    def embedding(self, word: int) -> Embedding | None:
        """Return what takes this clause or noun as its complement, if anything does."""
        # In "he says the rumour is that Acme paid", "says" embeds "rumour", which embeds "paid".
        if self.is_a(word, "nsubj:outer"):
            return self._outer_embedding(self.words[word].head or 0)
        for subject in self.children(word, "nsubj:outer"):
            return Embedding(subject, self._form(word))
        return self._outer_embedding(word)

    def _outer_embedding(self, word: int) -> Embedding | None:
        head, marks, form = self.words[word].head, self.child_forms(word, "mark"), self._form(word)
        for child in self.children(word, "parataxis", "conj"):
            if self._is_speech_tag(child):
                return Embedding(child, "finite")
        if head is None:
            return None
        if self.lemmas[head] in _TURN_DOWN and self.lemmas[word] in _OFFERS and not self.children(word, "acl"):
            return None
        # The parser may take a participle, as in "he said, warning that", for a second thing said.
        if form == "nominal" and self.is_a(word, "ccomp") and len(self.children(head, "ccomp")) > 1:
            return None
        if self.words[head].pos == "ADJ" and "so" in self.child_forms(head, "advmod"):
            return None  # "So worried that it closed" tells of a result.
        # "The sale failed" speaks of the sale, but "the sale stopped the strike" does not.
        if self.is_a(word, "nsubj", "csubj"):
            return None if self.children(head, "obj", "ccomp", "xcomp") else Embedding(head, form)
        is_complement = self.is_a(word, "ccomp", "xcomp", "obj") or (self.is_a(word, "acl") and marks)
        if is_complement or (self.is_a(word, "advcl", "obl", "nmod") and self._fills_role(word)):
            return Embedding(head, form)
        return None

    def is_hearsay(self, word: int) -> bool:
        """Whether a verb only passes something on: "she heard that", "speculation is growing that"."""
        has_rumour = bool(self.child_forms(word, "nsubj") & HEARSAY)
        return has_rumour or self.lemmas[word] == "hear" or self.is_hearsay_idiom(word)

    def is_hearsay_idiom(self, word: int) -> bool:
        """Whether a verb is that of "rumour has it", "the story goes" or the like."""
        return self.lemmas[word] in ("go", "have") and bool(self.child_forms(word, "nsubj") & {*HEARSAY, "story"})

    def _is_speech_tag(self, word: int) -> bool:
        """Whether a verb hangs on what it reports, as in "Acme, police said, had paid"."""
        event, reported = self.events.get(word), self.words[self.words[word].head or 0].start
        if not event or not self.children(word, "nsubj") or self.children(word, "ccomp", "xcomp"):
            return False
        if self.is_hearsay_idiom(word) and not self.children(word, "cc"):
            return True
        if self.is_a(word, "conj"):
            return False
        first = self.names.phrases.first[word]
        is_speech = event.frame in ("Statement", "Telling", "Opinion") and ";" not in self.forms[first - 1 : first + 1]
        return is_speech or any(one.start <= reported < one.end for one in event.arguments)

    def _form(self, word: int) -> Form:
        auxiliaries = self.child_forms(word, "aux")
        has_tense = self.children(word, "nsubj", "csubj", "expl") or auxiliaries - _TENSELESS
        if has_tense and "to" not in self.child_forms(word, "mark") and not self.is_a(word, "xcomp"):
            return "finite"
        is_gerund = self.forms[word].endswith("ing") and self.forms[word] != self.lemmas[word] and not auxiliaries
        is_nominal = is_gerund or auxiliaries & {"being", "having"} or self.words[word].pos in ("NOUN", "PROPN")
        return "nominal" if is_nominal else "infinitive"

    def source(self, word: int) -> int | None:
        """Return the head of what follows a clause's "according to" or "per"."""
        for child in self.children(word, "obl", "nmod", "advcl"):
            cases = self.child_forms(child, "case", "mark")
            # "Per the audit", but not "per year".
            is_definite = self.children(child, "det") or self.words[child].pos == "PROPN"
            if "according" in cases or ("per" in cases and is_definite):
                return child
        return None

    def _fills_role(self, word: int) -> bool:
        """Whether an adverbial clause is in truth an argument, as in "accused him of stealing"."""
        event, opening = self.events.get(self.words[word].head or 0), self.span_under(word)[0]
        spans = [span for one in (event.arguments if event else ()) if one.label[-1].isdigit() for span in one.spans]
        is_numbered = any(opening <= start <= self.words[word].start < end for start, end in spans)
        marks = self.child_forms(word, "mark")
        is_content = marks == {"that"} and event is not None and event.pos == "VERB"  # "Fears grew that it had."
        return is_numbered or is_content or bool(marks & {"of", "from", "whether"})
