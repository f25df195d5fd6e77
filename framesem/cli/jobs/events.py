"""`framesem events`: a line for each event, or a table under each sentence."""

import logging
import shutil
import sys
from argparse import ArgumentParser
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any

from frame_parsing.drawing.drawing_sentences import printable
from frame_parsing.drawing.drawing_text import MIN_WIDTH, table_lines, wrap
from framesem.cli.jobs.command import JobCommand, keep_line_ends
from framesem.events.date_phrases import is_day_first, read_date
from framesem.jobs.events import EVENT_COLUMNS, role_columns, shown_table
from framesem.tables.cells import is_blank
from framesem.tables.columns import chosen_column, find_column
from framesem.tables.csv_output import csv_writer
from framesem.tables.examples import Example
from framesem.tables.output_files import Record
from modeling_frames.errors import InputError

logger = logging.getLogger(__name__)


class EventsCommand(JobCommand):
    rows_at_once = 2048
    _gap = ""
    _has_warned = False
    _file_columns: Sequence[str] = ()

    @classmethod
    def add_flags(cls, command: ArgumentParser, formats: Any) -> None:
        super().add_flags(command, formats)
        command.add_argument("--date-column", metavar="NAME", help="the day of each text, if it is not under `date`")
        formats.add_argument("--csv", action="store_true", help="print the table as CSV")

    def check_flags(self) -> None:
        super().check_flags()
        if self.arguments.date_column and not self.arguments.file:
            raise InputError("--date-column needs --file. For a text that you type, give --date.")
        if self.arguments.keep_going and self.arguments.csv:
            raise InputError("--keep-going does not go with --csv. Give --output and the name of a .csv file.")

    def result_columns(self) -> Iterable[str]:
        return [*EVENT_COLUMNS, *role_columns(self.job.own_roles(self.options))]

    def rows(self) -> Iterator[Any]:
        if first := self.peek():
            self._date_cell(first)  # A wrong --date-column is no fault of a row, so --keep-going must not pass it.
        return super().rows()

    def read(self) -> Iterator[Any]:
        """Yield each row with the cells that tell which it is: all but its text, or else its position."""
        for index, row in enumerate(super().read()):
            self._file_columns = self._file_columns or list(row.row)
            text_column = isinstance(row, Example) and find_column(row.text_column, row.row, exact_first=True)
            cells = {name: cell for name, cell in row.row.items() if name != text_column}
            yield replace(row, row=cells or {"text_index": index})

    def input_of(self, row: Example) -> Any:
        """Return a row's text and date. A column that only happens to be called `date` may hold anything."""
        if is_blank(cell := self._date_cell(row)):
            return row.text
        try:
            return {"text": row.text, "date": read_date(cell, day_first=self._is_day_first)}
        except InputError as error:
            if self.arguments.date_column:
                raise
            if not self._has_warned:
                logger.warning("%s: %s Such rows are read as if they had no date.", row.where, error)
            self._has_warned = True
            return row.text

    def _date_cell(self, row: Example) -> object:
        column = self._date_column and find_column(self._date_column, row.row, exact_first=True)
        return row.row[column] if column else None

    @cached_property
    def _date_column(self) -> str:
        """The column's name. One that is given by its number is counted with the text's, which `read` leaves out."""
        if not (given := self.arguments.date_column):
            return "date"
        return chosen_column(given, self._file_columns, "date")

    @cached_property
    def _is_day_first(self) -> bool | None:
        rows = self.read() if Path(self.arguments.file).is_file() else ()
        return is_day_first(self._date_cell(row) for row in rows if isinstance(row, Example))

    def header(self) -> Sequence[str]:
        return [*(self.output.own_columns(first.row) if (first := self.peek()) else ()), *self.result_columns()]

    def records(self, result: Record) -> Iterable[Record]:
        return result["events"]

    def start_printing(self) -> None:
        if self.arguments.csv:
            keep_line_ends()
            self._write_row = csv_writer(self.header(), sys.stdout)

    def show(self, row: Example, result: Record) -> None:
        if self.arguments.csv:
            for cells, event in self.output.lines(row, result["events"]):
                self._write_row({**cells, **event})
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
    return table_lines([[(0, cell) for cell in line] for line in shown_table(list(events))], width)
