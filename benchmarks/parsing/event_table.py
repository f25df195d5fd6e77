"""Scores the table of events on the model-labelled documents, beside what its first ten columns can tell.

python -m benchmarks.parsing.event_table --half dev --errors
"""

import json
import re
from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from benchmarks.measuring import print_table
from frame_parsing.annotation.annotation import Annotation
from framesem.jobs.events import EventOptions, EventsJob, event_rows

DOCUMENTS = Path(__file__).parents[1] / "model_labelled" / "event_documents.jsonl"
_IGNORED = {"a", "an", "the", "as", "corp", "gmbh", "inc", "ltd", "plc"}
_MOST_WORDS = 8
_WHERE = {True: "right where there is one", False: "empty where there is none"}
Row = Mapping[str, Any]


def is_named(cell: str | None, accepted: Sequence[str]) -> bool:
    """A proper name must be whole and alone. A common noun may have modifiers, up to eight words in all."""
    found = _words(cell or "")
    return any(
        found == _words(name)
        or (name and not name[0].isupper() and _words(name) in found and len(found.split()) <= _MOST_WORDS)
        for name in accepted
    )


def _words(name: str) -> str:
    words = [word for word in re.findall(r"[\w%]+", name.lower()) if word not in _IGNORED]
    return f" {' '.join(words)} "


def from_plain_columns(row: Row) -> Row:
    """Return what a reader can make of `agent`, `patient`, `negated`, `modal` and `time`."""
    modal = {None: "fact", "will": "planned", "shall": "planned", "must": "planned"}.get(row["modal"], "possible")
    year = re.fullmatch(r"in (\d{4})", row["time"] or "", re.IGNORECASE)
    names = {"agent_name": row["agent"], "patient_name": row["patient"], "said_by": None}
    return {**row, **names, "status": "denied" if row["negated"] else modal, "event_date": year and year[1]}


def judge(wanted: Row, row: Row | None) -> Iterator[tuple[str, bool]]:
    """Yield each measure that applies to a wanted row. One that is missing is wrong in all of them."""
    found: Row = row or defaultdict(lambda: "missing")
    yield "Row found", row is not None
    yield "Both parties rightly named", all(is_named(found[f"{p}_name"], wanted[p]) for p in ("agent", "patient"))
    yield "`status` right", found["status"] == wanted["status"]
    yield f"`said_by` {_WHERE[any(wanted['said_by'])]}", is_named(found["said_by"], wanted["said_by"])
    yield f"`event_date` {_WHERE[bool(wanted['event_date'])]}", found["event_date"] == wanted["event_date"]


def score(
    documents: Sequence[Row], tables: Sequence[Sequence[Row]], *, prints_errors: bool = False
) -> dict[str, list[bool]]:
    results = defaultdict(list)
    for document, table in zip(documents, tables, strict=True):
        by_offset = {row["verb_start"]: row for row in table}
        for wanted in document["events"]:
            judged = dict(judge(wanted, row := by_offset.get(wanted["start"])))
            for measure, is_right in judged.items():
                results[measure].append(is_right)
            if prints_errors and not all(judged.values()):
                columns = ("agent_name", "patient_name", "status", "said_by", "event_date", "sentence")
                print(document["id"], list(wanted.values()), row and [row[name] for name in columns], sep="\n  ")
    return results


def tables_of(annotations: Sequence[Annotation], documents: Sequence[Row]) -> list[Sequence[Row]]:
    return [event_rows(one, EventOptions(), row["date"]) for one, row in zip(annotations, documents, strict=True)]


def main() -> None:
    command = ArgumentParser(description=__doc__)
    command.add_argument("--half", choices=["dev", "report"], default="dev")
    command.add_argument("--model", default=EventsJob.default_model)
    command.add_argument("--errors", action="store_true", help="print each wanted row that is wrong in anything")
    arguments = command.parse_args()
    documents = [row for row in map(json.loads, DOCUMENTS.read_bytes().splitlines()) if row["half"] == arguments.half]
    annotations = list(EventsJob(arguments.model).annotate([row["text"] for row in documents], EventOptions()))
    tables = tables_of(annotations, documents)
    sides = {
        "All columns": score(documents, tables, prints_errors=arguments.errors),
        "Without entities": score(documents, tables_of([replace(one, entities=()) for one in annotations], documents)),
        "First ten columns": score(documents, [list(map(from_plain_columns, table)) for table in tables]),
    }
    rows = [
        [measure, len(judged), *(100 * sum(side[measure]) / len(judged) for side in sides.values())]
        for measure, judged in sides["All columns"].items()
    ]
    print_table(["%", "Rows", *sides], rows)


if __name__ == "__main__":
    main()
