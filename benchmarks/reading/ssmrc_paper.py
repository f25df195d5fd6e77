"""Tables 2 and 3 of the SS-MRC paper, sized for a CPU. Other flags go on to run_mctest_ssmrc.py.

python -m benchmarks.reading.ssmrc_paper MCTEST_FOLDER
"""

from pathlib import Path

from benchmarks.measuring import print_table
from benchmarks.runs import mean_and_deviation, run_flags, train_each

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
    flags.add_argument("--recipe", default="ssmrc_small.json", help="ssmrc_paper_mctest.json is the full size")
    arguments, others = flags.parse_known_args()

    common = ["run_mctest_ssmrc.py", arguments.recipe, "--do_predict", *others]
    for flag, split in (("--train_file", "train"), ("--validation_file", "dev"), ("--test_file", "test")):
        common += [flag, *(str(arguments.mctest / f"{name}.{split}.tsv") for name in SETS)]
    results = train_each({name: [*common, *own.split()] for name, (_, own, _) in VARIANTS.items()}, SEEDS, arguments)

    metrics = ["eval_accuracy", *(f"predict_accuracy_{name}.test.tsv" for name in SETS)]
    print_table(
        ["", "Dev", "MC160 test", "MC500 test", "The paper's MC160", "The paper's MC500"],
        [
            (row, *(mean_and_deviation(results[name], metric) for metric in metrics), *paper)
            for name, (row, _, paper) in VARIANTS.items()
        ],
    )


if __name__ == "__main__":
    main()
