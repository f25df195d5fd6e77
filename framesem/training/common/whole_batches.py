"""Trainer for the parser's layers, which make their own batches and their own loss."""

import logging
import random
from operator import itemgetter
from typing import Any

import torch
from transformers import Trainer, TrainerCallback, TrainerState, TrainingArguments

from modeling_frames.errors import InputError

logger = logging.getLogger(__name__)

_UNSUPPORTED = ("label_smoothing_factor", "neftune_noise_alpha", "gradient_checkpointing", "auto_find_batch_size")


def check_batch_flags(arguments: TrainingArguments) -> None:
    given = {name: getattr(arguments, name) for name in (*_UNSUPPORTED, "eval_on_start")} | {
        "eval_strategy": arguments.eval_strategy != "no",
        "train_sampling_strategy": arguments.train_sampling_strategy not in ("random", "sequential"),
    }
    for name in filter(given.get, given):
        raise InputError(f"A parser has its own batches, loss and evaluation, so it takes no --{name}.")
    if arguments.per_device_train_batch_size not in (1, TrainingArguments.per_device_train_batch_size):
        logger.warning("--per_device_train_batch_size has no effect: a parser's batches are counted in words.")


def batch_trainer(
    model: torch.nn.Module, batches: Any, arguments: TrainingArguments, optimizer: torch.optim.Optimizer | None = None
) -> Trainer:
    """`model` takes an item of `batches` as its `batch`, and gives its loss. An item may draw on `random`."""
    arguments.per_device_train_batch_size = 1
    arguments.remove_unused_columns = False
    # A batch may lack the examples for some head.
    arguments.ddp_find_unused_parameters = True
    seeded = _Seeded(batches, arguments.seed if arguments.data_seed is None else arguments.data_seed)
    return Trainer(model, arguments, itemgetter(0), seeded, callbacks=[seeded], optimizers=(optimizer, None))


class _Seeded(torch.utils.data.Dataset, TrainerCallback):
    """A batch depends only on its epoch and its number. A resumed run makes some before its random state is back."""

    def __init__(self, batches: Any, seed: int) -> None:
        # The loader's workers may outlive an epoch.
        self._batches, self._seed, self._epoch = batches, seed, torch.tensor(0).share_memory_()

    def on_epoch_begin(self, _: TrainingArguments, state: TrainerState, *__: Any, **___: Any) -> None:
        self._epoch.fill_(int(state.epoch or 0))

    def __len__(self) -> int:
        return len(self._batches)

    def __getitem__(self, index: int) -> dict[str, Any]:
        random.seed(f"{self._seed} {self._epoch.item()} {index}")
        return {"batch": self._batches[index]}
