"""Many runs of an example script. Each leaves a small result file, and a run that has one is never repeated."""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean, stdev
from typing import Any

EXAMPLES = Path(__file__).parents[1] / "examples"
RESULTS = Path(__file__).parent / "results"
_KEPT = ("accuracy", "f1", "matthews_correlation", "pearson", "spearmanr", "samples")

Scores = dict[str, float]


def run_flags(description: str | None, results: str) -> argparse.ArgumentParser:
    flags = argparse.ArgumentParser(description=description, allow_abbrev=False)
    flags.add_argument("--results", type=Path, default=RESULTS / results, help="use a new folder for other settings")
    flags.add_argument("--jobs", type=int, default=1, help="runs at a time")
    return flags


def remembered(file: Path, compute: Callable[..., Scores], *arguments: Any) -> Scores:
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


def train_each(
    runs: Mapping[str, Sequence[str]], seeds: Sequence[int], arguments: argparse.Namespace
) -> dict[str, list[Scores]]:
    """The scores of each run, for each seed. A run is the arguments of `train`, under its name."""

    def result(name: str, seed: int) -> Scores:
        return remembered(arguments.results / f"{name}-{seed}.json", train, *runs[name], "--seed", str(seed))

    with ThreadPoolExecutor(arguments.jobs) as pool:
        started = {(name, seed): pool.submit(result, name, seed) for seed in seeds for name in runs}
    return {name: [started[name, seed].result() for seed in seeds] for name in runs}


def mean_and_deviation(results: Sequence[Scores], metric: str, digits: int = 1) -> str:
    percentages = [100 * scores[metric] for scores in results]
    return f"{mean(percentages):.{digits}f} ± {stdev(percentages):.{digits}f}"
