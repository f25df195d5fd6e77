"""Text that can be cut and rewritten, and still knows where each character came from."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from frame_parsing.records import Span


@dataclass(frozen=True, slots=True)
class Excerpt:
    """Character `i` of `text` stands for `given[starts[i]:ends[i]]`, as "&" does for "&amp;"."""

    text: str
    starts: Sequence[int]
    ends: Sequence[int]

    @classmethod
    def of(cls, given: str) -> "Excerpt":
        return cls(given, range(len(given)), range(1, len(given) + 1))

    @classmethod
    def join(cls, parts: Iterable["Excerpt"], separator: str = "") -> "Excerpt":
        """Join the parts that are not empty. A separator stands for no character of the given text."""
        texts: list[str] = []
        starts: list[int] = []
        ends: list[int] = []
        for part in filter(None, parts):
            between = ends[-1:] * len(separator)
            texts.append(part.text)
            starts += [*between, *part.starts]
            ends += [*between, *part.ends]
        return cls(separator.join(texts), starts, ends)

    def __len__(self) -> int:
        return len(self.text)

    def __getitem__(self, part: slice) -> "Excerpt":
        return Excerpt(self.text[part], self.starts[part], self.ends[part])

    def span(self, start: int = 0, end: int = 0) -> Span:
        """Return the span of the given text that `text[start:end]` stands for; by default, all of `text`."""
        return self.starts[start], self.ends[end - 1]

    def as_given(self, span: Span) -> Span:
        """Like `span`, but an empty span stays empty."""
        start = self.starts[span[0]] if span[0] < len(self) else max(self.ends[-1:], default=0)
        return start, self.ends[span[1] - 1] if span[0] < span[1] else start

    def strip(self) -> "Excerpt":
        return self[len(self.text) - len(self.text.lstrip()) : len(self.text.rstrip())]

    def rewritten(self, text: str) -> "Excerpt":
        """Return other words that stand for the whole of this excerpt."""
        start, end = self.span()
        return Excerpt(text, [start] * len(text), [end] * len(text))

    def split(self, separator: re.Pattern[str]) -> list["Excerpt"]:
        bounds = [0, *(offset for found in separator.finditer(self.text) for offset in found.span()), len(self)]
        return [self[start:end] for start, end in zip(bounds[::2], bounds[1::2], strict=True)]

    def sub(self, pattern: re.Pattern[str], replacement: "str | Callable[[re.Match[str]], str | Excerpt]") -> "Excerpt":
        """Replace each match, as `re.sub` does. The pattern must not match an empty string."""
        parts, done = [], 0
        for found in pattern.finditer(self.text):
            old = self[found.start() : found.end()]
            new = replacement if isinstance(replacement, str) else replacement(found)
            if isinstance(new, str):
                new = old if new == old.text else old.rewritten(new)
            parts += [self[done : found.start()], new]
            done = found.end()
        return Excerpt.join([*parts, self[done:]]) if parts else self
