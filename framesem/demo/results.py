"""How each job's result looks in the demo, as HTML. Every text that is not ours is escaped."""

import json
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from itertools import groupby
from operator import itemgetter
from typing import Any

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.drawing.drawing_html import draw_html
from frame_parsing.drawing.drawing_sentences import printable
from framesem.jobs.events import EVENT_COLUMNS, shown_cell
from framesem.jobs.job import AnyJob
from framesem.matching.drawing import draw_match

MOST_DRAWN_CHARACTERS = 2_000
_CAUTIONS = {
    "truncated": "The text was truncated to fit the model.",
    "unreadable": "The texts differ in characters that the model cannot read.",
    "unsure": "The best option scores less than the minimum.",
}

Result = Mapping[str, Any]


def show_json(job: AnyJob, item: Any, result: Result) -> str:
    return f"<pre>{escape(json.dumps(result, indent=2))}</pre>"


def show_annotation(job: AnyJob, item: Any, result: Result) -> str:
    return draw_html(Annotation.from_dict(result))


def show_events(job: AnyJob, item: Any, result: Result) -> str:
    return _event_table(result["events"]) if result["events"] else "<p>No events were found.</p>"


def show_match(job: AnyJob, item: Any, result: Result) -> str:
    bars = _bars(result["scores"].items(), result)
    if "explanation" not in result:
        return bars
    kinds = dict.fromkeys(one["kind"].replace("_", " ") for one in result["explanation"].get("differences", ()))
    differences = f"<p>Differences: <strong>{', '.join(kinds)}</strong></p>" if kinds else ""
    # On a phone it scrolls, since it would shrink past reading.
    roles = f'<div style="overflow-x:auto"><div style="min-width:640px">{draw_match(result)}</div></div>'
    return bars + differences + roles + _drawings(job, [item] if isinstance(item, str) else item.values())


def show_verdict(job: AnyJob, item: Any, result: Any) -> str:
    return result.to_html()


def show_groups(job: AnyJob, item: Any, result: Result) -> str:
    rows = sorted(result["rows"], key=itemgetter("group"))
    groups = [list(group) for _, group in groupby(rows, key=itemgetter("group"))]
    return f"<div>Texts: {len(item['texts'])}; groups: {len(groups)}</div>" + "".join(map(_group, groups))


def show_answer(job: AnyJob, item: Any, result: Result) -> str:
    bars = _bars(zip(item["choices"], result["scores"], strict=True), result)
    if "explanation" not in result:
        return bars
    evidence = [sentence["text"][:MOST_DRAWN_CHARACTERS] for sentence in result["explanation"]["evidence"]]
    heading = "<h4>The sentences most like the question and its answer</h4>" if evidence else ""
    return f"{bars}<h4>The question</h4>{_drawings(job, [item['question']])}{heading}{_drawings(job, evidence)}"


def _bars(scores: Iterable[tuple[str, float]], result: Result) -> str:
    """Draw the scores as bars, best first, above any caution that the result has."""
    rows = (
        f'<meter value="{score:.3f}" style="width:100%"></meter><span>{score:.3f}</span><span>{escape(name)}</span>'
        for name, score in sorted(scores, key=itemgetter(1), reverse=True)
    )
    layout = "display:grid;grid-template-columns:min(10em, 25%) max-content 1fr;gap:0.3em 1em;align-items:center"
    cautions = "".join(f"<p>{caution}</p>" for mark, caution in _CAUTIONS.items() if mark in result)
    return f'<div class="scores" style="{layout};margin-bottom:1em">{"".join(rows)}</div>{cautions}'


def _event_table(rows: Sequence[dict[str, Any]]) -> str:
    """Draw the events, each sentence on a line of its own above them. An empty column is left out."""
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


def _drawings(job: AnyJob, texts: Iterable[str]) -> str:
    return "".join(map(draw_html, job.model.processor.annotate(texts)))
