"""Print a table's results beside the paper's."""

from collections import Counter
from statistics import mean, variance
from typing import Any

from scipy.stats import t, ttest_ind

from benchmarks.measuring import print_table
from benchmarks.papers.data import Splits
from benchmarks.papers.tables import Table
from benchmarks.runs import Scores, mean_and_deviation

_MOST_FRAMES_SHOWN = 8


def describe(splits: Splits) -> dict[str, Any]:
    """Count each split's rows and truncated rows (FMSR's Table 1), and the frames in a text (its Figure 6)."""
    # A text with no frame has one structure of padding.
    texts = [side for row in splits["train"] for side in row.get("structures", ())]
    frames = Counter(min(len(side), _MOST_FRAMES_SHOWN) * bool(side[0][0]) for side in texts)
    return {
        "rows": {name: len(rows) for name, rows in splits.items()},
        "truncated": {name: sum(row["truncated"] for row in rows) for name, rows in splits.items()},
        "frames": [frames[count] / len(texts) for count in range(_MOST_FRAMES_SHOWN + 1) if texts],
    }


def print_data(described: dict[str, Any]) -> None:
    print_table(["", *described["rows"]], [[name, *described[name].values()] for name in ("rows", "truncated")])
    if shares := described["frames"]:
        header = ["Frames in a text", *map(str, range(_MOST_FRAMES_SHOWN)), f"{_MOST_FRAMES_SHOWN}+"]
        print_table(header, [["% of texts", *(100 * share for share in shares)]])


def print_results(table: Table, results: dict[str, list[Scores]]) -> None:
    sets, first = table.task.test_sets, next(iter(results))
    accuracies = {name: [100 * run["test"] for run in runs] for name, runs in results.items()}
    rows = []
    for name, runs in results.items():
        gain = "" if name == first else _gain(accuracies[name], accuracies[first])
        paper = [f"{figure:g}" for figure in table.rows[name]] or [""] * len(sets)
        rows.append([name, *(mean_and_deviation(runs, part, 2) for part in ("validation", *sets)), gain, *paper])
    print_table(["", "validation", *sets, f"Gain over {first} (95% interval, p)", *(f"Paper: {s}" for s in sets)], rows)

    header = ["", "Logit shift", "Logit spread", "Answers changed, %", "Test, %", "Test without the branch, %"]
    scales = {"logit_shift": 1, "logit_spread": 1, "answers_changed": 100, "test": 100, "test_without_branch": 100}
    shifts = [
        [name, *(scale * mean(run[metric] for run in runs) for metric, scale in scales.items())]
        for name, runs in results.items()
        if "logit_shift" in runs[0]
    ]
    print_table(header, shifts, 2)
    least = smallest_gain(list(accuracies.values()))
    print(f"With these seeds, a true gain of {least:.2f} points would show at p < 0.05 four times in five.")


def smallest_gain(accuracies: list[list[float]]) -> float:
    """Return the gain that a two-sided t test at 5% finds four times in five, given the variants' pooled deviation."""
    deviation, seeds = mean(map(variance, accuracies)) ** 0.5, len(accuracies[0])
    freedom = 2 * (seeds - 1)
    return (t.ppf(0.975, freedom) + t.ppf(0.8, freedom)) * deviation * (2 / seeds) ** 0.5


def _gain(ours: list[float], baseline: list[float]) -> str:
    test = ttest_ind(ours, baseline)
    low, high = test.confidence_interval()
    return f"{mean(ours) - mean(baseline):+.2f} ({low:+.2f} to {high:+.2f}, {test.pvalue:.2g})"
