"""A command's way through its rows: check them all, answer them in groups, and give one result for each, in order."""

import json
import logging
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any, Protocol

from tqdm.auto import tqdm

from frame_parsing.formats.text_files import STANDARD_INPUT
from framesem.cli.common import printable_line
from framesem.models.stored_results import digest, repair, stored_results
from framesem.tables.bad_rows import BadRow, attempted, stopping_at_bad
from framesem.tables.output_files import check_output, json_line, only_writer, output_file, renamer
from modeling_frames.errors import InputError

logger = logging.getLogger(__name__)

Result = dict[str, Any]
Ask = Callable[[list[Any]], Iterable[Result]]
Check = Callable[[Any], object]
Show = Callable[[Any, Result], None]

_CHARACTERS_AT_ONCE = 500_000


class JobFlags(Protocol):
    """All that a job reads of the command line."""

    file: str | None
    output: str | None
    json: bool
    keep_going: bool


class Job:
    """`read` gives the rows anew on each call. A good row has its cells in `row`, and its `texts`.

    The first row is read at once, so that a bad file is refused before a model loads. A column that has one of the
    `result_names` comes out as `input_` and its name. `also_reads` is a second input, which the output must not
    replace either. A job that `has_other_output` goes on when the reader of standard output has had enough.
    """

    def __init__(
        self,
        flags: JobFlags,
        read: Callable[[], Iterable[Any]],
        result_names: Collection[str],
        *,
        also_reads: str | None = None,
        has_other_output: bool = False,
    ) -> None:
        self._flags, self._read, self._has_other_output = flags, read, has_other_output
        self.own_columns = renamer([*result_names, "error"])
        self._output = Path(flags.output) if flags.output else None
        if self._output:
            check_output(self._output, [flags.file, also_reads])
        rows = iter(read())
        self._rows = chain(list(self._unless_bad(islice(rows, 1))), rows)
        self._total: int | None = None

    def run(
        self, ask: Ask, *, at_once: int, check: Check, fingerprint: Callable[[], object], show: Show
    ) -> Iterator[tuple[Any, Result]]:
        """All the steps below. It yields each good row with its result, once they are written."""
        rows = self.rows(check)
        with self.resumable(ask, fingerprint) as ask_once, self.writer(show) as write:
            for row, result in self.answers(rows, ask_once, at_once):
                write(row, result)
                if result is not None:
                    yield row, result

    def rows(self, check: Check) -> Iterator[Any]:
        """Every row, where one that `check` refuses is a bad one. A file is checked to its end before work begins."""

        def checked(rows: Iterable[Any]) -> Iterator[Any]:
            for row in rows:
                outcome = row if isinstance(row, BadRow) else attempted(row.row, check, row)
                yield outcome if isinstance(outcome, BadRow) else row

        file = self._flags.file
        if file and file != STANDARD_INPUT and (Path(file).is_file() or Path(file).is_dir()):
            self._total = sum(1 for _ in self._unless_bad(checked(self._read())))
        return self._unless_bad(checked(self._rows))

    def answers(self, rows: Iterable[Any], ask: Ask, size: int) -> Iterator[tuple[Any, Result | None]]:
        """Each row with what `ask` makes of its `texts`, or with None if it is bad."""
        # On a terminal the results themselves are the progress.
        is_quiet = (sys.stdout.isatty() and not self._output) or None
        with tqdm(total=self._total, unit=" rows", delay=2, disable=is_quiet) as progress:
            for group in _in_groups(rows, size):
                results = iter(ask([row.texts for row in group if not isinstance(row, BadRow)]))
                yield from ((row, None if isinstance(row, BadRow) else next(results)) for row in group)
                progress.update(len(group))

    @contextmanager
    def resumable(self, ask: Ask, fingerprint: Callable[[], object]) -> Iterator[Ask]:
        """With --output, answers are kept beside it until the block ends well, and a rerun asks only for the rest.

        They are found by their texts and the `fingerprint`, so the input may be corrected between two runs.
        """
        if not self._output:
            yield lambda inputs: ask(inputs) if inputs else []
            return
        path, maker = self._output.with_name(f"{self._output.name}.progress"), fingerprint()

        def ask_once(inputs: list[Any]) -> list[Result]:
            keys = [digest(maker, item) for item in inputs]
            if new := {key: item for key, item in zip(keys, inputs, strict=True) if key not in stored}:
                results = [json.dumps(result).encode() for result in ask(list(new.values()))]
                stored.add(zip(new, results, strict=True))
            return [json.loads(stored[key]) for key in keys]

        with only_writer(self._output):
            if path.exists():
                logger.warning("Found %s. Its answers are reused if they are of this model and these flags.", path)
                repair(path)
            with stored_results(path) as stored:
                yield ask_once
            path.unlink()

    @contextmanager
    def writer(self, show: Show, header: Sequence[str] = ()) -> Iterator[Callable[[Any, Result | None], None]]:
        """Gives a function that puts a row and its result where the flags say. By default, `show` prints it.

        A table has the columns of `header` even if it has no rows.
        """
        bad_rows = cut_rows = 0

        def write(row: Any, result: Result | None) -> None:
            nonlocal bad_rows, cut_rows
            bad_rows += result is None
            cut_rows += "truncated" in (result or ())
            own, found = self.own_columns(row.row), {"error": str(row.error)} if result is None else result
            if add:
                add(own, found)
                return
            with suppress(BrokenPipeError) if self._has_other_output else nullcontext():
                if self._flags.json:
                    print(json_line(own | found))
                elif result is None:
                    print(printable_line(f"error: {row.error}"))
                else:
                    show(row, result)

        with ExitStack() as stack:
            add = self._output and stack.enter_context(output_file(self._output, header))
            yield write
        if cut_rows:
            self.report([f"Rows with a text that was truncated to fit the model: {cut_rows:,}"])
        if bad_rows:
            logger.warning("Rows with an error in place of a result: %d.", bad_rows)

    def report(self, lines: Iterable[str]) -> None:
        """A summary never mixes with results."""
        sys.stdout.flush()
        for line in lines:
            print(printable_line(line), file=sys.stdout if self._output else sys.stderr)

    def _unless_bad(self, rows: Iterable[Any]) -> Iterator[Any]:
        yield from rows if self._flags.keep_going else stopping_at_bad(map(self._with_hint, rows))

    def _with_hint(self, row: Any) -> Any:
        is_in_file = isinstance(row, BadRow) and self._flags.file
        return BadRow(row.row, InputError(f"{row.error} (--keep-going reports such rows.)")) if is_in_file else row


def _in_groups(rows: Iterable[Any], size: int) -> Iterator[Sequence[Any]]:
    group, characters = [], 0
    for row in rows:
        group.append(row)
        characters += 0 if isinstance(row, BadRow) else sum(map(len, row.texts))
        if len(group) == size or characters >= _CHARACTERS_AT_ONCE:
            yield group
            group, characters = [], 0
    if group:
        yield group
