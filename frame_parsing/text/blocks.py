"""The blocks that every format is read into, and the cells of a table as blocks."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from frame_parsing.text.excerpts import Excerpt

Kind = Literal["paragraph", "heading", "item", "cell", "field", "turn", "code", "label"]

# Context is repeated for each block under it. These bounds keep the cost of that linear.
_LONGEST_PHRASE = 240
MOST_PHRASES = 8
_MOST_KEY_COLUMNS, _LONGEST_ROW_NAME = 3, 160
PLAIN_RANK = 20  # of the headings of plain text, which rank below the marked ones


@dataclass(slots=True)
class Block:
    """A stretch of a document that no sentence runs out of.

    Attributes:
        kind: A "label" is a column's header or a speaker's name, which says nothing by itself.
        content: Its words, without markup.
        level: The rank of a heading.
        group: The offset at which its paragraph, list, row or record starts.
        headings: The headings above it, outermost first.
        speaker: Who says it, in a transcript.
        labels: The lead-ins of its lists, its row and column, or its field's path.
        introduces: Whether its last sentence is in the context of later blocks.
        passage: Its number, if the document is a JSON list of passages.
        indent, marker: The column at which its first line starts, and its bullet or number.
    """

    kind: Kind
    content: Excerpt
    level: int = 0
    group: int = 0
    headings: tuple[str, ...] = ()
    speaker: str = ""
    labels: tuple[str, ...] = ()
    introduces: bool = False
    passage: int | None = None
    indent: int = 0
    marker: str = ""

    @property
    def text(self) -> str:
        return self.content.text


def phrase(text: str) -> str:
    """Return a text as context: on one line, without its closing colon, and with its middle cut if it is very long."""
    if len(text) > _LONGEST_PHRASE:
        text = f"{text[: _LONGEST_PHRASE // 2]} … {text[-_LONGEST_PHRASE // 2 :]}"
    return " ".join(text.split()).rstrip(" :.：")


def key_width(rows: Sequence[Sequence[str]]) -> int:
    """Return how many leading columns it takes to tell the rows apart, or 1 if a few do not."""
    widths = range(1, min(_MOST_KEY_COLUMNS + 1, max(map(len, rows), default=0)))
    return next((width for width in widths if len({tuple(row[:width]) for row in rows}) == len(rows)), 1)


def starts_with_header(rows: Sequence[Sequence[Excerpt]]) -> bool:
    """Guess whether an unmarked first row is a header: it has only words, and one of three columns only figures."""
    figures = [{index for index, cell in enumerate(row) if re.match(r"\W*\d", cell.text)} for row in rows]
    return len(rows) > 1 and len(rows[0]) > 2 and not figures[0] and bool(set.intersection(*figures[1:]))


def table_blocks(headers: Sequence[Sequence[Excerpt]], rows: Sequence[Sequence[Excerpt]]) -> Iterator[Block]:
    """Yield each cell, labelled by its row and column, as in "Plan Pro, Price". A lone cell titles the next rows."""
    if not rows:
        headers, rows = [], headers
    columns: dict[int, str] = {}
    for header in headers:
        for index, cell in enumerate(header):
            if cell and not columns.get(index, "").endswith(name := phrase(cell.text)):
                columns[index] = phrase(f"{columns.get(index, '')} {name}")
            yield Block("label", cell)
    # A column of row numbers names nothing, so the next one is part of each row's name.
    is_numbered = all(len(row) > 2 and row[0].text.rstrip(".") == str(number) for number, row in enumerate(rows, 1))
    width = is_numbered + key_width([[cell.text for cell in row[is_numbered:]] for row in rows])
    title = ""
    for row in filter(any, rows):
        if len(row) == 1 < len(columns):
            title = "" if row[0].text.endswith(".") else phrase(row[0].text)
            yield Block("cell", row[0], group=row[0].starts[0])
            continue
        names = [
            phrase(f"{columns.get(index, '')} {cell.text}") if 0 < len(cell) <= _LONGEST_ROW_NAME else ""
            for index, cell in enumerate(row[:width])
        ]
        group = max(cell.starts[0] for cell in row if cell)
        for index, cell in enumerate(row):
            label = ", ".join(filter(None, [title, *names[:index], columns.get(index)]))
            is_name = index < width and any(row[index + 1 :])
            yield Block("cell", cell, group=group, labels=(label,) if label else (), introduces=is_name)
