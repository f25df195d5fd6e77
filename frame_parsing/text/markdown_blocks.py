"""Markdown and plain text as blocks.

markdown-it finds the headings, lists, quotations and fences. Its inline and table rules are off, because they give no
offsets and they lose text: the stars of `2*3*4`, the cells past a header's last, a table whose header was cut off.
"""

import csv
import html
import re
from collections.abc import Iterator, Sequence
from html.entities import html5
from itertools import groupby
from operator import itemgetter

from markdown_it import MarkdownIt

from frame_parsing.text.blocks import Block, Kind, starts_with_header, table_blocks
from frame_parsing.text.excerpts import Excerpt
from frame_parsing.text.json_blocks import json_blocks
from frame_parsing.text.segmentation import ENDS_WITH_STOP, line_ends_sentence

_TIME = r"[\[(]?((?:[\d/.-]{6,10},? )?\d{1,2}:\d\d(?::\d\d)?(?: ?[AaPp][Mm])?)[\])]?"
# "Price: ", "Sales Agent: ", "[10:02] Ann: " or "Ann (10:02): ".
LINE_LABEL = re.compile(
    rf"(?:{_TIME}[ -]+)?(?P<name>[^\W\d][\w.'’-]{{0,30}}(?: [\w.'’&-]{{1,30}}){{0,3}}(?: \([^\W\d][^()]{{0,40}}\))?)"
    rf"(?: {_TIME})? ?:\s+(?=\S)"
)

_MARKDOWN = MarkdownIt("zero").enable(["blockquote", "fence", "heading", "hr", "lheading", "list"]).disable("inline")
# What only looks like a marker: "> 50% of users", "# of seats", "2024. A good year", and a bare "42."
_FALSE_MARKER = re.compile(
    r">(?=[ \t]{0,3}(?:=|half\b|[-+−~≈]?(?:[A-Z]{0,2}[$€£¥₹₩₽] ?|(?:USD|EUR|GBP) ?)?\.?\d(?!\d?[.)] )))"
    r"|#(?= of )|\d(?=\d\d[.)]|[.)][ \t]*$)",
    re.MULTILINE,
)
_BULLET = re.compile(r"(?:[•◦▪‣●○■·]\s*|(?:[-*+–]|\d{1,2}[.)]|\(?(?:[a-z]|[ivx]{2,4}|\d{1,2})\))\s+)(?=\S)")
_LINE_END = re.compile(r"\r\n?|\n")
# The HTML reader writes `<br>` as a vertical tab, which ends a line of prose but not a table's row.
_BREAK = re.compile("\v")
_CELL_BORDERS = {
    "|": re.compile(r"(?<!\\)\||^\+[-=]{2}"),
    "\t": re.compile("\t"),
    **{mark: re.compile(rf'{mark}(?=(?:[^"]*+"[^"]*+")*+[^"]*+$)') for mark in ",;"},
}
_LONGEST_CSV_LINE, _MOST_TITLE_LINES = 1000, 4
_RULE = re.compile(r"[-:|+= \t]*+")
_JSON_START = re.compile(r"""(?:\[\s*+)?\{\s*+["']""")
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|(\w{2,31}));")
_INLINE = re.compile(
    r"(?<!`)(?P<ticks>`{1,2})(?P<code>[^`\n]++)(?P=ticks)(?!')"
    r"|(?<![:\\])\\(?P<escaped>[$#*\[\]<>|_])"
    r"|<(?P<address>https?://[^\s<>]++)>"
    r"|!?\[(?P<link>(?:[^\[\]]|\[\d+\])*+)\]"
    r"\((?P<url>(?=[^\s()]{0,200}[/#.:])(?:[^\s()]|\([^\s()]*+\))++)(?: \"[^\"]*+\")?\)"
    r"|~~[^~\n]++~~"
    r"|(?<![\w*])(?P<stars>\*{1,3})(?P<starred>(?![\s,.)/])[^*]++(?:(?<=\s)\*[^*\s][^*]*+\*[^*]*+){0,5}+)"
    r"(?<!\s)(?P=stars)(?!\d)"
    r"|(?<!\w)(?!__[a-z]+__)(?P<bars>_{1,2})(?P<barred>[^_\s][^_]*+)(?<!\s)(?P=bars)(?!\w)"
)
_MOST_NESTED_MARKUP = 3
_LONGEST_HEADING = 200


def markdown_blocks(text: Excerpt, level: int = 0, *, keep_urls: bool) -> Iterator[Block]:
    """Yield the blocks of a Markdown or plain text, without their context."""
    lines = _without_empty_rows(text.split(_LINE_END))
    masked = [_FALSE_MARKER.sub("x", line.text).replace("\0", "x") for line in lines]
    tokens = _MARKDOWN.parse("\n".join(masked))
    lists: list[int] = []  # where each open list starts
    done = 0
    for before, token in zip([None, *tokens], tokens, strict=False):
        if token.type.endswith("_list_close"):
            lists.pop()
        elif token.map and token.type.endswith("_list_open"):
            lists.append(lines[token.map[0]].starts[0])
        elif token.map and token.type in ("inline", "fence"):
            (first, stop), depth = token.map, level + len(lists)
            yield from _skipped(lines[done:first], level, keep_urls)
            first, done = first + (token.type == "fence"), stop
            found = []
            for line, mask, content in zip(
                lines[first:stop], masked[first:stop], token.content.split("\n"), strict=False
            ):
                start = mask.rfind(content.strip())
                found.append(line[start : start + len(content.strip())])
            if token.type == "fence":
                code = json_blocks(Excerpt.join(found, "\n"))
                rows = [line for line in found if line and token.info in ("csv", "")]
                if not code and (border := _csv_border([line.text for line in rows])):
                    code = list(_table(rows, border, depth, keep_urls))
                yield from code or (Block("code", line, depth, lines[first - 1].starts[0]) for line in found)
            elif before and before.type == "heading_open" and _is_heading(found, before.markup):
                yield Block("heading", without_markup(found[0], keep_urls), int(before.tag[1]))
            else:
                for block in _paragraph(found, depth, keep_urls):
                    block.group = lists[-1] if block.kind == "item" and lists else block.group
                    yield block
    yield from _skipped(lines[done:], level, keep_urls)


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


def _is_heading(lines: Sequence[Excerpt], marker: str) -> bool:
    """Return whether lines are a heading, and not prose above a rule, or a page that has lost its line breaks."""
    if len(lines) > 1 or len(lines[0]) > _LONGEST_HEADING:
        return False
    return "#" in marker or not (lines[0].text.endswith(".") or "|" in lines[0].text)


def _decoded(entity: re.Match[str]) -> str:
    return html.unescape(entity[0]) if not entity[1] or f"{entity[1]};" in html5 else entity[0]


def _skipped(lines: Sequence[Excerpt], level: int, keep_urls: bool) -> Iterator[Block]:
    """Read the lines that markdown-it gives up on, as it does past twenty levels of nesting."""
    return _paragraph([line.strip() for line in lines if any(map(str.isalnum, line.text))], level, keep_urls)


def _paragraph(lines: Sequence[Excerpt], level: int, keep_urls: bool) -> Iterator[Block]:
    """Split lines with no empty one among them into prose, tables and JSON."""
    whole, fields = Excerpt.join(lines, "\n"), []
    if (start := _JSON_START.search(whole.text)) and (fields := json_blocks(whole[start.start() :])):
        lines = whole[: start.start()].split(_LINE_END)
    for border, group in groupby(zip(_borders([line.text for line in lines]), lines, strict=True), itemgetter(0)):
        run = [line for _, line in group]
        if border and (border != "\t" or abs(run[0].text.count("\t") - run[1].text.count("\t")) <= 1):
            yield from _table(run, border, level, keep_urls)
        else:
            yield from _prose(without_markup(Excerpt.join(run, "\n").sub(_BREAK, "\n"), keep_urls), level)
    yield from fields


def _borders(lines: Sequence[str]) -> list[str]:
    """Return what separates the cells of each line. Prose has none, and one bar or tab among prose makes no table."""
    for title in range(_MOST_TITLE_LINES + 1):
        if (border := _csv_border(lines[title:])) and (not title or len(lines) > title + 2):
            return [""] * title + [border] * (len(lines) - title)
    marks = [
        "|" if _CELL_BORDERS["|"].search(line) else "\t" * ("\t" in line and not _BULLET.match(line)) for line in lines
    ]
    neighbours = zip(["", *marks], [*marks[1:], ""], strict=False)
    return [
        mark if mark in beside or line[:1] == line[-1:] == "|" else ""
        for line, mark, beside in zip(lines, marks, neighbours, strict=False)
    ]


def _csv_border(lines: Sequence[str]) -> str:
    """Return the comma or semicolon of lines that are a header and its rows, and otherwise nothing."""
    for mark in ",;" if len(lines) > 1 else "":
        is_header = mark in lines[0][:-1] and not re.search(
            rf"{mark}(?:[ \d]|[\"'”’](?: |$))|(?:[.:]|{mark}{mark})$|=", lines[0]
        )
        is_short = is_header and max(map(len, lines)) <= _LONGEST_CSV_LINE
        if is_short and len({len(row) for row in csv.reader(lines, delimiter=mark)}) == 1:
            return mark
    return ""


def _without_empty_rows(lines: list[Excerpt]) -> list[Excerpt]:
    """Drop the empty lines of a text that is one CSV table, so that the rows after them keep their header."""
    parts = [[*part] for is_filled, part in groupby(lines, lambda line: bool(line.text.strip())) if is_filled]
    if any(_csv_border([line.text for line in part]) for part in parts[1:]):
        return lines
    filled = [line for part in parts for line in part]
    return filled if _csv_border([line.text for line in filled]) else lines


def _table(lines: Sequence[Excerpt], border: str, level: int, keep_urls: bool) -> Iterator[Block]:
    rows: list[list[Excerpt]] = []
    header_count = None
    for line in lines:
        if _RULE.fullmatch(line.text) and (len(rows) == 1 or "--" in line.text or "==" in line.text):
            header_count = len(rows) if header_count is None and rows else header_count
            continue
        cells = line[line.text.startswith("|") : len(line) - line.text.endswith("|")].split(_CELL_BORDERS[border])
        cells = [cell[1:-1] if border in ",;" and cell.text.startswith('"') else cell for cell in cells]
        rows.append([without_markup(cell, keep_urls).strip() for cell in cells])
    if border == "\t" and len(rows) > 1 and len(rows[0]) + 1 == len(rows[1]):
        rows[0].insert(0, Excerpt.of(""))  # the empty corner, which was stripped with the line's indent
    if header_count is None:
        # A Markdown table without its rule is a chunk that starts below the header.
        header_count = int(border in ",;" or (not lines[-1].text.startswith("|") and starts_with_header(rows)))
    return table_blocks(rows[:header_count], rows[header_count:], level)


def _has_label(line: str) -> bool:
    """Return whether a line starts as "Price: $20" does, or is only such a label, as a key of YAML may be."""
    return bool(LINE_LABEL.match(f"{line} …"))


def _prose(text: Excerpt, level: int) -> Iterator[Block]:
    """Split a paragraph at its headlines, lead-ins, items and turns. Wrapped lines stay joined."""
    lines = [stripped for line in text.split(_LINE_END) if (stripped := line.strip())]
    blocks: list[tuple[Kind, list[Excerpt]]] = []
    follows_stop, follows_label, is_new = False, False, True
    for line, following in zip(lines, [*(line.text for line in lines[1:]), ""], strict=False):
        bullet, is_labelled = _BULLET.match(line.text), _has_label(line.text)
        has_stop = bool(ENDS_WITH_STOP.search(line.text))
        stands_alone = not has_stop and (
            (line.text.endswith(":") and (not following[:1].islower() or _has_label(following)))
            or line_ends_sentence(line.text, following, opens_sentence=is_new or follows_stop or bool(bullet))
        )
        if bullet:
            blocks.append(("item", []))
        elif (
            is_new
            or (is_labelled and (follows_stop or follows_label))
            or (follows_stop and stands_alone and not line.text[0].islower())
        ):
            blocks.append(("paragraph", []))
        blocks[-1][1].append(line[bullet.end() if bullet else 0 :])
        follows_stop, follows_label, is_new = has_stop, is_labelled, stands_alone
    for kind, parts in blocks:
        yield Block("item" if level else kind, Excerpt.join(parts, "\n"), level + (kind == "item"), lines[0].starts[0])
