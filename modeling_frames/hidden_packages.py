"""Many projects have a `processors.py` of their own, and Python then finds that one in place of our package."""

from importlib.util import find_spec
from pathlib import Path

from modeling_frames.errors import InputError


def check_not_hidden(package: str) -> None:
    """Name what is in the way, without running it."""
    if spec := find_spec(package):
        found = Path(spec.origin or next(iter(spec.submodule_search_locations or ()), package))
        if found.resolve().parent != (Path(__file__).parents[1] / package).resolve():
            raise InputError(f"{found} hides framesem's own package {package!r}, which this needs. Rename it.")
