"""Say whether a source supports a claim, and where."""

import os
import re
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from frame_parsing.formats.text_files import STANDARD_INPUT, open_input, suffix_of
from framesem.checking.claims import ClaimColumns
from framesem.checking.display import Verdict, verdict_lines
from framesem.checking.sentences import claim_sentences
from framesem.checking.sources import source_text
from framesem.checking.tally import Tally
from framesem.cli.common import checked_device, print_lines
from framesem.cli.flags import add_embedding_model, add_input, add_output, share
from framesem.cli.job import Job, Result
from framesem.tables.bad_rows import BadRow
from framesem.tables.examples import Example, example_rows, text_rows
from framesem.tables.input_files import decoded
from framesem.tables.output_files import check_output
from framesem.tables.tables import TABLE_SUFFIXES
from modeling_frames.errors import InputError, located

_ROWS_AT_ONCE = 64
_RESULT_NAMES = ("label", "score", "evidence", "differences", "sentences", "truncated", "unreadable")
_FILE_NAME = re.compile(r"\S*[/\\]\S*|[^\n]{1,200}\S\.(?:txt|md|rst|html?|pdf|docx?|rtf|csv|jsonl?|gz)", re.IGNORECASE)


def add_flags(command: ArgumentParser) -> None:
    command.add_argument("--source", metavar="FILE_OR_TEXT", help="a text file, - for standard input, or the text")
    command.add_argument("--claim", action="append", dest="claims", metavar="TEXT", help="may be repeated")
    add_input(command, "a table with the columns source and claim; with --source, of claims alone", text_column=False)
    for role in ("source", "claim", "label"):
        command.add_argument(f"--{role}-column", metavar="NAME")
    command.add_argument("--ignore-labels", action="store_true", help="read no labels, and print no metrics")
    add_embedding_model(command, "passages")
    command.add_argument(
        "--threshold", type=share, default=0.5, help="the least score of a supported sentence (default: %(default)s)"
    )
    command.add_argument(
        "--fail-under", type=share, metavar="SHARE", help="exit with 1 if a smaller share of the claims is supported"
    )
    add_output(command)


def run(arguments: Namespace) -> None:
    source = _source(arguments)
    job = Job(arguments, lambda: _rows(arguments, source), _RESULT_NAMES)
    tally = Tally(
        arguments.threshold, has_labels=False if arguments.ignore_labels else bool(arguments.label_column) or None
    )

    def check(row: Example) -> None:
        with located(row.where):
            source_text(row.text)
            claim_sentences(row.texts[1])
        tally.truth(row)

    rows, checker = job.rows(check), _load(arguments)

    def ask(pairs: list[list[str]]) -> list[Result]:
        return checker([{"source": source, "claim": claim} for source, claim in pairs], threshold=arguments.threshold)

    def fingerprint() -> object:
        from framesem.models.fingerprints import checker_fingerprint

        return checker_fingerprint(checker), arguments.threshold

    def show(row: Example, result: Result) -> None:
        print_lines(verdict_lines(Verdict(result, row.text)))

    with job.resumable(ask, fingerprint) as ask_once, job.writer(show) as write:
        for row, result in job.answers(rows, ask_once, _ROWS_AT_ONCE):
            write(row, result)
            tally.add(row, result)
    if arguments.file:
        job.report(tally.lines())
    if tally.supported < (arguments.fail_under or 0):
        sys.stdout.flush()
        sys.exit(
            f"The share of supported claims is {tally.supported:.4g}, and --fail-under is {arguments.fail_under:g}."
        )


def _load(arguments: Namespace) -> Any:
    from framesem.checking.pipeline import load_checker

    options = {"embedding_model": arguments.embedding_model, "fast": arguments.fast}
    return load_checker(arguments.model, device=checked_device(arguments.device), **options)


def _source(arguments: Namespace) -> str | None:
    """The text that --source is, or that the file of that name holds."""
    given = arguments.source
    if bool(arguments.claims) == bool(arguments.file) or (arguments.claims and given is None):
        raise InputError("Give --source with --claim or with a --file of claims; or a --file with both columns.")
    if given is None:
        return None
    if arguments.source_column:
        raise InputError("Give either --source or --source-column.")
    if given == arguments.file == STANDARD_INPUT:
        raise InputError("Only one of --source and --file can be standard input.")
    # A mistyped name must not be taken for the text. `Path.exists` would raise an error at a long one.
    if given == STANDARD_INPUT or os.path.exists(given) or _FILE_NAME.fullmatch(given):  # noqa: PTH110
        if arguments.output:
            check_output(Path(arguments.output), [given])
        with open_input(given) as file:
            given = "".join(decoded(file, arguments.encoding).lines())
    return source_text(given)


def _rows(arguments: Namespace, source: str | None) -> Iterable[Example | BadRow]:
    file, encoding = arguments.file, arguments.encoding
    if source is None:
        columns = ClaimColumns(arguments.source_column, arguments.claim_column, arguments.label_column)
        # A retriever may have found nothing.
        return example_rows(file, pairs=True, columns=columns, encoding=encoding, allows_empty=True)
    if not file:
        return [Example(source, claim, None, {}, "The command line") for claim in arguments.claims]
    if arguments.claim_column or suffix_of(file) in TABLE_SUFFIXES:
        columns = ClaimColumns(arguments.claim_column, label=arguments.label_column)
        rows = example_rows(file, pairs=False, columns=columns, encoding=encoding)
    else:
        rows = text_rows(file, encoding=encoding, columns=ClaimColumns(text_flag="--claim-column"))
    return (row if isinstance(row, BadRow) else replace(row, text=source, text_pair=row.text) for row in rows)
