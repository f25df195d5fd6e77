"""The tables and plots of docs/experiments.md, from the result files of fmsr_paper.py. It needs matplotlib.

python benchmarks/fmsr_report.py
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mean, stdev
from typing import Any

from measuring import print_table
from qqp_variants import ABLATIONS, MADE_PAIRS, MAIN
from role_probe import KINDS
from runs import RESULTS, Scores, mean_and_deviation
from scipy.stats import ttest_ind

Results = dict[str, list[Scores]]
Table = tuple[Sequence[str], Sequence[Sequence[Any]]]

# Test accuracy in the paper's Tables 4 to 7, with BERT-large.
_PAPER = {"bare": 89.15, "paper": 91.59, "gbdt": 88.29, "structures-0": 89.15, "structures-3": 91.59}
_PAPER |= {"no-co-attention": 90.81, "no-self-attention": 91.17, "no-attention": 90.03}
_PAPER |= {"no-frames": 90.72, "no-elements": 91.05, "no-definitions": 89.98}
_MOST_FRAMES_SHOWN = 10


def read_results(folder: Path) -> Results:
    results = defaultdict(list)
    for file in sorted(folder.glob("*-[0-9].json")):
        results[file.stem.rpartition("-")[0]].append(json.loads(file.read_bytes()))
    return dict(results)


def tables(folder: Path) -> Iterator[Table]:
    results = read_results(folder)

    def figures(name: str, *metrics: str) -> list[str]:
        return [mean_and_deviation(results[name], metric, digits=2 if metric == "test" else 1) for metric in metrics]

    def against(name: str, baseline: str, metric: str = "test") -> str:
        """The gain, and the p of Welch's t-test, two-sided."""
        ours, theirs = ([100 * run[metric] for run in results[which]] for which in (name, baseline))
        p_value = ttest_ind(ours, theirs, equal_var=False).pvalue
        return "" if name == baseline else f"{mean(ours) - mean(theirs):+z.2f} ({p_value:.3f})"

    trials = [(file.stem.split("-")[1], json.loads(file.read_bytes())) for file in sorted(folder.glob("trial-*"))]
    rates = sorted({run["learning_rate"] for _, run in trials})
    dev = {(name, run["learning_rate"]): f"{100 * run['validation']:.2f}" for name, run in trials}
    families = dict.fromkeys(name for name in MAIN if (name, rates[0]) in dev)
    yield (
        ["Dev accuracy at a learning rate of", *(f"{rate:g}" for rate in rates)],
        [[MAIN[name].title, *(dev[name, rate] for rate in rates)] for name in families],
    )
    yield (
        ["", "Dev", "Test", "Over the bare encoder (p)", "The paper's test", "PAWS AUC"],
        [
            [
                variant.title,
                *figures(name, "validation", "test"),
                against(name, "bare"),
                str(_PAPER.get(name, "")),
                *figures(name, "paws_second"),
            ]
            for name, variant in MAIN.items()
        ],
    )
    yield (
        ["Grounded, over", "Test (p)", "PAWS AUC (p)"],
        [
            [MAIN[name].title, against("grounded", name), against("grounded", name, "paws_second")]
            for name in ("bare", "paper", "shuffled-labels", "random-spans", "related")
        ],
    )
    shown = ["structures-3", *(name for name in ABLATIONS if "structures" not in name), "structures-0"]
    yield (
        ["", "Dev", "Test", "Over the full model (p)", "The paper's test"],
        [
            [
                ABLATIONS[name].title,
                *figures(name, "validation", "test"),
                against(name, "structures-3"),
                str(_PAPER.get(name, "")),
            ]
            for name in shown
        ],
    )
    compared = {name: MAIN[name] for name in ("bare", "grounded")} | MADE_PAIRS
    yield (
        ["", "Dev", "Test", "PAWS AUC, first half", "PAWS AUC, second half", "Probe"],
        [
            [variant.title, *figures(name, "validation", "test", "paws_first", "paws_second", "probe")]
            for name, variant in compared.items()
        ],
    )
    yield (
        ["Probe", *KINDS],
        [
            [variant.title, *(f"{100 * mean(run[kind] for run in results[name]):.0f}" for kind in KINDS)]
            for name, variant in compared.items()
        ],
    )


def plot(folder: Path, picture: Path) -> None:
    from matplotlib.figure import Figure

    results, figure = read_results(folder), Figure(figsize=(9, 3.2), layout="constrained")
    left, right = figure.subplots(1, 2)
    counts = [int(name.removeprefix("structures-")) for name in ABLATIONS if "structures" in name]
    for metric, label, shift in (("validation", "Dev", -0.05), ("test", "Test", 0.05)):
        runs = [[100 * run[metric] for run in results[f"structures-{count}"]] for count in counts]
        places = [count + shift for count in counts]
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
    flags.add_argument("--results", type=Path, default=RESULTS / "fmsr-paper")
    flags.add_argument("--picture", type=Path, default=Path(__file__).parents[1] / "docs/structures.png")
    arguments = flags.parse_args()
    for table in tables(arguments.results):
        print_table(*table)
    plot(arguments.results, arguments.picture)


if __name__ == "__main__":
    main()
