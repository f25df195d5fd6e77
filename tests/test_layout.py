"""The limits on the source's shape. import-linter checks which way its imports point."""

from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[1]
FOLDERS = "benchmarks", "examples", "frame_parsing", "framesem", "maintenance", "modeling_*", "processors"
MODULES = [file.relative_to(ROOT) for folder in FOLDERS for file in ROOT.glob(f"{folder}/**/*.py")]


def test_no_folder_holds_more_than_16_modules():
    counts = Counter(file.parent for file in MODULES if file.name != "__init__.py")
    assert counts and {folder: count for folder, count in counts.items() if count > 16} == {}


def test_no_module_has_more_than_450_lines():
    assert [file for file in MODULES if (ROOT / file).read_bytes().count(b"\n") > 450] == []
