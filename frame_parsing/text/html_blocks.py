"""HTML as blocks. The text between its elements is read as Markdown, so a page may mix the two."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from frame_parsing.text.blocks import MOST_PHRASES, PLAIN_RANK, Block, starts_with_header, table_blocks
from frame_parsing.text.excerpts import Excerpt
from frame_parsing.text.markdown_blocks import markdown_blocks, without_markup

_HEADINGS = {"title": 0, "h1": 1, "h2": 2, "h3": 3, "h4": 4, "h5": 5, "h6": 6, "summary": 7}
_HEADINGS |= dict.fromkeys(["caption", "dt"], PLAIN_RANK + 2)
_UNSEEN = "template|svg|noscript|iframe|del|s|strike"
_INLINE_TAGS = (
    "a|abbr|b|bdi|big|cite|code|dfn|em|font|i|img|input|ins|kbd|"
    "label|mark|nobr|q|samp|small|span|strong|sub|sup|time|tt|u|var|wbr"
)
# A heading inside one of these elements ends with it.
_SECTIONS = "article|aside|details|dialog|dl|footer|main|nav|section|table"
_CONTAINERS = "address|blockquote|body|center|dd|div|fieldset|figure|form|header|hgroup|p"
_OTHERS = (
    "audio|br|button|canvas|col|colgroup|figcaption|head|hr|html|legend|li|link|meta|ol|optgroup|option|"
    "picture|pre|select|source|tbody|td|textarea|tfoot|th|thead|tr|ul|video"
)
_NAMES = "|".join([*_HEADINGS, _UNSEEN, _INLINE_TAGS, _SECTIONS, _CONTAINERS, _OTHERS, r"[a-z]++[-:][a-z-]++"])
_ATTRIBUTE = re.compile(r"""([\w:@.#*()\[\]-]++)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s<>"']++)))?""")
_ATTRIBUTES = rf"(?![\w:@.-])(?P<attributes>(?:\s*+{_ATTRIBUTE.pattern}){{0,50}}+)\s*+/?"
# Prose that speaks of a tag: "the <script> tag", "use <br> for a break".
_NO_MENTION = r"(?=<)(?!(?:(?<=\buse )|(?<=\bthe )|(?<=\ban )|(?<=\ba ))<\w++> |</?\w++> (?:tag|element)s?\b)"
# `html.parser` would take "a<b" and "List<String>" for tags. Here they are text, as is a tag in Markdown's code.
_MARKUP = re.compile(
    # What is never read: comments, declarations and the mark of a footnote.
    r"<!--.*?(?:-->|\Z)|<(?:!doctype|\?xml)[^<>]*+>|(?<=[a-z][.,])<sup>\d{1,3}</sup>"
    rf"|{_NO_MENTION}(?:<(?P<tag>/?(?:{_NAMES})){_ATTRIBUTES}>|<(?P<raw>script|style)[\s>].*?(?:</(?P=raw)\s*+>|\Z))"
    rf"""|\A(?=[^<>\n]*=)[^<>\n]*+(?<=["'])>|</?(?:{_NAMES})(?:\s[^<>]{{0,200}}=["'][^<>]*+)?\s*+\Z"""  # cut tags
    r"|(?P<code>^```.*?(?:^```|\Z)|`[^`\n]*+`)",
    re.IGNORECASE | re.MULTILINE | re.DOTALL,
)
_SIGN_OF_HTML = re.compile(
    rf"</(?:{_NAMES}|script|style)>|<(?:br|hr|img|li|td){_ATTRIBUTES}>|<!--|\A\s*+<(?:!doctype|html|p>)", re.IGNORECASE
)
_INLINE_NAME, _TABLE_PART = re.compile(f"/?(?:{_INLINE_TAGS})"), re.compile("/?(?:t[dhr]|table|thead|tbody)")
_SPACES = re.compile(r"[ \t\r\n]{2,}|[\t\r\n]")
_EMPTY_LINE = re.compile(r"\n[ \t\r]*+\n")
# A cell that spans rows or columns is repeated in each, within these bounds.
_WIDEST_SPAN, _LONGEST_REPEATED = 20, 200
_NOTHING = Excerpt.of("")
_NO_DISPLAY = re.compile(
    r"display\s*+:\s*+none|visibility\s*+:\s*+hidden|(?<!\w:)line-through|decoration:line-through", re.IGNORECASE
)

_Attributes = dict[str, str]


def html_blocks(text: Excerpt, *, keep_urls: bool) -> list[Block]:
    """Return the blocks of a text that may have HTML in it, without their context."""
    if not _SIGN_OF_HTML.search(text.text):
        return markdown_blocks(text, keep_urls=keep_urls)
    return _Page(text, keep_urls).blocks


def _visible_tags(text: str) -> Iterator[tuple[int, int, str, _Attributes]]:
    """Yield the start, end, name ("/p" ends one) and attributes of each visible tag. A run of text has no name."""
    tags = [found for found in _MARKUP.finditer(text) if not found["code"]]
    names = [(found["tag"] or "").lower() for found in tags]
    hidden, depth, done, known = "", 0, 0, set(names)
    for found, tag in zip(tags, names, strict=True):
        attributes = {key.lower(): "".join(value) for key, *value in _ATTRIBUTE.findall(found["attributes"] or "")}
        if not depth and done < found.start():
            yield done, found.start(), "", {}
        if not depth and (re.fullmatch(_UNSEEN, tag) or (f"/{tag}" in known and _is_hidden(attributes))):
            hidden = tag
        if hidden:
            depth += (tag == hidden and not found[0].endswith("/>")) - (tag == f"/{hidden}")
            hidden = hidden if depth else ""
        elif tag:
            yield *found.span(), tag, attributes
        done = found.end()
    if not depth:
        yield done, len(text), "", {}


def _is_hidden(attributes: _Attributes) -> bool:
    """Return whether an element is struck out or hidden for good. A tab or a folded answer has a role, and can open."""
    is_hidden = attributes.get("hidden", "until-found") != "until-found"
    look = f"{attributes.get('style')} {attributes.get('class')}"
    return bool(is_hidden or _NO_DISPLAY.search(look)) and attributes.keys().isdisjoint(["role", "aria-labelledby"])


@dataclass
class _Cell:
    is_header: bool
    columns: int
    rows: int
    is_bold: bool  # editors write a header as a first row in bold
    parts: list[Excerpt] = field(default_factory=list)


class _Page:
    """Gathers text up to each tag that ends a block. Tags need not match, since a chunk may begin and end anywhere."""

    def __init__(self, text: Excerpt, keep_urls: bool) -> None:
        self.blocks: list[Block] = []
        self._keep_urls = keep_urls
        self._parts: list[Excerpt] = []
        self._rows: list[list[_Cell]] = []
        self._lists, self._marker = 0, ""
        self._ranks = [PLAIN_RANK]  # of the highest heading in each open section
        self._opened, self._containers, self._in_cell, self._in_header = "", 0, False, False
        previous = ""
        for start, end, tag, attributes in _visible_tags(text.text):
            markup = text[start:end]
            if not tag:
                self._parts.append(markup)
                if self._in_cell and markup.text.strip() and previous not in ("b", "strong"):
                    self._rows[-1][-1].is_bold = False
            elif (
                tag == "sup"
                and self._parts
                and re.match(r"\d[-−\d]", self._parts[-1].text[-1:] + text.text[end : end + 1])
            ):
                self._parts.append(markup.rewritten("^"))  # or else 10<sup>2</sup> would be 102
            elif tag == "br" or (self._in_cell and not (_INLINE_NAME.fullmatch(tag) or _TABLE_PART.fullmatch(tag))):
                self._parts.append(markup.rewritten("\v"))
            elif tag == "img":
                self._parts.append(markup.rewritten(f" {attributes.get('alt', '')} "))
            elif tag in ("span", "a", "label") and previous == f"/{tag}" and not text.text[start - 1].isspace():
                self._parts.append(markup.rewritten(" "))
            elif tag == "code" and previous == "pre":
                self._parts.append(markup.rewritten("```\n"))
            elif not _INLINE_NAME.fullmatch(tag):
                self._end_block()
                self._follow(tag, attributes)
            previous = tag if markup.text.strip() else previous
        self._end_block()
        self._end_table()

    def _follow(self, tag: str, attributes: _Attributes) -> None:
        """Update what the next text is inside of."""
        self._in_cell = tag in ("td", "th")
        if re.fullmatch("/?(?:li|dd|figure|figcaption)", tag):
            self._marker = "" if tag[0] == "/" else "-"
        if self._opened not in _HEADINGS or tag.lstrip("/") in _HEADINGS or not re.fullmatch("/?(?:div|button)", tag):
            self._opened = "summary" if self._opened == "summary" and tag in _HEADINGS else tag
        if tag in ("table", "/table"):
            self._end_table()
        if tag in ("thead", "/thead", "tbody", "/table"):
            self._in_header = tag == "thead"
        if tag == "tr" or (self._in_cell and not self._rows):
            self._rows.append([])
        if self._in_cell:
            spans = (re.match(r"[1-9]\d?", attributes.get(name, "")) for name in ("colspan", "rowspan"))
            columns, rows = (min(int(span[0]), _WIDEST_SPAN) if span else 1 for span in spans)
            self._rows[-1].append(_Cell(tag == "th" or self._in_header, columns, rows, len(self._rows) == 1))
        elif tag in ("ul", "ol", "/ul", "/ol"):
            self._lists = max(0, self._lists + (-1 if tag[0] == "/" else 1))
        elif re.fullmatch(f"/?(?:{_SECTIONS}|{_CONTAINERS})", tag):
            self._containers = max(0, self._containers + (-1 if tag[0] == "/" else 1))
        if re.fullmatch(_SECTIONS, tag):
            self._ranks.append(_HEADINGS["dt"] if tag in ("dl", "table") else PLAIN_RANK)
        elif re.fullmatch(f"/(?:{_SECTIONS})", tag):
            # A heading without words ends those of its rank.
            self.blocks.append(Block("heading", _NOTHING, self._ranks.pop()))
            self._ranks = self._ranks or [PLAIN_RANK]

    def _end_block(self) -> None:
        text, self._parts = Excerpt.join(self._parts), []
        if not text.text.strip():
            return
        if self._in_cell:
            self._rows[-1][-1].parts.append(text)
        elif self._opened in _HEADINGS:
            # A summary within a summary's answer ranks below it.
            depth = min(len(self._ranks), MOST_PHRASES) if self._opened == "summary" else 0
            self._add([Block("heading", self._on_one_line(text), _HEADINGS[self._opened] + depth)])
        else:
            # As in CommonMark, an empty line shows that an element holds Markdown, whose line breaks count.
            is_inside = self._opened != "pre" and (self._containers or self._lists or self._marker)
            if is_inside and (self._opened in ("p", "li") or not _EMPTY_LINE.search(text.text.strip())):
                text = text.sub(_SPACES, " ")
            self._add(markdown_blocks(text, keep_urls=self._keep_urls))

    def _add(self, blocks: Iterable[Block]) -> None:
        for block in blocks:
            if block.kind == "heading":
                self._ranks[-1] = min(self._ranks[-1], block.level or 1)
            elif self._marker and block.kind in ("paragraph", "item"):
                block.kind, block.marker, block.indent = "item", self._marker, 2 * self._lists
            elif self._lists:
                block.indent += 2 * self._lists + 2
            self._marker = ""
            self.blocks.append(block)

    def _end_table(self) -> None:
        headers: list[list[Excerpt]] = []
        rows: list[list[Excerpt]] = []
        spanning: dict[int, dict[int, Excerpt]] = {}
        for number, cells in enumerate(self._rows):
            row, column = spanning.pop(number, {}), 0
            for cell in cells:
                while column in row:
                    column += 1
                content = self._on_one_line(Excerpt.join(cell.parts))
                repeated = content if len(content) <= _LONGEST_REPEATED else _NOTHING
                for below in range(cell.rows):
                    covered = spanning.setdefault(number + below, {}) if below else row
                    covered.update(dict.fromkeys(range(column, column + cell.columns), _NOTHING if below else repeated))
                    covered[column] = repeated
                row[column] = content
            is_title = len(cells) == 1 < cells[0].columns == len(row)
            is_header = sum(map(len, rows[:2])) < 2 and all(
                cell.is_header or cell.is_bold or not cell.parts for cell in cells
            )
            filled = [row.get(index, _NOTHING) for index in range(1 if is_title else max(row, default=-1) + 1)]
            (headers if is_header and not is_title else rows).append(filled)
        if not headers and starts_with_header(rows):
            headers.append(rows.pop(0))
        self._add(table_blocks(headers, rows))
        self._rows = []

    def _on_one_line(self, text: Excerpt) -> Excerpt:
        return without_markup(text.sub(_SPACES, " "), self._keep_urls).strip()
