"""An annotation as HTML with inline SVG: arcs above the words (SS-MRC, Figure 1), nested frames below (FMSR, Figure 1).

Events lie below the frames, under a line of their own.

Ink is `currentColor` and nothing is painted in a background colour, so one drawing suits light and dark pages.
There is no style sheet and no id, which notebooks strip or confuse between cells.
"""

from collections.abc import Iterable, Iterator
from html import escape
from itertools import cycle

from frame_parsing.drawing.drawing_layout import (
    LABEL_SIZE,
    SMALL_SIZE,
    WORD_SIZE,
    Arc,
    Band,
    Box,
    Layout,
    lay_out,
    text_width,
)
from frame_parsing.drawing.drawing_sentences import Sentence, drawable_sentences, printable, quote_pieces
from frame_parsing.records import AnnotationFields

# Each carries white text at a contrast of 4.5 or more, and still shows against a dark page.
_COLOURS = ("#2f6fc4", "#bf5517", "#1f8354", "#8a55c4", "#c43f6e", "#12808c", "#8f7010")
_EVENT_COLOUR = "#65728a"
_FONT = "Helvetica, Arial, 'Liberation Sans', sans-serif"
_MARGIN = 8
_LEVEL_HEIGHT = 19
_CORNER = 7
_ROW_HEIGHT = 30
_BOX_HEIGHT = 20
_BAND_PADDING = 3
_HEADING, _HEADING_HEIGHT = "events", 18

_PAGE_START = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Frames, events and syntax</title>
<style>
body { margin: 1.5rem; }
.framesem + .framesem { margin-top: 1rem; padding-top: 1rem; border-top: 1px solid #8884; }
@media print { svg { max-width: 100% !important; height: auto; } }
</style>
</head>
<body>
"""


def draw_html(annotation: AnnotationFields) -> str:
    """A self-contained HTML fragment with one SVG drawing for each sentence. Scores show under the pointer."""
    drawings = [
        f'<div style="overflow-x:auto;margin:0.5em 0">{_draw_sentence(annotation, sentence)}</div>'
        for sentence in drawable_sentences(annotation)
    ]
    content = "".join(drawings) or f'<p style="opacity:0.7;font-family:{_FONT}">(empty text)</p>'
    return f'<div class="framesem" dir="ltr">{content}</div>'


def html_page(annotations: Iterable[AnnotationFields]) -> Iterator[str]:
    """A complete page in pieces, to be written as UTF-8. It takes one annotation at a time."""
    yield _PAGE_START
    for annotation in annotations:
        yield draw_html(annotation) + "\n"
    yield "</body>\n</html>\n"


def _draw_sentence(annotation: AnnotationFields, sentence: Sentence) -> str:
    layout = lay_out(annotation, sentence)
    arcs_bottom = _MARGIN + max((arc.level * _LEVEL_HEIGHT + 10 for arc in layout.arcs), default=0)
    words_bottom = arcs_bottom + (38 if any(column.tag for column in layout.columns) else 25)
    bands_top = words_bottom + 12
    events_top = bands_top + _height(layout.bands) + _HEADING_HEIGHT
    right = max(layout.columns[-1].left + layout.columns[-1].width, text_width(_HEADING, SMALL_SIZE))
    width = round(right) + 2 * _MARGIN
    height = bands_top + _height(layout.bands) if layout.bands else words_bottom + _MARGIN
    names = dict.fromkeys(band.frame.frame for band in layout.bands)
    colours = dict(zip(names, cycle(_COLOURS)))
    parts = [
        *(_draw_arc(layout, arc, arcs_bottom) for arc in layout.arcs),
        *_draw_words(layout, colours, arcs_bottom + 18),
        *(_draw_band(annotation.text, layout, band, colours[band.frame.frame], bands_top) for band in layout.bands),
    ]
    if layout.event_bands:
        height = events_top + _height(layout.event_bands)
        parts.append(_draw_heading(right, events_top - _HEADING_HEIGHT + 3))
        parts += (
            _draw_band(annotation.text, layout, b, _EVENT_COLOUR, events_top, "event") for b in layout.event_bands
        )
    description = escape(printable(annotation.text[sentence.start : sentence.end]))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="{-_MARGIN} 0 {width} {height}" role="img" aria-label="{description}" font-family="{_FONT}" '
        f'fill="currentColor" text-anchor="middle" style="display:block;max-width:none">{"".join(parts)}</svg>'
    )


def _height(bands: list[Band]) -> int:
    return max((band.row + band.height for band in bands), default=0) * _ROW_HEIGHT


def _draw_heading(right: float, y: float) -> str:
    width = text_width(_HEADING, SMALL_SIZE)
    line = f'<path d="M{min(width + 6, right):.1f} {y}H{right:.1f}" stroke="currentColor" stroke-opacity="0.4"/>'
    return f'<g opacity="0.65">{_text(_HEADING, width / 2, y + 3.5, SMALL_SIZE)}{line}</g>'


def _draw_arc(layout: Layout, arc: Arc, bottom: float) -> str:
    start, end = arc.legs(layout.columns)
    top = bottom - arc.level * _LEVEL_HEIGHT - 4
    if arc.head == arc.dependent:
        line = f"M{end:.1f} {top + 8}V{bottom - 5}"
    else:
        direction = 1 if end > start else -1
        corner = direction * _CORNER
        # The line breaks for its label, as there is no known background colour to cover it with.
        gap = direction * (text_width(arc.label, SMALL_SIZE) / 2 + 2.5) if arc.label else 0
        line = (
            f"M{start:.1f} {bottom}V{top + _CORNER}q0 {-_CORNER} {corner} {-_CORNER}H{arc.label_centre - gap:.1f}"
            f"M{arc.label_centre + gap:.1f} {top}H{end - corner:.1f}q{corner} 0 {corner} {_CORNER}V{bottom - 5}"
        )
    return (
        f'<g class="framesem-arc"><g opacity="0.6"><path d="{line}" fill="none" stroke="currentColor"/>'
        f'<path d="M{end:.1f} {bottom + 1}l-3 -7h6z"/></g>'
        f"{_text(arc.label, arc.label_centre, top + 3.5, SMALL_SIZE, opacity=0.85)}</g>"
    )


def _draw_words(layout: Layout, colours: dict[str, str], baseline: float) -> Iterator[str]:
    """Targets are bold, and underlined in the colour of their frame."""
    targets = {
        index: colours.get(band.frame.frame, _EVENT_COLOUR)
        for band in layout.event_bands + layout.bands
        for box in band.boxes
        if box.element is None
        for index in box.columns
    }
    for index, column in enumerate(layout.columns):
        if index in targets:
            half = text_width(column.text, WORD_SIZE, bold=True) / 2
            paint = f'rx="1" fill="{targets[index]}"'
            yield _rectangle(column.centre - half, baseline + 5, column.centre + half, baseline + 7, paint)
        yield _text(column.text, column.centre, baseline, WORD_SIZE, bold=index in targets)
        if column.tag:
            yield _text(column.tag, column.centre, baseline + 19, SMALL_SIZE - 1.5, opacity=0.65)


def _sides(layout: Layout, columns: range) -> tuple[float, float]:
    first, last = layout.columns[columns[0]], layout.columns[columns[-1]]
    return first.left, last.left + last.width


def _draw_band(text: str, layout: Layout, band: Band, colour: str, bands_top: float, kind: str = "frame") -> str:
    left, right = _sides(layout, band.columns)
    top = bands_top + band.row * _ROW_HEIGHT - _BAND_PADDING
    bottom = top + (band.height - 1) * _ROW_HEIGHT + _BOX_HEIGHT + 2 * _BAND_PADDING
    backdrop = f'rx="7" fill="{colour}" fill-opacity="0.13"'
    parts = [_rectangle(left - _BAND_PADDING, top, right + _BAND_PADDING, bottom, backdrop)]
    for box in band.boxes:
        left, right = _sides(layout, box.columns)
        top = bands_top + (band.row + box.row) * _ROW_HEIGHT
        is_target = box.element is None
        paint = f'rx="4" fill="{colour}" fill-opacity="{1 if is_target else 0.12}" stroke="{colour}"'
        label = _text(box.label, (left + right) / 2, top + 14, LABEL_SIZE, bold=is_target)
        parts.append(
            f'<g class="framesem-{"target" if is_target else "role"}" fill="{"#fff" if is_target else "currentColor"}">'
            f"<title>{escape(_tooltip(text, band, box))}</title>"
            f"{_rectangle(left, top, right, top + _BOX_HEIGHT, paint)}{label}</g>"
        )
    return f'<g class="framesem-{kind}">{"".join(parts)}</g>'


def _tooltip(text: str, band: Band, box: Box) -> str:
    frame, element = band.frame, box.element
    if element is None:
        name, spans, kind, score = frame.frame, frame.target, frame.lexical_unit, frame.score
    else:
        name, spans, kind, score = f"{frame.frame}.{element.role}", element.spans, element.core_type, element.score
    details = ", ".join(filter(None, [kind, None if score is None else f"score {score:.2f}"]))
    return printable(f"{name}: {quote_pieces(text, spans)}" + (f" ({details})" if details else ""))


def _rectangle(left: float, top: float, right: float, bottom: float, paint: str) -> str:
    return f'<rect x="{left:.1f}" y="{top}" width="{right - left:.1f}" height="{bottom - top}" {paint}/>'


def _text(content: str, x: float, y: float, size: float, *, bold: bool = False, opacity: float = 1) -> str:
    style = (' font-weight="bold"' if bold else "") + (f' opacity="{opacity}"' if opacity < 1 else "")
    return f'<text x="{x:.1f}" y="{y}" font-size="{size}"{style}>{escape(content)}</text>'
