"""Draws an annotation as plain text for a terminal."""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import zip_longest

import regex

from frame_parsing.drawing.drawing_sentences import DrawnSentence, drawable_sentences, printable, quote_pieces
from frame_parsing.records import AnnotationFields, Entity, Frame

MIN_WIDTH = 30
_GUTTER = 2
_EMOJI_SELECTOR = "\ufe0f"
# What a reader sees as one character: accents, skin tones and joined emoji stay with their base.
_CLUSTER = regex.compile(r"\X")

TextCell = tuple[int, str]
"""An indent and the text that follows it."""


def draw_text(annotation: AnnotationFields, width: int = 100, *, syntax: bool = False) -> str:
    """Return each sentence, then its frames with their [targets], and under each frame its roles and their fillers.

    They chose cake.

      Choosing    0.98  [chose]
        Cognizer  0.97  They
        Chosen    0.95  cake

    Its events follow in the same form, and the text's entities come last. `syntax` adds a table of the words. No line
    takes more than `width` terminal cells, or `MIN_WIDTH` if that is more.
    """
    width = max(width, MIN_WIDTH)
    blocks = []
    for sentence in drawable_sentences(annotation):
        blocks.append(wrap(printable(annotation.text[sentence.start : sentence.end]), width))
        if sentence.words and (syntax or annotation.layers == ("syntax",)):
            blocks.append(table_lines(_word_rows(annotation, sentence), width))
        for layer, frames in (("frames", sentence.frames), ("events", sentence.events)):
            if frames or layer in annotation.layers:
                rows = [row for frame in frames for row in _frame_rows(annotation.text, frame)]
                blocks.append(table_lines(rows or [[(0, f"(no {layer})")]], width))
    if annotation.entities:
        blocks.append(
            ["Entities", *table_lines([_entity_row(annotation.text, one) for one in annotation.entities], width)]
        )
    return "\n\n".join("\n".join(lines) for lines in blocks) or "(empty text)"


def _frame_rows(text: str, frame: Frame) -> Iterator[list[TextCell]]:
    target = f"[{quote_pieces(text, frame.target)}]" + ("" if frame.elements_known else " (roles not annotated)")
    yield [(0, printable(frame.frame)), _score_cell(frame.score), (0, target)]
    for element in frame.elements:
        yield [(2, printable(element.role)), _score_cell(element.score), (0, quote_pieces(text, element.spans))]


def _entity_row(text: str, entity: Entity) -> list[TextCell]:
    return [(0, printable(entity.name)), (0, " | ".join(printable(text[slice(*span)]) for span in entity.mentions))]


def _score_cell(score: float | None) -> TextCell:
    return 0, "" if score is None else f"{score:.2f}"


def _word_rows(annotation: AnnotationFields, sentence: DrawnSentence) -> list[list[TextCell]]:
    """Return the table of a sentence's words, which are numbered from 1, as in CoNLL-U."""
    numbers = {index: str(number) for number, index in enumerate(sentence.words, start=1)}
    forms = {index: annotation.text[annotation.words[index].start : annotation.words[index].end] for index in numbers}
    rows = []
    for index, number in numbers.items():
        word = annotation.words[index]
        head = "" if word.head is None else f"{numbers[word.head]} {forms[word.head]}"
        rows.append([number, forms[index], word.lemma or "", word.pos or "", head, word.dep or ""])
    titles = ["#", "word", "lemma", "pos", "head", "label"]
    header = [title if any(row[column] for row in rows) else "" for column, title in enumerate(titles)]
    return [[(0, printable(cell)) for cell in row] for row in [header, *rows]]


def table_lines(rows: Sequence[Sequence[TextCell]], width: int) -> list[str]:
    """Lay rows out in aligned columns, without the empty ones. The widest columns wrap until the table fits."""
    columns = [column for column in zip(*rows, strict=True) if any(text for _, text in column)]
    widths = [min(width, max(indent + _cells(text) for indent, text in column)) for column in columns]
    unbroken = [min(width // 3, max(map(_longest_word, column))) for column in columns]
    while sum(widths) + _GUTTER * len(widths) > width:
        widths[max(range(len(widths)), key=lambda index: (widths[index] > unbroken[index], widths[index]))] -= 1
    lines = []
    for row in zip(*columns, strict=True):
        wrapped = [
            [" " * indent + line for line in wrap(text, room - indent)]
            for (indent, text), room in zip(row, widths, strict=True)
        ]
        for parts in zip_longest(*wrapped, fillvalue=""):
            padded = (part + " " * (room - _cells(part)) for part, room in zip(parts, widths, strict=True))
            lines.append("".join(" " * _GUTTER + part for part in padded).rstrip())
    return lines


def _longest_word(cell: TextCell) -> int:
    return cell[0] + max(map(_cells, cell[1].split()), default=0)


def wrap(text: str, width: int) -> list[str]:
    """Wrap like `textwrap.wrap`, but count terminal cells and not characters."""
    lines, used = [""], 0
    for word in text.split():
        # A word too long for any line, such as a URL or a Chinese sentence, breaks between its characters.
        pieces = [word] if _cells(word) <= width else _CLUSTER.findall(word)
        for position, piece in enumerate(pieces):
            addition = " " + piece if position == 0 and lines[-1] else piece
            if lines[-1] and used + _cells(addition) > width:
                lines.append(piece)
                used = _cells(piece)
            else:
                lines[-1] += addition
                used += _cells(addition)
    return lines


def _cells(text: str) -> int:
    return len(text) if text.isascii() else sum(map(_cluster_cells, _CLUSTER.findall(text)))


def _cluster_cells(cluster: str) -> int:
    if unicodedata.category(cluster[0]) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(cluster[0]) in "WF" or _EMOJI_SELECTOR in cluster else 1
