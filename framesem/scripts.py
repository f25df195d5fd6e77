"""Flag parsing and error handling for the example scripts."""

import atexit
import gc
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import field
from pathlib import Path
from types import ModuleType
from typing import Any

from modeling_frames.errors import InputError

__all__ = ["clear_errors", "flag", "parse_arguments"]


def flag(default: Any, description: str, **options: Any) -> Any:
    """Declare a dataclass field as a command-line flag. A default of `...` makes it required."""
    metadata = {"help": description, **options}
    if default == []:
        return field(default_factory=list, metadata=metadata)
    return field(metadata=metadata) if default is ... else field(default=default, metadata=metadata)


def parse_arguments(*dataclasses: type) -> tuple[Any, ...]:
    """Parse the command line into these dataclasses. A first argument that ends in .json is a file of flags."""
    from transformers import HfArgumentParser

    flags = sys.argv[1:]
    if flags and flags[0].endswith(".json"):
        flags = _flags_in(Path(flags[0])) + flags[1:]
    if hide_progress_bars_in_logs() and any(hasattr(kind, "disable_tqdm") for kind in dataclasses):
        flags = ["--disable_tqdm", "True", *flags]  # Trainer then prints only its lines of loss.
    parser = HfArgumentParser(dataclasses, allow_abbrev=False)
    try:
        return parser.parse_args_into_dataclasses(flags, look_for_args_file=False)
    except ValueError as error:
        raise InputError(str(error)) from None


def hide_progress_bars_in_logs() -> bool:
    """Turn off our libraries' progress bars, and return True, if standard error is not a terminal."""
    if sys.stderr.isatty():
        return False
    from datasets import disable_progress_bars
    from transformers.utils import logging

    logging.disable_progress_bar()
    disable_progress_bars()
    return True


@contextmanager
def clear_errors() -> Iterator[None]:
    """Turn an `InputError` or `OSError` into a one-line message and a failing exit status."""
    try:
        yield
    except (InputError, OSError) as error:
        sys.exit(f"error: {' '.join(str(error).split())}")
    # Not after a failure: leaving waits for the exchanges under way, and the launcher should end the others at once.
    if (distributed := sys.modules.get("torch.distributed")) and distributed.is_available():
        atexit.register(_leave_process_group, distributed)


def _leave_process_group(distributed: ModuleType) -> None:
    """Stop Gloo's threads before Python shuts down. One that frees a tensor later aborts the process."""
    if distributed.is_initialized():
        # A model in a cycle holds the group too. Were it the last to, it would wait for the threads with the GIL held.
        gc.collect()
        distributed.destroy_process_group()


def _flags_in(recipe: Path) -> list[str]:
    try:
        settings = json.loads(recipe.read_bytes())
    except ValueError as error:
        raise InputError(f"{recipe} is not valid JSON: {error}.") from None
    if not isinstance(settings, dict):
        raise InputError(f"{recipe} must hold one object of flags and their values.")
    flags = []
    for name, value in settings.items():
        values = value if isinstance(value, list) else [value]
        if value is not None:
            flags += [f"--{name}", *(item if isinstance(item, str) else json.dumps(item) for item in values)]
    return flags
