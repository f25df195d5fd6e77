"""A package's public names, imported on first use, since importing torch takes seconds."""

from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from modeling_frames.errors import InputError


def lazy_names(package: str, modules: Mapping[str, Sequence[str]]) -> tuple[list[str], Callable[[str], Any]]:
    """Return the `__all__` and the `__getattr__` of a package that offers these names of these modules."""
    module_of = {name: module for module, names in modules.items() for name in names}

    def get(name: str) -> Any:
        if name not in module_of:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        check_not_hidden(module_of[name].partition(".")[0])
        return getattr(import_module(module_of[name]), name)

    return sorted(module_of), get


def check_not_hidden(package: str) -> None:
    """Raise an error if a file of the user's, such as `processors.py`, would be imported in place of our package."""
    if spec := find_spec(package):
        found = Path(spec.origin or next(iter(spec.submodule_search_locations or ()), package))
        if found.resolve().parent != (Path(__file__).parents[1] / package).resolve():
            raise InputError(f"{found} hides framesem's own package {package!r}, which this needs. Rename it.")
