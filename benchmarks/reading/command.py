"""`framesem answer` with other flags, beside a reader in single precision: its accuracy, time and memory.

python -m benchmarks.reading.command mc500.dev.tsv --fast
python -m benchmarks.reading.command mc160.dev.tsv --model google/flan-t5-large --beside google/flan-t5-base
"""

import argparse
import json

import numpy as np

from benchmarks.measuring import print_table, run_printing
from benchmarks.reading.question_sets import BUNDLED, labels_of, paired_p, with_interval
from benchmarks.reading.scoring import Reader
from framesem.tables.question_files import read_questions


def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    flags.add_argument("file", help="labelled questions")
    flags.add_argument("--beside", default=BUNDLED)
    arguments, passed_on = flags.parse_known_args()
    rows = list(read_questions(arguments.file))
    (seconds, peak), lines = run_printing("-m", "framesem", "answer", "--file", arguments.file, "--json", *passed_on)
    answers, usual = (
        np.array([json.loads(line)["index"] for line in lines]),
        Reader(arguments.beside).logits(rows).argmax(1),
    )
    ours, theirs = answers == labels_of(rows), usual == labels_of(rows)
    compared = with_interval(ours), with_interval(theirs), paired_p(rows, ours, theirs), (answers != usual).sum()
    header = [
        "Questions",
        " ".join(passed_on),
        arguments.beside,
        "p",
        "Answers that differ",
        "CPU seconds each",
        "Peak MB",
    ]
    print_table(header, [[len(rows), *compared, seconds / len(rows), peak]], 2)


if __name__ == "__main__":
    main()
