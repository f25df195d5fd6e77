"""CoNLL-U, the format of Universal Dependencies: https://universaldependencies.org/format.html"""

import re
import reprlib
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.records import Span, Word, sentence_finder
from modeling_frames.errors import InputError

_TEXT_COMMENT = re.compile(r"#\s*text\s*=(.*)", re.DOTALL)
# A word is 3, a multiword token 3-4 and an empty node 3.1.
_ID = re.compile(r"([0-9]{1,9})(?:([-.])([0-9]{1,9}))?")
_NO_SPACE = "SpaceAfter=No"
# CoNLL-U has no escapes, yet UTF-8 cannot hold a lone surrogate, and a terminal obeys a control character.
_UNWRITABLE = re.compile("[\\x00-\\x08\\x0b-\\x1f\\x7f-\\x9f\ud800-\udfff]")


@dataclass(slots=True)
class _Token:
    """A stretch of the text and the forms of the words that it holds: "don't" holds "do" and "n't"."""

    where: str
    form: str
    space_after: bool
    word_count: int
    word_forms: list[str]


def read_conllu(lines: Iterable[str], source: str = "") -> Iterator[Annotation]:
    """One annotation for each sentence. The message of an error starts with `source` and "line N: "."""
    placed = ((f"{source}line {number}", line) for number, line in enumerate(lines, 1))
    for is_blank, block in groupby(placed, key=lambda placed_line: not placed_line[1].strip()):
        if not is_blank and (annotation := _read_sentence(block)):
            yield annotation


def to_conllu(annotation: Annotation, text_id: int | str | None = None) -> str:
    """The words and syntax, each sentence ending in a blank line. With a `text_id`, sentences get a `sent_id`."""
    text = annotation.text
    words = annotation.words or tuple(Word(*match.span()) for match in re.finditer(r"\S+", text))
    lines = []
    for number, sentence in enumerate(_sentence_ranges(annotation, words), 1):
        if text_id is not None:
            lines.append(f"# sent_id = {text_id}-{number}")
        lines += [*_sentence_lines(text, words, sentence), ""]
    return _UNWRITABLE.sub("\ufffd", "".join(line + "\n" for line in lines))


def _read_sentence(block: Iterable[tuple[str, str]]) -> Annotation | None:
    text = ""
    tokens: list[_Token] = []
    rows: list[tuple[str, list[str]]] = []
    for where, line in block:
        if line.startswith("#"):
            if comment := _TEXT_COMMENT.match(line):
                text, text_where = comment[1].strip(), where
            continue
        columns = line.rstrip("\r\n ").split("\t")
        first, separator, last = _read_id(columns, where, len(rows) + 1)
        if separator == ".":
            continue
        if separator or not tokens or len(tokens[-1].word_forms) == tokens[-1].word_count:
            _check_complete(tokens)
            tokens.append(_Token(where, columns[1], _NO_SPACE not in columns[9].split("|"), last - first + 1, []))
        if not separator:
            tokens[-1].word_forms.append(columns[1])
            rows.append((where, columns))
    _check_complete(tokens)
    if not rows:
        if text:
            raise InputError(f'{text_where}: No word lines follow "# text". A blank line ends a sentence.')
        return None
    text = text or "".join(token.form + " " * token.space_after for token in tokens).rstrip()
    spans = _word_spans(text, tokens)
    words = tuple(_read_word(*row, span, len(rows)) for row, span in zip(rows, spans, strict=True))
    return Annotation(text, ((0, len(text)),), words)


def _read_id(columns: list[str], where: str, expected: int) -> tuple[int, str | None, int]:
    if len(columns) < 10 or any(columns[10:]):
        raise InputError(f"{where}: A CoNLL-U word has 10 columns separated by tabs, but this has {len(columns)}.")
    if not (match := _ID.fullmatch(columns[0])):
        raise InputError(f"{where}: The ID must be like 3, 3-4 or 3.1, not {reprlib.repr(columns[0])}.")
    first, separator, last = int(match[1]), match[2], int(match[3] or match[1])
    if separator != "." and not expected == first <= last:
        raise InputError(f"{where}: Expected word {expected}, not {columns[0]}. A blank line ends a sentence.")
    if not columns[1].strip():
        raise InputError(f"{where}: The FORM is empty.")
    return first, separator, last


def _check_complete(tokens: list[_Token]) -> None:
    if tokens and len(tokens[-1].word_forms) < tokens[-1].word_count:
        raise InputError(f"{tokens[-1].where}: Some words of this multiword token are missing.")


def _word_spans(text: str, tokens: list[_Token]) -> list[Span]:
    spans: list[Span] = []
    end = 0
    for token in tokens:
        start = end = _skip_spaces(text, end)
        for part in token.form.split():
            end = _skip_spaces(text, end)
            if not text.startswith(part, end):
                found = reprlib.repr(text[start : start + len(token.form) + 10])
                raise InputError(f'{token.where}: The FORM is {reprlib.repr(token.form)}, but "# text" has {found}.')
            end += len(part)
        spans += _split_token(text, start, end, token.word_forms)
    if text[end:].strip():
        raise InputError(f'{tokens[-1].where}: The words end here, but "# text" goes on: {reprlib.repr(text[end:])}.')
    return spans


def _skip_spaces(text: str, offset: int) -> int:
    return next((place for place in range(offset, len(text)) if not text[place].isspace()), len(text))


def _split_token(text: str, start: int, end: int, forms: list[str]) -> list[Span]:
    # Words that do not spell their token, as "de" and "el" for "del", all get the whole of it.
    if "".join(forms).lower() != text[start:end].lower() or sum(map(len, forms)) != end - start:
        return [(start, end)] * len(forms)
    return list(pairwise(accumulate(map(len, forms), initial=start)))


def _read_word(where: str, columns: list[str], span: Span, word_count: int) -> Word:
    word_id, form, lemma, pos, _, _, head, dep = columns[:8]
    if head != "_" and not (re.fullmatch("[0-9]{1,9}", head) and int(word_id) != int(head) <= word_count):
        raise InputError(f"{where}: The HEAD must be 0 or another of the {word_count} words, not {head!r}.")
    index = None if head == "_" or int(head) == 0 else int(head) - 1
    return Word(*span, index, _given(dep), lemma if form == lemma else _given(lemma), _given(pos))


def _given(column: str) -> str | None:
    return None if column in ("_", "") else column


def _sentence_ranges(annotation: Annotation, words: Sequence[Word]) -> Iterator[range]:
    """The word indices of each sentence. Sentences that an arc joins become one, as a head cannot leave its own."""
    sentence_of = sentence_finder(annotation)
    reach = list(range(len(words)))
    for index, word in enumerate(words):
        if word.head is not None:
            left, right = sorted((index, word.head))
            reach[left] = max(reach[left], right)
    first = furthest = 0
    for index, word in enumerate(words):
        furthest = max(furthest, reach[index])
        is_last = index + 1 == len(words)
        if is_last or (furthest == index and sentence_of(word.start) != sentence_of(words[index + 1].start)):
            yield range(first, index + 1)
            first = index + 1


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
