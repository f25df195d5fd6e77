"""Reads the JSON of Stanford CoreNLP: a record for each document, with tokens and dependencies by sentence."""

from dataclasses import replace

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.annotation.stored_records import read_field, read_names
from frame_parsing.records import Span, Word
from modeling_frames.errors import InputError, located

_LONGEST_GAP = 1_000_000


def read_corenlp(record: object) -> Annotation:
    """Return one document's annotation. CoreNLP keeps no raw text, so it is rebuilt from the tokens."""
    text, after, last_offsets = "", "", (0, 0)
    sentences: list[Span] = []
    words: list[Word] = []
    for number, sentence in enumerate(read_field(record, "sentences", list), 1):
        first = len(words)
        with located(f"In CoreNLP sentence {number}"):
            for token in read_field(sentence, "tokens", list):
                begin, end = (read_field(token, f"characterOffset{side}", int) for side in ("Begin", "End"))
                if words and (begin, end) == last_offsets:  # The words of a multiword token.
                    span = words[-1].start, words[-1].end
                elif words and end - 1 <= begin <= end == last_offsets[1]:  # The stop added after a final "U.S.".
                    span = len(text) - 1, len(text)
                else:
                    before, form = _space_before(token, begin, last_offsets[1]), _form(token)
                    text += before + form
                    span, last_offsets = (len(text) - len(form), len(text)), (begin, end)
                    after = read_field(token, "after", str, "")
                words.append(Word(*span, **read_names(token, "lemma", "pos")))
            # Older releases spell the key with a hyphen.
            for key in ("basicDependencies", "basic-dependencies"):
                for arc in read_field(sentence, key, list, []):
                    _attach(arc, words, first)
        if len(words) > first:
            sentences.append((words[first].start, words[-1].end))
    return Annotation(text + after, tuple(sentences), tuple(words))


def _form(token: object) -> str:
    if form := read_field(token, "originalText", str, "") or read_field(token, "word", str, ""):
        return form
    raise InputError('A token has neither "originalText" nor "word".')


def _space_before(token: object, begin: int, last_end: int) -> str:
    """Return the white space before a token. CoreNLP's offsets count UTF-16 units, so they only measure this gap."""
    if not 0 <= (gap := begin - last_end) <= _LONGEST_GAP:
        raise InputError(f"A token begins at {begin}, but the text before it ends at {last_end}.")
    before = read_field(token, "before", str, "")
    return before if len(before.encode("utf-16-le", "surrogatepass")) == 2 * gap else " " * gap


def _attach(arc: object, words: list[Word], first: int) -> None:
    """Give a word its head. An arc counts from 1 in the sentence that starts at `words[first]`, and 0 is the root."""
    governor, dependent, count = read_field(arc, "governor", int), read_field(arc, "dependent", int), len(words) - first
    if not (0 <= governor <= count and 0 < dependent <= count and governor != dependent):
        raise InputError(f"The arc from {governor} to {dependent} must join two of {count} tokens.")
    head, dep = (first + governor - 1, read_field(arc, "dep", str)) if governor else (None, "root")
    words[first + dependent - 1] = replace(words[first + dependent - 1], head=head, dep=dep)
