"""Load the papers' data sets, from the Hub or from a folder, and turn them into features once for all runs."""

import gc
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from datasets import load_dataset
from tqdm.auto import tqdm

from benchmarks.papers.tables import MCTEST, Task
from framesem import FrameProcessor
from framesem.tables.examples import read_examples
from framesem.tables.question_files import read_questions
from processors.padding import pad_nested

Row = dict[str, Any]
Splits = dict[str, list[Row]]

_SPLITS = ("train", "validation", "test")
_ROWS_AT_ONCE = 4096


def load_rows(task: Task, folder: Path | None) -> Splits:
    """Return "train", "validation" and the task's test sets. A row is the processor's arguments and a label."""
    if task != MCTEST:
        return {split: list(_pairs_in(folder, split)) for split in _SPLITS} if folder else _hub_pairs(task.name)
    splits: Splits = {"train": [], "validation": []}
    for name in task.test_sets:
        for split in _SPLITS:
            rows = _questions_in(folder, name, split) if folder else _hub_questions(name, split)
            splits.setdefault(name if split == "test" else split, []).extend(rows)
    return splits


def featurize(rows: list[Row], processor: FrameProcessor) -> list[Row]:
    """Parse and tokenize the rows. Each result also has its "label", and says whether it was "truncated"."""
    featurized: list[Row] = []
    for start in tqdm(range(0, len(rows), _ROWS_AT_ONCE), desc="Parsing", disable=None):
        columns: dict[str, Any] = {name: [row[name] for row in rows[start : start + _ROWS_AT_ONCE]] for name in rows[0]}
        labels = columns.pop("label")
        features = {**processor(**columns, return_truncated=True), "label": labels}
        if "structure_tokens" in features:
            # The most deeply nested feature is padded once here, and not in every epoch of every run.
            features["structure_tokens"] = list(map(pad_nested, features["structure_tokens"]))
        featurized += (dict(zip(features, row, strict=True)) for row in zip(*features.values(), strict=True))
        # Or else the collector walks through all the earlier rows again and again.
        gc.freeze()
    return featurized


def _pairs_in(folder: Path, split: str) -> Iterator[Row]:
    for row in read_examples(folder / f"{split}.jsonl", pairs=True):
        yield {"text": row.text, "text_pair": row.text_pair, "label": int(str(row.label))}


def _hub_pairs(name: str) -> Splits:
    if name == "snli":
        splits, columns = load_dataset("stanfordnlp/snli"), ("premise", "hypothesis")
    else:
        # The paper splits all labelled pairs 8:1:1. GLUE's test split has no labels.
        labelled = load_dataset("nyu-mll/glue", "qqp", split="train+validation").train_test_split(0.2, seed=0)
        held_out, columns = labelled["test"].train_test_split(0.5, seed=0), ("question1", "question2")
        splits = {"train": labelled["train"], "validation": held_out["train"], "test": held_out["test"]}
    return {
        split: [
            {"text": row[columns[0]], "text_pair": row[columns[1]], "label": row["label"]}
            for row in splits[split].to_list()
            if row["label"] >= 0
        ]
        for split in _SPLITS
    }


def _questions_in(folder: Path, name: str, split: str) -> Iterator[Row]:
    for row in read_questions(folder / f"{name}.{split.replace('validation', 'dev')}.tsv"):
        yield {"text": row.passage, "question": row.question, "choices": row.choices, "label": row.label}


def _hub_questions(name: str, split: str) -> Iterator[Row]:
    # Its main branch is a loading script, which `datasets` no longer runs.
    files = f"{name}/{split}/*.parquet"
    for row in load_dataset("sagnikrayc/mctest", data_files=files, revision="refs/convert/parquet", split="train"):
        story = row["story"].replace("\\newline", "\n").replace("\\tab", "\t")
        choices = [row["answer_options"][letter] for letter in "ABCD"]
        yield {"text": story, "question": row["question"], "choices": choices, "label": "ABCD".index(row["answer"])}
