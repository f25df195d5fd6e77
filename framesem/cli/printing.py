"""Print for people, and for a reader that may stop early."""

import os
import sys
from collections.abc import Iterable, Mapping


def marks(result: Mapping[str, object]) -> str:
    """Return what people must know of a result before they trust it, to put at the end of its line."""
    return "".join(f"  [{mark}]" for mark in ("truncated", "unreadable", "unsure") if mark in result)


def print_lines(lines: Iterable[str]) -> None:
    print(*map(printable_line, lines), sep="\n")


def printable_line(line: str) -> str:
    """Replace line breaks and escape codes with spaces, so that a user's text cannot act on the terminal."""
    return "".join(character if character.isprintable() else " " for character in line)


def discard_output() -> None:
    """Send the rest of standard output nowhere, since its reader has had enough, as `head` does."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
