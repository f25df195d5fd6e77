"""The blocks of a source or an answer as the sentences that a model reads, each with its context in words."""

import math
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise, takewhile, zip_longest
from operator import eq
from typing import Protocol

from frame_parsing.records import Span
from frame_parsing.text.blocks import Block, Kind, phrase
from frame_parsing.text.documents import read_blocks
from frame_parsing.text.excerpts import Excerpt
from frame_parsing.text.limits import check_text
from frame_parsing.text.segmentation import split_sentences, split_words
from frame_parsing.text.turns import LINE_LABEL
from framesem.checking.citations import without_citations
from modeling_frames.errors import InputError

# Longer sentences are read in pieces, so that several fit a model's window.
_MOST_WORDS, _LONGEST_WORD = 80, 100
_ODD_SPACE = re.compile(r"\s{2,}|[^\S ]")
# The space that tokenised text has before a stop, and a footnote's number after one, as in "It closed.[3] Then".
_NOISE = re.compile(r"(?<=\S) (?=[.,;:!?](?:\s|$))|(?<=[a-z][.!?])(?:\[[1-9]\d{0,2}\])++(?=\s+[A-Z])")
# A tokenizer may not know these marks, and they carry a table's whole meaning.
_TICK = re.compile(r"\A(?:(?P<yes>[✓✔✅☑])|[✗✘❌✖✕☒🚫]|×\Z)\ufe0f?")
_CHECKBOX = re.compile(r"\A\[(?:(?P<done>[xX])| )\](?= )")
_ENDED = re.compile(r"[.!?:;][\"'’”)]{0,3}$")
_PRONOUN = re.compile(r"\b(?:he|she|it|they|him|her|them|his|its|their|this|these|those)\b", re.IGNORECASE)
_NEGATIVE_LEAD_IN = re.compile(r"(?:not|\bnever|n['’]t)$", re.IGNORECASE)
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y|me)\b")
_OPENING_WORDS = 4


@dataclass(frozen=True, slots=True)
class Sentence:
    """A sentence, item, cell or field of a source or an answer.

    Attributes:
        start: Where it begins in the whole text.
        given: Its characters there, markup included.
        body: Its words, plainly spelt and with a stop.
        headings: The headings above it, outermost first.
        labels: Its speaker, its lead-ins, its row and column, or its path.
        kind: The kind of its block.
        passage: The number of its passage.
        group: Equal for the sentences of one paragraph, list, row or record.
        leans_back: Whether it needs the sentence before it, to say who "she" is or what "No." answers.
        introduces: Whether it is a heading, a lead-in or a row's name, which later sentences repeat.
        citations: In an answer, the passages that it cites.
    """

    start: int
    given: str
    body: str
    headings: tuple[str, ...]
    labels: tuple[str, ...]
    kind: Kind
    passage: int
    group: int
    leans_back: bool
    introduces: bool
    _words: Excerpt = field(compare=False, repr=False)
    citations: tuple[int, ...] = ()

    @property
    def span(self) -> Span:
        return self.start, self.start + len(self.given)

    @property
    def context(self) -> tuple[str, ...]:
        return _context(self.headings, self.labels)

    @property
    def text(self) -> str:
        """What a model reads, as in "X200: The battery lasts 12 hours." or "Plan Pro, Price: $20."."""
        return _after(self.context, self.body)

    def as_given(self, start: int, end: int) -> Span:
        """Return a span of `text` as a span of the whole source or answer. Context maps to the first character."""
        shift, last = len(self.text) - len(self.body), len(self._words) - 1
        first = min(max(start - shift, 0), last)
        return self._words.span(first, min(max(end - shift - 1, first), last) + 1)

    def reworded(self, span: Span, words: str) -> "Sentence":
        """Return the sentence with other words for a span of its `body`. They stand for that span as it was given."""
        (start, end), old = span, self._words
        new = Excerpt.join([old[:start], old[start:end].rewritten(words), old[end:]])
        return replace(self, body=self.body[:start] + words + self.body[end:], _words=new)


class CitableSource(Protocol):
    @property
    def text(self) -> str: ...

    @property
    def passage_numbers(self) -> frozenset[int]: ...


def sentences_of(text: str) -> list[Sentence]:
    """Return the sentences of one document."""
    return sentences_in(text, read_blocks(text, keep_urls=True))


def claim_sentences(answer: str, source: CitableSource | None = None) -> list[Sentence]:
    """Return the sentences of an answer, each with the passages of the source that it cites."""
    check_text(answer, "The claim")
    known = (source.text, source.passage_numbers) if source else ("", {1})
    blocks, cited = read_blocks(answer, keep_urls=True), []
    for block in blocks:
        if block.kind not in ("code", "field"):
            block.content, found = without_citations(block.content, answer, *known)
            cited += found
        block.headings, block.labels = (
            tuple(without_citations(Excerpt.of(text), text, *known)[0].text for text in texts)
            for texts in (block.headings, block.labels)
        )
    if not (sentences := sentences_in(answer, blocks)):
        raise InputError("The claim has no words.")
    starts = [sentence.start for sentence in sentences]
    numbers: list[set[int]] = [set() for _ in sentences]
    for offset, number in cited:
        numbers[max(bisect_right(starts, offset) - 1, 0)].add(number)
    return [replace(one, citations=tuple(sorted(found))) for one, found in zip(sentences, numbers, strict=True)]


def sentences_in(text: str, blocks: Iterable[Block]) -> list[Sentence]:
    """Split the blocks of `text` into sentences."""
    sentences: list[Sentence] = []
    for block in blocks:
        if block.kind != "label":
            sentences += _block_sentences(text, block, sentences[-1] if sentences else None)
    return sentences


def _block_sentences(text: str, block: Block, last: Sentence | None) -> Iterator[Sentence]:
    headings, labels = block.headings, (f"{block.speaker} said", *block.labels) if block.speaker else block.labels
    if block.kind == "item" and not labels:
        # "Non-returnable items" may be all that such an item asserts, so it is said each time.
        headings, labels = headings[:-1], headings[-1:]
    passage = 1 if block.passage is None else block.passage
    if last and ((last.passage, last.headings) != (passage, headings) or block.kind in ("cell", "field", "heading")):
        last = None
    # A rule of dashes is no sentence, but a dash in a cell says something.
    pieces = [piece for piece in _pieces(block.content) if block.kind == "cell" or any(map(str.isalnum, piece[0].text))]
    name: tuple[str, ...] = ()
    for number, (words, goes_on) in enumerate(pieces, 1):
        start, end = words.span()
        # In "Ann: I paid. It was late. Bob: Yes.", a name holds until the next one.
        label = LINE_LABEL.match(words.text) if number == 1 or name else None
        last = Sentence(
            start=start,
            given=text[start:end],
            body=words.text if _ENDED.search(words.text) else f"{words.text}.",
            headings=headings,
            labels=labels if label else labels + name,
            kind=block.kind,
            passage=passage,
            group=block.group,
            leans_back=last is not None and (goes_on or last.body.endswith("?") or opens_with_pronoun(words.text)),
            introduces=block.introduces and number == len(pieces),
            _words=words,
        )
        yield last
        name = (label["name"],) if label else name


def join_sentences(sentences: Sequence[Sentence]) -> str:
    """Return several sentences as one premise, which says each heading, speaker and record's path only once."""
    texts, last = [], None
    for one, following in zip_longest(sentences, sentences[1:]):
        if following and one.introduces and phrase(one.body) in following.labels:
            continue  # a lead-in, which the next sentence repeats
        headings, labels = one.headings, one.labels
        if last and last.passage == one.passage:
            # A model loses track of who "I" is, unless the speaker stands right before it.
            needs_labels = one.kind == "item" or (one.kind == "turn" and _FIRST_PERSON.search(one.body))
            if (last.context, last.group) == (one.context, one.group) and not needs_labels:
                labels = ()
            elif one.kind == last.kind == "field" and one.group == last.group:
                labels = tuple(label.rpartition(", ")[2] for label in labels)
            headings = _new_headings(last, one)
        texts.append(_after(_context(headings, labels), one.body))
        last = one
    return " ".join(texts)


def windows(sentences: Iterable[Sentence], most_words: int) -> Iterator[tuple[Sentence, ...]]:
    """Yield runs of sentences that have at most so many words, or one sentence. No run leaves its passage."""
    run: list[Sentence] = []
    length = 0
    for sentence in sentences:
        size = len(sentence.text.split())
        if run and (length + size > most_words or run[-1].passage != sentence.passage):
            yield tuple(run)
            run, length = [], 0
        run.append(sentence)
        length += size
    if run:
        yield tuple(run)


def _new_headings(last: Sentence, sentence: Sentence) -> tuple[str, ...]:
    """Return the headings of a sentence that the one before it has not said. On leaving a section, that is one."""
    said = (*last.headings, phrase(last.body)) if last.kind == "heading" else last.headings
    shared = len(list(takewhile(bool, map(eq, said, sentence.headings))))
    has_left = shared == len(sentence.headings) < len(said) and sentence.kind not in ("heading", "item")
    return sentence.headings[shared - has_left :]


def _context(headings: Sequence[str], labels: tuple[str, ...]) -> tuple[str, ...]:
    return (", ".join(headings).replace("?,", "?"), *labels) if headings else labels


def _after(context: Sequence[str], body: str) -> str:
    text, *parts = *filter(None, context), body
    for part in parts:
        # With its colon, a model takes "Do not: Run." for a heading and an order to run.
        if _NEGATIVE_LEAD_IN.search(text):
            text += " " + re.sub("^[A-Z](?=[a-z])", lambda first: first[0].lower(), part)
        else:
            text += f" {part}" if text.endswith(("?", "!")) else f": {part}"
    return text


def _pieces(content: Excerpt) -> Iterator[tuple[Excerpt, bool]]:
    """Yield each sentence of a block, and whether it goes on with one that was too long."""
    content = content.sub(_NOISE, "").sub(
        _TICK, lambda mark: ("yes" if mark["yes"] else "no") + ":" * (mark.end() < len(mark.string))
    )
    content = content.sub(_CHECKBOX, lambda box: "Done:" if box["done"] else "Not done yet:")
    words = [
        (start, min(start + _LONGEST_WORD, end))
        for first, end in split_words(content.text)
        for start in range(first, end, _LONGEST_WORD)
    ]
    for sentence in split_sentences(content.text, words):
        size = math.ceil(len(sentence) / math.ceil(len(sentence) / _MOST_WORDS))
        for first, stop in pairwise([*sentence[::size], sentence.stop]):
            yield content[words[first][0] : words[stop - 1][1]].sub(_ODD_SPACE, " "), first > sentence.start


def opens_with_pronoun(text: str) -> bool:
    return any(map(_PRONOUN.search, text.split(maxsplit=_OPENING_WORDS)[:_OPENING_WORDS]))
