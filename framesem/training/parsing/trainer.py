"""A Trainer over the parser's ready-made batches, and the rows of its card's results."""

import logging
import random
from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import Any

import torch
from transformers import Trainer, TrainerCallback, TrainerState, TrainingArguments, set_seed

from frame_parsing.annotation.annotation import Annotation
from framesem.hub.cards import CardScore
from framesem.hub.upload import Repository
from framesem.training.common.devices import use_one_device
from framesem.training.common.publishing import count_overlap, reserve_repository
from modeling_frames.errors import InputError

logger = logging.getLogger(__name__)

_UNSUPPORTED = ("label_smoothing_factor", "neftune_noise_alpha", "gradient_checkpointing", "auto_find_batch_size")


def start_run(arguments: TrainingArguments) -> Repository | None:
    """Refuse the flags that a parser cannot honour, seed the run, and reserve its Hub repository if it has one."""
    given = {name: getattr(arguments, name) for name in (*_UNSUPPORTED, "eval_on_start")} | {
        "eval_strategy": arguments.eval_strategy != "no",
        "train_sampling_strategy": arguments.train_sampling_strategy not in ("random", "sequential"),
    }
    for name in filter(given.get, given):
        raise InputError(f"A parser has its own batches, loss and evaluation, so it takes no --{name}.")
    if arguments.per_device_train_batch_size not in (1, TrainingArguments.per_device_train_batch_size):
        logger.warning("--per_device_train_batch_size has no effect: a parser's batches are counted in words.")
    use_one_device(arguments)
    set_seed(arguments.seed)
    return reserve_repository(arguments)


def batch_trainer(
    model: torch.nn.Module, batches: Any, arguments: TrainingArguments, optimizer: torch.optim.Optimizer | None = None
) -> Trainer:
    """Return a Trainer whose items are whole batches. `model` takes one as `batch`, and returns its loss."""
    arguments.per_device_train_batch_size = 1
    arguments.remove_unused_columns = False
    # A batch may lack the examples for some head.
    arguments.ddp_find_unused_parameters = True
    seeded = _Seeded(batches, arguments.seed if arguments.data_seed is None else arguments.data_seed)
    return Trainer(model, arguments, itemgetter(0), seeded, callbacks=[seeded], optimizers=(optimizer, None))


def card_results(scores: dict[str, float], dev: Sequence[Annotation], trained: Iterable[Annotation]) -> list[CardScore]:
    """Turn percentages on the `dev` texts into rows of a card's results."""
    overlap = count_overlap(([one.text] for one in dev), ([one.text] for one in trained))
    files = "The validation files", "validation"
    return [CardScore(*files, name, score / 100, rows=len(dev), overlap=overlap) for name, score in scores.items()]


class _Seeded(torch.utils.data.Dataset, TrainerCallback):
    """Seeds `random` by epoch and index before each batch, so that a resumed run makes the same batches."""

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
