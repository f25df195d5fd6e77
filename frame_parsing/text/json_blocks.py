"""JSON as a block for each value, labelled by its path.

The `json` module gives no offsets and refuses a chunk that was cut, so it only decodes the escapes here.
JSON Lines and Python's spelling (single quotes, `None`) are read too.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from frame_parsing.text.blocks import MOST_PHRASES, Block, key_width, phrase
from frame_parsing.text.excerpts import Excerpt

CONTENT_KEYS = ("page_content", "text", "content")
SPEAKER_KEYS = ("speaker", "role")

_TOKEN = re.compile(
    r"""\s*+(?:(?P<mark>[][{},]|\Z)|(?:(?P<quote>["'])(?P<string>(?:\\.?|(?!(?P=quote))[^\\\n])*+)(?:(?P=quote)|\Z)"""
    r"""|(?P<bare>[-+]?\d[\d.eE+-]*+|(?i:true|false|null|none|nan|-?infinity)\b|[a-zA-Z]{1,4}\Z))(?P<colon>\s*+:)?)"""
)
_OPENING = re.compile(r"""\s*+(?:[\[{][\s\[{]*+["']|"[^"\n]*+"\s*+:)""")
_ESCAPE = re.compile(r"""(?:\\u[0-9a-fA-F]{4})+|\\x[0-9a-fA-F]{2}|\\["'\\/bfnrt]""")
_NAME_KEY = re.compile(r"(?:^| )(?:name|title)$", re.IGNORECASE)
_ID_KEY = re.compile(r"(?:^| )(?:id|sku|number)$", re.IGNORECASE)
_WORDS = {"true": "yes", "false": "no", "null": "not given", "none": "not given", "nan": "not given"}
_LONGEST_NAME = 60


@dataclass(slots=True)
class _Container:
    """An object or an array. An array's keys are empty."""

    bracket: Excerpt
    entries: list[tuple[str, "_Container | Excerpt"]] = field(default_factory=list)

    def scalars(self) -> dict[str, str]:
        return {key: value.text for key, value in self.entries if key and isinstance(value, Excerpt)}


def json_blocks(text: Excerpt) -> list[Block]:
    """Return the blocks of a JSON text, or none if it is something else."""
    if not _OPENING.match(text.text) or not (root := _parse(text)):
        return []
    if len(root.entries) == 1 and not root.entries[0][0] and isinstance(only := root.entries[0][1], _Container):
        root = only
    if len(root.entries) > 1 and all(not key and _is_passage(value) for key, value in root.entries):
        passages = (_Container(root.bracket, [entry]) for entry in root.entries)
        return [block for number, passage in enumerate(passages, 1) for block in _fields(passage, number)]
    return list(_fields(root, None))


def _parse(text: Excerpt) -> _Container | None:
    """Build the tree without recursion. Brackets need not match, since a chunk may begin and end anywhere."""
    open_containers, key, position = [_Container(text.strip()[:1])], "", 0
    while position < len(text):
        if not (token := _TOKEN.match(text.text, position)):
            return None
        position, mark = token.end(), token["mark"]
        if mark in ("{", "["):
            open_containers[-1].entries.append((key, inner := _Container(text[position - 1 : position])))
            open_containers.append(inner)
        elif mark in ("}", "]") and len(open_containers) > 1:
            open_containers.pop()
        elif mark is None:
            value = text[slice(*token.span("bare" if token["bare"] else "string"))].sub(_ESCAPE, _unescape)
            if token["colon"]:
                key = value.text
                continue
            if token["bare"] and value.text.lower() in _WORDS:
                value = value.rewritten(_WORDS[value.text.lower()])
            open_containers[-1].entries.append((key, value.strip()))
        key = ""
    return open_containers[0]


def _unescape(escape: re.Match[str]) -> str:
    with suppress(ValueError):
        return json.loads('"{}"'.format(escape[0].replace(r"\x", r"\u00")))
    return escape[0][1]


def _is_passage(value: _Container | Excerpt) -> bool:
    if isinstance(value, Excerpt):
        return value.text.endswith((".", "!", "?")) or len(value) > _LONGEST_NAME
    return not value.scalars().keys().isdisjoint(CONTENT_KEYS) and value.scalars().keys().isdisjoint(SPEAKER_KEYS)


def _fields(root: _Container, passage: int | None) -> Iterator[Block]:
    title = next((phrase(text) for key, text in root.scalars().items() if _NAME_KEY.fullmatch(key)), "")
    waiting: list[tuple[_Container, tuple[str, ...], tuple[str, ...]]] = [(root, (), ())]
    while waiting:
        container, path, names = waiting.pop()
        path, scalars, entries = path[-MOST_PHRASES:], container.scalars(), container.entries
        values = [value for key, value in entries if not key and isinstance(value, Excerpt) and not _is_passage(value)]
        if len(values) == len(entries):
            entries = [("", Excerpt.join(values, ", ") or container.bracket.rewritten("none"))]
        speaker = next((phrase(scalars[key]) for key in SPEAKER_KEYS if key in scalars), "")
        records = [_naming_fields(value) for _, value in entries if isinstance(value, _Container)]
        width, names_of_records = key_width(records), iter(records)
        for key, value in entries:
            steps = (*path, *(name for name in names if name != _field_name(key, scalars.get(key, ""))))
            steps += (_key_words(key),) if key and key not in CONTENT_KEYS else ()
            if isinstance(value, _Container):
                # An object in an array has no key, so its first fields name it.
                fields = next(names_of_records)
                is_named = any(map(_NAME_KEY.search, map(_key_words, value.scalars())))
                waiting.append((value, steps, tuple(fields[: is_named if key else width])))
                continue
            block = Block("field", value, 0, container.bracket.starts[0], passage=passage)
            block.headings = (title,) if title and value.text != title else ()
            if speaker and key in CONTENT_KEYS:
                block.kind, block.speaker = "turn", speaker
            elif steps:
                block.labels = (", ".join(steps),)
            yield block


def _naming_fields(record: _Container) -> list[str]:
    """Return a record's short fields as phrases: its name first, then its id, then the rest."""
    fields = [item for item in record.scalars().items() if 0 < len(item[1]) <= _LONGEST_NAME]
    fields.sort(key=lambda item: [not pattern.search(_key_words(item[0])) for pattern in (_NAME_KEY, _ID_KEY)])
    return [_field_name(key, text) for key, text in fields if key not in CONTENT_KEYS]


def _field_name(key: str, text: str) -> str:
    return phrase(text if _NAME_KEY.fullmatch(key) else f"{_key_words(key)} {text}")


def _key_words(key: str) -> str:
    """Spell `shipped_at` and `shippedAt` as "shipped at". "WiFi" stays whole."""
    return phrase(re.sub(r"(?<=[a-z]{2})[A-Z](?=[a-z])", lambda hump: f" {hump[0].lower()}", key).replace("_", " "))
