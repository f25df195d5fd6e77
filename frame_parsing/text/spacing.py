"""Normalise the white space of a text, so that invisible differences change no answer."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from frame_parsing.records import Span

_ZERO_WIDTH = r"[\xad\u180e\u200b\u200c\u200e\u200f\u202a-\u202e\u2060-\u2064\ufeff]"
# The joiner has a meaning between two emoji.
_IDLE_JOINER = r"(?<![\u2190-\u2bff\ufe0f\U0001f000-\U0001faff])\u200d|\u200d(?![\u2190-\u2bff\U0001f000-\U0001faff])"
_NOT_PLAIN = r"(?!(?<=[!-~]) [!-~])"
_GAP = re.compile(rf"{_NOT_PLAIN}(?:\s|{_ZERO_WIDTH}|\u200d)+")
_GAP_IN_LINE = re.compile(rf"{_NOT_PLAIN}(?:[^\S\n\r\v\f\x85\u2028\u2029]|{_ZERO_WIDTH}|{_IDLE_JOINER})+")


class PlainSpacing:
    """A text with one ordinary space between words, none at its ends, and no zero-width characters.

    `keep_layout` leaves the line breaks, which can end a sentence, and keeps joined emoji whole.
    """

    def __init__(self, given: str, *, keep_layout: bool = False) -> None:
        # From each of these offsets of the plain text on, the given text is so many characters ahead.
        self._offsets, self._shifts = [0], [0]
        self.text = (_GAP_IN_LINE if keep_layout else _GAP).sub(self._close, given)

    def as_given(self, spans: Sequence[Span]) -> list[Span]:
        """Return spans of `text` as spans of the text that was given."""
        if not self._shifts[-1]:
            return list(spans)
        return [
            (self._place(start), self._place(end - 1) + 1 if end > start else self._place(start))
            for start, end in spans
        ]

    def _place(self, offset: int) -> int:
        return offset + self._shifts[bisect_right(self._offsets, offset) - 1]

    def _close(self, gap: re.Match[str]) -> str:
        is_inside = gap.start() > 0 and gap.end() < len(gap.string)
        kept = " " if is_inside and any(map(str.isspace, gap[0])) else ""
        self._shifts.append(self._shifts[-1] + len(gap[0]) - len(kept))
        self._offsets.append(gap.end() - self._shifts[-1])
        return kept


def plain_spacing(text: str) -> str:
    return PlainSpacing(text).text


def spans_as_given(text: str, plain_spans: Sequence[Span]) -> list[Span]:
    """Return spans of `plain_spacing(text)` as spans of `text`."""
    return PlainSpacing(text).as_given(plain_spans)
