"""The command of a job: read its rows, check them all, run it on groups of them, and write each result in order."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, ClassVar

from tqdm.auto import tqdm

from frame_parsing.formats.text_files import STANDARD_INPUT
from framesem.cli.flags import MODEL_HELP, add_lexicon, add_options, add_runtime, loader_of
from framesem.cli.jobs.output import Output
from framesem.cli.jobs.typed_texts import refuse_file_name
from framesem.cli.printing import print_lines
from framesem.jobs.job import AnyJob
from framesem.tables.bad_rows import BadRow, attempted
from framesem.tables.examples import Columns, Example, text_rows
from framesem.tables.output_files import Record
from framesem.tables.tables import table_rows
from modeling_frames.errors import InputError, located

TEXTS_HELP = "a text a line, a table with a text column, or - for standard input"
_CHARACTERS_AT_ONCE = 500_000


class JobCommand:
    """Runs a job from the command line, on texts or on a table with a column for each field of the job's input.

    A row is a `BadRow`, or else has its cells in `row` and its place in `where`.
    """

    rows_at_once: ClassVar[int] = 64

    def __init__(self, job_type: type[AnyJob], arguments: Namespace) -> None:
        self.arguments = arguments
        options = job_type.options_type
        self.options: Any = options.of(**{name: getattr(arguments, name) for name in options.model_fields})
        self.job: Any = job_type(arguments.model, loader_of(arguments))
        self.check_flags()
        self.output = Output(
            arguments,
            self.result_columns(),
            [*self.input_files(), getattr(arguments, "lexicon", None)],
            must_finish=self.must_finish(),
        )
        self._row_count: int | None = None

    @classmethod
    def install(cls, command: ArgumentParser, job_type: type[AnyJob]) -> None:
        """Give a subcommand its flags, and the function that runs it."""
        formats = command.add_mutually_exclusive_group()
        cls.add_flags(command, formats)
        formats.add_argument("--json", action="store_true", help="print each result as a line of JSON")
        formats.add_argument("--output", metavar="FILE", help="write a .jsonl, .csv or .parquet; a rerun resumes")
        command.add_argument("--encoding", help="of the file, if not UTF-8, UTF-16 or cp1252")
        command.add_argument("--keep-going", action="store_true", help="report a bad row in its place, and go on")
        command.add_argument("--model", default=job_type.default_model, help=f"{MODEL_HELP} (default: %(default)s)")
        add_options(command, job_type.options_type)
        add_runtime(command, embedder=job_type.uses_embedder)
        if job_type.uses_lexicon:
            add_lexicon(command)
        command.set_defaults(run=lambda arguments: cls(job_type, arguments).run())

    # What a subclass may override.

    @classmethod
    def add_flags(cls, command: ArgumentParser, formats: Any) -> None:
        """Add the flags that give the rows. Those added to `formats` exclude each other."""
        command.add_argument("texts", nargs="*", metavar="TEXT")
        command.add_argument("--file", help=TEXTS_HELP)
        command.add_argument("--text-column", metavar="NAME", help="if the column's name is not a usual one")

    def check_flags(self) -> None:
        if bool(self.arguments.texts) == bool(self.arguments.file):
            raise InputError("Give either a text or --file.")

    def input_files(self) -> list[str | None]:
        """Return the files that the output must not replace."""
        return [self.arguments.file]

    def result_columns(self) -> Iterable[str]:
        return self.job.result_type.__annotations__

    def must_finish(self) -> bool:
        """Whether there is more to do than printing, so that the run goes on when standard output is closed."""
        return False

    def read(self) -> Iterable[Any]:
        """Return the rows, anew on each call."""
        arguments, fields = self.arguments, getattr(self.job.input_type, "__annotations__", None)
        if not arguments.file:
            return [typed_row(text, where=f"Text {number}") for number, text in enumerate(arguments.texts, 1)]
        if fields:
            return table_rows(arguments.file, lambda names: fields.keys() & names, encoding=arguments.encoding)
        return text_rows(arguments.file, columns=Columns(arguments.text_column), encoding=arguments.encoding)

    def input_of(self, row: Any) -> Any:
        """Return a good row as an input of the job."""
        if isinstance(row, Example):
            return row.text
        return {name: row.row[name] for name in self.job.input_type.__annotations__ if name in row.row}

    def validate_row(self, row: Any) -> None:
        with located(row.where):
            self.job.validate(self.job.as_input(self.input_of(row)))

    def header(self) -> Sequence[str]:
        """Return the columns that a table has even if no result is written to it."""
        return ()

    def records(self, result: Record) -> Iterable[Record]:
        """Return the lines of a table, or of JSON, that one result becomes."""
        return [result]

    def start_printing(self) -> None:
        """Print whatever comes before the first result."""

    def show(self, row: Any, result: Record) -> None:
        """Print a result, when neither --json nor --output is given."""
        print_lines(f"{name}: {value}" for name, value in result.items())

    def run(self) -> None:
        for _ in self.results():
            pass

    # What they all share.

    def results(self) -> Iterator[tuple[Any, Record | None]]:
        """Do the job, and yield each row with its result once that is written. A bad row has None."""
        rows, run = self.rows(), partial(self.job.run, options=self.options)
        self.job.load()
        self.start_printing()
        with (
            self.output.remembering(lambda: (self.job.fingerprint(), self.options)) as remembered,
            self.output.writer(self.show, self.header(), self.records) as write,
            tqdm(total=self._row_count, unit=" rows", delay=2, disable=self.output.is_terminal or None) as progress,
        ):
            for group in self._groups(rows):
                results = iter(remembered(run)([item for _, item in group if item is not None]))
                for row, item in group:
                    write(row, result := None if item is None else next(results))
                    yield row, result
                progress.update(len(group))

    def rows(self) -> Iterator[Any]:
        """Return every row, as a `BadRow` if `validate_row` refuses it. All but a pipe is validated whole first."""
        rows, file = chain(*self._first_and_rest), self.arguments.file
        if not file or (file != STANDARD_INPUT and (Path(file).is_file() or Path(file).is_dir())):
            self._row_count = sum(1 for _ in self._validated(self.read()))
        return self._validated(rows)

    def peek(self) -> Any:
        """Return the first row, or None. Reading it shows whether the file can be read at all."""
        return next(iter(self._first_and_rest[0]), None)

    @cached_property
    def _first_and_rest(self) -> tuple[list[Any], Iterator[Any]]:
        rows = iter(self.read())
        return list(islice(rows, 1)), rows

    def _validated(self, rows: Iterable[Any]) -> Iterator[Any]:
        for row in rows:
            outcome = row if isinstance(row, BadRow) else attempted(row.row, self.validate_row, row)
            if isinstance(outcome, BadRow) and not self.arguments.keep_going:
                raise InputError(f"{outcome.error}{' (--keep-going reports such rows.)' * bool(self.arguments.file)}")
            yield outcome if isinstance(outcome, BadRow) else row

    def _groups(self, rows: Iterable[Any]) -> Iterator[list[tuple[Any, Any]]]:
        """Yield groups of rows, each row with its input, or with None if it is bad."""
        most_rows = max(self.rows_at_once, self.arguments.batch_size or 0)
        group, characters = [], 0
        for row in rows:
            group.append((row, item := None if isinstance(row, BadRow) else self.job.as_input(self.input_of(row))))
            characters += sum(len(str(part)) for part in (item.values() if isinstance(item, Mapping) else [item]))
            if len(group) == most_rows or characters >= _CHARACTERS_AT_ONCE:
                yield group
                group, characters = [], 0
        if group:
            yield group


def typed_row(text: str, text_pair: str | None = None, *, where: str = "The command line") -> Example:
    """Return the row of one or two texts that were typed on the command line."""
    for typed in filter(None, (text, text_pair)):
        refuse_file_name(typed)
    return Example(text, text_pair, None, {}, where)


def labels_expected(arguments: Namespace) -> bool | None:
    """Whether the flags say that the file has labels; None if they leave that to its first label."""
    return False if arguments.ignore_labels else bool(arguments.label_column) or None


def add_label_flags(command: ArgumentParser) -> None:
    command.add_argument("--label-column", metavar="NAME")
    command.add_argument("--ignore-labels", action="store_true", help="read no labels, and print no metrics")


def keep_line_ends() -> None:
    """Stop standard output from translating line ends, since a data format has its own."""
    sys.stdout.reconfigure(newline="")  # type: ignore[union-attr]
