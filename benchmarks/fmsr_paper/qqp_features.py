"""The rows of the FMSR experiments as features, made once for all runs; and the controls, which spoil them."""

import random
from argparse import Namespace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
from datasets import Dataset
from pyarrow import parquet
from transformers import TrainingArguments

from framesem import FMSRForSequenceClassification, FrameProcessor, training
from framesem.tables.examples import read_examples
from framesem.tables.labels import LabelSet
from framesem.training.matching.data import TASK_LABELS

MAX_LENGTH = 128
Row = dict[str, Any]


def write_features(arguments: Namespace) -> None:
    """A Parquet file in `arguments.features` for each set that has none yet."""
    labels = LabelSet(TASK_LABELS["qqp"])
    files = {name: getattr(arguments, f"{name}_file") for name in ("train", "validation", "test", "paws")}
    if not (missing := [name for name in files if not (arguments.features / f"{name}.parquet").exists()]):
        return
    used = {"validation": slice(arguments.validation_rows), "test": slice(None)}
    used["paws"] = slice(None, None, arguments.paws_step)
    name = arguments.model_name_or_path
    model = FMSRForSequenceClassification.from_backbone(name, definition_encoder="bundled", num_labels=2)
    processor = FrameProcessor.from_backbone(name, max_length=MAX_LENGTH)
    arguments.features.mkdir(parents=True, exist_ok=True)
    for wanted in missing:
        rows = list(read_examples(files[wanted], pairs=True))[used.get(wanted, slice(arguments.train_rows))]
        with TemporaryDirectory(dir=arguments.features) as folder:
            run = TrainingArguments(folder, bf16=arguments.bf16, use_cpu=not torch.cuda.is_available())
            flags = training.ModelArguments(name), training.DataArguments(), run
            task = training.TrainingData("qqp", {"train": rows}, labels)
            features: Dataset = training.featurize(task, model, processor, flags)["train"]
            parquet.write_table(
                features.with_format("arrow")[:], partial := Path(folder, "features"), compression="zstd"
            )
            partial.replace(arguments.features / f"{wanted}.parquet")


def shuffled_labels(rows: list[Row], chance: random.Random) -> list[Row]:
    """The true spans, each with the label of another frame, or of another role, from anywhere in the set."""
    structures = [ids for row in rows for side in row["structures"] for ids in side if ids[0]]
    frames, roles = [ids[0] for ids in structures], [role for ids in structures for role in ids[1:]]
    chance.shuffle(frames)
    chance.shuffle(roles)

    def relabelled(ids: list[int]) -> list[int]:
        return [frames.pop(), *(roles.pop() for _ in ids[1:])] if ids[0] else ids

    return [row | {"structures": [list(map(relabelled, side)) for side in row["structures"]]} for row in rows]


def random_spans(rows: list[Row], chance: random.Random, special_ids: list[int]) -> list[Row]:
    """The true labels, each on a span of the true length, anywhere in its own text."""

    def moved(span: list[int], text: range) -> list[int]:
        length = min(span[1] - span[0], len(text))
        start = chance.randint(text.start, text.stop - length)
        return [start, start + length]

    def spoiled(row: Row) -> Row:
        sides = zip(row["structure_tokens"], token_ranges(row["input_ids"], special_ids), strict=True)
        return row | {"structure_tokens": [[[moved(s, text) for s in spans] for spans in side] for side, text in sides]}

    return list(map(spoiled, rows))


def token_ranges(ids: list[int], special_ids: list[int]) -> tuple[range, range]:
    """Where each text of a pair lies between the tokenizer's own tokens."""
    own = [place for place, token in enumerate(ids) if token in special_ids]
    return range(own[0] + 1, own[1]), range(own[-2] + 1, own[-1])


@cache
def read_features(folder: Path, name: str) -> list[Row]:
    return parquet.read_table(folder / f"{name}.parquet").to_pylist()
