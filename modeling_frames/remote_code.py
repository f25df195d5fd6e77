"""Saving our source beside a model, so that it loads with `trust_remote_code=True` where framesem is not installed.

transformers follows only imports of the form `from .x`, within one flat folder. So each file is copied flat, with its
imports of our packages rewritten to that form, and file names must be unique across those packages. merged_code.py
then joins the small ones by subject.

An import that opens a `try` block is optional. Unless a save asks for its module, it stays as it is, which transformers
allows: it then finds an installed framesem, or fails into its `except`.
"""

import inspect
import os
import re
from collections.abc import Collection
from importlib import import_module
from pathlib import Path

_ROOT = Path(__file__).parents[1]
_OWN_IMPORT = re.compile(
    r"^( *try:\n)?( *from )((?:frame_parsing|processors|modeling_\w+)(?:\.\w+)*|)\.(\w+)(?= import)", re.MULTILINE
)


def save_code(folder: str | os.PathLike[str], *starts: type | Path, optional: Collection[str] = ()) -> None:
    """Write these files or classes' files, all that those need from us, and the `optional` modules."""
    if __package__ == "modeling_frames":
        # By name, so that saved code does not carry it. That is joined already, and is copied as it is.
        sources = import_module("modeling_frames.merged_code").files_needed(map(_file_of, starts), frozenset(optional))
    else:
        sources = source_closure(*starts, optional=optional)
    for name, source in sources.items():
        Path(folder, name).write_text(source, encoding="utf-8")


def source_closure(*starts: type | Path, optional: Collection[str] = ()) -> dict[str, str]:
    """Return the source of those files and of all that they import from us, rewritten flat, by file name."""
    files, sources = list(map(_file_of, starts)), {}

    def follow(found: re.Match[str]) -> str:
        is_tried, start, package, module = found.groups("")
        # Code that was itself loaded from a saved model is flat already.
        imported = (_ROOT.joinpath(*package.split(".")) if package else file.parent) / f"{module}.py"
        if is_tried and package and not (module in optional and imported.exists()):
            return found[0]
        files.append(imported)
        return f"{is_tried}{start}.{module}"

    for file in files:
        if file.name not in sources:
            sources[file.name] = _OWN_IMPORT.sub(follow, file.read_text(encoding="utf-8"))
    return sources


def reference(defined: type) -> str:
    """Return the name that `auto_map` gives a saved class."""
    return f"{defined.__module__.rpartition('.')[2]}.{defined.__name__}"


def _file_of(start: type | Path) -> Path:
    return start if isinstance(start, Path) else Path(inspect.getfile(start))
