"""The time and memory of `framesem match` on a file, and on one ten times as long. Later flags go to the command.

python -m benchmarks.speed.scaling qqp/train.jsonl --fast
"""

import argparse
import csv
import tempfile
from itertools import cycle, islice
from pathlib import Path

from benchmarks.measuring import print_table, run_command
from framesem.tables.examples import read_examples


def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    flags.add_argument("pairs")
    flags.add_argument("--rows", type=int, default=10_000, help="of the shorter file")
    flags.add_argument("--words", type=int, help="cut each text to so many, for a quicker run")
    arguments, others = flags.parse_known_args()
    # The same pairs come round again, so that both files are as hard. A number makes each text a new one.
    pairs = list(islice(read_examples(arguments.pairs, pairs=True), arguments.rows))
    run_command("match", "a", "b", *others)
    table = []
    with tempfile.TemporaryDirectory() as folder:
        for count in (arguments.rows, 10 * arguments.rows):
            with (file := Path(folder, "pairs.csv")).open("w", encoding="utf-8", newline="") as stream:
                writer = csv.writer(stream)
                writer.writerow(["id", "text", "text_pair"])
                for number, row in zip(range(count), cycle(pairs)):
                    texts = (" ".join([*text.split()[: arguments.words], str(number)]) for text in row.texts)
                    writer.writerow([number, *texts])
            table.append((count, *run_command("match", "--file", str(file), "--output", f"{folder}/out.csv", *others)))
    ratios = (large / small for small, large in zip(*table, strict=True))
    print_table(["Rows", "CPU seconds", "Peak MB"], [*table, [f"{ratio:.2f} times" for ratio in ratios]])


if __name__ == "__main__":
    main()
