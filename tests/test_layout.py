"""The limits on the source's shape and the weights' size. import-linter checks which way its imports point."""

import json
import re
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


def test_the_weights_stay_within_their_budget():
    megabytes = {"fmsr-nli": 4, "fmsr-same": 4, "fmsr-qqp": 10, "ssmrc-mctest": 6, "checker": 12}
    budgets = {folder: megabytes[folder.name] for folder in (ROOT / "framesem/bundled").glob("*/")}
    for folder, budget in (budgets | {ROOT / "frame_parsing/bundled": 38}).items():
        assert sum(file.stat().st_size for file in folder.rglob("*")) <= budget * 10**6, folder


def test_each_bundled_model_pins_its_encoder_to_a_commit():
    configs = {file.parent.name: json.loads(file.read_bytes()) for file in ROOT.glob("frame*/bundled/*/config.json")}
    pinned = {name for name, config in configs.items() if re.fullmatch("[0-9a-f]{40}", config["base_revision"])}
    assert "parser" in pinned and pinned == set(configs)


def test_no_two_classes_or_aliases_of_the_source_share_a_name():
    source = (file for file in MODULES if file.parts[0] not in ("benchmarks", "examples", "maintenance"))
    definition = re.compile(r"^(?:class _?(\w+)|_?([A-Z][a-z]\w*)(?:: TypeAlias)? = )", re.MULTILINE)
    counts = Counter("".join(name) for file in source for name in definition.findall((ROOT / file).read_text("utf-8")))
    assert counts and [name for name, count in counts.items() if count > 1] == []
