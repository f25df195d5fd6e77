"""A reading task's questions, from the Hub or from files."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from transformers import TrainingArguments

from framesem._tables.bad_rows import stopping_at_bad
from framesem._tables.question_files import read_questions
from framesem._tables.questions import QuestionRow, questions_in
from framesem.training._matching.tasks import SPLITS, hub_datasets, wanted_splits
from framesem.training._reading.arguments import QuestionArguments, ReaderArguments

# Each question, after the name of the file or data set that it is from.
Questions = list[tuple[str, QuestionRow]]


def load_questions(
    data: QuestionArguments, model: ReaderArguments, training: TrainingArguments
) -> dict[str, Questions]:
    """The "train", "validation" and "test" questions, as needed."""
    splits: dict[str, Questions] = {}
    if data.dataset_name:
        for split, dataset in hub_datasets(data.dataset_name, data.dataset_config_name, model).items():
            rows = enumerate(dataset.to_list(), 1)
            found = (questions_in(row, f"{data.dataset_name} ({split}), row {number}") for number, row in rows)
            splits[split.replace("dev", "validation")] = [(split, row) for row in stopping_at_bad(chain(*found))]
    for split, stage in SPLITS.items():
        if files := getattr(data, f"{split}_file"):
            limit = getattr(data, f"max_{stage}_samples")
            splits[split] = list(_from_files(files, limit, data.encoding))
            # The limit is for each file, or else the later files would be left out.
            no_limit: dict[str, Any] = {f"max_{stage}_samples": None}
            data = replace(data, **no_limit)
    return wanted_splits(splits, data, training)


def _from_files(files: list[str], limit: int | None, encoding: str | None) -> Iterator[tuple[str, QuestionRow]]:
    names = [Path(file).name for file in files]
    for file, name in zip(files, names, strict=True):
        rows = islice(read_questions(file, encoding=encoding), limit)
        yield from ((name if names.count(name) == 1 else file, row) for row in rows)
