"""The dev errors of untrained Flan-T5-base, asked for words, by their model-labelled kind; and those a reader mends.

python -m benchmarks.reading.errors MCTEST_FOLDER race_middle/validation.jsonl dream/dev.json
"""

import json
from collections import Counter

import numpy as np

from benchmarks.measuring import print_table
from benchmarks.reading import question_sets
from benchmarks.reading.question_sets import labels_of
from benchmarks.reading.scoring import Reader


def main() -> None:
    arguments = question_sets.data_flags(__doc__).parse_args()
    lines = (question_sets.MODEL_LABELLED / "reading_errors.jsonl").read_text(encoding="utf-8").splitlines()
    kinds = {(error["set"], error["index"]): error["kind"] for error in map(json.loads, lines)}
    sets = {
        "mctest": question_sets.mctest(arguments.mctest, "dev"),
        "dream": question_sets.first_questions(arguments.dream),
        "race": question_sets.first_questions(arguments.race),
    }
    readers = Reader(question_sets.UNTRAINED, by_words=True), Reader(arguments.model)
    errors: Counter[tuple[str, str]] = Counter()
    mended: Counter[str] = Counter()
    broken = 0
    for name, rows in sets.items():
        before, after = (reader.logits(rows).argmax(1) == labels_of(rows) for reader in readers)
        broken += (before & ~after).sum()
        for index in np.flatnonzero(~before):
            kind = kinds.get((name, index), "unlabelled")
            errors.update([(kind, name), (kind, "all")])
            mended[kind] += after[index]
    commonest = sorted(mended, key=lambda kind: -errors[kind, "all"])
    table = [[kind, *(errors[kind, name] for name in [*sets, "all"]), mended[kind]] for kind in commonest]
    print_table(["Kind", "MCTest", "DREAM", "RACE", "All", "Mended"], table)
    print(f"{arguments.model} mends {mended.total()} errors, and makes {broken} new ones.")


if __name__ == "__main__":
    main()
