"""Train ssmrc-mctest: on RACE, DREAM and synthetic questions, then on MCTest. Other flags go on to the example.

python -m maintenance.train_ssmrc_mctest MCTEST_FOLDER race_middle/train.jsonl dream/train.json
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from frame_parsing import FrameParser
from frame_parsing.records import SENTENCE_LAYERS
from framesem.tables.question_files import read_questions
from framesem.tables.questions import QuestionRow
from framesem.training.common.annotations import annotator
from framesem.training.common.disk_cache import DiskCache
from maintenance.synthetic_questions.question_sets import question_rows

EXAMPLES = Path(__file__).parents[1] / "examples"
# Flan-T5 has seen both sets, so more of them is the last thing to spend a CPU on.
FROM_RACE, FROM_DREAM = 240, 320
BATCH, SORTED_TOGETHER = 4, 64


def curriculum(mctest: list[QuestionRow], race: Path, dream: Path) -> list[QuestionRow]:
    """Half of the synthetic questions come in the second stage, so that they are not forgotten."""
    rng, stories = random.Random(0), list(dict.fromkeys(row.passage for row in mctest))
    annotate = annotator(stories, FrameParser.from_pretrained(), DiskCache(), layers=SENTENCE_LAYERS)
    synthetic = list(question_rows(map(annotate, stories), held_out=False))
    others = [*rng.sample(list(read_questions(race)), FROM_RACE), *rng.sample(list(read_questions(dream)), FROM_DREAM)]
    return list(chain(*batches(others + synthetic[::2], rng), *batches(mctest + synthetic[1::2], rng)))


def batches(rows: list[QuestionRow], rng: random.Random) -> Iterator[list[QuestionRow]]:
    """In random order, each of passages of like length. The few rows that fill no batch are left out."""
    rows = rng.sample(rows, len(rows) - len(rows) % BATCH)
    for start in range(0, len(rows), SORTED_TOGETHER):
        part = sorted(rows[start : start + SORTED_TOGETHER], key=lambda row: sum(map(len, row.texts)))
        yield from (part[first : first + BATCH] for first in rng.sample(range(0, len(part), BATCH), len(part) // BATCH))


def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    for name in ("mctest", "race", "dream"):
        flags.add_argument(name, type=Path)
    arguments, passed_on = flags.parse_known_args()
    train, dev = ([arguments.mctest / f"mc{size}.{split}.tsv" for size in (160, 500)] for split in ("train", "dev"))
    rows = curriculum([row for file in train for row in read_questions(file)], arguments.race, arguments.dream)
    records = [{name: getattr(row, name) for name in ("passage", "question", "choices", "label")} for row in rows]
    with tempfile.TemporaryDirectory() as folder:
        (in_order := Path(folder, "curriculum.json")).write_text(json.dumps(records))
        script = [EXAMPLES / "run_mctest_ssmrc.py", EXAMPLES / "recipes/ssmrc_events.json"]
        files = ["--train_file", in_order, "--train_sampling_strategy", "sequential", "--validation_file", *dev]
        sys.exit(subprocess.call(list(map(str, [sys.executable, *script, *files, *passed_on]))))


if __name__ == "__main__":
    main()
