"""Give each block the context that the blocks before it set: headings, lead-ins and speakers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from frame_parsing.text.blocks import MOST_PHRASES, Block, phrase
from frame_parsing.text.markdown_blocks import LINE_LABEL
from frame_parsing.text.segmentation import ENDS_WITH_STOP, split_sentences, split_words

# Plain text has no marks for its headings. They rank below the marked ones.
_PLAIN_TITLE, _PLAIN_HEADING = 8, 9
_SHORT_LINE_WORDS, _NAME_WORDS = 12, 3
_POINTS_AHEAD = re.compile(r"\b(?:following|follows|below|these)\b|\?$", re.IGNORECASE)
_PERSONAL = re.compile(r"\b(?:I|(?i:me|my|we|you|your|thanks|hello|hi))\b|\?")
_NO_SPEAKER = re.compile(
    r"(?:.|answer|caution|example|important|note|p\.?s\.?|question|re|step|subject|summary|tip|title|warning)(?: \d+)?",
    re.IGNORECASE,
)


def with_context(blocks: Sequence[Block]) -> Iterator[Block]:
    """Yield the blocks that have text, each with its headings, its speaker and the lead-ins of its lists."""
    blocks = list(_with_turns([block for block in blocks if block.content or block.kind == "heading"]))
    headings: dict[int, str] = {}
    lead_ins: dict[int, tuple[Block, str]] = {}  # by the level of the block that leads in
    speaker, previous = "", None
    for index, block in enumerate(blocks):
        if block.kind == "paragraph" and 0 in lead_ins and _continues(lead_ins[0][0], previous, block):
            block.kind, block.level = "item", 1
        elif not speaker and _is_plain_heading(blocks, index):
            block.kind, block.level = (
                "heading",
                _PLAIN_TITLE if _is_plain_heading(blocks, index + 1) else _PLAIN_HEADING,
            )
        if block.kind == "heading":
            headings = {level: text for level, text in headings.items() if level < block.level}
            if block.text and headings.get(0, "").startswith(block.text):
                del headings[0]  # a page's <title> repeats its first heading
            block.headings, lead_ins, speaker = tuple(filter(None, headings.values())), {}, ""
            block.introduces = index + 1 < len(blocks)
            headings[block.level] = phrase(block.text)
        elif block.kind != "label":
            if block.kind == "turn" or (block.kind == "paragraph" and LINE_LABEL.match(block.text)):
                speaker = block.speaker
            is_prose = block.kind in ("paragraph", "item", "turn")
            # A table or a record is on the level of its lead-in, and a list is one deeper.
            depth = block.level + (not is_prose and not (previous and previous.level > block.level))
            lead_ins = {level: found for level, found in lead_ins.items() if level < depth}
            above = tuple(text for _, text in lead_ins.values())[-MOST_PHRASES:]
            for lead_in, _ in lead_ins.values():
                lead_in.introduces = True
            block.headings = (*filter(None, headings.values()), *(() if is_prose else above), *block.headings)
            block.speaker, block.labels = speaker, (*(above if is_prose else ()), *block.labels)
            if (
                is_prose
                and index + 1 < len(blocks)
                and block.level < MOST_PHRASES
                and (text := _lead_in(block, blocks[index + 1]))
            ):
                lead_ins[block.level] = block, text
        previous = previous if block.kind == "label" else block
        if block.content:
            yield block


def _lead_in(block: Block, following: Block) -> str:
    """Return the last sentence of a block if it leads in to what follows, and otherwise nothing."""
    has_colon, is_parent = block.text.endswith((":", "：")), following.level > block.level
    if not (has_colon or is_parent or following.kind in ("label", "cell")):
        return ""
    words = split_words(block.text)
    last = block.text[words[[*split_sentences(block.text, words)][-1].start][0] :] if words else ""
    if block.level and is_parent and (label := LINE_LABEL.match(block.text)) and not has_colon:
        return phrase(label["name"])
    is_open = not ENDS_WITH_STOP.search(last) or last.endswith(("..", "…")) or _POINTS_AHEAD.search(last)
    return phrase(last) if is_open or (block.level and is_parent) else ""


def _continues(lead_in: Block, previous: Block | None, block: Block) -> bool:
    """Return whether a line without a bullet is one of those that a lead-in introduces."""
    if previous is None or not lead_in.text.endswith((":", "：")) or block.text.endswith((":", "：")):
        return False
    if previous is lead_in:
        return block.group == lead_in.group or _is_short(block) or len(lead_in.text.split()) <= _NAME_WORDS
    return previous.kind == "item" and block.group == previous.group and previous.level == 1


def _is_short(block: Block) -> bool:
    return len(block.text.split(maxsplit=_SHORT_LINE_WORDS)) <= _SHORT_LINE_WORDS


def _is_bare_line(block: Block) -> bool:
    """Return whether a block is a short line with no closing punctuation, and no "Key: value"."""
    text = block.text
    is_unfinished = block.kind == "paragraph" and not ENDS_WITH_STOP.search(text) and not text.endswith((",", ";", ":"))
    return (
        is_unfinished
        and _is_short(block)
        and any(map(str.isalpha, text))
        and not (LINE_LABEL.match(text) or re.search(r"[a-z]{3}\. |[!?] ", text))
    )


def _is_plain_heading(blocks: Sequence[Block], index: int) -> bool:
    """Return whether a bare line opens its paragraph or stands over something that is not a bare line."""
    if index + 1 >= len(blocks) or not _is_bare_line(block := blocks[index]) or blocks[index + 1].kind == "heading":
        return False
    following = blocks[index + 1]
    opens_paragraph = not index or blocks[index - 1].group != block.group
    return opens_paragraph or (
        not _is_bare_line(following) and (following.group == block.group or following.kind != "paragraph")
    )


def _with_turns(blocks: Sequence[Block]) -> Iterator[Block]:
    """Split "Ann: Hello." into a label and a turn, if two or more people speak."""
    labels = [LINE_LABEL.match(block.text) if block.kind == "paragraph" else None for block in blocks]
    lines = [label for label in labels if label and not _NO_SPEAKER.fullmatch(label["name"])]
    personal = {label["name"] for label in lines if _PERSONAL.search(label.string, label.end())}
    speakers = personal | {label["name"] for label in lines if ENDS_WITH_STOP.search(label.string)}
    takes_turns = sum(label["name"] in speakers for label in lines) > len(speakers) or len(speakers) <= _NAME_WORDS
    for block, label in zip(blocks, labels, strict=True):
        if personal and len(speakers) > 1 and takes_turns and label and label["name"] in speakers:
            time, name, later_time = label.groups()
            yield Block("label", block.content[: label.end()].strip())
            speaker = f"{name} ({time or later_time})" if time or later_time else name
            yield replace(
                block, kind="turn", content=block.content[label.end() :], group=block.content.starts[0], speaker=speaker
            )
        else:
            yield block
