"""Give each block the context that the blocks before it set: headings, lead-ins and speakers."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from operator import attrgetter

from frame_parsing.text.blocks import MOST_PHRASES, PLAIN_RANK, Block, phrase
from frame_parsing.text.segmentation import ENDS_WITH_STOP, split_sentences, split_words
from frame_parsing.text.turns import LINE_LABEL, with_turns

_SHORT_LINE_WORDS, _NAME_WORDS, _EMAIL_HEADERS = 12, 3, 6
_ENDING = 100  # characters of a lead-in that are read again for each of its items
_COLONS = (":", "：")
# A whole sentence leads in to a list if it points to it, or if the items would mean the opposite without it.
_POINTS_AHEAD = re.compile(
    r"\b(?:following|follows|below|these|not|never|cannot|avoid|banned|excluded|forbidden|prohibited)\b"
    r"|n['’]t\b|(?:[?…]|\.\.)$",
    re.IGNORECASE,
)
_NAMING_KEY = re.compile(r"(?:\b|_)(?:name|title|id|sku|item|model|order|plan|product)$", re.IGNORECASE)
_UNFINISHED = re.compile(r"(?:\b(?:not|never|cannot|must|should|to|is|are|includes?)|n['’]t)$", re.IGNORECASE)
_PROSE_OR_CODE = re.compile(r"^[a-z]+ [a-z]|[a-z]{3}\. |[!?] |: [a-z\d]|[,;:]$|[{}<=]|://|^\[!|:\d\d:")
_COUNT = re.compile(r"(\d+)|[a-z]+")


def with_context(found: Iterable[Block]) -> list[Block]:
    """Return the blocks that have text, each with its headings, its speaker and the lead-ins of its lists."""
    blocks = list(with_turns([block for block in found if block.content or block.kind == "heading"]))
    _name_records(blocks)
    _add_lead_ins([block for block in blocks if block.kind != "label" and (block.content or block.level <= PLAIN_RANK)])
    for previous, block in pairwise(blocks):
        if block.kind == "item" and block.content:
            block.group = previous.group if previous.kind == "item" else block.content.starts[0]
    _add_headings_and_speakers(blocks)
    return [block for block in blocks if block.content]


def _add_lead_ins(blocks: Sequence[Block]) -> None:
    """Label each item by the sentences that lead in to its lists. A table's lead-in serves as its heading."""
    parents: list[tuple[Block, str]] = []
    for previous, block, following in zip(blocks, blocks[1:], [*blocks[2:], *blocks[-1:]], strict=False):
        if previous.kind in ("paragraph", "item", "turn") and len(parents) < MOST_PHRASES:
            parents.append((previous, ""))
        while parents and not _is_under([parent for parent, _ in parents], previous, block, following):
            parents.pop()
        if parents and parents[-1][0] is previous:
            parents[-1] = (previous, lead_in := _lead_in(previous, block))
            # An item of which only the label is repeated still says something by itself.
            previous.introduces = bool(lead_in) and phrase(previous.text).endswith(lead_in[-_ENDING:])
        if parents and parents[-1][0].marker and not block.marker:
            block.indent = max(block.indent, parents[-1][0].indent + 2)
        for parent, text in reversed(parents):
            block.kind = "item" if block.kind == "paragraph" and (text or parent.marker) else block.kind
            if text and block.kind == "item":
                block.labels = (text, *block.labels)
            elif text:
                block.headings = (text, *block.headings)


def _is_under(parents: Sequence[Block], previous: Block, block: Block, following: Block) -> bool:
    """Return whether a block belongs to the last of the items and sentences that may still lead in to something."""
    parent, has_colon = parents[-1], parents[-1].text.endswith(_COLONS)
    is_indented, is_prose = block.indent > parent.indent + 1, block.kind in ("paragraph", "item")
    # The first line of a paragraph may be indented further than its list or table.
    is_outdented = block.indent < parent.indent - 1 and (parent.kind == "item" or block.kind == "paragraph")
    if block.kind in ("heading", "turn") or is_outdented:
        return False
    if is_indented and (parent.marker or has_colon or block.marker):
        return True
    is_counted = bool(_COUNT.search(parent.marker))
    is_title = is_counted and not ENDS_WITH_STOP.search(parent.text[-_ENDING:])
    if block.marker:
        # People and models leave out the indent of the bullets under "2. Choose a plan".
        styles = {_style(one) for one in parents if one.indent == parent.indent}
        return (is_title or has_colon or not parent.marker) and _style(block) not in styles
    if parent.marker:
        # A line under an item needs no indent, unless it is the title of the next list or the prose after this one.
        goes_on = _style(following) == _style(parent) and (is_counted or ENDS_WITH_STOP.search(block.text))
        is_next_title = block.text.endswith(":") or following.marker == "1."
        return block.group == parent.group and not is_next_title and bool(is_title or goes_on)
    if not is_prose:
        return previous is parent or previous.kind == block.kind
    is_after_lines = previous.kind == "item" and not previous.marker and previous.indent <= parent.indent + 1
    return has_colon and (previous is parent or is_after_lines) and _continues(parent, previous, block)


def _style(item: Block) -> str:
    """Return an item's marker without its count, so that "2." and "3." are alike."""
    return _COUNT.sub(lambda count: "1" if count[1] else "a", item.marker)


def _add_headings_and_speakers(blocks: Sequence[Block]) -> None:
    headings: dict[int, str] = {}
    speaker = ""
    for index, block in enumerate(blocks):
        if block.text.startswith("From: ") and any(
            header.text.startswith("Subject: ") for header in blocks[index : index + _EMAIL_HEADERS]
        ):
            block.kind, block.level = "heading", 1  # says who "I" is, up to the next email
        elif not speaker and not block.introduces and _is_plain_heading(blocks, index):
            block.level = PLAIN_RANK if _is_plain_heading(blocks, index + 1) else PLAIN_RANK + 1
            block.kind = "heading"
        if block.kind in ("heading", "turn", "field") or (block.kind == "paragraph" and LINE_LABEL.match(block.text)):
            speaker = block.speaker
        if block.kind == "heading":
            headings = {level: text for level, text in headings.items() if level < block.level}
            if block.text and headings.get(0, "").startswith(block.text):
                del headings[0]  # a page's <title> repeats its first heading
        block.headings, block.speaker = (*headings.values(), *block.headings), speaker
        if block.kind == "heading" and block.text:
            headings[block.level], block.introduces = phrase(block.text), index + 1 < len(blocks)


def _lead_in(block: Block, following: Block) -> str:
    """Return the closing words of a block if they lead in to what follows, and otherwise nothing."""
    has_colon = block.text.endswith(_COLONS)
    is_parent = block.kind == "item" and (following.marker or following.kind in ("cell", "field", "code"))
    if not (has_colon or is_parent or block.marker or following.marker or following.kind == "cell"):
        return ""
    if _is_bare_line(block) and not _UNFINISHED.search(block.text):
        return ""  # a heading
    if block.marker and not is_parent and ENDS_WITH_STOP.search(block.text):
        return ""  # the item only goes on
    words = split_words(block.text)
    for sentence in [*split_sentences(block.text, words)][:-3:-1]:
        closing = block.text[words[sentence.start][0] :]
        if is_parent:
            label = None if has_colon or _is_short(block) else LINE_LABEL.match(block.text)
            return phrase(label["name"] if label else closing)
        if any(map(str.isalpha, closing)) and (not ENDS_WITH_STOP.search(closing) or _POINTS_AHEAD.search(closing)):
            return phrase(closing)
    return ""


def _continues(lead_in: Block, previous: Block, block: Block) -> bool:
    """Return whether a line without a bullet is one of those that a lead-in introduces."""
    if block.text.endswith(_COLONS):
        return False
    words = lead_in.text[-_ENDING:].split(maxsplit=_NAME_WORDS)
    is_name = len(words) <= _NAME_WORDS and not any(map(str.islower, words))
    if block.group == previous.group or (previous is lead_in and len(words) <= _NAME_WORDS):
        return True
    # In a paragraph of its own, it must be as short as an item, or stand under a name such as "X200:".
    is_listed = previous is lead_in or (previous.group != lead_in.group and not _is_bare_line(block))
    return (is_name and not _is_bare_line(block)) or (is_listed and _is_short(block))


def _is_short(block: Block) -> bool:
    return len(block.text.split(maxsplit=_SHORT_LINE_WORDS)) <= _SHORT_LINE_WORDS


def _is_bare_line(block: Block) -> bool:
    """Return whether a block is a short line of words that is no sentence, no part of one and no "Key: value"."""
    text = block.text
    if block.kind != "paragraph" or not _is_short(block) or not any(map(str.isalpha, text)):
        return False
    return not (ENDS_WITH_STOP.search(text) or _PROSE_OR_CODE.search(text) or LINE_LABEL.match(text))


def _is_plain_heading(blocks: Sequence[Block], index: int) -> bool:
    """Return whether a bare line opens its paragraph or stands over something that is not a bare line."""
    if index + 1 >= len(blocks) or not _is_bare_line(block := blocks[index]):
        return False
    if (following := blocks[index + 1]).kind == "heading":
        return following.level > PLAIN_RANK + 1 and bool(following.content)
    opens_paragraph = not index or blocks[index - 1].group != block.group
    return opens_paragraph or (
        not _is_bare_line(following) and (following.group == block.group or following.kind != "paragraph")
    )


def _name_records(blocks: Sequence[Block]) -> None:
    """Label the "Key: value" lines of a paragraph by the name that opens each record, as in "Model: X200"."""
    for _, lines in groupby(blocks, attrgetter("group")):
        key, name = "", ""
        for number, block in enumerate(lines):
            label = LINE_LABEL.match(block.text) if block.kind == "paragraph" and _is_short(block) else None
            if label and (label["name"] == key or (not number and _NAMING_KEY.search(label["name"]))):
                key, name = label["name"], phrase(f"{label['name']} {block.text[label.end() :]}")
            elif name:
                block.labels = (name, *block.labels)
