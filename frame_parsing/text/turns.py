"""Find the speakers of a transcript, and the labels that open a line."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from frame_parsing.text.blocks import Block
from frame_parsing.text.segmentation import ENDS_WITH_STOP

_TIME = r"[\[(]?((?:[\d/.-]{6,10},? )?\d{1,2}:\d\d(?::\d\d)?(?: ?[AaPp][Mm])?)[\])]?"
_CAPITALISED = r"[A-Z][\w.'’&-]{0,30}+(?:,? [A-Z\d][\w.'’&-]{0,30}+(?!:\d)){0,4}"
# "Price: ", "Sales Agent: ", "Ann Lee, CFO: ", "[10:02] Ann: " or "Ann (10:02): ".
LINE_LABEL = re.compile(
    rf"(?:{_TIME}[ -]+)?(?P<name>[^\W\d][\w.'’/–-]{{0,30}}(?: [\w.'’&-]{{1,30}}){{0,3}}"
    rf"(?: \([^\W\d][^()]{{0,40}}\)|(?:,| --) {_CAPITALISED})?)(?: {_TIME})? ?:\s+(?=\S)"
)
# "<v Ann>" in WebVTT, "[10:02] <ann>" in IRC and "10:02 From Ann to Everyone:" in Zoom can only be speakers.
_VOICE = re.compile(
    rf"(?:<v(?:\.\S{{1,30}})? |{_TIME} (?:<|From ))(?P<name>[^<>:\n]{{1,40}}?)(?:>| to [^:\n]{{1,40}}:)\s*"
)
# "Ann Lee  10:02" on a line of its own, as Slack, Teams and Otter write it.
_HEADER = re.compile(rf"\[?(?P<name>{_CAPITALISED})\]?[ \t]+{_TIME}\Z")
_FIRST_PERSON = re.compile(r"\b(?:i|me|my)\b(?!\.e)", re.IGNORECASE)
_PERSONAL = re.compile(r"\b(?:i|me|my|we|you|your|thanks|hello|hi)\b(?!\.e)|\?", re.IGNORECASE)
_NO_SPEAKER = re.compile(
    r"(?:.|answer|caution|example|important|note|p\.?s\.?|question|re|step|subject|summary|tip|title|warning)(?: \d+)?",
    re.IGNORECASE,
)


def marked_speaker(line: str) -> re.Match[str] | None:
    """Match a speaker's name that is marked by more than a colon."""
    return _VOICE.match(line) or _HEADER.match(line)


def with_turns(blocks: Sequence[Block]) -> Iterator[Block]:
    """Split "Ann: Hello." into a label and a turn, if the blocks are a transcript."""
    labels = [
        (marked_speaker(block.text) or LINE_LABEL.match(block.text)) if block.kind == "paragraph" else None
        for block in blocks
    ]
    lines = [label for label in labels if label and not _NO_SPEAKER.fullmatch(label["name"])]
    spoken = [line for line in lines if _PERSONAL.search(line.string, line.end()) or ENDS_WITH_STOP.search(line.string)]
    said = [line.string[line.end() :] for line in spoken]
    if headers := [line for line in lines if line.re is _HEADER]:
        spoken, said = spoken + headers, [block.text for block in blocks]
    speakers = {line["name"] for line in spoken}
    # "Shipping: We take two days." is no turn. In a transcript somebody says "I", or speaks again.
    pronoun = _PERSONAL if len(spoken) > len(speakers) else _FIRST_PERSON
    is_transcript = len(speakers) > 1 and any(map(pronoun.search, said))
    for block, label in zip(blocks, labels, strict=True):
        if label and (label.re is _VOICE or (is_transcript and label["name"] in speakers)):
            time = next((part for part in label.groups() if part and part != label["name"]), "")
            speaker, words = f"{label['name']} ({time})" if time else label["name"], block.content[label.end() :]
            yield Block("label", block.content[: label.end()].strip())
            yield replace(block, kind="turn", content=words, group=block.content.starts[0], speaker=speaker)
        else:
            yield block
