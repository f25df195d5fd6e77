"""`framesem parse`: annotations as drawings, CSV, CoNLL or a web page."""

import shutil
import sys
from argparse import ArgumentParser
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from frame_parsing.annotation.annotation import RECORD_COLUMNS, Annotation
from frame_parsing.drawing.drawing_html import definitions_by_name, html_page
from frame_parsing.drawing.drawing_text import draw_text
from frame_parsing.formats.annotation_files import read_record, read_records
from frame_parsing.formats.conll05 import to_conll05
from frame_parsing.formats.conllu import to_conllu
from frame_parsing.records import FRAMES_AND_SYNTAX
from framesem.cli.jobs.command import JobCommand, keep_line_ends
from framesem.jobs.parse import TextWithTargets
from framesem.tables.csv_output import csv_writer
from framesem.tables.examples import Example
from framesem.tables.output_files import Record, only_writer
from modeling_frames.errors import InputError
from modeling_frames.writing import writing_atomically

_LAYER_OF_FLAG = {"targets": "frames", "csv": "frames", "conllu": "syntax", "conll05": "events", "syntax": "syntax"}
# A data format holds only some layers, and need not pay for the others.
_LAYERS_OF_FORMAT = {"csv": FRAMES_AND_SYNTAX, "conllu": FRAMES_AND_SYNTAX, "conll05": ("syntax", "events")}


class _TargetsRow(NamedTuple):
    item: TextWithTargets
    row: dict[str, Any]


class ParseCommand(JobCommand):
    rows_at_once = 2048
    _index = 0

    @classmethod
    def add_flags(cls, command: ArgumentParser, formats: Any) -> None:
        super().add_flags(command, formats)
        command.add_argument("--targets", action="store_true", help="--file holds annotations, whose targets are given")
        command.add_argument("--html", metavar="FILE", help="also write the drawings as a web page")
        formats.add_argument("--csv", action="store_true", help="a table with a row for each role")
        formats.add_argument("--conllu", action="store_true", help="the words and syntax as CoNLL-U")
        formats.add_argument("--conll05", action="store_true", help="the events as the columns of CoNLL-2005")
        formats.add_argument("--syntax", action="store_true", help="show the words and syntax too")

    @property
    def _format(self) -> str | None:
        return next((flag for flag in _LAYERS_OF_FORMAT if getattr(self.arguments, flag)), None)

    def check_flags(self) -> None:
        super().check_flags()
        arguments, layers = self.arguments, self.options.layers
        if arguments.targets and not arguments.file:
            raise InputError("--targets needs a --file of annotations.")
        for flag, layer in _LAYER_OF_FLAG.items():
            if getattr(arguments, flag) and layers and layer not in layers:
                raise InputError(f"--{flag} needs the layer {layer}, which --layers leaves out.")
        if arguments.keep_going and (arguments.targets or self._format):
            raise InputError("--keep-going does not go with --targets, --csv, --conllu or --conll05.")
        if arguments.html and arguments.file and Path(arguments.html).resolve() == Path(arguments.file).resolve():
            raise InputError(f"--html would overwrite the input {arguments.file}.")
        if self._format and not (layers or arguments.html):
            self.options = self.options.model_copy(update={"layers": _LAYERS_OF_FORMAT[self._format]})

    def must_finish(self) -> bool:
        return bool(self.arguments.html)

    def read(self) -> Iterable[Any]:
        if self.arguments.targets:
            return read_records(self.arguments.file, self._targets_row)
        return map(_without_text_cell, super().read())

    def _targets_row(self, record: Any) -> _TargetsRow:
        # Our own records may leave the frames' names out.
        is_ours = isinstance(record, dict) and isinstance(record.get("frames"), list) and "text" in record
        stored = record if is_ours else read_record(record).to_dict()
        # Here, a mistake is named by its line.
        self.job.validate(item := self.job.as_input({"text": stored["text"], "targets": stored["frames"]}))
        return _TargetsRow(item, {})

    def input_of(self, row: Example | _TargetsRow) -> str | TextWithTargets:
        return row.text if isinstance(row, Example) else row.item

    def validate_row(self, row: Example | _TargetsRow) -> None:
        if isinstance(row, Example):
            super().validate_row(row)

    def start_printing(self) -> None:
        if self._format:
            keep_line_ends()
        if self._format == "csv":
            self._write_row = csv_writer(("text_index", *RECORD_COLUMNS), sys.stdout)

    def show(self, row: Any, result: Record) -> None:
        annotation, index, self._index = Annotation.from_dict(result), self._index, self._index + 1
        match self._format:
            case "csv":
                for record in annotation.to_records():
                    self._write_row({"text_index": index, **record})
            case "conllu":
                print(to_conllu(annotation, index + 1), end="")
            case "conll05":
                print(to_conll05(annotation), end="")
            case _:
                drawing = draw_text(annotation, shutil.get_terminal_size().columns, syntax=self.arguments.syntax)
                print("\n" * bool(index) + drawing)

    def run(self) -> None:
        if not self.arguments.html:
            super().run()
            return
        html, definitions = Path(self.arguments.html), definitions_by_name(*self.job.inventories)
        with only_writer(html), writing_atomically(html) as path, path.open("w", encoding="utf-8") as page:
            annotations = (Annotation.from_dict(result) for _, result in self.results() if result)
            page.writelines(html_page(annotations, definitions))


def _without_text_cell(row: Any) -> Any:
    """Drop the column `text` if the annotation repeats it."""
    if isinstance(row, Example) and row.row.get("text") == row.text:
        return replace(row, row={name: cell for name, cell in row.row.items() if name != "text"})
    return row
