"""Read a document (plain text, Markdown, HTML, JSON or a transcript) into blocks and words, with offsets."""

import re
from collections.abc import Iterator
from dataclasses import replace

from frame_parsing.records import Span
from frame_parsing.text.block_context import with_context
from frame_parsing.text.blocks import Block
from frame_parsing.text.excerpts import Excerpt
from frame_parsing.text.html_blocks import html_blocks
from frame_parsing.text.json_blocks import json_blocks
from frame_parsing.text.segmentation import split_sentences, split_words
from frame_parsing.text.spacing import plain_excerpt

# Most texts are one line of prose, which no parser needs to see.
_PLAIN_LINE = re.compile(r"[^\W\d_](?!\))[^\n\r\v<&*_`~\\\[{|]*")
# A byte-order mark, and the colour codes of a saved log.
_UNPRINTED = re.compile(r"\A\ufeff|\x1b\[[\d;]{0,20}[mK]")
_INNER_LAYOUT = {"field": re.compile(r"\n|</|\*\*"), "cell": re.compile(r"[:.] ?\v")}
# Text without stops is cut into sentences too, since each row of `events` repeats its sentence.
_MOST_WORDS, _MOST_CHARACTERS = 250, 2000


def read_blocks(text: str | Excerpt, *, keep_urls: bool = False) -> list[Block]:
    """Return the blocks of a document in order, each with its context. The format is told from the text.

    `keep_urls` writes a Markdown link as "text (url)" instead of its text alone.
    """
    given = Excerpt.of(text) if isinstance(text, str) else text
    if _PLAIN_LINE.fullmatch(given.text):
        return [Block("paragraph", given.strip(), group=given.starts[0])]
    given = given.sub(_UNPRINTED, "")
    found = with_context(json_blocks(given) or html_blocks(given, keep_urls=keep_urls))
    blocks = [inner for block in found for inner in _with_inner_layout(block, keep_urls)]
    return sorted(blocks, key=lambda block: block.content.starts[0])


def read_words(text: str, *, sentence_per_line: bool = False) -> Iterator[list[tuple[str, Span]]]:
    """Yield each sentence as its words, decoded, with their spans. `sentence_per_line` takes the text as it stands."""
    done = 0
    for content in [Excerpt.of(text)] if sentence_per_line else (block.content for block in read_blocks(text)):
        plain = plain_excerpt(content, keep_layout=True)
        plain_spans = split_words(plain.text)
        spans = [plain.span(*span) for span in plain_spans]
        for sentence in split_sentences(plain.text, plain_spans, one_per_line=sentence_per_line):
            words: list[tuple[str, Span]] = []
            for index in sentence:
                # Words never overlap, though a table's cell may be repeated, and a `null` is read as two words.
                if done <= spans[index][0] < spans[index][1]:
                    if len(words) == _MOST_WORDS or (words and spans[index][1] - words[0][1][0] > _MOST_CHARACTERS):
                        yield words
                        words = []
                    words.append((plain.text[slice(*plain_spans[index])], spans[index]))
                    done = spans[index][1]
            if words:
                yield words


def _with_inner_layout(block: Block, keep_urls: bool) -> Iterator[Block]:
    """Read a JSON string that has paragraphs or markup, or a cell that has a lead-in or prose, as a document."""
    if block.kind not in _INNER_LAYOUT or not _INNER_LAYOUT[block.kind].search(block.text):
        yield block
        return
    for inner in with_context(html_blocks(block.content, keep_urls=keep_urls)):
        yield replace(inner, headings=block.headings + block.labels + inner.headings, passage=block.passage)
