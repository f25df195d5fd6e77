"""Reads and writes CoNLL-U, the format of Universal Dependencies: https://universaldependencies.org/format.html"""

import re
import reprlib
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, groupby, islice, pairwise
from typing import NamedTuple

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.records import Span, Word, sentence_finder
from modeling_frames.errors import InputError

_TEXT_COMMENT = re.compile(r"#\s*text\s*=(.*)", re.DOTALL)
_COMMENT_OR_EMPTY_NODE = re.compile(r"#|\d+\.\d+\t")
_NUMBER = re.compile("[0-9]{1,9}")
_NO_SPACE = "SpaceAfter=No"
# CoNLL-U has no escapes, yet UTF-8 cannot hold a lone surrogate, and a terminal obeys a control character.
_UNWRITABLE = re.compile("[\\x00-\\x08\\x0b-\\x1f\\x7f-\\x9f\ud800-\udfff]")


class _Line(NamedTuple):
    """The columns that are read of a word, or of a multiword token such as "don't", whose `id` is like "3-4"."""

    where: str
    id: str
    form: str
    lemma: str
    pos: str
    head: str
    dep: str
    space_after: bool


def read_conllu(lines: Iterable[str], source: str = "") -> Iterator[Annotation]:
    """Yield an annotation for each sentence. The message of an error starts with `source` and "line N: "."""
    placed = ((f"{source}line {number}", line) for number, line in enumerate(lines, 1))
    for _, group in groupby(placed, key=lambda placed_line: not placed_line[1].strip()):
        block = [(where, line) for where, line in group if line.strip()]
        text = next((comment[1].strip() for _, line in block if (comment := _TEXT_COMMENT.match(line))), "")
        if rows := [_read_line(where, line) for where, line in block if not _COMMENT_OR_EMPTY_NODE.match(line)]:
            yield _read_sentence(text, list(_tokens(iter(rows))))
        elif text:
            raise InputError(f'{block[-1][0]}: No word lines follow "# text". A blank line ends a sentence.')


def _read_line(where: str, line: str) -> _Line:
    if len(columns := line.rstrip("\r\n ").split("\t")) < 10 or any(columns[10:]):
        raise InputError(f"{where}: A CoNLL-U word has 10 columns separated by tabs, but this has {len(columns)}.")
    if not columns[1].strip():
        raise InputError(f"{where}: The FORM is empty.")
    word_id, form, lemma, pos, _, _, head, dep, _, misc = columns[:10]
    return _Line(where, word_id, form, lemma, pos, head, dep, _NO_SPACE not in misc.split("|"))


def _tokens(lines: Iterator[_Line]) -> Iterator[tuple[_Line, list[_Line]]]:
    """Yield each token with its words: itself, or the lines that follow a multiword token."""
    count = 0
    for token in lines:
        last = token.id.partition("-")[2]
        size = max(int(last) - count, 1) if _NUMBER.fullmatch(last) else 0
        if len(words := list(islice(lines, size)) if size else [token]) < size:
            raise InputError(f"{token.where}: Some words of this multiword token are missing.")
        for word in words:
            if word.id != str(count := count + 1):
                found = reprlib.repr(word.id)
                raise InputError(f"{word.where}: Expected word {count}, not {found}. A blank line ends a sentence.")
        yield token, words


def _read_sentence(text: str, tokens: list[tuple[_Line, list[_Line]]]) -> Annotation:
    text = text or "".join(token.form + " " * token.space_after for token, _ in tokens).rstrip()
    count, end = sum(len(lines) for _, lines in tokens), 0
    words: list[Word] = []
    for token, lines in tokens:
        start, end = _find_token(token, text, end)
        spans = _split_token(text, start, end, [line.form for line in lines])
        words += (_read_word(line, span, count) for line, span in zip(lines, spans, strict=True))
    if text[end:].strip():
        raise InputError(f'{token.where}: The words end here, but "# text" goes on: {reprlib.repr(text[end:])}.')
    return Annotation(text, ((0, len(text)),), tuple(words))


def _find_token(token: _Line, text: str, offset: int) -> Span:
    """Return the span of a token that comes next in the text, whatever white space lies before or inside it."""
    starts = []
    for part in token.form.split():
        starts.append(start := text.find(part, offset))
        if start < 0 or text[offset:start].strip():
            found = reprlib.repr(text[offset:].lstrip())
            raise InputError(f'{token.where}: The FORM is {reprlib.repr(token.form)}, but "# text" has {found}.')
        offset = start + len(part)
    return starts[0], offset


def _split_token(text: str, start: int, end: int, forms: list[str]) -> list[Span]:
    # Words that do not spell their token, as "de" and "el" for "del", all get the whole of it.
    if "".join(forms).lower() != text[start:end].lower() or sum(map(len, forms)) != end - start:
        return [(start, end)] * len(forms)
    return list(pairwise(accumulate(map(len, forms), initial=start)))


def _read_word(line: _Line, span: Span, count: int) -> Word:
    if line.head != "_" and not (_NUMBER.fullmatch(line.head) and int(line.id) != int(line.head) <= count):
        raise InputError(f"{line.where}: The HEAD must be 0 or another of the {count} words, not {line.head!r}.")
    head = None if line.head == "_" or int(line.head) == 0 else int(line.head) - 1
    dep, lemma, pos = (None if column in ("_", "") else column for column in (line.dep, line.lemma, line.pos))
    return Word(*span, head, dep, line.lemma if line.form == line.lemma else lemma, pos)


def to_conllu(annotation: Annotation, text_id: int | str | None = None) -> str:
    """Return the words and syntax as CoNLL-U. With a `text_id`, each sentence gets a `sent_id`."""
    text = annotation.text
    words = annotation.words or tuple(Word(*match.span()) for match in re.finditer(r"\S+", text))
    lines = []
    for number, sentence in enumerate(_sentence_ranges(annotation, words), 1):
        if text_id is not None:
            lines.append(f"# sent_id = {text_id}-{number}")
        lines += [*_sentence_lines(text, words, sentence), ""]
    return _UNWRITABLE.sub("\ufffd", "".join(line + "\n" for line in lines))


def _sentence_ranges(annotation: Annotation, words: Sequence[Word]) -> list[range]:
    """Return the word indices of each sentence. Sentences that an arc joins become one: a head cannot leave its own."""
    sentence_of = sentence_finder(annotation)
    starts = {i for i in range(1, len(words)) if sentence_of(words[i].start) != sentence_of(words[i - 1].start)}
    for index, word in enumerate(words):
        if word.head is not None:
            starts.difference_update(range(min(index, word.head) + 1, max(index, word.head) + 1))
    return [range(*bounds) for bounds in pairwise(sorted({0, *starts, len(words)}))]


def _sentence_lines(text: str, words: Sequence[Word], sentence: range) -> list[str]:
    has_syntax = any(words[index].head is not None or words[index].dep for index in sentence)
    surface, lines = [], []
    for (start, end), group in groupby(sentence, key=lambda index: (words[index].start, words[index].end)):
        indices = list(group)
        ids = [index - sentence.start + 1 for index in indices]
        form = _column(text[start:end])
        is_joined = indices[-1] + 1 in sentence and words[indices[-1] + 1].start == end
        # An accent that is a word of its own must not merge with the word before it.
        is_joined = is_joined and unicodedata.is_normalized(
            "NFC", form + _column(text[end : words[indices[-1] + 1].end])
        )
        surface.append(form if is_joined else form + " ")
        misc = _NO_SPACE if is_joined else "_"
        if len(ids) > 1:
            lines.append("\t".join([f"{ids[0]}-{ids[-1]}", form, *"_______", misc]))
            misc = "_"
        for word_id, index in zip(ids, indices, strict=True):
            word = words[index]
            head, dep = _arc_columns(word, sentence) if has_syntax else ("_", "_")
            columns = [str(word_id), form, _column(word.lemma), _column(word.pos), "_", "_", head, dep, "_", misc]
            lines.append("\t".join(columns))
    return [f"# text = {''.join(surface).rstrip()}", *lines]


def _arc_columns(word: Word, sentence: range) -> tuple[str, str]:
    if word.head is None:
        return "0", _column(word.dep or "root")
    return str(word.head - sentence.start + 1), _column(word.dep or "dep")


def _column(value: str | None) -> str:
    return unicodedata.normalize("NFC", " ".join((value or "").split())) or "_"
