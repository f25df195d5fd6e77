"""Limits on the size of an input. They are far above real use, and larger inputs are refused before any work."""

from modeling_frames.errors import InputError

LONGEST_TEXT = 1_000_000
MOST_OPTIONS = 100


def check_text(text: object, where: str) -> None:
    if not isinstance(text, str):
        raise InputError(f"{where}: A text must be a string, not {type(text).__name__}.")
    if len(text) > LONGEST_TEXT:
        raise InputError(f"{where}: It has {len(text):,} characters, and the limit is {LONGEST_TEXT:,}. Split it.")


def check_options(count: int) -> None:
    if count < 2:
        raise InputError(f"A question needs at least two options, and this has {count}.")
    if count > MOST_OPTIONS:
        raise InputError(f"A question may have {MOST_OPTIONS} options, and this has {count:,}.")
