"""Loading a reader's questions, from the Hub or from files."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from transformers import TrainingArguments

from framesem.tables.bad_rows import stopping_at_bad
from framesem.tables.question_files import read_questions
from framesem.tables.questions import QuestionRow, questions_in
from framesem.training.common.splits import STAGES, hub_splits, wanted_splits
from framesem.training.reading.arguments import QuestionArguments, ReaderArguments
from modeling_frames.errors import InputError


@dataclass(frozen=True)
class SourcedQuestion(QuestionRow):
    """A question with the name of the file or split that it is from."""

    source: str = ""


def load_questions(
    data: QuestionArguments, model: ReaderArguments, training: TrainingArguments
) -> dict[str, list[SourcedQuestion]]:
    """Read the "train", "validation" and "test" questions that the run needs."""
    splits: dict[str, list[SourcedQuestion]] = {}
    if source := data.dataset_name:
        datasets = hub_splits(source, data.dataset_config_name, cache_dir=model.cache_dir, token=model.token)
        for name, dataset in datasets.items():
            if (split := name.replace("dev", "validation")) in STAGES:
                rows = enumerate(dataset.to_list(), 1)
                found = (questions_in(row, f"{source} ({name}), row {number}") for number, row in rows)
                splits[split] = list(_sourced(stopping_at_bad(chain(*found)), name, data.row_limit(split)))
    for split in STAGES:
        if files := getattr(data, f"{split}_file"):
            names, splits[split] = [Path(file).name for file in files], []
            for file, name in zip(files, names, strict=True):
                # The limit is for each file, or else the later files would be left out.
                questions = read_questions(file, encoding=data.encoding)
                splits[split] += _sourced(questions, name if names.count(name) == 1 else file, data.row_limit(split))
    if model.calibrate and training.do_train and not training.do_eval:
        raise InputError("--calibrate needs validation questions, and --do_eval.")
    return wanted_splits(splits, training)


def _sourced(rows: Iterable[QuestionRow], source: str, limit: int | None) -> Iterator[SourcedQuestion]:
    return (SourcedQuestion(**vars(row), source=source) for row in islice(rows, limit))
