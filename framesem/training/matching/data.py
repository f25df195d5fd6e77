"""Loading a matcher's rows and labels, from the Hub or from files."""

import logging
import random
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise

from datasets import ClassLabel, Dataset
from transformers import TrainingArguments

from framesem.tables.examples import Columns, Example, read_examples
from framesem.tables.labels import LabelSet
from framesem.training.common.splits import STAGES, hub_splits, wanted_splits
from framesem.training.matching.arguments import DataArguments, ModelArguments
from modeling_frames.errors import InputError, located

logger = logging.getLogger(__name__)

_NLI = ["entailment", "neutral", "contradiction"]
# In the order of the Hub's data sets.
TASK_LABELS = {
    "cola": ["unacceptable", "acceptable"],
    "mnli": _NLI,
    "mrpc": ["not_equivalent", "equivalent"],
    "qnli": ["entailment", "not_entailment"],
    "qqp": ["not_duplicate", "duplicate"],
    "rte": ["entailment", "not_entailment"],
    "snli": _NLI,
    "sst2": ["negative", "positive"],
    "stsb": ["score"],
    "wnli": ["not_entailment", "entailment"],
}
_SINGLE_TEXT_TASKS = ("cola", "sst2")


@dataclass
class TrainingData:
    """A run's rows and labels. `splits` has "train", "validation" and "test" as needed; MNLI adds "*_mm" ones."""

    name: str | None
    splits: dict[str, list[Example]]
    labels: LabelSet | None  # None if only a trained model can say what the labels are


def load_task(data: DataArguments, model: ModelArguments, training: TrainingArguments) -> TrainingData:
    """Read the splits that the run needs, and work out their labels."""
    name = data.task
    if name and name not in TASK_LABELS:
        raise InputError(f"There is no task {data.task_name!r}. The tasks are {', '.join(TASK_LABELS)}.")
    columns = Columns(data.text_column, data.text_pair_column, data.label_column)
    labels = LabelSet(TASK_LABELS[name]) if name else None
    files = {split: file for split in STAGES if (file := getattr(data, f"{split}_file"))}
    splits: dict[str, list[Example]] = {}
    source, config = data.hub_source
    if source:
        found = hub_splits(source, config, cache_dir=model.cache_dir, token=model.token)
        splits, class_names = _read_hub(source, found, columns)
        labels = labels or (LabelSet(class_names) if class_names else None)
    for split, file in files.items():
        # Every split has as many texts a row as the task, or as the first split.
        usual = None if name is None else name not in _SINGLE_TEXT_TASKS
        pairs = next((rows[0].text_pair is not None for rows in splits.values() if rows), usual)
        splits[split] = list(read_examples(file, pairs=pairs, columns=columns, encoding=data.encoding))
    if labels is None and training.do_train and "train" in splits:
        labels = LabelSet.from_examples(splits["train"])
    if data.split_ratios:
        seed = training.seed if training.data_seed is None else training.data_seed
        splits = _split_again(splits, files, labels, data.split_ratios, seed)
    splits = {split: rows[: data.row_limit(split)] for split, rows in wanted_splits(splits, training).items()}
    return TrainingData(name, without_unlabelled(splits, labels) if labels else splits, labels)


def without_unlabelled(splits: dict[str, list[Example]], labels: LabelSet) -> dict[str, list[Example]]:
    """Leave the rows that have no label out of every split but test, with a warning."""
    kept = dict(splits)
    for split, rows in splits.items():
        if not split.startswith("test") and (unlabelled := [row for row in rows if labels.encode(row) is None]):
            first = unlabelled[0].where
            if len(unlabelled) == len(rows):
                raise InputError(f"{first}: No {split} row has a label. Is --label_column needed?")
            logger.warning("%d %s rows have no label and are left out. The first is %s.", len(unlabelled), split, first)
            kept[split] = [row for row in rows if labels.encode(row) is not None]
    return kept


def _read_hub(
    source: str, datasets: dict[str, Dataset], columns: Columns
) -> tuple[dict[str, list[Example]], list[str]]:
    """Return a data set's rows under our names for its splits, and its class names if it has any."""
    splits, class_names = {}, []
    for split, dataset in datasets.items():
        with located(f"{source}, split {split}"):
            texts = columns.texts_among(dataset.column_names, pairs=None)
            label = columns.label_among(dataset.column_names, texts)
        if label and isinstance(dataset.features[label], ClassLabel):
            class_names = dataset.features[label].names
        name = split.replace("_mismatched", "_mm").removesuffix("_matched").replace("dev", "validation")
        splits[name] = list(_hub_examples(dataset, list(texts), label, f"{source} ({split})"))
    return splits, class_names


def _hub_examples(dataset: Dataset, texts: list[str], label: str | None, where: str) -> Iterator[Example]:
    feature = dataset.features.get(label)
    for number, row in enumerate(dataset.to_list(), 1):
        cell = row.get(label)
        if isinstance(feature, ClassLabel) and cell is not None:
            cell = None if cell < 0 else feature.names[cell]
        first, *second = (row[column] or "" for column in texts)
        yield Example(first, second[0] if second else None, cell, row, f"{where}, row {number}")


def _split_again(
    splits: dict[str, list[Example]], files: dict[str, str], labels: LabelSet | None, ratios: list[int], seed: int
) -> dict[str, list[Example]]:
    """Pool the labelled rows and split them by `ratios`. A file whose split has a share of 0 is kept as it is."""
    if len(ratios) != len(STAGES) or min(ratios) < 0 or not sum(ratios):
        raise InputError(f"--split_ratios takes the shares of train, validation and test, as in 8 1 1, not {ratios}.")
    labels = labels or LabelSet.from_examples(row for rows in splits.values() for row in rows)
    kept = {split: splits[split] for split, share in zip(STAGES, ratios, strict=True) if split in files and not share}
    if "test" in files and "test" not in kept and all(labels.encode(row) is None for row in splits["test"]):
        raise InputError(f"{files['test']} has no labels, so --split_ratios would drop it. Give test a share of 0.")
    pooled = [row for split in sorted(splits.keys() - kept) for row in splits[split] if labels.encode(row) is not None]
    random.Random(seed).shuffle(pooled)
    bounds = [len(pooled) * share // sum(ratios) for share in accumulate(ratios, initial=0)]
    return {split: pooled[start:end] for split, (start, end) in zip(STAGES, pairwise(bounds), strict=True)} | kept
