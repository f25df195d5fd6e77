"""Phrases of a parsed sentence, and the sentence with some of them in other places."""

from collections.abc import Mapping
from dataclasses import dataclass

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.records import Span, Word

_OBJECT_FORMS = {"i": "me", "he": "him", "she": "her", "we": "us", "they": "them"}
_SUBJECT_FORMS = {"me": "I", "him": "he", "her": "she", "us": "we", "them": "they"}
_MODIFIERS = ("amod", "compound", "det", "flat", "nmod:poss", "nummod")
_ASKING = frozenset({"how", "that", "what", "when", "where", "which", "who", "whom", "whose", "why"})


@dataclass(frozen=True)
class Phrase:
    """The words `first` to `last` of a text, both included."""

    annotation: Annotation
    first: int
    last: int

    @classmethod
    def covering(cls, annotation: Annotation, span: Span) -> "Phrase | None":
        inside = [place for place, word in enumerate(annotation.words) if span[0] <= word.start and word.end <= span[1]]
        return cls(annotation, inside[0], inside[-1]) if inside else None

    @classmethod
    def under(cls, annotation: Annotation, head: int, *, without: tuple[str, ...] = ()) -> "Phrase":
        """A word and all that depends on it, but for its own dependents of the kinds `without`."""
        places = [place for place in dependents(annotation, head) if annotation.words[place].dep not in without]
        for place in places:
            places += [below for below in dependents(annotation, place) if below not in places]
        return cls(annotation, min([head, *places]), max([head, *places]))

    @property
    def words(self) -> tuple[Word, ...]:
        return self.annotation.words[self.first : self.last + 1]

    @property
    def span(self) -> Span:
        return self.words[0].start, self.words[-1].end

    @property
    def head(self) -> Word:
        outward = (word for word in self.words if word.head is None or not self.first <= word.head <= self.last)
        return next(outward, self.words[-1])

    @property
    def text(self) -> str:
        """As it would stand inside a sentence."""
        text, opening = self.annotation.text[slice(*self.span)], self.words[0]
        spelled = self.annotation.text[opening.start : opening.end]
        owes_capital = self.opens_sentence and spelled != "I" and spelled.istitle() and not self._opens_name
        return text[0].lower() + text[1:] if owes_capital else text

    @property
    def opens_sentence(self) -> bool:
        return any(start == self.span[0] for start, _ in self.annotation.sentences)

    @property
    def _opens_name(self) -> bool:
        opening, *rest = self.words
        return opening.pos == "PROPN" or (opening.pos == "ADJ" and any(word.pos == "PROPN" for word in rest[:1]))

    @property
    def can_move(self) -> bool:
        """A question word has its fixed place, and a piece of a written word has no other."""
        text, (start, end) = self.annotation.text, self.span
        is_attached = text[start - 1 : start].strip(' ("') or text[end : end + 1].strip(' ,.?!;:)"')
        return not is_attached and self.text.split()[0].lower() not in _ASKING

    @property
    def is_whole(self) -> bool:
        """Neither a modifier of a noun, nor a noun without its modifiers, as "man" is in "the old man"."""
        head = self.annotation.words.index(self.head)
        modifiers = dependents(self.annotation, head, *_MODIFIERS)
        return self.head.dep not in _MODIFIERS and all(self.first <= place <= self.last for place in modifiers)

    def as_subject(self) -> str:
        return _SUBJECT_FORMS.get(self.text.lower(), self.text)

    def as_object(self) -> str:
        return _OBJECT_FORMS.get(self.text.lower(), self.text)

    def in_place_of(self, other: "Phrase") -> str:
        return self.as_subject() if (other.head.dep or "").startswith("nsubj") else self.as_object()

    def without_preposition(self) -> "Phrase":
        skipped = next((count for count, word in enumerate(self.words) if word.pos != "ADP"), 0)
        return Phrase(self.annotation, self.first + skipped, self.last)

    def overlaps(self, other: "Phrase") -> bool:
        return self.first <= other.last and other.first <= self.last


def dependents(annotation: Annotation, head: int, *kinds: str) -> list[int]:
    words = enumerate(annotation.words)
    return [place for place, word in words if word.head == head and (not kinds or word.dep in kinds)]


def rewritten(annotation: Annotation, changes: Mapping[Span, str]) -> str:
    """The text with new words in some spans. A sentence that began with a capital still does."""
    text, openings = annotation.text, {start for start, _ in annotation.sentences}
    for (start, end), new in sorted(changes.items(), reverse=True):
        is_capital = start in openings and text[start].isupper()
        text = text[:start] + (new[:1].upper() + new[1:] if is_capital else new) + text[end:]
    return text


def exchanged(one: Phrase, other: Phrase) -> str:
    return rewritten(one.annotation, {one.span: other.in_place_of(one), other.span: one.in_place_of(other)})
