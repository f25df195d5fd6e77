"""Train ssmrc-mctest: on MCTest, with a little RACE and DREAM to keep it general. Other flags go on to the example.

python maintenance/train_ssmrc_mctest.py MCTEST_FOLDER race_middle/train.jsonl dream/train.json
"""

import argparse
import json
import subprocess
import sys
import tempfile
from itertools import islice
from pathlib import Path

from framesem._tables.question_files import read_questions

EXAMPLES = Path(__file__).parents[1] / "examples"
MIXED_IN = 200


def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    flags.add_argument("mctest", type=Path)
    flags.add_argument(
        "others", nargs=2, help=f"RACE's and DREAM's training files, for their first {MIXED_IN} questions"
    )
    arguments, passed_on = flags.parse_known_args()
    train, dev = ([arguments.mctest / f"mc{size}.{split}.tsv" for size in (160, 500)] for split in ("train", "dev"))
    rows = (row for file in arguments.others for row in islice(read_questions(file), MIXED_IN))
    records = [{name: getattr(row, name) for name in ("passage", "question", "choices", "label")} for row in rows]
    with tempfile.TemporaryDirectory() as folder:
        (mixed := Path(folder, "race-and-dream.json")).write_text(json.dumps(records))
        script = [EXAMPLES / "run_mctest_ssmrc.py", EXAMPLES / "recipes/ssmrc_mctest.json"]
        command = [sys.executable, *script, "--train_file", *train, mixed, "--validation_file", *dev, *passed_on]
        sys.exit(subprocess.call(list(map(str, command))))


if __name__ == "__main__":
    main()
