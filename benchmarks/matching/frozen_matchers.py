"""Matchers on the frozen DeBERTa. The encoder reads each pair once, for a model, its controls and the baseline."""

import tempfile
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AutoModelForSequenceClassification, TrainingArguments

from framesem import FrameProcessor, training
from framesem.tables.examples import Example

BACKBONE = "cross-encoder/nli-deberta-v3-xsmall"
Row = dict[str, Any]
Batch = dict[str, Tensor]


def encoded_rows(
    model: Any, processor: FrameProcessor, rows: list[Example], bf16: bool, *, frozen: bool = True
) -> list[Row]:
    """The features of labelled pairs, with the encoder's outputs if it is `frozen`. Those and the parses are cached."""
    with tempfile.TemporaryDirectory() as folder:
        run = TrainingArguments(folder, bf16=bf16, use_cpu=not torch.cuda.is_available())
        flags = (
            training.ModelArguments("", freeze_encoder=frozen, cache_dir="runs/cache"),
            training.DataArguments(),
            run,
        )
        found = training.featurize(training.TrainingData(None, {"validation": rows}, None), model, processor, flags)
    model.cpu()
    return [found["validation"][index] for index in range(len(rows))]


def by_length(rows: Sequence[Row], collate: Callable[[list[Row]], Batch], size: int = 64) -> list[Batch]:
    """Batches of rows of like length. Their `places` say which rows they hold."""
    order = torch.tensor([len(row["input_ids"]) for row in rows]).argsort(stable=True)
    return [collate([rows[place] for place in places]) | {"places": places} for places in order.split(size)]


def inputs_of(batch: Batch) -> Batch:
    return {name: tensor for name, tensor in batch.items() if name != "places"}


@torch.inference_mode()
def probabilities(model: nn.Module, batches: Sequence[Batch]) -> np.ndarray:
    """[rows, classes], in the order that the rows were given in."""
    logits = torch.cat([model.eval()(**inputs_of(batch)).logits for batch in batches])
    return logits.softmax(-1)[torch.cat([batch["places"] for batch in batches]).argsort()].numpy()


@torch.inference_mode()
def untrained_probabilities(rows: Sequence[Row], labels: Sequence[str]) -> np.ndarray:
    """The backbone's own. Two orders' logits are averaged, and of two labels the second stands for entailment."""
    backbone = _backbone()
    found = backbone.classifier(torch.tensor(np.stack([row["context"] for row in rows]))).softmax(-1).numpy()
    of = {label: found[:, index] for label, index in backbone.config.label2id.items()}
    return np.stack([1 - of["entailment"], of["entailment"]] if len(labels) == 2 else [of[name] for name in labels], 1)


def labels_of(rows: Sequence[Row]) -> np.ndarray:
    return np.array([row["label"] for row in rows])


@cache
def _backbone() -> Any:
    return AutoModelForSequenceClassification.from_pretrained(BACKBONE)
