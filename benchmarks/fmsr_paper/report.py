"""The tables and plots of docs/experiments.md, from the result files of experiments.py. It needs matplotlib.

python -m benchmarks.fmsr_paper.report
"""

import argparse
import json
import sys
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import mean, stdev
from typing import Any

from scipy.stats import ttest_ind

from benchmarks.fmsr_paper.qqp_variants import ABLATIONS, MAIN, MAIN_SEEDS, PRESETS
from benchmarks.measuring import print_table
from benchmarks.runs import RESULTS, Scores, mean_and_deviation

Results = dict[str, list[Scores]]
Table = tuple[Sequence[str], Sequence[Sequence[Any]]]

# Test accuracy in the paper's Tables 4 to 7, with BERT-large.
_PAPER = {"bare": 89.15, "paper": 91.59, "gbdt": 88.29}
_PAPER |= {"no-co-attention": 90.81, "no-self-attention": 91.17, "no-attention": 90.03}
_PAPER |= {"no-frames": 90.72, "no-elements": 91.05, "no-definitions": 89.98}
_BY_STRUCTURES = ("bare", "structures-1", "structures-2", "paper", "structures-4", "structures-5")
_MOST_FRAMES_SHOWN = 10


def read_results(folder: Path) -> Results:
    results = defaultdict(list)
    for file in sorted(folder.glob("*-[0-9].json")):
        results[file.stem.rpartition("-")[0]].append(json.loads(file.read_bytes()))
    return results


def figures(runs: list[Scores], *metrics: str) -> list[str]:
    return [mean_and_deviation(runs, metric, digits=2 if metric == "test" else 1) for metric in metrics]


def against(runs: list[Scores], baseline: list[Scores], metric: str = "test") -> str:
    """The gain, and the p of Welch's t-test, two-sided."""
    if runs is baseline:
        return ""
    ours, theirs = ([100 * run[metric] for run in which] for which in (runs, baseline))
    return f"{mean(ours) - mean(theirs):+z.2f} ({ttest_ind(ours, theirs, equal_var=False).pvalue:.2g})"


def learning_rates(folder: Path) -> Table:
    trials = [(file.stem.split("-")[1], json.loads(file.read_bytes())) for file in sorted(folder.glob("trial-*"))]
    rates = sorted({run["learning_rate"] for _, run in trials})
    dev = {(name, run["learning_rate"]): f"{100 * run['validation']:.2f}" for name, run in trials}
    rows = [[MAIN[name].title, *(dev[name, rate] for rate in rates)] for name in MAIN if (name, rates[0]) in dev]
    return ["Dev accuracy at a learning rate of", *(f"{rate:g}" for rate in rates)], rows


def ablations(results: Results) -> Table:
    """Tables 4 and 5."""
    rows = []
    for name in ("paper", *(name for name in ABLATIONS if name not in _BY_STRUCTURES), "bare"):
        measured = *figures(results[name], "validation", "test"), against(results[name], results["paper"])
        rows.append([(MAIN | ABLATIONS)[name].title, *measured, str(_PAPER.get(name, ""))])
    return ["", "Dev", "Test", "Over the full model (p)", "The paper's test"], rows


def models(results: Results) -> Table:
    """Table 7, and the controls."""
    rows = []
    for name, variant in MAIN.items():
        measured = *figures(results[name], "validation", "test"), against(results[name], results["bare"])
        rows.append([variant.title, *measured, str(_PAPER.get(name, "")), *figures(results[name], "paws_second")])
    return ["", "Dev", "Test", "Over the bare encoder (p)", "The paper's test", "PAWS AUC"], rows


def grounding(results: Results) -> Table:
    rows = [
        [MAIN[name].title, *(against(results["grounded"], results[name], metric) for metric in ("test", "paws_second"))]
        for name in ("bare", "paper", "shuffled-labels", "random-spans")
    ]
    return ["Grounded, over", "Test (p)", "PAWS AUC (p)"], rows


def plot(folder: Path, picture: Path) -> None:
    from matplotlib.figure import Figure

    results, figure = read_results(folder), Figure(figsize=(9, 3.2), layout="constrained")
    left, right = figure.subplots(1, 2)
    for metric, label, shift in (("validation", "Dev", -0.05), ("test", "Test", 0.05)):
        runs = [[100 * run[metric] for run in results[name]] for name in _BY_STRUCTURES]
        places = [count + shift for count in range(len(runs))]
        left.errorbar(places, list(map(mean, runs)), list(map(stdev, runs)), marker="o", capsize=3, label=label)
    left.set(title="Figure 5: accuracy, mean and deviation", xlabel="Structures read from each question", ylabel="%")
    left.legend()
    texts = json.loads((folder / "frames-per-text.json").read_bytes())
    shares = [100 * texts.get(str(count), 0) / sum(texts.values()) for count in range(_MOST_FRAMES_SHOWN)]
    right.bar([*map(str, range(_MOST_FRAMES_SHOWN)), f"{_MOST_FRAMES_SHOWN}+"], [*shares, 100 - sum(shares)])
    right.set(title="Figure 6: frames in a question", xlabel="Frames", ylabel="% of training questions")
    figure.savefig(picture, dpi=100)


def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("--results", type=Path, help="the folder that experiments.py names")
    flags.add_argument("--picture", type=Path, default=Path(__file__).parents[2] / "docs/structures.png")
    arguments = flags.parse_args()
    if not arguments.results:
        arguments.results, *others = sorted((RESULTS / "fmsr-paper").iterdir())
        if others:
            flags.error("There are results of several data sets or settings. Name one folder with --results.")
    results = read_results(arguments.results)
    print_table(*learning_rates(arguments.results))
    fewest_seeds = min(preset.ablation_seeds for preset in PRESETS.values())
    for needed, seeds, tables in (
        (MAIN, MAIN_SEEDS, [models, grounding]),
        (ABLATIONS, fewest_seeds, [ablations]),
    ):
        if missing := [name for name in needed if len(results[name]) < seeds]:
            sys.exit(f"The other tables need more runs of {', '.join(missing)}. experiments.py goes on with them.")
        for table in tables:
            print_table(*table(results))
    plot(arguments.results, arguments.picture)


if __name__ == "__main__":
    main()
