"""What the subcommands share: looking ahead in their input, the device, progress, and writing whole files."""

import json
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

from tqdm.auto import tqdm

from modeling_frames.errors import InputError

Item = TypeVar("Item")


def opened(items: Iterable[Item]) -> Iterator[Item]:
    """The same items, but the first is read now, so that a bad file is refused before a model loads."""
    rest = iter(items)
    return chain(list(islice(rest, 1)), rest)


def in_groups(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    rest = iter(items)
    while group := list(islice(rest, size)):
        yield group


def with_progress(items: Iterable[Item], unit: str) -> Iterable[Item]:
    # On a terminal the results themselves are the progress.
    return tqdm(items, unit=f" {unit}", delay=2, disable=sys.stdout.isatty() or None)


def checked_device(name: str | None) -> Any:
    import torch

    try:
        return name and torch.empty(0, device=name).device
    except (RuntimeError, AssertionError) as error:
        raise InputError(f"Cannot use the device {name!r}: {str(error).splitlines()[0]}") from None


def print_json(result: dict[str, Any]) -> None:
    print(json.dumps(result))


@contextmanager
def whole(destination: Path) -> Iterator[Path]:
    """A place to write a file or folder, which takes the destination's name only once it is complete."""
    destination = destination.resolve()
    if not destination.parent.is_dir():
        raise InputError(f"Cannot write {destination}: its folder does not exist.")
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=destination.parent) as scratch:
        yield Path(scratch, destination.name)
        Path(scratch, destination.name).replace(destination)


def printable_line(line: str) -> str:
    """A user's line breaks and escape codes must not act on the terminal."""
    return "".join(character if character.isprintable() else " " for character in line)
