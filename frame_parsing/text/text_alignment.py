"""Map offsets between two spellings of one text, such as "(See it.)" and "-LRB- See it . -RRB-"."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from functools import lru_cache

from frame_parsing.records import Span

_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_PLAIN_FORMS = {
    **_BRACKETS,
    **{name.lower(): bracket for name, bracket in _BRACKETS.items()},
    **dict.fromkeys('"“”„«»', "''"),
    **dict.fromkeys("`‘’‚‹›", "'"),
    **dict.fromkeys("–—―", "--"),
    "\\/": "/",
    "\\*": "*",
}
_SYMBOL = re.compile("|".join(re.escape(form) for form in _PLAIN_FORMS if len(form) > 1) + r"|\S")


def skeleton(text: str) -> str:
    """Return what tokenising keeps: the text without spaces, with one form of each quote, dash and bracket."""
    return "".join(map(_plain_form, _SYMBOL.findall(text)))


class Spelling:
    """A text, and where in it each character of its skeleton comes from."""

    def __init__(self, text: str) -> None:
        origins = [symbol.span() for symbol in _SYMBOL.finditer(text) for _ in _plain_form(symbol[0])]
        self.text = text
        self.skeleton = skeleton(text)
        self._starts = [start for start, _ in origins]
        self._ends = [end for _, end in origins]

    def to_skeleton(self, span: Span) -> Span:
        """Return the part of the skeleton that a span of the text gives. If it gives none, the character before it."""
        end = max(bisect_left(self._starts, span[1]), 1)
        return min(bisect_right(self._ends, span[0]), end - 1), end

    def to_text(self, span: Span) -> Span:
        """Return the part of the text that gives a span of the skeleton."""
        return self._starts[span[0]], self._ends[span[1] - 1]

    def spaces(self) -> set[int]:
        """Return the offsets in the skeleton at which the text has a space."""
        return {at for at in range(1, len(self.skeleton)) if self._ends[at - 1] < self._starts[at]}

    def word_edges(self) -> list[int]:
        """Return the offsets in the skeleton, after its start, that are not inside a word."""
        spaces, size = self.spaces(), len(self.skeleton)
        return [at for at in range(1, size) if at in spaces or not self.skeleton[at - 1 : at + 1].isalnum()] + [size]


@lru_cache(maxsize=4096)
def _plain_form(symbol: str) -> str:
    if symbol in _PLAIN_FORMS:
        return _PLAIN_FORMS[symbol]
    # Tokenisers drop invisible characters, and spell out "…" and "½" as NFKD does.
    if unicodedata.category(symbol) in ("Cc", "Cf"):
        return ""
    return unicodedata.normalize("NFKD", symbol).replace(" ", "").replace("\N{FRACTION SLASH}", "/")
