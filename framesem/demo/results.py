"""How each job's result looks in the demo, as HTML. Every text that is not ours is escaped."""

import json
from collections.abc import Iterable, Sequence
from html import escape
from itertools import groupby
from operator import itemgetter
from typing import Any

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.drawing.drawing_html import definitions_by_name, draw_html
from frame_parsing.drawing.drawing_sentences import printable
from framesem.jobs.events import shown_table
from framesem.jobs.job import AnyJob
from framesem.matching.drawing import named_differences
from framesem.tables.output_files import Record

MOST_DRAWN_CHARACTERS = 2_000
_CAUTIONS = {
    "truncated": "The text was truncated to fit the model.",
    "unreadable": "The texts differ in characters that the model cannot read.",
    "unsure": "The best option scores less than the minimum.",
}


def show_json(job: AnyJob, item: Any, result: Record) -> str:
    return f"<pre>{escape(json.dumps(result, indent=2))}</pre>"


def show_annotation(job: Any, item: Any, result: Record) -> str:
    return draw_html(Annotation.from_dict(result), definitions=definitions_by_name(*job.inventories))


def show_events(job: AnyJob, item: Any, result: Record) -> str:
    return _event_table(result["events"]) if result["events"] else "<p>No events were found.</p>"


def show_match(job: AnyJob, item: Any, result: Record) -> str:
    bars = _bars(((label.replace("_", " "), score) for label, score in result["scores"].items()), result)
    if "explanation" not in result:
        return bars
    return bars + _match_table(result["explanation"]) + _drawings(job, result["explanation"]["texts"])


def show_verdict(job: AnyJob, item: Any, result: Any) -> str:
    return result.to_html()


def show_groups(job: AnyJob, item: Any, result: Record) -> str:
    rows = sorted(result["rows"], key=itemgetter("group"))
    groups = [list(group) for _, group in groupby(rows, key=itemgetter("group"))]
    return f"<div>Texts: {len(item['texts'])}; groups: {len(groups)}</div>" + "".join(map(_group, groups))


def show_answer(job: AnyJob, item: Any, result: Record) -> str:
    bars = _bars(zip(item["choices"], result["scores"], strict=True), result)
    if "explanation" not in result:
        return bars
    evidence = [sentence["text"][:MOST_DRAWN_CHARACTERS] for sentence in result["explanation"]["evidence"]]
    heading = "<h4>The sentences most like the question and its answer</h4>" if evidence else ""
    return f"{bars}<h4>The question</h4>{_drawings(job, [item['question']])}{heading}{_drawings(job, evidence)}"


def _bars(scores: Iterable[tuple[str, float]], result: Record) -> str:
    """Draw the scores as bars, best first, above any caution that the result has."""
    rows = (
        f'<meter value="{score:.3f}" style="width:100%"></meter><span>{score:.3f}</span><span>{escape(name)}</span>'
        for name, score in sorted(scores, key=itemgetter(1), reverse=True)
    )
    layout = "display:grid;grid-template-columns:min(10em, 25%) max-content 1fr;gap:0.3em 1em;align-items:center"
    cautions = "".join(f"<p>{caution}</p>" for mark, caution in _CAUTIONS.items() if mark in result)
    return f'<div class="scores" style="{layout};margin-bottom:1em">{"".join(rows)}</div>{cautions}'


def _match_table(explanation: Record) -> str:
    """Draw the differences, and then each pair of frames above their roles. A name's definition is its tooltip."""

    def row(first: str, link: str, second: str) -> str:
        return f"<tr><td>{first}</td><th>{escape(link)}</th><td>{second}</td></tr>"

    def cell(name: str, defined: str, words: str) -> str:
        about = escape(f"{defined}: {definitions_by_name().get(defined, '')}")
        return f'<abbr title="{about}">{escape(name.replace("_", " "))}</abbr>: {escape(printable(words))}'

    differences = named_differences(explanation)
    groups = [[row(escape(printable(first)), kind, escape(printable(second))) for kind, first, second in differences]]
    for aligned in explanation["frames"]:
        frames = [aligned["first"], aligned["second"]]
        first, second = (cell(one["frame"], one["frame"], one["target"]) if one else "" for one in frames)
        groups.append([row(first, "frame", second)])
        for roles in aligned["roles"]:
            first, second = (
                cell(one["role"], f"{frame['frame']}.{one['role']}", one["text"]) if one else ""
                for frame, one in zip(frames, [roles["first"], roles["second"]], strict=True)
            )
            groups[-1].append(row(first, "" if roles["fillers"] == "alone" else roles["fillers"], second))
    return f'<table class="roles">{"".join(f"<tbody>{rows}</tbody>" for rows in map("".join, groups))}</table>'


def _event_table(rows: Sequence[dict[str, Any]]) -> str:
    """Draw the events, each sentence on a line of its own above them. An empty column is left out."""
    header, *cells = shown_table(rows)
    lines = ["".join(f"<th>{name}</th>" for name in header)]
    for sentence, found in groupby(zip(rows, cells, strict=True), key=lambda pair: pair[0]["sentence"]):
        lines.append(f'<td colspan="{len(header)}">{escape(printable(sentence))}</td>')
        for _, of_row in found:
            named = zip(header, of_row, strict=True)
            lines.append("".join(f'<td data-name="{name}">{escape(cell)}</td>' for name, cell in named))
    return f'<table class="events">{"".join(f"<tr>{line}</tr>" for line in lines)}</table>'


def _group(rows: Sequence[dict[str, Any]]) -> str:
    def line(row: dict[str, Any]) -> str:
        note = "kept" if row["kept"] else "duplicate" if row["score"] is None else f"duplicate {row['score']:.3f}"
        note += ", truncated" * ("truncated" in row)
        return f'<div>{escape(printable(row["text"]))} <small style="opacity:0.75">{note}</small></div>'

    edge = f"border-left:4px solid {'#2f6fc4' if len(rows) > 1 else '#8886'};padding-left:0.8em;margin:0.8em 0"
    return f'<div class="duplicates" style="{edge};overflow-wrap:anywhere">{"".join(map(line, rows))}</div>'


def _drawings(job: AnyJob, texts: Iterable[str]) -> str:
    return "".join(map(draw_html, job.model.processor.annotate(texts)))
