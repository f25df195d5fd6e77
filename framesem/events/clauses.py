"""Reads an annotation as clauses: which word embeds each one, and what it shares with the clause before it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal, NamedTuple

from frame_parsing.entities.entity_names import Names
from frame_parsing.records import AnnotationFields, Event, Span, Word, sentence_finder, words_in
from frame_parsing.text.segmentation import split_words

# A clause with a tense ("that it paid"), an infinitive ("to pay"), or a gerund or noun ("paying", "the payment").
Form = Literal["finite", "infinitive", "nominal"]
_NOT = ("not", "n't", "n’t", "never", "no")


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
        if word in self.events and self.words[word].pos in ("VERB", None) and not self.is_a(word, "xcomp"):
            return self.events[word].negated
        openers = self.children(word, "advmod", "det")
        openers += [det for noun in self.children(word, "obj") for det in self.children(noun, "det")]
        return any(self.forms[one] in _NOT and self.forms[one + 1 : one + 2] != ["only"] for one in openers)

    def subject(self, word: int) -> Span | None:
        """Return the span of a clause's agent, or else of its active subject."""
        if word in self.events and self.events[word].agent_span:
            return self.events[word].agent_span
        subjects = self.children(word, "nsubj") or self.children(self.first_conjunct(word) or word, "nsubj")
        return next((self.span_under(one) for one in subjects if self.words[one].dep == "nsubj"), None)

    def embedding(self, word: int) -> Embedding | None:
        """Return what takes this clause or noun as its complement, if anything does."""
        head, marks = self.words[word].head, self.child_forms(word, "mark")
        is_finite = bool(self.children(word, "nsubj", "csubj", "expl")) and "to" not in marks
        form: Form = "finite" if is_finite else "nominal" if self._is_nominal(word) else "infinitive"
        for child in filter(self._is_speech_tag, self.children(word, "parataxis")):
            return Embedding(child, "finite")
        if head is None:
            return None
        # "The sale failed" speaks of the sale, but "the sale stopped the strike" does not.
        if self.is_a(word, "nsubj", "csubj"):
            return None if self.children(head, "obj", "ccomp", "xcomp") else Embedding(head, form)
        is_complement = self.is_a(word, "ccomp", "xcomp", "obj") or (self.is_a(word, "acl") and marks)
        if is_complement or (self.is_a(word, "advcl", "obl", "nmod") and self._fills_role(word)):
            return Embedding(head, form)
        return None

    def _is_speech_tag(self, word: int) -> bool:
        """Whether a verb hangs on what it reports, as in "Acme, police said, had paid"."""
        event, reported = self.events.get(word), self.words[self.words[word].head or 0].start
        if not event or not self.children(word, "nsubj") or self.children(word, "ccomp", "xcomp"):
            return False
        is_speech = (
            event.frame in ("Statement", "Telling", "Opinion") and self.forms[self.names.phrases.first[word] - 1] != ";"
        )
        return is_speech or any(one.start <= reported < one.end for one in event.arguments)

    def _is_nominal(self, word: int) -> bool:
        is_gerund = self.forms[word].endswith("ing") and self.forms[word] != self.lemmas[word]
        auxiliaries = self.child_forms(word, "aux")
        if auxiliaries & {"being", "having"} or self.words[word].pos in ("NOUN", "PROPN"):
            return True
        return is_gerund and not auxiliaries

    def _fills_role(self, word: int) -> bool:
        """Whether an adverbial clause is in truth an argument, as in "accused him of stealing"."""
        event, opening = self.events.get(self.words[word].head or 0), self.span_under(word)[0]
        spans = [span for one in (event.arguments if event else ()) if one.label[-1].isdigit() for span in one.spans]
        is_numbered = any(opening <= start <= self.words[word].start < end for start, end in spans)
        return is_numbered or bool(self.child_forms(word, "mark") & {"of", "from", "whether"})
