"""A package's public names, imported on first use, since importing torch takes seconds."""

from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from typing import Any

from modeling_frames.hidden_packages import check_not_hidden


def lazy_names(package: str, modules: Mapping[str, Sequence[str]]) -> tuple[list[str], Callable[[str], Any]]:
    """The `__all__` and the `__getattr__` of a package that offers these names of these modules."""
    module_of = {name: module for module, names in modules.items() for name in names}

    def get(name: str) -> Any:
        if name not in module_of:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        check_not_hidden(module_of[name].partition(".")[0])
        return getattr(import_module(module_of[name]), name)

    return sorted(module_of), get
