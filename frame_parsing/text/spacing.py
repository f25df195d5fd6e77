"""One spelling for the white space of a text, so that what nobody can see changes no answer."""

import re
from collections.abc import Sequence

from frame_parsing.records import Span

_ZERO_WIDTH = re.compile("[\xad\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2064\ufeff]")


def plain_spacing(text: str) -> str:
    """Without zero-width characters, with one ordinary space between words, and with none at the ends."""
    return " ".join(_ZERO_WIDTH.sub("", text).split())


def spans_as_given(text: str, plain_spans: Sequence[Span]) -> list[Span]:
    """Spans of `plain_spacing(text)`, as spans of `text`."""
    if plain_spacing(text) == text:
        return list(plain_spans)
    places: list[int] = []
    for place, character in enumerate(text):
        is_spare = character.isspace() and (not places or text[places[-1]].isspace())
        if not is_spare and not _ZERO_WIDTH.match(character):
            places.append(place)
    places.append(len(text))
    return [(places[start], places[end - 1] + 1 if end > start else places[start]) for start, end in plain_spans]
