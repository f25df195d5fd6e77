"""`framesem check`: its sources and claims, how a verdict looks, and the gate --fail-under."""

import os
import sys
from argparse import ArgumentParser
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any

from frame_parsing.formats.text_files import STANDARD_INPUT, open_input
from framesem.checking.columns import ClaimColumns, question_in
from framesem.checking.display import Verdict, verdict_lines
from framesem.checking.sources import passages_in_cell, source_text
from framesem.cli.flags import argument_type
from framesem.cli.jobs.command import JobCommand, add_label_flags, labels_expected
from framesem.cli.jobs.tally import Tally
from framesem.cli.jobs.typed_texts import is_path, refuse_file_name
from framesem.cli.printing import print_lines
from framesem.jobs.check import CheckInput
from framesem.jobs.schema import Share
from framesem.tables.bad_rows import BadRow
from framesem.tables.columns import find_column
from framesem.tables.examples import Example, example_rows, text_rows
from framesem.tables.input_files import decoded
from framesem.tables.output_files import Record
from modeling_frames.errors import InputError


class CheckCommand(JobCommand):
    @classmethod
    def add_flags(cls, command: ArgumentParser, formats: Any) -> None:
        command.add_argument("--source", metavar="FILE_OR_TEXT", help="a file, - for standard input, or the text")
        command.add_argument("--claim", action="append", dest="claims", metavar="TEXT", help="may be repeated")
        command.add_argument("--question", metavar="TEXT", help="what the claims answer")
        command.add_argument("--file", help="a table with the columns source and claim; with --source, of claims alone")
        command.add_argument("--source-column", metavar="NAME")
        command.add_argument("--claim-column", metavar="NAME")
        command.add_argument("--question-column", metavar="NAME")
        add_label_flags(command)
        about = "exit with 1 if a smaller share of the claims is supported"
        command.add_argument("--fail-under", type=argument_type(Share), metavar="SHARE", help=about)

    def check_flags(self) -> None:
        arguments, source = self.arguments, self.arguments.source
        if bool(arguments.claims) == bool(arguments.file) or (arguments.claims and source is None):
            raise InputError("Give --source with --claim or with a --file of claims; or a --file with both columns.")
        if source is not None and arguments.source_column:
            raise InputError("Give either --source or --source-column.")
        if arguments.question_column and (arguments.question or not arguments.file):
            raise InputError("Give --question-column with a --file, and without --question.")
        if source == arguments.file == STANDARD_INPUT:
            raise InputError("Only one of --source and --file can be standard input.")
        for claim in arguments.claims or ():
            refuse_file_name(claim)

    def input_files(self) -> list[str | None]:
        return [self.arguments.file, self._source_file]

    def must_finish(self) -> bool:
        return self.arguments.fail_under is not None

    @property
    def _source_file(self) -> str | None:
        given = self.arguments.source
        return given if given and (given == STANDARD_INPUT or is_path(given)) else None

    @cached_property
    def _source(self) -> str:
        """The text that --source is, or that the file of that name holds."""
        if not (name := self._source_file):
            return source_text(self.arguments.source)
        if name != STANDARD_INPUT and not os.path.exists(name):  # noqa: PTH110
            raise InputError(f"There is no file {name}. If that is the source's text, pipe it in with --source -.")
        with open_input(name) as file:
            return source_text("".join(decoded(file, self.arguments.encoding).lines()))

    @cached_property
    def _tally(self) -> Tally:
        return Tally(self.options.threshold, has_labels=labels_expected(self.arguments))

    def read(self) -> Iterable[Example | BadRow]:
        arguments = self.arguments
        file, encoding = arguments.file, arguments.encoding
        if arguments.source is None:
            columns = ClaimColumns(arguments.source_column, arguments.claim_column, arguments.label_column)
            # A retriever may have found nothing.
            return example_rows(file, pairs=True, columns=columns, encoding=encoding, allows_empty=True)
        source = self._source
        if not file:
            return [Example(source, claim, None, {}, "The command line") for claim in arguments.claims]
        columns = ClaimColumns(arguments.claim_column, label=arguments.label_column, text_flag="--claim-column")
        rows = text_rows(file, columns=columns, encoding=encoding, allows_empty=False)
        return (row if isinstance(row, BadRow) else replace(row, text=source, text_pair=row.text) for row in rows)

    def input_of(self, row: Example) -> CheckInput:
        arguments = self.arguments
        source: Any = row.text
        if arguments.source is None:
            # The cell keeps the bounds of its passages, which the row's text has lost.
            cell = row.row.get(find_column(row.text_column, list(row.row), exact_first=True) or "")
            source = cell if isinstance(cell, list | dict) else passages_in_cell(source)
        question = arguments.question or question_in(row.row, arguments.question_column)
        return CheckInput(source=source, claim=row.texts[1], question=question)

    def validate_row(self, row: Example) -> None:
        super().validate_row(row)
        self._tally.truth(row)

    def show(self, row: Example, result: Record) -> None:
        print_lines(verdict_lines(Verdict(result, source_text(self.input_of(row)["source"]))))

    def run(self) -> None:
        for row, result in self.results():
            self._tally.add(row, result)
        self.output.report(self._tally.lines() if self.arguments.file else ())
        if (supported := self._tally.supported) < (least := self.arguments.fail_under or 0):
            sys.exit(f"The share of supported claims is {supported:.4g}, and --fail-under is {least:g}.")
