"""`framesem events`: a line for each event, or a table under each sentence."""

import shutil
import sys
from argparse import ArgumentParser
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from frame_parsing.drawing.drawing_sentences import printable
from frame_parsing.drawing.drawing_text import MIN_WIDTH, table_lines, wrap
from framesem.cli.jobs.command import JobCommand, keep_line_ends
from framesem.cli.jobs.output import Record
from framesem.jobs.events import EVENT_COLUMNS, shown_cell
from framesem.tables.columns import find_column
from framesem.tables.csv_output import csv_writer
from framesem.tables.examples import Example
from modeling_frames.errors import InputError


class EventsCommand(JobCommand):
    rows_at_once = 2048
    _gap = ""

    @classmethod
    def add_flags(cls, command: ArgumentParser, formats: Any) -> None:
        super().add_flags(command, formats)
        formats.add_argument("--csv", action="store_true", help="print the table as CSV")

    def check_flags(self) -> None:
        if bool(self.arguments.texts) == bool(self.arguments.file):
            raise InputError("Give either the text to read or --file.")
        if self.arguments.keep_going and self.arguments.csv:
            raise InputError("--keep-going does not go with --csv. Give --output and the name of a .csv file.")

    def result_columns(self) -> Iterable[str]:
        return EVENT_COLUMNS

    def read(self) -> Iterator[Any]:
        """Yield each row with the cells that tell which it is: all but its text, or else its position."""
        for index, row in enumerate(super().read()):
            text_column = isinstance(row, Example) and find_column(row.text_column, row.row, exact_first=True)
            cells = {name: cell for name, cell in row.row.items() if name != text_column}
            yield replace(row, row=cells or {"text_index": index})

    def header(self) -> Sequence[str]:
        return [*(self.output.own_columns(first.row) if (first := self.peek()) else ()), *EVENT_COLUMNS]

    def records(self, result: Record) -> Iterable[Record]:
        return result["events"]

    def start_printing(self) -> None:
        if self.arguments.csv:
            keep_line_ends()
            self._write_row = csv_writer(self.header(), sys.stdout)

    def show(self, row: Example, result: Record) -> None:
        if self.arguments.csv:
            for event in result["events"]:
                self._write_row(self.output.own_columns(row.row) | event)
            return
        width = max(shutil.get_terminal_size().columns, MIN_WIDTH)
        row_id = f"[{next(iter(row.row.values()))}] " if self.arguments.file else ""
        for sentence, events in groupby(result["events"], key=lambda event: event["sentence"]):
            print(self._gap + "\n".join([*wrap(printable(row_id + sentence), width), *_table(events, width)]))
            self._gap = "\n"

    def run(self) -> None:
        counts = [len(result["events"]) if result else 0 for _, result in self.results()]
        if self.arguments.file or not any(counts):
            self.output.report([f"Texts: {len(counts):,}; events: {sum(counts):,}"])


def _table(events: Iterable[Record], width: int) -> Iterable[str]:
    """Return the lines of a table of events. It leaves out the sentence, and any column that is empty."""
    cells = [{name: shown_cell(event[name]) for name in EVENT_COLUMNS[1:]} for event in events]
    names = [name for name in EVENT_COLUMNS[1:] if any(of_event[name] for of_event in cells)]
    table = [names, *([of_event[name] for name in names] for of_event in cells)]
    return table_lines([[(0, cell) for cell in line] for line in table], width)
