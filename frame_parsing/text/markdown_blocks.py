"""Markdown and plain text as blocks.

markdown-it finds the headings, fences and paragraphs. Its inline and table rules are off, because they give no
offsets and they lose text: the stars of `2*3*4`, the cells past a header's last, a table whose header was cut off.
Its lists and quotations are off too: blocks keep their indents, which also nest YAML, emails and text from a PDF.
"""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from html.entities import html5
from itertools import groupby
from operator import itemgetter

from markdown_it import MarkdownIt

from frame_parsing.text.blocks import Block, Kind, starts_with_header, table_blocks
from frame_parsing.text.excerpts import Excerpt
from frame_parsing.text.json_blocks import json_blocks
from frame_parsing.text.segmentation import ENDS_WITH_STOP, line_ends_sentence
from frame_parsing.text.turns import LINE_LABEL, marked_speaker

_MARKDOWN = MarkdownIt("zero").enable(["fence", "heading", "hr", "lheading"]).disable("inline")
# Page numbers and the timings of captions, which interrupt sentences.
_INTERRUPTION = re.compile(
    r"\AWEBVTT(?:(?!.*-->).*\n)*+(?=.)|</v>|(?<=\n)(?:\r?\n)?[ \t]*+Page \d+ of \d+\s*\n(?=.)"
    r"|^(?:\r?\n)?(?:[\da-f/-]*\d\r?\n)?[\d:]{4,9}[.,]\d{3} --> \d.*\n?",
    re.MULTILINE,
)
# "> 50% of users" is no quotation, unless the line before it is one.
_COMPARED = r"[ \t]{0,3}(?:=|half\b|[-+−~≈]?(?:[A-Z]{0,2}[$€£¥₹₩₽] ?|(?:USD|EUR|GBP) ?)?\.?\d(?!\d?[.)] ))"
_QUOTATION = re.compile(rf"^[ \t]*+>(?!{_COMPARED}).*(?:\n[ \t]*+>.*)*+", re.MULTILINE)
_QUOTE_MARKS = re.compile(r"^[ \t>]++", re.MULTILINE)
# A tick stays in its item, since it says yes or no. Word's bullets are private characters.
_BULLET = re.compile(
    r"[•◦▪‣●○■·➢→\uf0a7\uf0b7]\s*|[-*+–](?:\s+|\Z)|(?:\d{1,2}[.)]|\(?(?:[a-z]|[ivx]{2,4}|\d{1,2})\))\s+|(?=[✓✔✅✗✘❌].)"
)
_LINE_END = re.compile(r"\r\n?|\n")
_EMPTY_LINES = re.compile(r"\n(?:[ \t\r]*+\n)++")
# The HTML reader writes `<br>` as a vertical tab, which ends a line of prose but not a table's row.
_BREAK = re.compile("\v")
_HYPHENATION = re.compile(r"(?<=[a-z]{2})[-\xad]\n(?=[a-z]{2})")
_CELL_BORDERS = {
    "|": re.compile(r"(?<!\\)\||^\+[-=]{2}"),
    "\t": re.compile("\t"),
    "  ": re.compile(r"(?<![ .,:;!?]) {2,}"),
    **{mark: re.compile(rf'{mark}(?=(?:[^"]*+"[^"]*+")*+[^"]*+$)') for mark in ",;"},
}
_LONGEST_CSV_LINE, _MOST_TITLE_LINES = 1000, 4
_JUSTIFIED = re.compile(r"\b(?:a|an|and|for|has|in|is|of|that|the|to|was|with)  ")
_RULE = re.compile(r"[-:|+= \t]*+")
_JSON_START = re.compile(r"""(?:\[\s*+)?\{\s*+["']""")
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|(\w{2,31}));")
_INLINE = re.compile(
    r"(?<!`)(?P<ticks>`{1,2})(?P<code>[^`\n]++)(?P=ticks)(?!')"
    r"|(?<![:\\])\\(?P<escaped>[$#*\[\]<>|_])"
    r"|<(?P<address>https?://[^\s<>]++)>"
    r"|!?\[(?P<link>(?:[^\[\]]|\[[^\[\]]*+\])*+)\]"
    r"\((?P<url>(?=[^\s()]{0,200}[/#.:])(?:[^\s()]|\([^\s()]*+\))++)(?: \"[^\"]*+\")?\)"
    r"|~~[^~\n]++~~"
    r"|(?<![\w*])(?P<stars>\*{1,3})(?P<starred>(?![\s,.)/])[^*]++(?:(?<=\s)\*[^*\s][^*]*+\*[^*]*+){0,5}+)"
    r"(?<!\s)(?P=stars)(?!\d)"
    r"|(?<!\w)(?!__[a-z]+__)(?P<bars>_{1,2})(?P<barred>[^_\s][^_]*+)(?<!\s)(?P=bars)(?!\w)"
)
_MOST_NESTED_MARKUP, _LONGEST_HEADING = 3, 200


def markdown_blocks(text: Excerpt, *, keep_urls: bool) -> list[Block]:
    """Return the blocks of a Markdown or plain text, without their context."""
    text = _without_empty_rows(text.sub(_INTERRUPTION, ""))
    unquoted = _QUOTATION.sub(lambda quote: _QUOTE_MARKS.sub(lambda marks: " " * len(marks[0]), quote[0]), text.text)
    given, lines = text.split(_LINE_END), replace(text, text=unquoted).split(_LINE_END)
    masked = [_as_markdown(line.text) for line in lines]
    tokens = _MARKDOWN.parse("\n".join(masked))
    blocks: list[Block] = []
    for before, token in zip([None, *tokens], tokens, strict=False):
        if not token.map or token.type not in ("inline", "fence"):
            continue
        first, stop = token.map
        if token.type == "fence":
            code = (lines if ">" in given[first].text else given)[first + 1 : stop][: len(token.content.splitlines())]
            indent, found = _indent(lines[first]), _fenced([line.strip() for line in code], token.info, keep_urls)
            blocks += (replace(block, indent=indent) for block in found)
        elif before and before.type == "heading_open" and _is_heading(token.content, before.markup):
            title = lines[first][masked[first].find(token.content) :][: len(token.content)]
            blocks.append(Block("heading", without_markup(title, keep_urls), int(before.tag[1])))
        else:
            blocks += _paragraph(lines[first:stop], keep_urls)
    return blocks


def without_markup(text: Excerpt, keep_urls: bool, depth: int = _MOST_NESTED_MARKUP) -> Excerpt:
    """Remove emphasis, links and struck-out words, and decode entities. `keep_urls` writes a link as "text (url)"."""

    def content(found: re.Match[str]) -> Excerpt | str:
        for name in ("code", "escaped", "address"):
            if found[name]:
                return text[slice(*found.span(name))]
        if not (name := next((name for name in ("link", "starred", "barred") if found[name]), "")):
            return ""
        inner = text[slice(*found.span(name))]
        if name == "link" and inner.text.isdigit():
            return text[found.start(name) - 1 : found.end(name) + 1]  # a citation keeps its brackets
        inner = without_markup(inner, keep_urls, depth - 1) if depth else inner
        if keep_urls and name == "link" and "://" in found["url"] and found["url"] != inner.text and found[0][0] != "!":
            return Excerpt.join([inner, text[found.start("url") - 1 : found.end()]], " ")
        return inner

    plain = text.sub(_INLINE, content)
    return plain.sub(_ENTITY, _decoded) if depth == _MOST_NESTED_MARKUP else plain


def _as_markdown(line: str) -> str:
    """Respell the headings of wikis and reStructuredText, a fence in a list, and "# of seats", for markdown-it."""
    if re.fullmatch(r"={2,6} .* ={2,6}\s*", line):
        return re.sub(r"^=+|={2,6}(?=\s*$)", lambda marks: "#" * len(marks[0]), line)
    line = re.sub(r"^\s*+(?:[-*] |\d\. )?(?=```)|^~{4,}$", lambda marks: "--" * ("~" in marks[0]), line)
    return re.sub(r"#(?= of )|\0", "x", line)


def _is_heading(text: str, marker: str) -> bool:
    """Return whether a text is a heading, and not prose above a rule, or a page that has lost its line breaks."""
    return len(text) <= _LONGEST_HEADING and ("#" in marker or not re.search(r"^[-*] |[|\n]|\.$", text))


def _decoded(entity: re.Match[str]) -> str:
    return html.unescape(entity[0]) if not entity[1] or f"{entity[1]};" in html5 else entity[0]


def _indent(line: Excerpt) -> int:
    return len(line.text[: len(line) - len(line.text.lstrip())].expandtabs(4))


def _fenced(lines: Sequence[Excerpt], language: str, keep_urls: bool) -> list[Block]:
    rows = list(filter(None, lines))
    if fields := json_blocks(Excerpt.join(rows, "\n")):
        return fields
    if language in ("csv", "") and (border := _csv_border([row.text for row in rows])):
        return list(_table(rows, border, keep_urls))
    return [Block("code", row, group=rows[0].starts[0]) for row in rows]


def _paragraph(lines: Sequence[Excerpt], keep_urls: bool) -> Iterator[Block]:
    """Split lines with no empty one among them into prose, tables and JSON."""
    whole, fields = Excerpt.join(lines, "\n"), []
    if (start := _JSON_START.search(whole.text)) and (fields := json_blocks(whole[start.start() :])):
        lines = whole[: start.start()].split(_LINE_END)
    borders = _borders([line.text.strip() for line in lines])
    for border, group in groupby(zip(borders, lines, strict=True), itemgetter(0)):
        run = [line for _, line in group]
        widths = {len(line.strip().split(_CELL_BORDERS[border])) for line in run[:2] if border.isspace()}
        if border and max(widths, default=0) - min(widths, default=0) <= 1:
            cells, indent = _table([line.strip() for line in run], border, keep_urls), min(map(_indent, run))
            yield from (replace(cell, indent=indent) for cell in cells)
        else:
            prose = Excerpt.join(run, "\n").sub(_HYPHENATION, "").sub(_BREAK, "\n")
            yield from _prose(without_markup(prose, keep_urls))
    yield from fields


def _borders(lines: Sequence[str]) -> list[str]:
    """Return what separates the cells of each line. Prose has none, and one bar or tab among prose makes no table."""
    for title in range(_MOST_TITLE_LINES + 1):
        if (border := _csv_border(lines[title:])) and (not title or len(lines) > title + 2):
            return [""] * title + [border] * (len(lines) - title)
    marks = list(map(_border, lines))
    neighbours = zip(["", *marks], [*marks[1:], ""], strict=False)
    return [
        mark if mark in beside or line[:1] == line[-1:] == "|" else ""
        for line, mark, beside in zip(lines, marks, neighbours, strict=False)
    ]


def _border(line: str) -> str:
    if _BULLET.match(line) and not _RULE.fullmatch(line):
        return ""
    # Justified prose has wide gaps too, but after words that end no cell.
    is_aligned = "   " in line and len(_CELL_BORDERS["  "].findall(line)) > 1 and not _JUSTIFIED.search(line)
    return "|" if _CELL_BORDERS["|"].search(line) else "\t" if "\t" in line else "  " * is_aligned


def _csv_border(lines: Sequence[str]) -> str:
    """Return the comma or semicolon of lines that are a header and its rows, and otherwise nothing."""
    for mark in ",;" if len(lines) > 1 else "":
        is_header = mark in lines[0][:-1] and not re.search(
            rf"{mark}(?:[ \d]|[\"'”’](?: |$))|(?:[.:]|{mark}{mark})$|=", lines[0]
        )
        if is_header and not _BULLET.match(lines[0]) and max(map(len, lines)) <= _LONGEST_CSV_LINE:
            *widths, last = (len(_CELL_BORDERS[mark].findall(line)) for line in lines)
            # A chunk may end in the middle of its last row.
            if set(widths) == {last} or (len(set(widths)) == 1 < len(widths) and 0 < last < widths[0]):
                return mark
    return ""


def _without_empty_rows(text: Excerpt) -> Excerpt:
    """Drop the empty lines of a text that is one CSV table, so that the rows after them keep their header."""
    parts = [part.splitlines() for part in _EMPTY_LINES.split(text.text.strip())]
    is_table = _csv_border([line for part in parts for line in part]) and not any(map(_csv_border, parts[1:]))
    return text.sub(_EMPTY_LINES, "\n") if is_table else text


def _table(lines: Sequence[Excerpt], border: str, keep_urls: bool) -> Iterator[Block]:
    rows: list[list[Excerpt]] = []
    header_count = None
    for line in lines:
        if _RULE.fullmatch(line.text) and (len(rows) == 1 or "--" in line.text or "==" in line.text):
            header_count = len(rows) if header_count is None and rows else header_count
            continue
        cells = line[line.text.startswith("|") : len(line) - line.text.endswith("|")].split(_CELL_BORDERS[border])
        cells = [cell[1:-1] if border in ",;" and cell.text.startswith('"') else cell for cell in cells]
        rows.append([without_markup(cell, keep_urls).strip() for cell in cells])
    if border.isspace() and len(rows) > 1 and len(rows[0]) + 1 == len(rows[1]):
        rows[0].insert(0, Excerpt.of(""))  # the empty corner, which was stripped with the line's indent
    if header_count is None:
        # A Markdown table without its rule is a chunk that starts below the header.
        header_count = int(border in ",;" or (not lines[-1].text.startswith("|") and starts_with_header(rows)))
    return table_blocks(rows[:header_count], rows[header_count:])


def _has_label(line: str) -> bool:
    """Return whether a line starts as "Price: $20" does, or is only such a label, as a key of YAML may be."""
    return bool(LINE_LABEL.match(f"{line[:_LONGEST_HEADING]} …"))


def _prose(text: Excerpt) -> list[Block]:
    """Split a paragraph at its headlines, lead-ins, items and turns. Wrapped lines stay joined."""
    lines = [line for line in text.split(_LINE_END) if line.text.strip()]
    found: list[tuple[Block, list[Excerpt]]] = []
    follows_stop, follows_label, is_new, margin = False, False, True, 0
    for given, following in zip(lines, [*(line.text.strip() for line in lines[1:]), ""], strict=False):
        line, indent = given.strip(), _indent(given)
        bullet, speaker = _BULLET.match(line.text), marked_speaker(line.text)
        words = line[bullet.end() if bullet else 0 :]
        is_labelled, has_stop = _has_label(words.text), bool(ENDS_WITH_STOP.search(line.text))
        stands_alone = not has_stop and (
            (line.text.endswith(":") and (not following[:1].islower() or _has_label(following)))
            or bool(speaker and speaker.end() == len(line))
            or line_ends_sentence(line.text, following, opens_sentence=is_new or follows_stop or bool(bullet))
        )
        is_new = is_new or bool(bullet or speaker) or (is_labelled and (follows_stop or follows_label))
        if is_new or (follows_stop and (indent != margin or (stands_alone and not line.text[0].islower()))):
            marker = (bullet[0].strip() or "-") if bullet else ""
            kind: Kind = "item" if bullet else "paragraph"
            found.append((Block(kind, words, group=lines[0].starts[0], indent=indent, marker=marker), []))
        found[-1][1].append(words)
        # A turn that was wrapped ends at the next name.
        follows_label = is_labelled or (_has_label(found[-1][0].text) and following[:1].isupper())
        follows_stop, is_new, margin = has_stop, stands_alone, indent + len(line) - len(words)
    return [replace(block, content=Excerpt.join(parts, "\n")) for block, parts in found]
