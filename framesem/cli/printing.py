"""Print for people, and for a reader that may stop early."""

import os
import sys
from collections.abc import Iterable, Mapping
from typing import Any

_SIDES = {"text": "first", "text_pair": "second"}


def marks(result: Mapping[str, Any]) -> str:
    """Return what people must know of a result before they trust it, to put at the end of its line."""
    cut = " and ".join(_SIDES[name] for name in result.get("truncated_texts", ()))
    names = {
        "truncated": f"truncated: {cut} text" if cut else "truncated",
        "unreadable": "unreadable",
        "unsure": "unsure",
    }
    return "".join(f"  [{name}]" for mark, name in names.items() if mark in result)


def print_lines(lines: Iterable[str]) -> None:
    print(*map(printable_line, lines), sep="\n")


def printable_line(line: str) -> str:
    """Replace line breaks and escape codes with spaces, so that a user's text cannot act on the terminal."""
    return "".join(character if character.isprintable() else " " for character in line)


def discard_output() -> None:
    """Send the rest of standard output nowhere, since its reader has had enough, as `head` does."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
