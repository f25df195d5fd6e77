"""Words and phrases of a parsed sentence, and the sentence with some of them changed."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.records import Span

_OBJECT_FORMS = {"i": "me", "he": "him", "she": "her", "we": "us", "they": "them"}
_SUBJECT_FORMS = {"me": "I", "him": "he", "her": "she", "us": "we", "them": "they"}
_NATIONALITY = re.compile(r"\w+(an|ese|ish|nch|tch|eek|iss|i|iet)")
_TAKES_AN = re.compile(r"(?i:(?!uni[^mn]|us[aeu]|eu|one\b)[aeiou]|hour|honest)|8|1[18](\b|th|\d\d\b)")


class Rewrite(NamedTuple):
    """A text in other words. `kind` names the change."""

    text: str
    means_the_same: bool
    kind: str = "swap"


class Token:
    """A word that knows its neighbours in the tree. The root is its own head."""

    def __init__(self, annotation: Annotation, place: int, neighbours: list["Token"]) -> None:
        word = annotation.words[place]
        self.annotation, self.place, self.neighbours = annotation, place, neighbours
        self.span = word.start, word.end
        self.text = annotation.text[word.start : word.end]
        self.lower, self.lemma = self.text.lower(), (word.lemma or self.text).lower()
        self.pos, self.dep = word.pos or "", word.dep or ""
        self._head = place if word.head is None else word.head

    @property
    def head(self) -> "Token":
        return self.neighbours[self._head]

    @property
    def alone(self) -> "Chunk":
        return Chunk(self, self.place, self.place)

    @cached_property
    def _children(self) -> list["Token"]:
        return [token for token in self.neighbours if token._head == self.place and token is not self]

    @property
    def frame(self) -> str | None:
        return next((frame.frame for frame in self.annotation.frames if self.span in frame.target), None)

    @property
    def preposition(self) -> str:
        return " ".join(case.lower for case in self.children("case") if case.place < self.place)

    @property
    def governing_verb(self) -> str:
        above = self
        for _ in self.annotation.words:
            if (above := above.head).pos == "VERB":
                return above.lemma
        return ""

    def children(self, *deps: str) -> list["Token"]:
        return [child for child in self._children if not deps or child.dep in deps]

    def child(self, *deps: str) -> "Token | None":
        return next(iter(self.children(*deps)), None)

    def phrase(self, *without: str) -> "Chunk":
        """Return the word with all below it, except its own dependents of the kinds `without`, and edge marks."""
        below = [child for child in self.children() if child.dep not in without]
        for token in below:
            below += [child for child in token.children() if child not in below]
        places = [self.place, *(token.place for token in below if token.pos != "PUNCT")]
        return Chunk(self, min(places), max(places))


@dataclass(frozen=True)
class Chunk:
    """The words `first` to `last` of a text, both included."""

    head: Token
    first: int
    last: int

    @property
    def tokens(self) -> list[Token]:
        return self.head.neighbours[self.first : self.last + 1]

    @property
    def span(self) -> Span:
        words = self.head.annotation.words
        return words[self.first].start, words[self.last].end

    @property
    def text(self) -> str:
        """The phrase as it would be written inside a sentence, without a capital that it owes to its place."""
        annotation, (opening, *rest) = self.head.annotation, self.tokens
        text = annotation.text[slice(*self.span)]
        opens_name = opening.pos == "PROPN" or (
            opening.pos in ("ADJ", "NOUN")
            and (_NATIONALITY.fullmatch(opening.text) or any(token.text.istitle() for token in rest[:1]))
        )
        opens_sentence = any(start == self.span[0] for start, _ in annotation.sentences)
        owes_capital = opens_sentence and opening.text != "I" and opening.text.istitle() and not opens_name
        return text[0].lower() + text[1:] if owes_capital else text

    @property
    def before(self) -> str:
        return self.head.annotation.text[: self.span[0]]

    @property
    def after(self) -> str:
        return self.head.annotation.text[self.span[1] :]

    @property
    def stands_free(self) -> bool:
        """Whether the phrase begins and ends at the edges of written words."""
        return not (self.before[-1:].strip(' ("') or self.after[:1].strip(' ,.?!;:)"'))

    @property
    def is_plural(self) -> bool:
        head = self.head
        if any(cc.lower == "and" for conjunct in head.children("conj") for cc in conjunct.children("cc")):
            return True
        if head.lower in ("number", "couple", "variety") and head.child("nmod") and self.tokens[0].lower == "a":
            return True
        is_inflected = head.lower != head.lemma or (head.pos == "PROPN" and bool(head.child("det")))
        return head.lower in _PLURALS or (head.pos != "PRON" and is_inflected and head.lower.endswith("s"))

    def as_subject(self) -> str:
        return _SUBJECT_FORMS.get(self.text.lower(), self.text)

    def as_object(self) -> str:
        return _OBJECT_FORMS.get(self.text.lower(), self.text)

    def has(self, *words_or_tags: str) -> bool:
        return any(token.lower in words_or_tags or token.pos in words_or_tags for token in self.tokens)


def word_list(words: str) -> tuple[str, ...]:
    return tuple(words.split())


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_PLURALS = word_set("we us they them you these those people men women children police feet teeth data media both many")


@lru_cache(maxsize=1)
def tokens(annotation: Annotation) -> list[Token]:
    """Return the tokens of a text. The last text is cached, since every rule asks for it in turn."""
    found: list[Token] = []
    found += (Token(annotation, place, found) for place in range(len(annotation.words)))
    return found


def rewritten(annotation: Annotation, changes: Mapping[Span, str]) -> str:
    """Return the text with new words in some spans. Capitals and "a" or "an" are made to fit."""
    text, openings = annotation.text, {start for start, _ in annotation.sentences}
    for (start, end), new in sorted(changes.items(), reverse=True):
        before, rest = text[:start], new + text[end:]
        if start in openings and text[start].isupper():
            rest = capitalised(rest.lstrip())
        if (article := re.search(r"(^A|\ba)n? $", before)) and not any(
            stop > article.start() and stop <= start for _, stop in changes
        ):
            before = before[: article.end(1)] + ("n " if _TAKES_AN.match(rest) else " ")
        text = before + rest
    return text


def exchanged(one: Chunk, other: Chunk) -> str:
    """Return the text with two phrases swapped."""
    return rewritten(one.head.annotation, {one.span: other.text, other.span: one.text})


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
