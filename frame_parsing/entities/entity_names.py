"""Gives a noun phrase a clean name: without titles, ages, appositions or clauses, and with its pronouns resolved."""

import re

from frame_parsing.entities.entity_phrases import Phrases
from frame_parsing.records import AnnotationFields, Span, words_in

_HEADS = frozenset(["NOUN", "PRON", "PROPN", "VERB"])
_AGE = re.compile(r"\b\w+-year-old,? (?=\w)")


def plain_name(phrases: Phrases, head: int) -> str:
    """Return the proper name of a phrase or of its apposition, or else the phrase's core."""
    return _AGE.sub("", " ".join(phrases.text[slice(*phrases.span(_core(phrases, head)))].split()))


def _core(phrases: Phrases, head: int) -> range:
    names = (phrases.names[word] for word in (head, *phrases.appositions(head)) if word in phrases.names)
    # The parser may take the last word of "Eastport harbour" for a name.
    named = (name for name in names if len(name) > 1 or not phrases.text[slice(*phrases.span(name))].islower())
    return next(named, None) or phrases.extent(head, core=True)


class Names:
    """Names the noun phrases of an annotation by their spans. It needs syntax, and uses entities if there are any."""

    def __init__(self, annotation: AnnotationFields) -> None:
        self.phrases = Phrases(annotation.text, annotation.words)
        self._spans = [(word.start, word.end) for word in annotation.words]
        self._entity_names: dict[int, str] = {}
        for entity in annotation.entities:
            heads = {self.head(span): span for span in entity.mentions}
            if any(head is not None and annotation.words[head].pos != "PRON" for head in heads):
                single = (head for head, span in heads.items() if head is not None and not self._joined(head, span))
                self._entity_names |= dict.fromkeys(single, entity.name)

    def of(self, span: Span) -> str:
        """Return the name of the entity that a phrase mentions, or else its core. A clause is returned as it is."""
        head = self._noun(span)
        if head is None:
            return self.phrases.text[slice(*span)]
        parts = [head, *self._joined(head, span)]
        *others, last = (self._entity_names.get(part) or plain_name(self.phrases, part) for part in parts)
        conjunction = "or" if {"or", "nor"} & {*self.phrases.forms[head : parts[-1]]} else "and"
        return f"{', '.join(others)} {conjunction} {last}" if others else last

    def core(self, span: Span) -> Span:
        """Return the span of a phrase's proper name or core, with any conjuncts. A clause is its own core."""
        head = self._noun(span)
        if head is None:
            return span
        last = [head, *self._joined(head, span)][-1]
        return self.phrases.span(range(_core(self.phrases, head).start, _core(self.phrases, last).stop))

    def head(self, span: Span) -> int | None:
        """Return the head word of a span, or None if it has no words."""
        phrases, inside = self.phrases, words_in(span, self._spans)
        tops = [word for word in inside if phrases.words[word].head not in inside]
        nouns = [word for word in tops if phrases.words[word].pos in _HEADS] or tops
        # The parser may leave a description and its name side by side, as two subjects.
        named = [word for word in nouns if phrases.title(phrases.top(word)) == nouns[0]]
        return next(map(phrases.top, named or nouns), None)

    def _noun(self, span: Span) -> int | None:
        """Return the head of a noun phrase; for a relative pronoun, its noun. A clause has none."""
        head, words = self.head(span), self.phrases.words
        if head is None or words[head].pos not in ("NOUN", "NUM", "PRON", "PROPN", "SYM"):
            return None
        if any(words[child].dep == "cop" and words[child].start >= span[0] for child in self.phrases.children[head]):
            return None
        verb = words[head].head
        if self.phrases.forms[head] in ("that", "which", "who", "whom") and verb and words[verb].dep == "acl:relcl":
            return self.phrases.top(words[verb].head or 0)
        return head

    def _joined(self, head: int, span: Span) -> list[int]:
        return [word for word in self.phrases.conjuncts(head) if span[0] <= self._spans[word][0] < span[1]]
