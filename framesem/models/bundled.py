"""The names of the models that come with framesem. This imports nothing slow, so a mistyped one is refused at once."""

import os
from pathlib import Path

from modeling_frames.errors import InputError

BUNDLED = Path(__file__).parents[1] / "bundled"
CARDS = Path(__file__).parents[2] / "model_cards"


def bundled_names() -> list[str]:
    return sorted(["parser", *(config.parent.name for config in BUNDLED.glob("*/config.json"))])


def bundled_folder(name: str | os.PathLike[str]) -> Path:
    return (BUNDLED.parents[1] / "frame_parsing/bundled" if name == "parser" else BUNDLED) / name


def bundled_card(name: str | os.PathLike[str]) -> Path:
    return CARDS / ("frame-parser.md" if name == "parser" else f"{name}.md")


def is_bundled(name: str | os.PathLike[str]) -> bool:
    """Whether a name is that of a bundled model. A saved model in a folder of that name wins over it."""
    return name in bundled_names() and not Path(name, "config.json").exists()


def check_model_name(name: str | os.PathLike[str]) -> None:
    """Refuse what looks like a bundled name and is not one."""
    spelled = os.fspath(name)
    if spelled == "fmsr-snli" and not Path(name).is_dir():
        raise InputError("fmsr-snli is no longer bundled. Use fmsr-nli, which has the same labels.")
    looks_bundled = "/" not in spelled and spelled.lower().startswith(("fmsr", "ssmrc", "frame_parser"))
    if looks_bundled and spelled not in bundled_names() and not Path(name).is_dir():
        raise InputError(f"There is no folder or bundled model {spelled!r}. Bundled: {', '.join(bundled_names())}.")
