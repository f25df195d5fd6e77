"""The `framesem` command: its flags. Each subcommand's work is in `_commands`, imported only when it runs."""

import argparse
import logging
import os
import sys
import warnings
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from importlib.metadata import version
from typing import Any

from framesem._tasks.duplicates import EMBEDDING_MODEL, MIN_SIMILARITY, NEIGHBOURS
from framesem.scripts import clear_errors

_MODEL_HELP = "a bundled name, a folder or a Hub id"
_TEXTS_HELP = "a text a line, a table with a text column, or - for standard input"


def main(argv: Sequence[str] | None = None) -> None:
    arguments = _argument_parser().parse_args(argv)
    _tidy_output()
    with clear_errors():
        try:
            import_module(f"framesem._commands.{arguments.command}").run(arguments)
            sys.stdout.flush()
        except BrokenPipeError:
            # The reader has had enough, as `head` does. Python would complain again when it flushes at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except KeyboardInterrupt:
            sys.exit(130)


def _argument_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="framesem", description="Frame semantics: who did what to whom.")
    parser.add_argument("--version", action="version", version=f"framesem {version('framesem')}")
    commands = parser.add_subparsers(dest="command", required=True)

    parse = _command(commands, "parse", "Find the frames, roles and syntax of English text.")
    parse.add_argument("texts", nargs="*", metavar="TEXT")
    _add_input(parse, _TEXTS_HELP)
    _add_text_column(parse)
    parse.add_argument(
        "--model", default="parser", help="a parser or saved model, as a folder or Hub id (default: bundled)"
    )
    parse.add_argument("--min-score", type=float, default=0.0, help="leave out frames and roles that score less")
    parse.add_argument("--sentence-per-line", action="store_true", help="each line is one sentence already")
    parse.add_argument("--targets", action="store_true", help="--file holds annotations, whose targets are given")
    output = _add_output(parse)
    output.add_argument("--csv", action="store_true", help="a table with a row for each role")
    output.add_argument("--conllu", action="store_true", help="the words and syntax as CoNLL-U")
    output.add_argument("--syntax", action="store_true", help="show the words and syntax too")
    parse.add_argument("--html", metavar="FILE", help="also write the drawings as a web page")

    match = _command(commands, "match", "Say how two sentences are related.")
    match.add_argument("texts", nargs="*", metavar="TEXT", help="two texts, or one for a model of single texts")
    _add_input(match, "a table of pairs: CSV, TSV, JSON, JSON Lines, Parquet or xlsx")
    _add_text_column(match)
    match.add_argument("--text-pair-column", metavar="NAME")
    match.add_argument("--label-column", metavar="NAME")
    match.add_argument("--ignore-labels", action="store_true", help="read no labels, and print no metrics")
    match.add_argument("--model", default="fmsr-snli", help=f"{_MODEL_HELP} (default: %(default)s)")
    match.add_argument("--explain", action="store_true", help="show the aligned frames, their roles and their weights")
    match.add_argument("--picture", metavar="FILE.svg", help="draw that explanation, for two texts on the command line")
    _add_threshold(match, None)
    _add_output(match)

    dedupe = _command(commands, "dedupe", "Group the texts of a list that mean the same, or look each up in another.")
    dedupe.add_argument("file", metavar="FILE", help=_TEXTS_HELP)
    dedupe.add_argument("--against", metavar="FILE", help="a list, such as an FAQ, in which to look each row up")
    _add_input(dedupe, None)
    _add_text_column(dedupe)
    dedupe.add_argument("--against-column", metavar="NAME", help="the same, for the other list")
    dedupe.add_argument("--model", default="fmsr-qqp", help=f"the judge: {_MODEL_HELP} (default: %(default)s)")
    dedupe.add_argument(
        "--embedding-model",
        default=EMBEDDING_MODEL,
        metavar="MODEL",
        help="the sentence-transformers model that finds candidates (default: %(default)s)",
    )
    dedupe.add_argument(
        "--neighbours", type=_count, default=NEIGHBOURS, help="the most candidates of a text (default: %(default)s)"
    )
    dedupe.add_argument(
        "--min-similarity", type=_share, default=MIN_SIMILARITY, help="their least cosine (default: %(default)s)"
    )
    _add_threshold(dedupe, 0.5)
    _add_output(dedupe)

    answer = _command(commands, "answer", "Choose the option that answers a question about a passage.")
    answer.add_argument("--passage")
    answer.add_argument("--question")
    answer.add_argument("--choice", action="append", dest="choices", help="once for each option")
    _add_input(answer, "MCTest's .tsv, RACE, DREAM, or a table of passage, question and choices")
    answer.add_argument("--model", default="ssmrc-mctest", help=f"{_MODEL_HELP} (default: %(default)s)")
    answer.add_argument("--explain", action="store_true", help="show the evidence, and the frames that the texts share")
    _add_output(answer)

    export = _command(commands, "export", "Write a model as a complete folder that loads without framesem.")
    export.add_argument("model", metavar="MODEL", help=f"{_MODEL_HELP}; 'parser' is the bundled parser")
    export.add_argument("folder", metavar="FOLDER", help="a new or empty folder")

    publish = _command(commands, "publish", "Upload a model to the Hugging Face Hub, complete, in one commit.")
    publish.add_argument("model", metavar="MODEL", help=f"{_MODEL_HELP}; 'parser' is the bundled parser")
    publish.add_argument("repo_id", metavar="REPO_ID", help="OWNER/NAME; it is made if it does not exist")
    publish.add_argument("--private", action="store_true", help="make it private, and refuse a public one")
    publish.add_argument("--revision", help="the branch, which is made if it does not exist (default: main)")
    publish.add_argument("--space", action="store_true", help="upload the demo, with this model, as a Space")
    publish.add_argument("--dry-run", action="store_true", help="list the files and send nothing")

    demo = _command(commands, "demo", "Try parsing, matching and answering in a browser, on this machine only.")
    demo.add_argument(
        "--model",
        action="append",
        default=[],
        dest="models",
        metavar="MODEL",
        help="in place of the bundled one of its kind; may be repeated",
    )
    demo.add_argument("--port", type=int, help="default: the first free one from 7860")
    _add_device(demo)
    return parser


def _command(commands: Any, name: str, description: str) -> argparse.ArgumentParser:
    # An abbreviation that works today would break when a later release adds a flag.
    return commands.add_parser(name, help=description, description=description, allow_abbrev=False)


def _add_input(command: argparse.ArgumentParser, description: str | None) -> None:
    if description:
        command.add_argument("--file", help=description)
    command.add_argument("--encoding", help="of the file, if not UTF-8, UTF-16 or cp1252")
    command.add_argument("--keep-going", action="store_true", help="report a bad row in its place, and go on")
    command.add_argument("--fast", action="store_true", help="run on the CPU in 8 bits; needs the extra of that name")
    _add_device(command)


def _add_output(command: argparse.ArgumentParser) -> Any:
    output = command.add_mutually_exclusive_group()
    output.add_argument("--json", action="store_true", help="print each row with its result, as a line of JSON")
    output.add_argument("--output", metavar="FILE", help="write them to a .jsonl, .csv or .parquet; a rerun resumes")
    return output


def _add_threshold(command: argparse.ArgumentParser, default: float | None) -> None:
    shown = default or "the likeliest label wins"
    command.add_argument(
        "--threshold", type=_share, default=default, help=f"the least score of a match (default: {shown})"
    )
    command.add_argument("--positive-label", metavar="LABEL", help="the label that means a match, if that is not plain")


def _add_device(command: argparse.ArgumentParser) -> None:
    command.add_argument("--device", help="such as cpu or cuda:1 (default: the GPU if there is one)")


def _add_text_column(command: argparse.ArgumentParser) -> None:
    command.add_argument("--text-column", metavar="NAME", help="if the column's name is not a usual one")


def _share(given: str) -> float:
    with suppress(ValueError):
        if 0 <= (share := float(given.replace(",", "."))) <= 1:
            return share
    raise argparse.ArgumentTypeError(f"{given!r} is not a number from 0 to 1")


def _count(given: str) -> int:
    if not given.isdecimal() or not int(given):
        raise argparse.ArgumentTypeError(f"{given!r} is not a whole number from 1 up")
    return int(given)


def _tidy_output() -> None:
    """A warning is one line, and comes once although a file is read twice."""
    seen: set[str] = set()

    def is_new(record: logging.LogRecord) -> bool:
        was_seen = record.getMessage() in seen
        seen.add(record.getMessage())
        return not was_seen

    handler = logging.StreamHandler()
    handler.addFilter(is_new)
    logging.basicConfig(format="warning: %(message)s", handlers=[handler])
    warnings.showwarning = lambda message, *_, **__: logging.warning("%s", message)
    # A lone surrogate, or a terminal that is not UTF-8, must not end the run.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
