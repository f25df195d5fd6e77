"""Finds who speaks in quotations, transcripts and emails, and so whom "I" and "we" may mean."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from frame_parsing.entities.entity_phrases import Phrases

_CLOSING_MARKS = {'"': '"”', "“": '"”', "``": "''", "‘": "’'", "'": "’'", "«": "»"}
_SIGN_OFF = re.compile(r"\b(?:best|cheers|faithfully|regards|sincerely|thanks|thank you|wishes)[,.!]?\s+\Z", re.I)
_SENDER = re.compile(r"(?:\A|\n)[\s>*]*from\W*:[\s*\"]*\Z", re.I)
_LINE_START = re.compile(r"(?:\A|\n)[\W\d]*(?:[A-Z]\w*\.? )?\Z")
_COLON = re.compile(r"(?: \([^()\n]*\))?\**:")
# Characters before a name that can show it to be a speaker's.
_CONTEXT = 24


class Speech(NamedTuple):
    """Words that one person says or writes. `speaker` is the head word of a mention, or -1 if none is known."""

    words: range
    speaker: int
    is_quoted: bool


def find_speech(phrases: Phrases, heads: Sequence[int], sentences: Sequence[int]) -> list[Speech]:
    """Return who says each word. `heads` are the mentions' words, and `sentences` each word's sentence."""
    found = [Speech(range(len(phrases.words)), -1, False)] * len(phrases.words)
    for speech in [*_turns(phrases, heads), *_quotations(phrases, heads, sentences)]:
        found[speech.words.start : speech.words.stop] = [speech] * len(speech.words)
    return found


def _turns(phrases: Phrases, heads: Sequence[int]) -> Iterator[Speech]:
    """Yield what follows "Ann:" or "From: Ann", and what precedes "Regards, Ann"."""
    start, speaker = 0, -1
    for head in heads:
        if (name := phrases.names.get(head)) is None:
            continue
        begins, ends = phrases.span(name)
        before = phrases.text[max(begins - _CONTEXT, 0) : begins]
        if _SENDER.search(before) or (_COLON.match(phrases.text, ends) and _LINE_START.search(before)):
            yield Speech(range(start, name.start), speaker, False)
            start, speaker = name.stop, head
        elif "\n" in before and _SIGN_OFF.search(before):
            yield Speech(range(start, name.start), head if speaker < 0 else speaker, False)
            start, speaker = name.stop, -1
    yield Speech(range(start, len(phrases.words)), speaker, False)


def _quotations(phrases: Phrases, heads: Sequence[int], sentences: Sequence[int]) -> Iterator[Speech]:
    """Yield each quotation. Its speaker is the subject just after it in its sentence, or else the one before it."""
    quotations = list(_quoted_words(phrases))
    quoted = {word for quotation in quotations for word in quotation}
    subjects = [head for head in heads if head not in quoted and _may_speak(phrases, head, quoted)]
    for quotation in quotations:
        place = bisect_left(subjects, quotation.start)
        before, after = (subjects[at] if 0 <= at < len(subjects) else -1 for at in (place - 1, place))
        is_introduced = before >= 0 and sentences[before] == sentences[quotation.start]
        is_followed = after >= 0 and sentences[after] == sentences[quotation[-1]]
        yield Speech(quotation, after if is_followed and not is_introduced else before, True)


def _may_speak(phrases: Phrases, head: int, quoted: set[int]) -> bool:
    """Whether a mention is the subject of a main clause, or follows a verb that follows a quotation."""
    word = phrases.words[head]
    if word.head is None:
        return False
    is_main = phrases.words[word.head].dep in ("root", "parataxis") or word.head - 1 in quoted
    return is_main and (word.dep == "nsubj" or (word.head - 1 in quoted and phrases.first[head] == word.head + 1))


def _quoted_words(phrases: Phrases) -> Iterator[range]:
    """Yield the words between quotation marks, with the marks. A quotation ends with its paragraph at the latest."""
    start, closing = 0, ""
    for index, (word, form) in enumerate(zip(phrases.words, phrases.forms, strict=True)):
        # A line of an email may break inside a quotation, so one break ends it only before a new one.
        breaks = phrases.text.count("\n", phrases.words[index - 1].end, word.start) if closing else 0
        if breaks > 1 or (breaks and form in _CLOSING_MARKS):
            yield range(start, index)
            closing = ""
        if word.pos != "PUNCT":
            continue
        if closing and form in closing:
            yield range(start, index + 1)
            closing = ""
        elif not closing and form in _CLOSING_MARKS and not phrases.text[word.start - 1 : word.start].isalnum():
            start, closing = index, _CLOSING_MARKS[form]
    if closing:
        yield range(start, len(phrases.words))
