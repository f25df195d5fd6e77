"""The `framesem` command. A subcommand is a module with `add_flags` and `run`, whose docstring is its help."""

import argparse
import atexit
import gc
import logging
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version

from framesem.models.bundled import check_model_name, is_bundled
from framesem.models.table import TASKS
from framesem.scripts import clear_errors

_OF_NO_ONE_TASK = ("lookup", "export", "publish", "demo", "serve", "cache")
_OBJECTS_OF_A_START, _OBJECTS_BETWEEN_COLLECTIONS = 2_000_000, 100_000


def main(argv: Sequence[str] | None = None) -> None:
    if argv is None:
        argv = sys.argv[1:]
        _collect_seldom()
    arguments = _argument_parser(argv[:1]).parse_args(argv)
    _tidy_output()
    with clear_errors():
        try:
            check_model_name(arguments.model)
            if arguments.trust_remote_code and arguments.model and not is_bundled(arguments.model):
                import_module("modeling_frames.encoder_code").trust_encoder_code(arguments.model)
            arguments.run(arguments)
            sys.stdout.flush()
        except BrokenPipeError:
            # The reader has had enough, as `head` does. Python would complain again when it flushes at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except KeyboardInterrupt:
            sys.exit(130)


def _argument_parser(first: Sequence[str]) -> argparse.ArgumentParser:
    """If the `first` argument names a command, no other is imported."""
    parser = argparse.ArgumentParser(prog="framesem", description="Frame semantics: who did what to whom.")
    parser.add_argument("--version", action="version", version=f"framesem {version('framesem')}")
    commands = parser.add_subparsers(dest="command", required=True)
    models = {path: model for task in TASKS.values() for path, model in task.commands.items()}
    paths = {path.rpartition(".")[2]: path for path in [*models, *map("framesem.cli.{}".format, _OF_NO_ONE_TASK)]}
    for name in paths.keys() & first or paths:
        module = import_module(paths[name])
        # An abbreviation that works today would break when a later release adds a flag.
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__, allow_abbrev=False)
        command.set_defaults(run=module.run, model=models.get(paths[name], ""))
        module.add_flags(command)
        command.add_argument("--trust-remote-code", action="store_true", help="run the code of the model's encoder")
    return parser


def _collect_seldom() -> None:
    """Imports and lexicons make a million objects that last. Python would search them again and again, and at exit."""
    gc.set_threshold(_OBJECTS_OF_A_START)
    gc.callbacks.append(lambda *_: gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS))
    atexit.register(gc.freeze)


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
