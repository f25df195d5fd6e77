"""A source as its text and the bounds of its passages, from whatever a retrieval tool hands over."""

import ast
import json
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

from frame_parsing.text.blocks import Block, phrase
from frame_parsing.text.documents import read_blocks
from frame_parsing.text.excerpts import Excerpt
from frame_parsing.text.json_blocks import CONTENT_KEYS, SPEAKER_KEYS
from frame_parsing.text.limits import check_text
from framesem.checking.citations import PASSAGE_WORD
from framesem.checking.sentences import Sentence, sentences_in
from modeling_frames.errors import InputError

_BETWEEN_PASSAGES = "\n\n"
# Prompts put several passages in one string, each after "Passage 2:", "[doc2]" or "[2]".
_PASSAGE_LABEL = re.compile(
    rf"^[ \t]*+(?:{PASSAGE_WORD}[ #\[]*+(\d{{1,3}})\]?(?::|[ \r]*+$)|\[(?:{PASSAGE_WORD} ?)?(\d{{1,3}})\]:?(?!\())",
    re.IGNORECASE | re.MULTILINE,
)
# Text splitters move a chunk's headings into its metadata.
_HEADING_KEY = re.compile(r"title|section|heading|header[ _]?\d?|h[1-6]", re.IGNORECASE)


class Passage(NamedTuple):
    number: int
    start: int
    end: int
    headings: tuple[str, ...] = ()
    speaker: str = ""


@dataclass(frozen=True)
class Source:
    """What a claim is checked against. Evidence is given as offsets into `text`."""

    text: str
    passages: tuple[Passage, ...]

    def sentences(self) -> list[Sentence]:
        """Return the premises: every sentence, item, cell and field, in order, each with its context."""
        return list(self._sentences)

    @cached_property
    def passage_numbers(self) -> frozenset[int]:
        """The numbers that an answer can cite. A source that is one piece has only the number 1."""
        return frozenset([*(passage.number for passage in self.passages), *(one.passage for one in self._sentences)])

    @cached_property
    def _sentences(self) -> list[Sentence]:
        return sentences_in(self.text, [block for passage in self.passages for block in self._blocks(passage)])

    def _blocks(self, passage: Passage) -> list[Block]:
        blocks = read_blocks(Excerpt.of(self.text)[passage.start : passage.end], keep_urls=True)
        for block in blocks:
            block.passage = (len(self.passages) == 1 and block.passage) or passage.number
            block.headings = tuple(dict.fromkeys(passage.headings + block.headings))
            block.speaker = block.speaker or passage.speaker
        return blocks


def read_source(source: object) -> Source:
    """Return a string, a record or a list of passages as a `Source`. Passages are joined by an empty line.

    A passage is a string, or a dict or object with `page_content`, `text` or `content`. Any other dict is a record.
    """
    if isinstance(source, Source):
        return source
    if isinstance(source, Mapping) and "page_content" not in source:
        source = _as_json(source)
    if isinstance(source, str):
        check_text(source, "The source")
        return Source(source, _labelled_passages(source))
    listed = list(source) if isinstance(source, Collection) and not isinstance(source, bytes | Mapping) else None
    texts, passages, start = [], [], 0
    for number, given in enumerate([source] if listed is None else listed, 1):
        texts.append(text := _content(given, f"Passage {number} of the source" if listed else "The source"))
        speaker = next((phrase(name) for key in SPEAKER_KEYS if isinstance(name := _get(given, key), str)), "")
        passages.append(Passage(number, start, start + len(text), _headings(given), speaker))
        start += len(text) + len(_BETWEEN_PASSAGES)
    check_text(text := _BETWEEN_PASSAGES.join(texts), "The source")
    return Source(text, tuple(passages))


def source_text(source: object) -> str:
    """Return the text that the offsets of a source's evidence count in."""
    return read_source(source).text


def passages_in_cell(cell: Any) -> Any:
    """Return the list of passages that was written into a cell as JSON or by Python's `str`, or else the cell."""
    if isinstance(cell, str) and re.match(r"""\s*+\[\s*+(?:["'{]|\]\s*+$|Document\()""", cell):
        check_text(cell, "The source")
        for decode in (json.loads, _python_list):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                passages = decode(cell)
                # A list of records stays JSON, which keeps all their fields.
                return passages if all(isinstance(one, str) or set(one) & {*CONTENT_KEYS} for one in passages) else cell
    return cell


def _python_list(cell: str) -> list[Any]:
    """Decode `str(passages)`. NumPy leaves out the commas, and LangChain writes `Document(page_content=...)`."""
    strings = r"""('(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")(\s++(?=["']))?"""
    tree = ast.parse(
        re.sub(strings, lambda found: found[1] + ("," if found[2] else ""), cell.strip()), mode="eval"
    ).body
    if not isinstance(tree, ast.List):
        raise ValueError("It is no list.")
    return [
        {part.arg: ast.literal_eval(part.value) for part in node.keywords}
        if isinstance(node, ast.Call)
        else ast.literal_eval(node)
        for node in tree.elts
    ]


def _labelled_passages(text: str) -> tuple[Passage, ...]:
    labels = list(_PASSAGE_LABEL.finditer(text))
    numbers = [int(label[1] or label[2]) for label in labels]
    preamble = text[: labels[0].start()].strip() if labels else ""
    # Bare numbers are footnotes if they come after a sentence, or if there is only one.
    are_bare = not any(character.isalpha() for label in labels for character in label[0])
    if not labels or (are_bare and ("." in preamble or len(labels) == 1)):
        return (Passage(1, 0, len(text)),)
    ends = [following.start() for _, following in pairwise(labels)] + [len(text)]
    passages = map(Passage, numbers, (label.end() for label in labels), ends)
    return (Passage(0, 0, labels[0].start()), *passages) if preamble else tuple(passages)


def _content(passage: object, where: str) -> str:
    for text in (passage, *(_get(passage, key) for key in CONTENT_KEYS)):
        if isinstance(text, str):
            return text
    if isinstance(passage, Mapping):
        return _as_json(passage)
    raise InputError(
        f"{where}: A text must be a string, or have page_content, text or content, not {type(passage).__name__}."
    )


def _headings(passage: object) -> tuple[str, ...]:
    metadata = _get(passage, "metadata") or _get(passage, "meta")
    fields = [("title", _get(passage, "title")), *(metadata.items() if isinstance(metadata, Mapping) else ())]
    return tuple(
        phrase(text) for key, text in fields if isinstance(text, str) and text and _HEADING_KEY.fullmatch(str(key))
    )


def _get(passage: object, key: str) -> object:
    return passage.get(key) if isinstance(passage, Mapping) else getattr(passage, key, None)


def _as_json(record: Mapping[Any, Any]) -> str:
    try:
        return json.dumps(dict(record), ensure_ascii=False, default=str)
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"The source has a record that cannot be written as JSON: {error}.") from None
