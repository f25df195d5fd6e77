"""Tables 2 and 3 of the SS-MRC paper, sized for a CPU. Other flags go on to run_mctest_ssmrc.py.

python -m benchmarks.reading.ssmrc_paper MCTEST_FOLDER
"""

from pathlib import Path
from statistics import mean, variance

from scipy.stats import t

from benchmarks.measuring import print_table
from benchmarks.runs import Scores, mean_and_deviation, run_flags, train_each

SEEDS = (1, 2, 3)
SETS = ("mc160", "mc500")
# Each variant's row, its flags, and the paper's accuracies.
VARIANTS = {
    "siamese": ("Siamese fusion", "--fusion siamese", (86.2, 84.5)),
    "mixed": ("Mixed fusion", "--fusion mixed", (86.6, 85.0)),
    "location-wise": ("Location-wise fusion", "--fusion location_wise", (87.2, 86.7)),
    "no-syntax": ("-Syntax", "--without syntax", (86.1, 84.2)),
    "no-frames": ("-Frame semantics", "--without frames", (85.4, 83.0)),
    "bare": ("Neither: the bare encoder", "--without syntax frames", (82.5, 80.9)),
}


def main() -> None:
    flags = run_flags(__doc__, "ssmrc-paper")
    flags.add_argument("mctest", type=Path, help="the folder of mc160.train.tsv and the rest")
    flags.add_argument("--recipe", default="ssmrc_small_upper.json", help="ssmrc_paper_mctest.json is the full size")
    arguments, others = flags.parse_known_args()

    common = ["run_mctest_ssmrc.py", arguments.recipe, "--do_predict", *others]
    for flag, split in (("--train_file", "train"), ("--validation_file", "dev"), ("--test_file", "test")):
        common += [flag, *(str(arguments.mctest / f"{name}.{split}.tsv") for name in SETS)]
    results = train_each({name: [*common, *own.split()] for name, (_, own, _) in VARIANTS.items()}, SEEDS, arguments)

    metrics = ["eval_accuracy", *(f"predict_accuracy_{name}.test.tsv" for name in SETS)]
    table = []
    for name, (row, _, paper) in VARIANTS.items():
        gain = mean(map(_test_accuracy, results[name])) - mean(map(_test_accuracy, results["bare"]))
        table.append([row, *(mean_and_deviation(results[name], metric) for metric in metrics), f"{gain:+.1f}", *paper])
    print_table(["", "Dev", "MC160 test", "MC500 test", "Gain", "The paper's MC160", "The paper's MC500"], table)
    deviation, gain = smallest_gain([list(map(_test_accuracy, runs)) for runs in results.values()])
    print(
        f"On both tests together, a seed deviates by {deviation:.1f}. The smallest gain that would show is {gain:.1f}."
    )


def smallest_gain(accuracies: list[list[float]]) -> tuple[float, float]:
    """The variants' pooled deviation, and the gain that an unpaired two-sided t test at 5% finds four times in five."""
    deviation, seeds = mean(map(variance, accuracies)) ** 0.5, len(accuracies[0])
    freedom = len(accuracies) * (seeds - 1)
    return deviation, (t.ppf(0.975, freedom) + t.ppf(0.8, freedom)) * deviation * (2 / seeds) ** 0.5


def _test_accuracy(scores: Scores) -> float:
    return 100 * scores["predict_accuracy"]


if __name__ == "__main__":
    main()
