"""The demo's tabs, and what each answers, as HTML. Every text that is not ours is escaped."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from html import escape
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from transformers import Pipeline

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.drawing.drawing_sentences import printable
from frame_parsing.drawing.drawing_svg import draw_html
from framesem._checking.pipeline import CheckPipeline
from framesem._duplicates.embedding import EMBEDDING_MODEL, load_embedder
from framesem._findings.event_table import EVENT_COLUMNS, EVENT_LAYERS, EventFilter, event_rows, shown_cell
from framesem._tasks.examples import CLAIMS, NEWS, PAIRS, QUESTIONS, TEXTS
from framesem._tasks.match_drawing import draw_match
from modeling_frames.errors import InputError

MOST_CHARACTERS = 30_000
MOST_DRAWN_CHARACTERS = 2_000
MOST_OPTIONS = 26
_CAUTIONS = {
    "truncated": "The text was truncated to fit the model.",
    "unreadable": "The texts differ in characters that the model cannot read.",
}
_FRAME_BOX = "Only this frame and its relatives (optional)"


class Tab(NamedTuple):
    answer: Callable[..., str]  # of the pipeline and the texts in the boxes; its name is the tab's
    boxes: list[dict[str, int]]  # for each row of the page, the labels and the lines
    examples: Sequence[Any]  # inputs of the pipeline


def parse(pipeline: Pipeline, text: str) -> str:
    _check("The text", text, MOST_DRAWN_CHARACTERS)
    return draw_html(pipeline.model.parse(text))


def events(pipeline: Pipeline, text: str, frame: str) -> str:
    _check("The text", text, MOST_CHARACTERS)
    frames = (frame or "").split()
    wanted = EventFilter.of(frames, related=bool(frames), verb=None, min_score=0)
    rows = event_rows(pipeline.model.parse(text, layers=EVENT_LAYERS), wanted)
    return _event_table(rows) if rows else "<p>No events were found.</p>"


def match(pipeline: Pipeline, first: str, second: str) -> str:
    texts = [first] if pipeline.model.config.takes_pairs is False else [first, second]
    for name, text in zip(("The first text", "The second text"), texts, strict=False):
        _check(name, text, MOST_DRAWN_CHARACTERS)
    (ranked,) = pipeline([dict(zip(("text", "text_pair"), texts, strict=False))], top_k=None, explain=True)
    shown = _bars(ranked, "label") + draw_match(ranked[0])
    return shown + _drawings(pipeline.processor.annotate(texts))


def check(pipeline: Pipeline, source: str, claim: str) -> str:
    _check("The source", source, MOST_CHARACTERS)
    _check("The claim", claim, MOST_DRAWN_CHARACTERS)
    return _checker(pipeline)({"source": source, "claim": claim}).to_html()


def answer(pipeline: Pipeline, passage: str, question: str, options: str) -> str:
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


PARSING = [Tab(parse, [{"Text": 2}], TEXTS), Tab(events, [{"Text": 3}, {_FRAME_BOX: 1}], NEWS)]
MATCHING = [Tab(match, [{"First text": 1, "Second text": 1}], PAIRS), Tab(check, [{"Source": 5}, {"Claim": 1}], CLAIMS)]
READING = [Tab(answer, [{"Passage": 3}, {"Question": 1, "Options, one on each line": 3}], QUESTIONS)]


@cache
def _checker(matcher: Pipeline) -> CheckPipeline:
    return CheckPipeline(matcher, load_embedder(EMBEDDING_MODEL, matcher.device))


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
    layout = "display:grid;grid-template-columns:10em max-content 1fr;gap:0.3em 1em;align-items:center"
    cautions = "".join(f"<p>{caution}</p>" for mark, caution in _CAUTIONS.items() if mark in ranked[0])
    return f'<div class="scores" style="{layout};margin-bottom:1em">{"".join(rows)}</div>{cautions}'


def _event_table(rows: Iterable[dict[str, Any]]) -> str:
    """Each sentence has a line of its own, above its events."""
    names = EVENT_COLUMNS[1:]
    lines = ["".join(f"<th>{name}</th>" for name in names)]
    for sentence, found in groupby(rows, key=lambda row: row["sentence"]):
        lines.append(f'<td colspan="{len(names)}" style="background:#8882">{escape(printable(sentence))}</td>')
        lines += ("".join(f"<td>{escape(shown_cell(row[name]))}</td>" for name in names) for row in found)
    table = "".join(f"<tr>{line}</tr>" for line in lines)
    return f'<div style="overflow-x:auto"><table style="width:100%">{table}</table></div>'


def _drawings(annotations: Iterable[Annotation]) -> str:
    return "".join(map(draw_html, annotations))
