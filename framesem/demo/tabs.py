"""The demo's tabs, and what each answers, as HTML. Every text that is not ours is escaped."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from html import escape
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from transformers import Pipeline

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.drawing.drawing_sentences import printable
from frame_parsing.drawing.drawing_svg import draw_html
from framesem.demo.examples import ANSWER, CHECK, DEDUPE, EVENTS, MATCH, PARSE
from framesem.jobs.event_table import EVENT_COLUMNS, EVENT_LAYERS, EventFilter, event_rows, shown_cell
from framesem.matching.drawing import draw_match
from modeling_frames.errors import InputError

MOST_CHARACTERS = 30_000
MOST_DRAWN_CHARACTERS = 2_000
MOST_OPTIONS = 26
MOST_TEXTS = 50
_CAUTIONS = {
    "truncated": "The text was truncated to fit the model.",
    "unreadable": "The texts differ in characters that the model cannot read.",
}
_FRAME_BOX = "Only this frame and its relatives (optional)"


class Tab(NamedTuple):
    answer: Callable[..., str]  # of the model and the texts in the boxes; the tab has its name and its docstring
    boxes: list[dict[str, int]]  # for each row of the page, the labels and the lines
    examples: Mapping[str, list[str]]  # by name, a text for each box


def parse(pipeline: Pipeline, text: str) -> str:
    """Draws the syntax, the frames and the events of a text."""
    _check("The text", text, MOST_DRAWN_CHARACTERS)
    return draw_html(pipeline.model.parse(text))


def events(pipeline: Pipeline, text: str, frame: str) -> str:
    """Lists who did what to whom, and whether it happened."""
    _check("The text", text, MOST_CHARACTERS)
    frames = (frame or "").split()
    wanted = EventFilter.of(frames, related=bool(frames), verb=None, min_score=0)
    rows = event_rows(pipeline.model.parse(text, layers=EVENT_LAYERS), wanted)
    return _event_table(rows) if rows else "<p>No events were found.</p>"


def match(pipeline: Pipeline, first: str, second: str) -> str:
    """Says how two sentences are related, and lines up their roles."""
    texts = [first] if pipeline.model.config.takes_pairs is False else [first, second]
    for name, text in zip(("The first text", "The second text"), texts, strict=False):
        _check(name, text, MOST_DRAWN_CHARACTERS)
    (ranked,) = pipeline([dict(zip(("text", "text_pair"), texts, strict=False))], top_k=None, explain=True)
    kinds = dict.fromkeys(one["kind"].replace("_", " ") for one in ranked[0]["explanation"].get("differences", ()))
    differences = f"<p>Differences: <strong>{', '.join(kinds)}</strong></p>" if kinds else ""
    # On a phone it scrolls, since it would shrink past reading.
    roles = f'<div style="overflow-x:auto"><div style="min-width:640px">{draw_match(ranked[0])}</div></div>'
    return _bars(ranked, "label") + differences + roles + _drawings(pipeline.processor.annotate(texts))


def check(checker: Pipeline, source: str, claim: str) -> str:
    """Says whether a source supports each sentence of a claim, and where."""
    _check("The source", source, MOST_CHARACTERS)
    _check("The claim", claim, MOST_DRAWN_CHARACTERS)
    return checker({"source": source, "claim": claim}).to_html()


def dedupe(find: Callable[[list[str]], list[dict[str, Any]]], lines: str) -> str:
    """Groups the texts that mean the same."""
    _check("The list of texts", lines, MOST_CHARACTERS)
    texts = [line.strip() for line in lines.splitlines() if line.strip()]
    if not 2 <= len(texts) <= MOST_TEXTS:
        raise InputError(f"Give from 2 to {MOST_TEXTS} texts, each on a line of its own.")
    rows = sorted(find(texts), key=itemgetter("group"))
    groups = [list(group) for _, group in groupby(rows, key=itemgetter("group"))]
    return f"<div>Texts: {len(texts)}; groups: {len(groups)}</div>" + "".join(map(_group, groups))


def answer(pipeline: Pipeline, passage: str, question: str, options: str) -> str:
    """Chooses the option that answers a question about a passage."""
    _check("The passage", passage, MOST_CHARACTERS)
    _check("The question", question, MOST_DRAWN_CHARACTERS)
    _check("The list of options", options, MOST_DRAWN_CHARACTERS)
    choices = [line.strip() for line in options.splitlines() if line.strip()]
    if not 2 <= len(choices) <= MOST_OPTIONS:
        raise InputError(f"Give from 2 to {MOST_OPTIONS} options, each on a line of its own.")
    ranked = pipeline({"passage": passage, "question": question, "choices": choices}, top_k=None, explain=True)
    evidence = [sentence["text"][:MOST_DRAWN_CHARACTERS] for sentence in ranked[0]["explanation"]["evidence"]]
    shown = _bars(ranked, "answer")
    shown += "<h4>The question</h4>" + _drawings(pipeline.processor.annotate([question]))
    heading = "<h4>The sentences most like the question and its answer</h4>" if evidence else ""
    return shown + heading + _drawings(pipeline.processor.annotate(evidence))


PARSING = [Tab(parse, [{"Text": 2}], PARSE), Tab(events, [{"Text": 3}, {_FRAME_BOX: 1}], EVENTS)]
MATCHING = [
    Tab(match, [{"First text": 1, "Second text": 1}], MATCH),
    Tab(check, [{"Source": 5}, {"Claim": 1}], CHECK),
    Tab(dedupe, [{"Texts, one on each line": 5}], DEDUPE),
]
READING = [Tab(answer, [{"Passage": 3}, {"Question": 1, "Options, one on each line": 3}], ANSWER)]


def _check(name: str, text: str | None, limit: int) -> None:
    if not text or not text.strip():
        raise InputError(f"{name} is empty.")
    if len(text) > limit:
        raise InputError(f"{name} has {len(text):,} characters, and this page takes {limit:,}.")


def _bars(ranked: Sequence[dict[str, Any]], key: str) -> str:
    rows = (
        f'<meter value="{score:.3f}" style="width:100%"></meter><span>{score:.3f}</span><span>{escape(name)}</span>'
        for name, score in map(itemgetter(key, "score"), ranked)
    )
    layout = "display:grid;grid-template-columns:min(10em, 25%) max-content 1fr;gap:0.3em 1em;align-items:center"
    cautions = "".join(f"<p>{caution}</p>" for mark, caution in _CAUTIONS.items() if mark in ranked[0])
    return f'<div class="scores" style="{layout};margin-bottom:1em">{"".join(rows)}</div>{cautions}'


def _event_table(rows: Sequence[dict[str, Any]]) -> str:
    """Each sentence has a line of its own, above its events. An empty column is left out."""
    names = [name for name in EVENT_COLUMNS[1:] if any(shown_cell(row[name]) for row in rows)]
    lines = ["".join(f"<th>{name}</th>" for name in names)]
    for sentence, found in groupby(rows, key=lambda row: row["sentence"]):
        lines.append(f'<td colspan="{len(names)}" style="background:#8882">{escape(printable(sentence))}</td>')
        lines += ("".join(f"<td>{escape(shown_cell(row[name]))}</td>" for name in names) for row in found)
    table = "".join(f"<tr>{line}</tr>" for line in lines)
    return f'<div style="overflow-x:auto"><table style="width:100%">{table}</table></div>'


def _group(rows: Sequence[dict[str, Any]]) -> str:
    def line(row: dict[str, Any]) -> str:
        note = "kept" if row["kept"] else "duplicate" if row["score"] is None else f"duplicate {row['score']:.3f}"
        note += ", truncated" * ("truncated" in row)
        return f'<div>{escape(printable(row["text"]))} <small style="opacity:0.75">{note}</small></div>'

    edge = f"border-left:4px solid {'#2f6fc4' if len(rows) > 1 else '#8886'};padding-left:0.8em;margin:0.8em 0"
    return f'<div class="duplicates" style="{edge};overflow-wrap:anywhere">{"".join(map(line, rows))}</div>'


def _drawings(annotations: Iterable[Annotation]) -> str:
    return "".join(map(draw_html, annotations))
