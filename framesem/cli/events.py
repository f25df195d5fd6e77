"""Make a table of who did what to whom, with a row for each event."""

import shutil
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, groupby, islice

from frame_parsing.drawing.drawing_sentences import printable
from frame_parsing.drawing.drawing_text import MIN_WIDTH, table_lines, wrap
from frame_parsing.text.limits import check_text
from framesem.cli.common import fingerprint, load
from framesem.cli.flags import TEXTS_HELP, add_input, add_output, share
from framesem.cli.job import Job, Result, Show
from framesem.jobs.event_table import EVENT_COLUMNS, EVENT_LAYERS, EventFilter, event_rows, shown_cell
from framesem.models.table import PARSING
from framesem.tables.bad_rows import BadRow
from framesem.tables.columns import find_column
from framesem.tables.csv_output import csv_writer
from framesem.tables.examples import Example, text_rows
from modeling_frames.errors import InputError

_TEXTS_AT_ONCE = 2048


def add_flags(command: ArgumentParser) -> None:
    command.add_argument("texts", nargs="*", metavar="TEXT")
    add_input(command, TEXTS_HELP)
    command.add_argument("--frame", action="append", help="keep the events of this frame; may be repeated")
    command.add_argument("--related", action="store_true", help="and of its other perspectives and its children")
    command.add_argument("--verb", action="append", help="keep those of this lemma or roleset; may be repeated")
    command.add_argument("--min-score", type=share, default=0.0, help="leave out events that score less")
    command.add_argument("--sentence-per-line", action="store_true", help="each line is one sentence already")
    add_output(command, "event").add_argument("--csv", action="store_true", help="print them as CSV")


def run(arguments: Namespace) -> None:
    if bool(arguments.texts) == bool(arguments.file):
        raise InputError("Give either the text to read or --file.")
    if arguments.keep_going and arguments.csv:
        raise InputError("--keep-going does not go with --csv. Give --output and the name of a .csv file.")
    wanted = EventFilter.of(arguments.frame, arguments.related, arguments.verb, arguments.min_score)
    read = partial(_rows, arguments.texts, arguments.file, arguments.text_column, arguments.encoding)
    job = Job(arguments, read, EVENT_COLUMNS)
    rows = job.rows(lambda row: check_text(row.text, row.where))
    parser = load(PARSING, arguments.model, arguments.device, arguments.fast).model.parser
    options = {"layers": EVENT_LAYERS, "sentence_per_line": arguments.sentence_per_line}

    def ask(texts: list[list[str]]) -> Iterator[Result]:
        annotations = parser.parse([text for (text,) in texts], **options)
        return ({"events": event_rows(annotation, wanted)} for annotation in annotations)

    made_by = partial(fingerprint, parser, options, wanted)
    opening = list(islice(rows, 1))
    header = [*(name for row in opening for name in job.own_columns(row.row)), *EVENT_COLUMNS]
    is_for_people = not (arguments.output or arguments.json or arguments.csv)
    show = _csv_printer(job, header) if arguments.csv else _table_printer(shows_ids=bool(arguments.file))
    text_count = event_count = 0
    with job.resumable(ask, made_by) as ask_once, job.writer(show, header) as write:
        for row, result in job.answers(chain(opening, rows), ask_once, _TEXTS_AT_ONCE):
            for part in [result] if result is None or is_for_people else result["events"]:
                write(row, part)
            text_count, event_count = text_count + 1, event_count + len(result["events"] if result else ())
    if arguments.file or not event_count:
        job.report([f"Texts: {text_count:,}; events: {event_count:,}"])


def _rows(texts: list[str], file: str | None, column: str | None, encoding: str | None) -> Iterator[Example | BadRow]:
    """Each keeps the cells that tell which row it is: all but its text, or else its position."""
    typed = (Example(text, None, None, {}, f"Text {number}") for number, text in enumerate(texts, 1))
    for index, row in enumerate(chain(typed, text_rows(file, column=column, encoding=encoding) if file else ())):
        text_column = isinstance(row, Example) and find_column(row.text_column, row.row, exact_first=True)
        cells = {name: cell for name, cell in row.row.items() if name != text_column}
        yield replace(row, row=cells or {"text_index": index})


def _csv_printer(job: Job, header: Sequence[str]) -> Show:
    sys.stdout.reconfigure(newline="")  # type: ignore[union-attr]
    write_row = csv_writer(header, sys.stdout)
    return lambda row, event: write_row(job.own_columns(row.row) | event)


def _table_printer(*, shows_ids: bool) -> Show:
    """Each sentence, after its row's first cell, and under it a table of its events."""
    width, gap = max(shutil.get_terminal_size().columns, MIN_WIDTH), ""

    def show(row: Example, result: Result) -> None:
        nonlocal gap
        row_id = f"[{next(iter(row.row.values()))}] " if shows_ids else ""
        for sentence, events in groupby(result["events"], key=lambda event: event["sentence"]):
            cells = [{name: shown_cell(event[name]) for name in EVENT_COLUMNS[1:]} for event in events]
            names = [name for name in EVENT_COLUMNS[1:] if any(of_event[name] for of_event in cells)]
            table = [names, *([of_event[name] for name in names] for of_event in cells)]
            lines = table_lines([[(0, cell) for cell in line] for line in table], width)
            print(gap + "\n".join([*wrap(printable(row_id + sentence), width), *lines]))
            gap = "\n"

    return show
