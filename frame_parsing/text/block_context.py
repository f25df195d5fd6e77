"""Give each block the context that the blocks before it set: headings, lead-ins and speakers."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from operator import attrgetter

from frame_parsing.text.blocks import MOST_PHRASES, Block, phrase
from frame_parsing.text.markdown_blocks import LINE_LABEL
from frame_parsing.text.segmentation import ENDS_WITH_STOP, split_sentences, split_words

# Plain text has no marks for its headings. They rank below the marked ones.
_PLAIN_TITLE, _PLAIN_HEADING = 8, 9
_SHORT_LINE_WORDS, _NAME_WORDS = 12, 3
_COLONS = (":", "：")
# A whole sentence leads in to a list if it points to it, or if the items would mean the opposite without it.
_POINTS_AHEAD = re.compile(
    r"\b(?:following|follows|below|these|not|never|cannot|avoid|banned|excluded|forbidden|prohibited)\b"
    r"|n['’]t\b|(?:[?…]|\.\.)$",
    re.IGNORECASE,
)
_NAMING_KEY = re.compile(r"(?:\b|_)(?:name|title|id|sku|item|model|order|plan|product)$", re.IGNORECASE)
_UNFINISHED = re.compile(r"(?:\b(?:not|never|cannot|must|should|to|is|are|includes?)|n['’]t)$", re.IGNORECASE)
_PROSE_OR_CODE = re.compile(r"^[a-z]+ [a-z]|[a-z]{3}\. |[!?] |[,;:]$|[{}<=]")
_FIRST_PERSON = re.compile(r"\b(?:i|me|my)\b(?!\.e)", re.IGNORECASE)
_PERSONAL = re.compile(r"\b(?:i|me|my|we|you|your|thanks|hello|hi)\b(?!\.e)|\?", re.IGNORECASE)
_NO_SPEAKER = re.compile(
    r"(?:.|answer|caution|example|important|note|p\.?s\.?|question|re|step|subject|summary|tip|title|warning)(?: \d+)?",
    re.IGNORECASE,
)


def with_context(found: Iterable[Block]) -> list[Block]:
    """Return the blocks that have text, each with its headings, its speaker and the lead-ins of its lists."""
    blocks = list(_with_turns([block for block in found if block.content or block.kind == "heading"]))
    _name_records(blocks)
    _add_lead_ins(blocks)
    _add_headings_and_speakers(blocks)
    return [block for block in blocks if block.content]


def _add_lead_ins(blocks: Sequence[Block]) -> None:
    """Label each item by the sentences that lead in to its lists. A table's lead-in serves as its heading."""
    lead_ins: list[tuple[Block, str]] = []
    has_bullets = False
    blocks = [block for block in blocks if block.kind != "label"]
    for previous, block, following in zip([None, *blocks], blocks, [*blocks[1:], None], strict=False):
        if block.kind != "paragraph":
            has_bullets = block.kind != "turn"
        elif previous and lead_ins and not has_bullets and _continues(lead_ins[0][0], previous, block):
            block.kind, block.level = "item", 1
        else:
            has_bullets = False
        # A list is one level deeper than its lead-in, and a table or a record is on the same level.
        is_data = block.kind in ("cell", "field", "code")
        depth = (
            0
            if block.kind == "heading"
            else block.level + (is_data and not (previous and previous.level > block.level))
        )
        lead_ins = [(lead_in, text) for lead_in, text in lead_ins if lead_in.level < depth]
        for lead_in, text in reversed(lead_ins):
            lead_in.introduces = True
            if is_data:
                block.headings = (text, *block.headings)
            else:
                block.labels = (text, *block.labels)
        if following and block.kind in ("paragraph", "item", "turn") and len(lead_ins) < MOST_PHRASES:
            lead_ins += [(block, text)] if (text := _lead_in(block, following)) else []


def _add_headings_and_speakers(blocks: Sequence[Block]) -> None:
    headings: dict[int, str] = {}
    speaker = ""
    for index, block in enumerate(blocks):
        if not speaker and not block.introduces and _is_plain_heading(blocks, index):
            block.level = _PLAIN_TITLE if _is_plain_heading(blocks, index + 1) else _PLAIN_HEADING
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
    is_parent = following.kind != "heading" and following.level > block.level
    if not (has_colon or is_parent or following.kind == "cell"):
        return ""
    if _is_bare_line(block) and not _UNFINISHED.search(block.text):
        return ""  # a heading
    words = split_words(block.text)
    for sentence in [*split_sentences(block.text, words)][:-3:-1]:
        closing = block.text[words[sentence.start][0] :]
        if block.level and is_parent:
            label = None if has_colon else LINE_LABEL.match(block.text)
            return phrase(label["name"] if label else closing)
        if any(map(str.isalpha, closing)) and (not ENDS_WITH_STOP.search(closing) or _POINTS_AHEAD.search(closing)):
            return phrase(closing)
    return ""


def _continues(lead_in: Block, previous: Block, block: Block) -> bool:
    """Return whether a line without a bullet is one of those that a lead-in introduces."""
    if not lead_in.text.endswith(_COLONS) or block.text.endswith(_COLONS):
        return False
    words = lead_in.text.split(maxsplit=_NAME_WORDS)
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
    if index + 1 >= len(blocks) or not _is_bare_line(block := blocks[index]) or blocks[index + 1].kind == "heading":
        return False
    following = blocks[index + 1]
    opens_paragraph = not index or blocks[index - 1].group != block.group
    return opens_paragraph or (
        not _is_bare_line(following) and (following.group == block.group or following.kind != "paragraph")
    )


def _name_records(blocks: Sequence[Block]) -> None:
    """Label the "Key: value" lines of a paragraph by the first, if that is a name, as in "Model: X200"."""
    for _, (first, *others) in groupby(blocks, attrgetter("group")):
        label = LINE_LABEL.match(first.text) if first.kind == "paragraph" and _is_short(first) else None
        if label and _NAMING_KEY.search(label["name"]):
            name = phrase(f"{label['name']} {first.text[label.end() :]}")
            for block in others:
                block.labels = (name, *block.labels)


def _with_turns(blocks: Sequence[Block]) -> Iterator[Block]:
    """Split "Ann: Hello." into a label and a turn, if two or more people speak."""
    labels = [LINE_LABEL.match(block.text) if block.kind == "paragraph" else None for block in blocks]
    lines = [label for label in labels if label and not _NO_SPEAKER.fullmatch(label["name"])]
    spoken = [line for line in lines if _PERSONAL.search(line.string, line.end()) or ENDS_WITH_STOP.search(line.string)]
    speakers = {line["name"] for line in spoken}
    # "Shipping: We take two days." is no turn. In a transcript somebody says "I", or speaks again.
    pronoun = _PERSONAL if len(spoken) > len(speakers) else _FIRST_PERSON
    is_transcript = len(speakers) > 1 and any(pronoun.search(line.string, line.end()) for line in spoken)
    for block, label in zip(blocks, labels, strict=True):
        if is_transcript and label and label["name"] in speakers:
            time, name, later_time = label.groups()
            yield Block("label", block.content[: label.end()].strip())
            speaker = f"{name} ({time or later_time})" if time or later_time else name
            yield replace(
                block, kind="turn", content=block.content[label.end() :], group=block.content.starts[0], speaker=speaker
            )
        else:
            yield block
