"""Write a command's results: for people, as lines of JSON, or to a file that a rerun resumes."""

import logging
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from itertools import chain, repeat
from pathlib import Path
from typing import Any

from framesem.cli.printing import discard_output, print_lines, printable_line
from framesem.models.stored_results import Run, remembered, repair, stored_results
from framesem.tables.csv_output import valid_json
from framesem.tables.output_files import Record, check_output, only_writer, output_file, renamer

logger = logging.getLogger(__name__)

_LONGEST_REPEATED_CELL = 2000


class Output:
    """Writes a command's results and its summary where the flags say.

    A row's column that has the name of one of the `result_columns` comes out with `input_` before it.
    A command that `must_finish` goes on when the reader of standard output has had enough.
    """

    def __init__(
        self, flags: Namespace, result_columns: Iterable[str], inputs: Iterable[str | None], *, must_finish: bool
    ) -> None:
        self.own_columns = renamer([*result_columns, "error"])
        self._path = Path(flags.output) if flags.output else None
        self._is_json, self._must_finish = flags.json, must_finish
        if self._path:
            check_output(self._path, inputs)

    @property
    def is_terminal(self) -> bool:
        return not self._path and sys.stdout.isatty()

    @contextmanager
    def remembering(self, fingerprint: Callable[[], object]) -> Iterator[Callable[[Run], Run]]:
        """Yield a decorator that keeps a function's results beside --output, until the block ends well.

        They are found by their inputs and the `fingerprint`, so the file may be corrected between two runs.
        """
        if not self._path:
            yield lambda run: lambda inputs: run(inputs) if inputs else []
            return
        path, maker = self._path.with_name(f"{self._path.name}.progress"), fingerprint()
        with only_writer(self._path):
            if path.exists():
                logger.warning("Found %s. Its answers are reused if they are of this model and these flags.", path)
                repair(path)
            with stored_results(path) as stored:
                yield lambda run: remembered(run, stored, maker)
            path.unlink()

    @contextmanager
    def writer(
        self, show: Callable[[Any, Record], None], header: Sequence[str], records: Callable[[Record], Iterable[Record]]
    ) -> Iterator[Callable[[Any, Record | None], None]]:
        """Yield a function that puts a row and its result where the flags say. A bad row's result is None."""
        bad_rows = cut_rows = 0

        def write(row: Any, result: Record | None) -> None:
            nonlocal bad_rows, cut_rows
            bad_rows += result is None
            cut_rows += "truncated" in (result or ())
            if not (add or self._is_json):
                with self._printing():
                    print_lines([f"error: {row.error}"]) if result is None else show(row, result)
                return
            for cells, record in self.lines(row, [{"error": str(row.error)}] if result is None else records(result)):
                (add or self._print_json)(cells, record)

        with output_file(self._path, header) if self._path else nullcontext() as add:
            yield write
        if cut_rows:
            self.report([f"Rows with a text that was truncated to fit the model: {cut_rows:,}"])
        if bad_rows:
            logger.warning("Rows with an error in place of a result: %d.", bad_rows)

    def lines(self, row: Any, records: Iterable[Record]) -> Iterator[tuple[Record, Record]]:
        """Yield each record with its row's cells. Only the first has the long ones, so that output stays linear."""
        cells = self.own_columns(row.row)
        short = {name: cell if len(str(cell)) <= _LONGEST_REPEATED_CELL else None for name, cell in cells.items()}
        return zip(chain([cells], repeat(short)), records, strict=False)

    def report(self, lines: Iterable[str]) -> None:
        """Print a summary where it does not mix with the results."""
        with self._printing():
            sys.stdout.flush()
        with self._printing():
            for line in lines:
                print(printable_line(line), file=sys.stdout if self._path else sys.stderr, flush=True)

    def _print_json(self, cells: Record, record: Record) -> None:
        with self._printing():
            print(valid_json({**cells, **record}))

    @contextmanager
    def _printing(self) -> Iterator[None]:
        try:
            yield
        except BrokenPipeError:
            if not self._must_finish:
                raise
            discard_output()
