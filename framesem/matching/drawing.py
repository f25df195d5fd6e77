"""Draw a match's explanation as SVG, after the FMSR paper's Figure 7: each text over its frames, aligned."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from typing import Any

from frame_parsing.drawing.drawing_sentences import printable

_COLUMN, _GAP, _LINE, _MARGIN = 330, 110, 20, 8
_WIDTH = 2 * (_COLUMN + _MARGIN) + _GAP
_LEFTS = {"first": _MARGIN, "second": _MARGIN + _COLUMN + _GAP}
_CHARACTERS = 44
_BAR = 40
_COLOURS = {"agree": "#1f8354", "differ": "#bf5517", "swapped": "#c43f6e", "frame": "#2f6fc4"}
_CAPTION = "Beside each frame is its weight: how much lower the score of {!r} is without it."


def draw_match(result: Mapping[str, Any]) -> str:
    """Draw a result of the pipeline with `explain=True` as SVG. Its ink is `currentColor`, to suit any page."""
    explanation = result["explanation"]
    wrapped = [textwrap.wrap(printable(text), _CHARACTERS, max_lines=6) for text in explanation["texts"]]
    parts = [
        _text(left, _LINE * row, line, 'font-size="14"')
        for left, lines in zip(_LEFTS.values(), wrapped, strict=False)
        for row, line in enumerate(lines, 1)
    ]
    top = _LINE * (1 + max(map(len, wrapped)))
    for kind, *sides in named_differences(explanation):
        parts += _difference(kind, sides, top + _MARGIN)
        top += _LINE + _MARGIN
    is_weighed = has_weights(explanation)
    for row in explanation["frames"]:
        height = _LINE * (1 + len(row["roles"])) + _MARGIN
        parts += _aligned_frames(row, top, height, is_weighed)
        top += height + _MARGIN
    if is_weighed:
        parts.append(_text(_MARGIN, top + _LINE, printable(_CAPTION.format(result["label"])), 'opacity="0.75"'))
    box = f'viewBox="0 0 {_WIDTH} {top + _LINE + _MARGIN}" width="{_WIDTH}" style="max-width:100%"'
    font = 'font-family="Helvetica, Arial, sans-serif" font-size="12" fill="currentColor"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" role="img" {box} {font}>{"".join(parts)}</svg>'


def has_weights(explanation: Mapping[str, Any]) -> bool:
    """Whether any frame moved the score. None does where the model reads only syntax."""
    return any(row[side] and row[side]["weight"] for row in explanation.get("frames", ()) for side in _LEFTS)


def named_differences(explanation: Mapping[str, Any]) -> Iterator[tuple[str, str, str]]:
    """Yield the kind of each difference, and the words of the first text and of the second that show it."""
    for difference in explanation.get("differences", ()):
        sides = []
        for side, text in zip(_LEFTS, explanation["texts"], strict=True):
            phrases = difference[side]
            if difference["kind"] == "swapped_roles" and phrases:
                # The two parties may stand in the same order on both sides. The words between them show the swap.
                sides.append(text[min(one["start"] for one in phrases) : max(one["end"] for one in phrases)])
            else:
                sides.append(" … ".join(phrase["text"] for phrase in phrases) or "-")
        yield difference["kind"].replace("_", " "), sides[0], sides[1]


def _difference(kind: str, sides: Sequence[str], baseline: int) -> Iterator[str]:
    colour = _COLOURS["swapped"]
    yield from _link(baseline + 4, kind, colour)
    for (side, left), whole in zip(_LEFTS.items(), sides, strict=True):
        words = _shortened(whole, _CHARACTERS)
        place, anchor = (left + _COLUMN - _MARGIN, "end") if side == "first" else (left + _MARGIN, "start")
        yield _text(place, baseline + 6, words, f'font-weight="bold" text-anchor="{anchor}" fill="{colour}"')


def _aligned_frames(row: Mapping[str, Any], top: int, height: int, is_weighed: bool) -> Iterator[str]:
    for side, left in _LEFTS.items():
        if frame := row[side]:
            outline = f'rx="5" fill="none" stroke="{_COLOURS["frame"]}"'
            yield f'<rect x="{left}" y="{top}" width="{_COLUMN}" height="{height}" {outline}/>'
            title = _shortened(f"{frame['frame']}: {frame['target']}", _CHARACTERS - 11)
            yield _text(left + _MARGIN, top + _LINE - 2, title, 'font-weight="bold"')
            if is_weighed:
                yield from _weight(frame["weight"], left + _COLUMN - _MARGIN, top + _LINE - 2)
            for number, role in enumerate(row["roles"], 2):
                if filled := role[side]:
                    line = _shortened(f"{filled['role']}: {filled['text']}", _CHARACTERS + 4)
                    yield _text(left + _MARGIN, top + _LINE * number - 2, line)
    if row["first"] and row["second"]:
        is_same = row["first"]["frame"] == row["second"]["frame"]
        yield from _link(top + _LINE, "same frame" if is_same else "related frames", _COLOURS["frame"])
        for number, role in enumerate(row["roles"], 2):
            if role["fillers"] != "alone":
                yield from _link(top + _LINE * number, role["fillers"], _COLOURS[role["fillers"]])


def _weight(weight: float, right: int, baseline: int) -> Iterator[str]:
    length, colour = _BAR * min(abs(weight), 1), _COLOURS["agree" if weight > 0 else "differ"]
    yield f'<rect x="{right - 42 - length:.1f}" y="{baseline - 9}" width="{length:.1f}" height="9" fill="{colour}"/>'
    yield _text(right, baseline, f"{weight:+z.3f}", 'text-anchor="end"')


def _link(height: int, name: str, colour: str) -> Iterator[str]:
    yield f'<path d="M{_MARGIN + _COLUMN} {height - 2}h{_GAP}" stroke="{colour}" stroke-width="2"/>'
    yield _text(_WIDTH // 2, height - 6, name, 'text-anchor="middle" font-size="11"')


def _shortened(text: str, length: int) -> str:
    return printable(text if len(text) <= length else f"{text[: length - 1]}…")


def _text(left: int, baseline: int, text: str, style: str = "") -> str:
    return f'<text x="{left}" y="{baseline}" {style}>{escape(text)}</text>'
