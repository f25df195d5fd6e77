"""The splits of a run's data, whatever their rows hold."""

import logging
from collections.abc import Callable
from typing import Any, TypeVar

from datasets import Dataset, concatenate_datasets, load_dataset
from datasets.exceptions import DatasetsError
from transformers import BatchFeature, TrainingArguments

from framesem.tables.examples import Example
from framesem.tables.questions import QuestionRow
from modeling_frames.errors import InputError

logger = logging.getLogger(__name__)

# For each split, the stage of a run that uses it.
STAGES = {"train": "train", "validation": "eval", "test": "predict"}
_ROWS_AT_ONCE = 1024

Row = TypeVar("Row")
TextRow = TypeVar("TextRow", Example, QuestionRow)


def hub_splits(source: str, config: str | None, *, cache_dir: str | None, token: str | None) -> dict[str, Dataset]:
    try:
        return load_dataset(source, config, cache_dir=cache_dir, token=token)
    except (DatasetsError, OSError, RuntimeError, ValueError) as error:
        raise InputError(f"Cannot load the data set {source}: {error}") from None


def wanted_splits(splits: dict[str, list[Row]], training: TrainingArguments) -> dict[str, list[Row]]:
    wanted = [split for split, stage in STAGES.items() if getattr(training, f"do_{stage}")]
    for split in wanted:
        if not splits.get(split):
            stage = STAGES[split]
            raise InputError(f"--do_{stage} needs a {split} split: give --{split}_file, or a data set that has one.")
    if training.push_to_hub and not training.do_train:
        raise InputError("--push_to_hub needs --do_train. `framesem publish` sends a model that is trained already.")
    if not wanted:
        raise InputError("There is nothing to do. Give --do_train, --do_eval or --do_predict.")
    return {name: splits[name] for split in wanted for name in (split, f"{split}_mm") if name in splits}


def as_dataset(rows: list[TextRow], features: Callable[[list[TextRow]], BatchFeature], labels: list[Any]) -> Dataset:
    """The rows' features, made a few at a time to spare memory; with their labels, if each has one."""
    chunks = (rows[start : start + _ROWS_AT_ONCE] for start in range(0, len(rows), _ROWS_AT_ONCE))
    dataset = concatenate_datasets([Dataset.from_dict(dict(features(chunk))) for chunk in chunks])
    if cut := [row.where for row, is_cut in zip(rows, dataset["truncated"][:], strict=True) if is_cut]:
        first = "; ".join(cut[:3])
        logger.warning("%d of %d rows have a text that was truncated. The first: %s.", len(cut), len(rows), first)
    dataset = dataset.remove_columns("truncated")
    return dataset if None in labels else dataset.add_column("label", labels)
