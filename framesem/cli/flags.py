"""The flags that several commands have."""

from argparse import ArgumentParser, ArgumentTypeError
from contextlib import suppress
from typing import Any

from framesem.duplicates.embedding import EMBEDDING_MODEL

MODEL_HELP = "a bundled name, a folder or a Hub id"
TEXTS_HELP = "a text a line, a table with a text column, or - for standard input"


def add_input(command: ArgumentParser, file_help: str | None, *, text_column: bool = True) -> None:
    """Where the rows come from, and the model that answers them."""
    if file_help:
        command.add_argument("--file", help=file_help)
    if text_column:
        command.add_argument("--text-column", metavar="NAME", help="if the column's name is not a usual one")
    command.add_argument("--encoding", help="of the file, if not UTF-8, UTF-16 or cp1252")
    command.add_argument("--keep-going", action="store_true", help="report a bad row in its place, and go on")
    command.add_argument("--model", help=f"{MODEL_HELP} (default: %(default)s)")
    add_fast(command)


def add_models(command: ArgumentParser) -> None:
    about = "in place of the default of one job, or of each job that it can do; may be repeated"
    command.add_argument("--model", action="append", default=[], dest="models", metavar="[JOB=]MODEL", help=about)


def add_fast(command: ArgumentParser) -> None:
    """And --device, which it rules out."""
    command.add_argument("--fast", action="store_true", help="run on the CPU in 8 bits; needs the extra of that name")
    add_device(command)


def add_output(command: ArgumentParser, unit: str = "row with its result") -> Any:
    """Gives the group of flags that exclude each other, whose class argparse keeps private."""
    output = command.add_mutually_exclusive_group()
    output.add_argument("--json", action="store_true", help=f"print each {unit}, as a line of JSON")
    output.add_argument("--output", metavar="FILE", help="write them to a .jsonl, .csv or .parquet; a rerun resumes")
    return output


def add_threshold(command: ArgumentParser, default: float | None) -> None:
    about = f"the least score of a match (default: {default or 'the likeliest label wins'})"
    command.add_argument("--threshold", type=share, default=default, help=about)
    command.add_argument("--positive-label", metavar="LABEL", help="the label that means a match, if that is not plain")


def add_embedding_model(command: ArgumentParser, found: str) -> None:
    about = f"the sentence-transformers model that finds {found} (default: %(default)s)"
    command.add_argument("--embedding-model", default=EMBEDDING_MODEL, metavar="MODEL", help=about)


def add_device(command: ArgumentParser) -> None:
    command.add_argument("--device", help="such as cpu or cuda:1 (default: the GPU if there is one)")


def share(given: str) -> float:
    with suppress(ValueError):
        if 0 <= (number := float(given.replace(",", "."))) <= 1:
            return number
    raise ArgumentTypeError(f"{given!r} is not a number from 0 to 1")


def count(given: str) -> int:
    if not given.isdecimal() or not int(given):
        raise ArgumentTypeError(f"{given!r} is not a whole number from 1 up")
    return int(given)
