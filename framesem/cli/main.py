"""The `framesem` command: a subcommand for each job, and one for each of the tools."""

import argparse
import atexit
import gc
import logging
import sys
import warnings
from collections.abc import Sequence
from importlib.metadata import version

from framesem.cli import cache, demo, export, lookup, publish, serve
from framesem.cli.flags import admit_model
from framesem.cli.jobs import command_for
from framesem.cli.printing import discard_output
from framesem.jobs import JOBS
from framesem.scripts import clear_errors

# Each has `add_flags` and `run`, and its docstring is its help.
_TOOLS = (lookup, export, publish, demo, serve, cache)
_OBJECTS_OF_A_START, _OBJECTS_BETWEEN_COLLECTIONS = 2_000_000, 100_000


def main(argv: Sequence[str] | None = None) -> None:
    if argv is None:
        collect_garbage_seldom()
    arguments = _argument_parser().parse_args(argv)
    _set_up_output()
    with clear_errors():
        try:
            if "model" in arguments:
                admit_model(arguments.model, arguments)
            arguments.run(arguments)
            sys.stdout.flush()
        except BrokenPipeError:
            discard_output()
        except KeyboardInterrupt:
            sys.exit(130)


def _argument_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="framesem", description="Frame semantics: who did what to whom.")
    parser.add_argument("--version", action="version", version=f"framesem {version('framesem')}")
    commands = parser.add_subparsers(dest="command", required=True)

    def add_command(name: str, about: str | None) -> argparse.ArgumentParser:
        # An abbreviation that works today would break when a later release adds a flag.
        command = commands.add_parser(name, help=about, description=about, allow_abbrev=False)
        command.add_argument("--trust-remote-code", action="store_true", help="run the code of the model's encoder")
        return command

    for job in JOBS:
        command_for(job).install(add_command(job.name, job.__doc__), job)
    for tool in _TOOLS:
        tool.add_flags(command := add_command(tool.__name__.rpartition(".")[2], tool.__doc__))
        command.set_defaults(run=tool.run)
    return parser


def collect_garbage_seldom() -> None:
    """Spare Python its searches, also at exit, of the million lasting objects that imports and lexicons make."""
    gc.set_threshold(_OBJECTS_OF_A_START)
    gc.callbacks.append(lambda *_: gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS))
    atexit.register(gc.freeze)


def _set_up_output() -> None:
    """Write UTF-8 to files and pipes, and each warning as one line, once although a file is read twice."""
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
    encoding = None if sys.stdout.isatty() else "utf-8"
    sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")  # type: ignore[union-attr]
