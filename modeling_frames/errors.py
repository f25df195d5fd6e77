"""The one error that framesem raises for something that its user can put right."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Bad input. The message is one line that says where it is and what is wrong with it."""


@contextmanager
def located(where: str) -> Iterator[None]:
    """Begin the message of any `InputError` with where it is."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{where}: {error}") from None


def suggest(name: str, known: Iterable[str]) -> str:
    """Return " Did you mean ...?" with the known names nearest to a mistyped one, or "" if none is near."""
    by_folded = {option.casefold(): option for option in known}
    nearest = difflib.get_close_matches(name.casefold(), by_folded, n=3, cutoff=0.5)
    return f" Did you mean {', '.join(by_folded[option] for option in nearest)}?" if nearest else ""


def check_version(found: object, supported: int, what: str) -> None:
    """Refuse a stored format that this release cannot read."""
    if type(found) is not int or found < 1:
        raise InputError(f"{what} has no valid format version (found {found!r}).")
    if found > supported:
        raise InputError(f"{what} has format version {found}, but this framesem reads up to {supported}. Upgrade it.")
