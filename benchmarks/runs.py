"""Run an example script, and keep a run's scores so that it is not repeated on the same inputs."""

import hashlib
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import mean, stdev
from typing import Any

EXAMPLES = Path(__file__).parents[1] / "examples"
RESULTS = Path(__file__).parent / "results"
_KEPT = ("accuracy", "f1", "matthews_correlation", "pearson", "spearmanr", "samples")

Scores = dict[str, float]


def inputs_key(*inputs: object) -> str:
    """Return a short digest of what runs depend on. A file counts by its content, with MCTest's answers beside it."""
    digest = hashlib.sha256()
    for value in inputs:
        if isinstance(value, Path) or (isinstance(value, str) and Path(value).exists()):
            path = Path(value)
            answers = filter(Path.is_file, [path.with_suffix(".ans")])
            for file in sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path, *answers]:
                if not file.exists():
                    sys.exit(f"error: There is no file {file}.")
                digest.update(hashlib.sha256(file.read_bytes()).digest())
        else:
            digest.update(ascii(value).encode())
    return digest.hexdigest()[:12]


def remembered(file: Path, compute: Callable[..., Any], *arguments: Any) -> Any:
    """Return the scores in `file`, computing them if need be. Its folder must be named by `inputs_key`."""
    if not file.exists():
        scores = compute(*arguments)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.with_suffix(".partial").write_text(json.dumps(scores, indent=2) + "\n")
        file.with_suffix(".partial").replace(file)
    return json.loads(file.read_text())


def train(script: str, recipe: str, *flags: str) -> Scores:
    """The scores of one run. Its model is not kept."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, EXAMPLES / script, EXAMPLES / "recipes" / recipe, *flags, "--output_dir", folder]
        subprocess.run(list(map(str, command)), check=True, stdout=sys.stderr)
        results = json.loads(Path(folder, "all_results.json").read_text())
    wanted = (name for name in results if any(word in name for word in _KEPT))
    return {name: results[name] for name in wanted if not name.endswith(("_low", "_high", "_per_second"))}


def mean_and_deviation(results: Sequence[Scores], metric: str, digits: int = 1) -> str:
    percentages = [100 * scores[metric] for scores in results]
    return f"{mean(percentages):.{digits}f} ± {stdev(percentages):.{digits}f}"
