"""Loading a run's splits, and turning their rows into data sets."""

import logging
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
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

TextRow = Example | QuestionRow
RowT = TypeVar("RowT", bound=TextRow)


def hub_splits(source: str, config: str | None, *, cache_dir: str | None, token: str | None) -> dict[str, Dataset]:
    """Load a data set from the Hub or a local folder. A folder's texts are not left in the cache of `datasets`."""
    try:
        if not Path(source).exists():
            return load_dataset(source, config, cache_dir=cache_dir, token=token)
        with TemporaryDirectory() as scratch:
            return load_dataset(source, config, cache_dir=scratch, keep_in_memory=True)
    except (DatasetsError, OSError, RuntimeError, ValueError) as error:
        raise InputError(f"Cannot load the data set {source}: {error}") from None


def wanted_splits(splits: dict[str, list[RowT]], training: TrainingArguments) -> dict[str, list[RowT]]:
    """Return the splits that --do_train, --do_eval and --do_predict ask for, and refuse a missing one."""
    wanted = [split for split, stage in STAGES.items() if getattr(training, f"do_{stage}")]
    for split in wanted:
        if not splits.get(split):
            stage = STAGES[split]
            raise InputError(f"--do_{stage} needs a {split} split: give --{split}_file, or a data set that has one.")
    if training.push_to_hub and not training.do_train:
        raise InputError("--push_to_hub needs --do_train. `framesem publish` sends a model that is trained already.")
    loses_logits = training.prediction_loss_only and training.do_predict
    if training.batch_eval_metrics or not training.eval_do_concat_batches or loses_logits:
        flags = "--batch_eval_metrics, --eval_do_concat_batches False, or --prediction_loss_only with --do_predict"
        raise InputError(f"Scores and predictions need all the logits at once, so do not give {flags}.")
    if not wanted:
        raise InputError("There is nothing to do. Give --do_train, --do_eval or --do_predict.")
    return {name: splits[name] for split in wanted for name in (split, f"{split}_mm") if name in splits}


def as_dataset(rows: list[RowT], features: Callable[[list[RowT]], BatchFeature], labels: list[Any]) -> Dataset:
    """Featurize the rows in chunks, to spare memory, and add their labels if every row has one."""
    chunks = (rows[start : start + _ROWS_AT_ONCE] for start in range(0, len(rows), _ROWS_AT_ONCE))
    dataset = concatenate_datasets([Dataset.from_dict(dict(features(chunk))) for chunk in chunks])
    if cut := [row.where for row, is_cut in zip(rows, dataset["truncated"][:], strict=True) if is_cut]:
        first = "; ".join(cut[:3])
        logger.warning("%d of %d rows have a text that was truncated. The first: %s.", len(cut), len(rows), first)
    dataset = dataset.remove_columns("truncated")
    return dataset if None in labels else dataset.add_column("label", labels)
