"""Saving our source beside a model, so that it loads with `trust_remote_code=True` where framesem is not installed.

transformers follows only imports of the form `from .x`, within one flat folder. So each file is copied flat, with its
imports of our packages rewritten to that form, and file names must be unique across those packages.
"""

import inspect
import os
import re
from importlib.util import find_spec
from pathlib import Path

_OWN_IMPORT = re.compile(
    r"^([ \t]*from )((?:frame_parsing|processors|modeling_\w+)(?:\.\w+)*|)\.(\w+)(?= import)", re.MULTILINE
)


def save_code(folder: str | os.PathLike[str], *classes: type) -> None:
    """Write the files that define `classes`, and all that those import from us."""
    for name, source in source_closure(*classes).items():
        Path(folder, name).write_text(source, encoding="utf-8")


def source_closure(*classes: type) -> dict[str, str]:
    """The flat form of each of those files, by its name."""
    files = [Path(inspect.getfile(defined)) for defined in classes]
    sources = {}
    for file in files:
        if file.name not in sources:
            source = file.read_text(encoding="utf-8")
            sources[file.name] = _OWN_IMPORT.sub(r"\1.\3", source)
            files += (_locate(package, module, file) for _, package, module in _OWN_IMPORT.findall(source))
    return sources


def reference(defined: type) -> str:
    """How `auto_map` names a saved class."""
    return f"{defined.__module__.rpartition('.')[2]}.{defined.__name__}"


def _locate(package: str, module: str, importer: Path) -> Path:
    # Code that was itself loaded from a saved model is flat already.
    spec = find_spec(f"{package}.{module}") if package else None
    return Path(spec.origin) if spec and spec.origin else importer.with_name(f"{module}.py")
