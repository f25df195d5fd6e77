"""The JSON that Stanford CoreNLP writes: a record for each document, with tokens and dependencies by sentence."""

import reprlib
from dataclasses import replace
from typing import Any

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.annotation.stored_records import read_field, read_names
from frame_parsing.records import Span, Word
from modeling_frames.errors import InputError, located

_LONGEST_GAP = 1_000_000


def read_corenlp(record: object) -> Annotation:
    """One document, with its basic dependencies. CoreNLP keeps no raw text, so it is rebuilt from the tokens."""
    text = _RebuiltText()
    sentences: list[Span] = []
    words: list[Word] = []
    for number, sentence in enumerate(_objects(record, "sentences"), 1):
        with located(f"In CoreNLP sentence {number}"):
            own_words = [
                Word(*text.add(token), **read_names(token, "lemma", "pos")) for token in _objects(sentence, "tokens")
            ]
            # Older releases spell the key with a hyphen.
            for key in sentence.keys() & {"basicDependencies", "basic-dependencies"}:
                _attach(own_words, _objects(sentence, key), len(words))
        if own_words:
            sentences.append((own_words[0].start, own_words[-1].end))
        words += own_words
    return Annotation(text.finish(), tuple(sentences), tuple(words))


class _RebuiltText:
    """CoreNLP's offsets count UTF-16 units, so they serve only to measure the gaps between tokens."""

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._last_span: Span = (0, 0)
        self._last_offsets: Span = (0, 0)
        self._after = ""

    def add(self, token: dict[str, Any]) -> Span:
        """Append a token, and say which characters it takes."""
        offsets = begin, end = _offsets(token)
        length = self._last_span[1]
        gap = begin - self._last_offsets[1]
        if length and offsets == self._last_offsets:  # The words of a multiword token.
            return self._last_span
        if length and (begin == end or (gap, end - begin) == (-1, 1)):  # The stop added after a final "U.S.".
            return length - 1, length
        if not 0 <= gap <= _LONGEST_GAP:
            raise InputError(f"A token begins at {begin}, but the text before it ends at {self._last_offsets[1]}.")
        if not (form := read_field(token, "originalText", str, "") or read_field(token, "word", str, "")):
            raise InputError(f'The token at {begin} has neither "originalText" nor "word".')
        before = read_field(token, "before", str, "")
        if len(before.encode("utf-16-le", "surrogatepass")) != 2 * gap:
            before = " " * gap
        self._parts += before, form
        self._last_span = length + len(before), length + len(before) + len(form)
        self._last_offsets = offsets
        self._after = read_field(token, "after", str, "")
        return self._last_span

    def finish(self) -> str:
        return "".join(self._parts) + self._after


def _offsets(token: dict[str, Any]) -> Span:
    match token:
        case {"characterOffsetBegin": int(begin), "characterOffsetEnd": int(end)} if 0 <= begin <= end:
            return begin, end
    word = reprlib.repr(token.get("word"))
    raise InputError(f'The token {word} needs whole numbers "characterOffsetBegin" <= "characterOffsetEnd".')


def _attach(words: list[Word], arcs: list[dict[str, Any]], words_before: int) -> None:
    for arc in arcs:
        match arc:
            case {"dep": str(dep), "governor": int(governor), "dependent": int(dependent)}:
                if not (0 <= governor <= len(words) and 0 < dependent <= len(words) and governor != dependent):
                    raise InputError(f"The arc from {governor} to {dependent} must join two of {len(words)} tokens.")
                head = words_before + governor - 1 if governor else None
                words[dependent - 1] = replace(words[dependent - 1], head=head, dep=dep if governor else "root")
            case _:
                found = ", ".join(reprlib.repr(arc.get(key)) for key in ("dep", "governor", "dependent"))
                raise InputError(f'An arc needs a "dep" and whole numbers "governor" and "dependent", not {found}.')


def _objects(parent: object, key: str) -> list[dict[str, Any]]:
    value = parent.get(key) if isinstance(parent, dict) else None
    if not (isinstance(value, list) and all(isinstance(item, dict) for item in value)):
        raise InputError(f'"{key}" must be a list of objects, not {reprlib.repr(value)}.')
    return value
