"""A reading task's questions, from the Hub or from files."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from transformers import TrainingArguments

from framesem.tables.bad_rows import stopping_at_bad
from framesem.tables.question_files import read_questions
from framesem.tables.questions import QuestionRow, questions_in
from framesem.training.common.splits import STAGES, hub_splits, wanted_splits
from framesem.training.reading.arguments import QuestionArguments, ReaderArguments
from modeling_frames.errors import InputError

# Each question, after the name of the file or data set that it is from.
Questions = list[tuple[str, QuestionRow]]


def load_questions(
    data: QuestionArguments, model: ReaderArguments, training: TrainingArguments
) -> dict[str, Questions]:
    """The "train", "validation" and "test" questions, as needed."""
    splits: dict[str, Questions] = {}
    if source := data.dataset_name:
        datasets = hub_splits(source, data.dataset_config_name, cache_dir=model.cache_dir, token=model.token)
        for name, dataset in datasets.items():
            if (split := name.replace("dev", "validation")) in STAGES:
                rows = enumerate(dataset.to_list(), 1)
                found = (questions_in(row, f"{source} ({name}), row {number}") for number, row in rows)
                splits[split] = [(name, row) for row in stopping_at_bad(chain(*found))][: data.row_limit(split)]
    for split in STAGES:
        if files := getattr(data, f"{split}_file"):
            splits[split] = list(_from_files(files, data.row_limit(split), data.encoding))
    if model.calibrate and training.do_train and not training.do_eval:
        raise InputError("--calibrate needs validation questions, and --do_eval.")
    return wanted_splits(splits, training)


def _from_files(files: list[str], limit: int | None, encoding: str | None) -> Iterator[tuple[str, QuestionRow]]:
    """The limit is for each file, or else the later files would be left out."""
    names = [Path(file).name for file in files]
    for file, name in zip(files, names, strict=True):
        rows = islice(read_questions(file, encoding=encoding), limit)
        yield from ((name if names.count(name) == 1 else file, row) for row in rows)
