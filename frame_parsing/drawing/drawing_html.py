"""Draws an annotation as HTML: arcs above the words (SS-MRC, Figure 1), and nested frames below (FMSR, Figure 1).

Each word carries its own slice of the arcs above it and of the boxes below it, so a sentence wraps as text does.
Ink is `currentColor` and nothing is painted in a background colour, so one drawing suits light and dark pages.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from html import escape
from itertools import cycle
from textwrap import shorten

from frame_parsing.drawing.drawing_layout import Band, Box, Column, frame_bands, word_columns
from frame_parsing.drawing.drawing_sentences import DrawnSentence, drawable_sentences, printable, quote_pieces
from frame_parsing.lexicon.lexicon import BUNDLED, Lexicon
from frame_parsing.lexicon.rolesets import Rolesets
from frame_parsing.records import AnnotationFields

# Each carries white text at a contrast of 4.5 or more, and still shows against a dark page.
_COLOURS = ("#2f6fc4", "#bf5517", "#1f8354", "#8a55c4", "#c43f6e", "#12808c", "#8f7010")
_EVENT_COLOUR = "#65728a"
_LEVEL_HEIGHT, _LEG_SPACING = 11, 6
_LONGEST_DEFINITION = 300

_STYLE = """<style>
.framesem-sentence { display: flex; flex-wrap: wrap; align-items: baseline; row-gap: 22px; margin: 14px 0;
  font: 11.5px/18px Helvetica, Arial, "Liberation Sans", sans-serif; text-align: center; white-space: nowrap;
  overflow-x: auto; }
.framesem-word { display: flex; flex-direction: column; }
.framesem-word > svg { width: 0; min-width: 100%; margin: 0; fill: none; stroke: currentColor; opacity: 0.6; }
.framesem-form { align-self: center; margin: 0 6px 2px; font-size: 16px; line-height: 22px; }
.framesem-note { height: 18px; padding: 0 5px; opacity: 0.75; }
.framesem-tag { font-size: 9.5px; }
.framesem-heading { margin-top: 6px; border-top: 1px solid #8888; text-align: left; }
.framesem-row { box-sizing: border-box; height: 26px; margin-top: 4px; padding: 3px 0; border-style: none; }
.framesem-row[style], .framesem-role { background: color-mix(in srgb, var(--framesem-colour) 14%, transparent); }
.framesem-role, .framesem-target { box-sizing: border-box; height: 20px; padding: 0 4px;
  border: solid var(--framesem-colour); border-width: 1px 0; }
.framesem-target { background: var(--framesem-colour); color: #fff !important; font-weight: bold; }
.framesem-opens { margin-left: 2px; border-left-width: 1px; border-radius: 5px 0 0 5px; }
.framesem-closes { margin-right: 2px; border-right-width: 1px; border-radius: 0 5px 5px 0; }
.framesem-opens.framesem-closes { border-radius: 5px; }
</style>"""

_PAGE_START = f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Frames, events, entities and syntax</title>
<style>
body {{ margin: 1.5rem; print-color-adjust: exact; }}
.framesem + .framesem {{ margin-top: 1rem; padding-top: 1rem; border-top: 1px solid #8884; }}
</style>
{_STYLE}
</head>
<body>
"""

Definitions = dict[str, str]


def draw_html(annotation: AnnotationFields, *, with_style: bool = True, definitions: Definitions | None = None) -> str:
    """Return a self-contained HTML fragment. Scores and definitions show under the pointer."""
    definitions = definitions or definitions_by_name()
    content = "".join(_draw_sentence(annotation, sentence, definitions) for sentence in drawable_sentences(annotation))
    return f'<div class="framesem" dir="ltr">{_STYLE * with_style}{content or "<p>(empty text)</p>"}</div>'


def html_page(annotations: Iterable[AnnotationFields], definitions: Definitions | None = None) -> Iterator[str]:
    """Yield a complete page in pieces, to be written as UTF-8. It takes one annotation at a time."""
    yield _PAGE_START
    for annotation in annotations:
        yield draw_html(annotation, with_style=False, definitions=definitions) + "\n"
    yield "</body>\n</html>\n"


def _draw_sentence(annotation: AnnotationFields, sentence: DrawnSentence, definitions: Definitions) -> str:
    text, columns = annotation.text, word_columns(annotation, sentence)
    frames, events = frame_bands(sentence.frames, columns), frame_bands(sentence.events, columns)
    colours = dict(zip(dict.fromkeys(band.frame.frame for band in frames), cycle(_COLOURS)))
    underlines = {
        index: f"font-weight:bold;box-shadow:0 2px {colours.get(band.frame.frame, _EVENT_COLOUR)}"
        for band in events + frames
        for box in band.boxes
        for index in (box.columns if box.element is None else ())
    }
    words = [None if column.word is None else annotation.words[column.word] for column in columns]
    # The layers of the drawing, from the top. Each has a piece of HTML for every column.
    layers = []
    if any(column.arcs for column in columns):
        layers.append([_draw_arcs(index, column) for index, column in enumerate(columns)])
        layers.append([_div("note", _shown(word.dep if word else None)) for word in words])
    layers.append([_div("form", _shown(text[c.start : c.end]), style=underlines.get(i)) for i, c in enumerate(columns)])
    if any(word and word.pos for word in words):
        layers.append([_div("note tag", _shown(word.pos if word else None)) for word in words])
    layers += _draw_bands(text, columns, frames, colours, definitions)
    mentions = frame_bands(sentence.mentions, columns)
    for heading, bands, defined in (("events", events, definitions), ("entities", mentions, {})):
        if bands:
            layers.append([_div("note heading", "" if index else heading) for index in range(len(columns))])
            layers += _draw_bands(text, columns, bands, {}, defined)
    drawn = "".join(_div("word", "".join(pieces)) for pieces in zip(*layers, strict=True))
    return _div("sentence", drawn, role="img", **{"aria-label": printable(text[sentence.start : sentence.end])})


def _draw_arcs(index: int, column: Column) -> str:
    """Draw the part of each arc that is over this column: a rounded rectangle, of which the rest is clipped."""
    # Each arc that starts or ends here, after its reach: the columns to its other end, which are negative leftwards.
    legs = [(arc.head + arc.dependent - 2 * index, arc) for arc in column.arcs if index in (arc.head, arc.dependent)]
    # The legs stand side by side, the tallest in the middle, so that nested arcs never cross.
    legs.sort(key=lambda leg: (min(1, max(-1, leg[0])), leg[1].level if leg[0] < 0 else -leg[1].level))
    height = _LEVEL_HEIGHT * (1 + max((arc.level for arc in column.arcs), default=0))

    def rectangle(left: int, level: int) -> str:
        return f'<rect x="{left}%" y="{height - 5.5 - level * _LEVEL_HEIGHT}" width="300%" height="200%" rx="6"/>'

    parts = [rectangle(-100, arc.level) for arc in column.arcs if index not in (arc.head, arc.dependent)]
    for place, (reach, arc) in enumerate(legs):
        line = rectangle(50 if reach > 0 else -250, arc.level) if reach else '<line x1="50%" x2="50%" y2="100%"/>'
        arrow = '<svg x="50%" y="100%" overflow="visible"><path d="M0 -1l-2 -5h4z" fill="currentColor"/></svg>'
        offset = (place - (len(legs) - 1) / 2) * _LEG_SPACING
        parts.append(f'<g transform="translate({offset})">{line}{arrow * (arc.dependent == index)}</g>')
    # The empty block keeps the column wide enough for its legs.
    return f'<svg height="{height}">{"".join(parts)}</svg><div style="width:{(len(legs) + 2) * _LEG_SPACING}px"></div>'


def _draw_bands(
    text: str, columns: list[Column], bands: list[Band], colours: dict[str, str], definitions: Definitions
) -> list[list[str]]:
    """Return the rows of these frames, each with a piece of HTML for every column."""
    rows = [[_div("row")] * len(columns) for _ in range(max((band.row + band.height for band in bands), default=0))]
    for band in bands:
        boxes = {}
        for box in band.boxes:
            # The label goes near the start, under the longest word there, whose column it widens least.
            labelled = max(box.columns[:3], key=lambda index: columns[index].end - columns[index].start)
            for index in box.columns:
                label, title = (
                    (box.label, _tooltip(text, band, box, definitions))
                    if index == labelled
                    else ("", printable(box.label))
                )
                kind = f"{'role' if box.element else 'target'} {_ends(index, box.columns)}"
                boxes[box.row, index] = _div(kind, _shown(label), title=title)
        style = f"--framesem-colour:{colours.get(band.frame.frame, _EVENT_COLOUR)}"
        for row in range(band.height):
            for index in band.columns:
                kind = f"row {_ends(index, band.columns)}"
                rows[band.row + row][index] = _div(kind, boxes.get((row, index), ""), style=style)
    return rows


def _ends(index: int, columns: range) -> str:
    return "opens " * (index == columns[0]) + "closes" * (index == columns[-1])


def _tooltip(text: str, band: Band, box: Box, definitions: Definitions) -> str:
    frame, element = band.frame, box.element
    if element is None:
        name, spans, kind, score = frame.frame, frame.target, frame.lexical_unit, frame.score
    else:
        name, spans, kind, score = f"{frame.frame}.{element.role}", element.spans, element.core_type, element.score
    details = ", ".join(filter(None, [kind, None if score is None else f"score {score:.2f}"]))
    summary = printable(f"{name}: {quote_pieces(text, spans)}" + (f" ({details})" if details else ""))
    # An event's name may have "(negated)" after its roleset.
    definition = definitions.get(name if element else name.partition(" (")[0], "")
    return f"{summary}\n{shorten(definition, _LONGEST_DEFINITION, placeholder=' …')}".strip()


@lru_cache(4)
def definitions_by_name(lexicon: Lexicon | None = None, rolesets: Rolesets | None = None) -> Definitions:
    """Map each frame, "Frame.Role" and roleset to its definition. Code that was saved with a model has no lexicon."""
    if not BUNDLED.exists():
        return {}
    lexicon, rolesets = lexicon or Lexicon.load(), rolesets or Rolesets.load()
    names = lexicon.frames + [f"{lexicon.frames[role.frame]}.{role.name}" for role in lexicon.roles]
    return dict(zip(names, lexicon.definitions, strict=True)) | {r.name: r.definition for r in rolesets.all}


def _div(classes: str, content: str = "", **attributes: str | None) -> str:
    """Return a `div` around some HTML. Its classes get our prefix, to keep them apart from the page's own."""
    attributes = {"class": " ".join(f"framesem-{name}" for name in classes.split())} | attributes
    written = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items() if value)
    return f"<div{written}>{content}</div>"


def _shown(text: str | None) -> str:
    return escape(printable(text or ""))
