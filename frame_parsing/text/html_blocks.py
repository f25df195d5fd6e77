"""HTML as blocks. The text between its elements is read as Markdown, so a page may mix the two."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html.parser import HTMLParser
from itertools import accumulate

from frame_parsing.text.blocks import Block, starts_with_header, table_blocks
from frame_parsing.text.excerpts import Excerpt
from frame_parsing.text.markdown_blocks import markdown_blocks, without_markup

_HEADINGS = {"title": 0, "h1": 1, "h2": 2, "h3": 3, "h4": 4, "h5": 5, "h6": 6, "summary": 7, "caption": 7, "dt": 7}
_UNSEEN = "script|style|template|svg|noscript|iframe|del|s|strike"
_INLINE_TAGS = (
    "a|abbr|b|bdi|big|cite|code|em|font|i|img|input|ins|kbd|"
    "label|mark|q|samp|small|span|strong|sub|sup|time|tt|u|var|wbr"
)
_CONTAINERS = (
    "address|article|aside|blockquote|body|center|dd|details|div|dl|fieldset|figure|"
    "footer|form|header|main|nav|p|section"
)
_OTHERS = (
    "br|button|col|colgroup|figcaption|head|hr|html|legend|li|link|meta|ol|option|"
    "picture|pre|select|source|table|tbody|td|textarea|tfoot|th|thead|tr|ul|video"
)
_NAMES = "|".join([*_HEADINGS, _UNSEEN, _INLINE_TAGS, _CONTAINERS, _OTHERS, r"[a-z]++[-:][a-z-]++"])
_ATTRIBUTES = r"""(?:\s++[\w:@.-]++(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s<>"']++))?){0,50}+\s*+/?"""
# Prose that speaks of a tag: "the <script> tag", "use <br> for a break".
_NO_MENTION = r"(?!(?:(?<=\buse )|(?<=\bthe )|(?<=\ban )|(?<=\ba ))<\w++> |</?\w++> (?:tag|element)s?\b)"
# Any other "<" is text, as in "a<b" and "List<String>", and so is a tag in Markdown's code.
_TAG_OR_TEXT = re.compile(
    rf"(?P<tag>(?=<){_NO_MENTION}</?(?:{_NAMES}){_ATTRIBUTES}>|<!--|<(?:!doctype|\?xml)[^<>]*+>)"
    r"|^```(?s:.*?)(?:^```|\Z)|`[^`\n]*+`|<",
    re.IGNORECASE | re.MULTILINE,
)
_SIGN_OF_HTML = re.compile(
    rf"</(?:{_NAMES})>|<(?:br|hr|img|li|td){_ATTRIBUTES}/?>|<!--|\A\s*+<(?:!doctype|html|p>)", re.IGNORECASE
)
_SPACES = re.compile(r"[ \t\r\n]{2,}|[\t\r\n]")
_EMPTY_LINE = re.compile(r"\n[ \t\r]*+\n")
# A cell that spans rows or columns is repeated in each, within these bounds.
_WIDEST_SPAN, _LONGEST_REPEATED = 20, 200
_NOTHING = Excerpt.of("")
_NO_DISPLAY = re.compile(r"display\s*+:\s*+none|visibility\s*+:\s*+hidden", re.IGNORECASE)

_Attributes = dict[str, str | None]


def html_blocks(text: Excerpt, *, keep_urls: bool) -> Iterator[Block]:
    """Yield the blocks of a text that may have HTML in it, without their context."""
    if not _SIGN_OF_HTML.search(text.text):
        return markdown_blocks(text, keep_urls=keep_urls)
    return iter(_Page(text, keep_urls).blocks)


class _Tags(HTMLParser):
    """Lists each tag as its offset, its name ("/p" for an end tag) and its attributes. Text has no name."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.found: list[tuple[int, str, _Attributes]] = []
        self._line_starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
        masked = _TAG_OR_TEXT.sub(lambda found: found["tag"] or found[0].replace("<", " "), text).replace("&#", "&x")
        # A chunk may end inside a comment.
        self.feed(f"{masked}<!---->")

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        line, column = self.getpos()
        self.found.append((self._line_starts[line - 1] + column, tag, dict(attrs)))

    def handle_endtag(self, tag: str) -> None:
        self.handle_starttag(f"/{tag}", [])

    def handle_data(self, data: str) -> None:
        self.handle_starttag("", [])

    def handle_comment(self, data: str) -> None:
        self.handle_starttag("!", [])

    handle_decl = handle_pi = handle_comment  # type: ignore[assignment]


def _visible_tags(text: str) -> Iterator[tuple[int, int, str, _Attributes]]:
    """Yield the start, end, name and attributes of each tag and run of text that is not in a hidden element."""
    tags = _Tags(text).found
    names = {tag for _, tag, _ in tags}
    hidden, depth = "", 0
    ends = [*(start for start, _, _ in tags[1:]), len(text)]
    for (start, tag, attributes), end in zip(tags, ends, strict=False):
        if not depth and (re.fullmatch(_UNSEEN, tag) or (f"/{tag}" in names and _is_hidden(attributes))):
            hidden = tag
        if hidden:
            depth += (tag == hidden) - (tag == f"/{hidden}")
            hidden = hidden if depth else ""
        elif start < min(end, len(text)):
            yield start, end, tag, attributes


def _is_hidden(attributes: _Attributes) -> bool:
    """Return whether an element is hidden for good. A tab or a folded answer, which has a role, can be opened."""
    is_hidden = attributes.get("hidden", "until-found") != "until-found" or _NO_DISPLAY.search(
        attributes.get("style") or ""
    )
    return bool(is_hidden) and attributes.keys().isdisjoint(["role", "aria-labelledby"])


@dataclass
class _Cell:
    is_header: bool
    columns: int
    rows: int
    parts: list[Excerpt] = field(default_factory=list)


class _Page:
    """Gathers text up to each tag that ends a block. Tags need not match, since a chunk may begin and end anywhere."""

    def __init__(self, text: Excerpt, keep_urls: bool) -> None:
        self.blocks: list[Block] = []
        self._keep_urls = keep_urls
        self._parts: list[Excerpt] = []
        self._rows: list[list[_Cell]] = []
        self._lists: list[int] = []
        self._opened, self._containers, self._in_cell, self._in_header = "", 0, False, False
        previous = ""
        for start, end, tag, attributes in _visible_tags(text.text):
            markup = text[start:end]
            if not tag:
                self._parts.append(markup)
            elif tag == "br" or (
                self._in_cell and not re.fullmatch(rf"!|/?(?:{_INLINE_TAGS}|t[dhr]|table|thead|tbody)", tag)
            ):
                self._parts.append(markup.rewritten("\v"))
            elif tag == "img":
                self._parts.append(markup.rewritten(f" {attributes.get('alt') or ''} "))
            elif tag == "sup" and re.match(r"\d[-−\d]", text.text[start - 1 : start] + text.text[end : end + 1]):
                self._parts.append(markup.rewritten("^"))  # or else 10<sup>2</sup> would be 102
            elif tag in ("span", "a", "label") and previous == f"/{tag}":
                self._parts.append(markup.rewritten(" "))
            elif not re.fullmatch(rf"!|/?(?:{_INLINE_TAGS})", tag):
                self._end_block()
                self._follow(tag, attributes, markup.starts[0])
            previous = tag
        self._end_block()
        self._end_table()

    def _follow(self, tag: str, attributes: _Attributes, offset: int) -> None:
        """Update what the next text is inside of."""
        self._in_cell = tag in ("td", "th")
        if self._opened not in _HEADINGS or tag.lstrip("/") in _HEADINGS or not re.fullmatch("/?(?:div|button)", tag):
            self._opened = tag
        if tag in ("table", "/table"):
            self._end_table()
        if tag in ("thead", "/thead", "tbody", "/table"):
            self._in_header = tag == "thead"
        if tag == "tr" or (self._in_cell and not self._rows):
            self._rows.append([])
        if self._in_cell:
            spans = (re.match(r"[1-9]\d?", attributes.get(name) or "") for name in ("colspan", "rowspan"))
            columns, rows = (min(int(span[0]), _WIDEST_SPAN) if span else 1 for span in spans)
            self._rows[-1].append(_Cell(tag == "th" or self._in_header, columns, rows))
        elif tag in ("ul", "ol") or (tag == "li" and not self._lists):
            self._lists.append(offset)
        elif tag in ("/ul", "/ol"):
            del self._lists[-1:]
        elif re.fullmatch(_CONTAINERS, tag.lstrip("/")):
            self._containers = max(0, self._containers + (-1 if tag[0] == "/" else 1))
        # A definition, a caption or an answer that folds away is under its heading only until its element ends.
        if tag in ("/dl", "/details", "/table"):
            self.blocks.append(Block("heading", _NOTHING, _HEADINGS["summary"]))
        if tag in ("footer", "/article", "/main"):
            self.blocks.append(Block("heading", _NOTHING, _HEADINGS["h1"]))

    def _end_block(self) -> None:
        text, self._parts = Excerpt.join(self._parts), []
        if not text.text.strip():
            return
        if self._in_cell:
            self._rows[-1][-1].parts.append(text)
        elif self._opened in _HEADINGS:
            self.blocks.append(Block("heading", self._on_one_line(text), _HEADINGS[self._opened]))
        else:
            # As in CommonMark, an empty line shows that an element holds Markdown, whose line breaks count.
            is_inside = self._opened != "pre" and (self._containers or self._lists)
            if is_inside and (self._opened in ("p", "li") or not _EMPTY_LINE.search(text.text.strip())):
                text = text.sub(_SPACES, " ")
            for block in markdown_blocks(text, len(self._lists), keep_urls=self._keep_urls):
                block.group = self._lists[-1] if self._lists else block.group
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
            is_header = not rows and all(cell.is_header or not cell.parts for cell in cells)
            (headers if is_header else rows).append(
                [row.get(index, _NOTHING) for index in range(max(row, default=-1) + 1)]
            )
        if not headers and starts_with_header(rows):
            headers.append(rows.pop(0))
        self.blocks += table_blocks(headers, rows, len(self._lists))
        self._rows = []

    def _on_one_line(self, text: Excerpt) -> Excerpt:
        return without_markup(text.sub(_SPACES, " "), self._keep_urls).strip()
