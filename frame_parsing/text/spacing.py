"""Normalise the white space of a text, so that invisible differences change no answer."""

import re
from collections.abc import Sequence

from frame_parsing.records import Span
from frame_parsing.text.excerpts import Excerpt

_ZERO_WIDTH = r"[\xad\u180e\u200b\u200c\u200e\u200f\u202a-\u202e\u2060-\u2064\ufeff]"
# The joiner has a meaning between two emoji.
_IDLE_JOINER = r"(?<![\u2190-\u2bff\ufe0f\U0001f000-\U0001faff])\u200d|\u200d(?![\u2190-\u2bff\U0001f000-\U0001faff])"
_NOT_PLAIN = r"(?!(?<=[!-~]) [!-~])"
_GAP = re.compile(rf"{_NOT_PLAIN}(?:\s|{_ZERO_WIDTH}|\u200d)+")
_GAP_IN_LINE = re.compile(rf"{_NOT_PLAIN}(?:[^\S\n\r\v\f\x85\u2028\u2029]|{_ZERO_WIDTH}|{_IDLE_JOINER})+")


def plain_spacing(text: str, *, keep_layout: bool = False) -> str:
    """Return a text with one ordinary space between words, none at its ends, and no zero-width characters.

    `keep_layout` leaves the line breaks, which can end a sentence, and keeps joined emoji whole.
    """
    return (_GAP_IN_LINE if keep_layout else _GAP).sub(_closed, text)


def plain_excerpt(text: Excerpt, *, keep_layout: bool = False) -> Excerpt:
    """Return `plain_spacing` of an excerpt, with its offsets."""
    return text.sub(_GAP_IN_LINE if keep_layout else _GAP, _closed)


def spans_as_given(text: str, plain_spans: Sequence[Span]) -> list[Span]:
    """Return spans of `plain_spacing(text)` as spans of `text`."""
    return list(map(plain_excerpt(Excerpt.of(text)).as_given, plain_spans))


def _closed(gap: re.Match[str]) -> str:
    is_inside = gap.start() > 0 and gap.end() < len(gap.string)
    return " " if is_inside and any(map(str.isspace, gap[0])) else ""
