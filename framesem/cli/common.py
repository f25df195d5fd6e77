"""What the subcommands share: loading a model as the flags say, and printing for people."""

from collections.abc import Iterable, Mapping
from itertools import filterfalse
from typing import TYPE_CHECKING

from framesem.models.bundled import is_bundled
from framesem.models.table import Task
from modeling_frames.errors import InputError

if TYPE_CHECKING:
    from transformers import Pipeline


def load(task: Task, model: str, device: str | None, fast: bool) -> "Pipeline":
    """Only now is torch imported."""
    from framesem.models.loading import load_pipeline

    return load_pipeline(model, kind=task.model_type, device=checked_device(device), fast=fast)


def chosen_models(choices: Iterable[str], trust_remote_code: bool) -> dict[str, str]:
    """The model that the --model flags give to each job of the server or the demo."""
    from framesem.serving.models import choose_models
    from modeling_frames.encoder_code import trust_encoder_code

    chosen = choose_models(choices)
    for name in filterfalse(is_bundled, set(chosen.values())) if trust_remote_code else ():
        trust_encoder_code(name)
    return chosen


def fingerprint(model: object, *settings: object) -> tuple[object, ...]:
    """Of a parser or a pipeline, and the flags that bear on its answers."""
    from frame_parsing import FrameParser
    from framesem.models.fingerprints import parser_fingerprint, pipeline_fingerprint

    return parser_fingerprint(model) if isinstance(model, FrameParser) else pipeline_fingerprint(model), *settings


def checked_device(name: str | None) -> str | None:
    import torch

    try:
        return name and str(torch.empty(0, device=name).device)
    except (RuntimeError, AssertionError) as error:
        raise InputError(f"Cannot use the device {name!r}: {str(error).splitlines()[0]}") from None


def marks(result: Mapping[str, object]) -> str:
    """What people must know of a result before they trust it, to put at the end of its line."""
    return "".join(f"  [{mark}]" for mark in ("truncated", "unreadable", "unsure") if mark in result)


def print_lines(lines: Iterable[str]) -> None:
    print(*map(printable_line, lines), sep="\n")


def printable_line(line: str) -> str:
    """A user's line breaks and escape codes must not act on the terminal."""
    return "".join(character if character.isprintable() else " " for character in line)
