"""ssmrc-mctest beside untrained Flan-T5-base, and beside the same training with no fusion branch: its card's figures.

python -m benchmarks.reading.ssmrc_mctest MCTEST_FOLDER race_middle/validation.jsonl dream/dev.json \
    --control runs/no-fusion
"""

import argparse
import json
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from scipy.stats import binomtest
from transformers import TrainingArguments

from benchmarks.measuring import print_table
from benchmarks.reading.evidence import stories_before
from framesem import FrameProcessor, SSMRCForMultipleChoice, training
from framesem._tables.question_files import read_questions
from framesem._tables.questions import QuestionRow
from framesem._tasks.loading import load_model
from framesem.training._common.disk_cache import DiskCache
from modeling_frames.weight_updates import checksum

BACKBONE = "google/flan-t5-base"
OTHER_QUESTIONS = 600
BATCH = 4


def question_sets(arguments: argparse.Namespace) -> dict[str, list[QuestionRow]]:
    def mctest(size: int, split: str) -> list[QuestionRow]:
        return list(read_questions(arguments.mctest / f"mc{size}.{split}.tsv"))

    sets = {f"MC{size} {arguments.split}": mctest(size, arguments.split) for size in (160, 500)}
    for name, file in (("RACE-middle dev", arguments.race), ("DREAM dev", arguments.dream)):
        sets[name] = list(islice(read_questions(file), OTHER_QUESTIONS))
    sets["MC500 dev"] = rows = mctest(500, "dev")
    joined = {story: "\n\n".join([*others, story]) for story, others in stories_before(rows).items()}
    return sets | {"MC500 dev, ending 3,000 words": [replace(row, passage=joined[row.passage]) for row in rows]}


def are_right(
    model: SSMRCForMultipleChoice, processor: FrameProcessor, sets: dict[str, list[QuestionRow]]
) -> dict[str, np.ndarray]:
    """The models share a frozen encoder, which so runs once. Each model's answers are cached too."""
    questions = [(name, row) for name, rows in sets.items() for row in rows]
    flags = training.ReaderArguments(BACKBONE, freeze_encoder=True), training.QuestionArguments()
    with tempfile.TemporaryDirectory() as folder:
        run = TrainingArguments(folder)
        dataset = training.featurize_questions({"test": questions}, model, processor, (*flags, run))["test"]
    items = [json.dumps(row) for row in dataset.rows]
    places = {item: place for place, item in enumerate(items)}
    model.to(run.device).eval()

    @torch.inference_mode()
    def answer(missing: list[str]) -> Iterator[bytes]:
        for start in range(0, len(missing), BATCH):
            batch = processor.collate([dataset[places[item]] for item in missing[start : start + BATCH]])
            logits = model(**{name: tensor.to(run.device) for name, tensor in batch.items()}).logits
            yield from (bytes([best]) for best in logits.argmax(1).tolist())

    def size(item: str) -> int:
        return len(str(json.loads(item)["choice_ids"]))

    answers = iter(DiskCache().get("answers", checksum(model.state_dict()), items, answer, size=size, group=16 * BATCH))
    return {name: np.array([next(answers)[0] == row.label for row in rows]) for name, rows in sets.items()}


def with_interval(right: np.ndarray) -> str:
    low, high = binomtest(int(right.sum()), len(right)).proportion_ci(0.95, "wilson")
    return f"{100 * right.mean():.1f} ({100 * low:.1f}–{100 * high:.1f})"


def mcnemar(ours: np.ndarray, theirs: np.ndarray) -> str:
    changes = ours[ours != theirs]
    return f"{binomtest(int(changes.sum()), len(changes)).pvalue if len(changes) else 1:.2f}"


def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__)
    for name in ("mctest", "race", "dream"):
        flags.add_argument(name, type=Path)
    flags.add_argument("--model", default="ssmrc-mctest")
    flags.add_argument("--control", required=True, help="a run of the recipe --without syntax frames")
    flags.add_argument("--split", choices=["dev", "test"], default="dev", help="of MCTest")
    arguments = flags.parse_args()

    sets = question_sets(arguments)
    untrained = SSMRCForMultipleChoice.from_backbone(BACKBONE, use_syntax=False, use_frames=False)
    results = [are_right(untrained, FrameProcessor.from_backbone(BACKBONE), sets)]
    results += [are_right(*load_model(name), sets) for name in (arguments.control, arguments.model)]
    table = []
    for name, rows in sets.items():
        kinds = np.array([row.kind for row in rows])
        parts = {name: np.full(len(rows), True)}
        if name.endswith("test"):
            parts |= {f"{name}, {kind}": kinds == kind for kind in ("one", "multiple")}
        for title, chosen in parts.items():
            *others, ours = right = [result[name][chosen] for result in results]
            table.append([title, chosen.sum(), *map(with_interval, right), *(mcnemar(ours, other) for other in others)])
    print_table(["", "Questions", "Untrained", "No fusion", "SS-MRC", "p, untrained", "p, no fusion"], table)


if __name__ == "__main__":
    main()
