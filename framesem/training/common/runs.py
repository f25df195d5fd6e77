"""Training and saving a matcher or reader, and writing its predictions and scores."""

import csv
import re
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from copy import copy
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from peft import PeftModel
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax
from torch import Tensor
from torch.utils.data import Dataset
from transformers import Trainer
from transformers.trainer_utils import PredictionOutput
from transformers.utils import ModelOutput

from framesem.training.common.checkpoints import train_or_resume
from framesem.training.common.splits import TextRow
from modeling_frames.errors import InputError
from modeling_frames.writing import writing_atomically, writing_model
from modeling_ssmrc.modeling_ssmrc import ABSENT

# As in id, ID, "Ticket No.", pair_id, qid1 and pairID.
_ID_COLUMN = re.compile(r"(?i:(.*[\W_])?(id|qid|uid|uuid|guid|key|ref|no|number))\d*\.?|.*[a-z]I[dD]")


def train(trainer: Trainer, *flags: Any, tune_threshold: bool = False, calibrate: bool = False) -> None:
    """Train and save the model and its processor, resuming a run with the same `flags` if there is one.

    `tune_threshold` shifts the bias of a model of two classes to where it is most accurate on the validation rows.
    `calibrate` gives a reader the temperature at which their answers are likeliest.
    """
    if trainer.args.neftune_noise_alpha and _skips_embeddings(trainer):
        raise InputError("--neftune_noise_alpha needs an encoder that runs in training: not a frozen one, or none.")
    if trainer.label_smoother and "choice_mask" in trainer.train_dataset[0]:
        trainer.label_smoother = partial(_smooth_over_options, trainer.args.label_smoothing_factor)
    result = train_or_resume(trainer, *flags)
    if isinstance(trainer.model, PeftModel):
        trainer.model = trainer.model.merge_and_unload()
    if tune_threshold:
        with torch.no_grad():
            trainer.model.classifier.bias[1] -= best_threshold(*_validation_logits(trainer))
    if calibrate:
        trainer.model.config.temperature *= best_temperature(*_validation_logits(trainer))
    # Every rank takes part, though only some write.
    with writing_model(Path(trainer.args.output_dir)) if trainer.args.should_save else nullcontext() as folder:
        trainer.save_model(folder and str(folder))
    if result:
        trainer.save_state()
        report(trainer, "train", result.metrics | {"train_samples": len(trainer.train_dataset)})


def _skips_embeddings(trainer: Trainer) -> bool:
    """Whether training never runs the embedding layer, to which NEFTune adds its noise."""
    config, row = trainer.model.config, trainer.train_dataset[0]
    # A decoder embeds the options, whatever its encoder does.
    return not config.use_context or "context" in row or ("encoder_states" in row and "choice_ids" not in row)


def _validation_logits(trainer: Trainer) -> tuple[np.ndarray, np.ndarray]:
    """Return the validation logits and labels, in full precision: half would round the weights before saving."""
    asked, trainer.args = trainer.args, copy(trainer.args)
    trainer.args.bf16_full_eval = trainer.args.fp16_full_eval = False
    output, trainer.args = predict_in_order(trainer, trainer.eval_dataset, "eval"), asked
    return output.predictions, output.label_ids


def _smooth_over_options(share: float, output: ModelOutput, labels: Tensor, **_: Any) -> Tensor:
    """Compute the label-smoothed loss over a question's real options. Trainer's would include the padding."""
    exists = output.logits > ABSENT
    spread = (output.logits * exists).sum(1) / exists.sum(1)
    return (1 - share) * torch.nn.functional.nll_loss(output.logits, labels) - share * spread.mean()


def predict_in_order(trainer: Trainer, dataset: Dataset, stage: str) -> PredictionOutput:
    # These are meant for training, but would also reorder the answers, and leave out the last ones.
    trainer.args.train_sampling_strategy, trainer.args.dataloader_drop_last = "sequential", False
    return trainer.predict(dataset, metric_key_prefix=stage)


def write_predictions(trainer: Trainer, name: str, predictions: Iterable[object], rows: Sequence[TextRow]) -> None:
    """Write a table of each row's index and prediction, followed by the id columns of its file."""
    if not trainer.is_world_process_zero():
        return
    path, ids = Path(trainer.args.output_dir, name), _id_columns(rows)
    with writing_atomically(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerow(["index", "prediction", *(f"input_{name}" if name == "index" else name for name in ids)])
        for index, prediction in enumerate(predictions):
            writer.writerow([index, prediction, *(rows[index].row.get(name) for name in ids)])


def _id_columns(rows: Sequence[TextRow]) -> list[str]:
    """Return the columns named like an id, and the first column if it identifies the rows and is not a text."""
    names = list(dict.fromkeys(name for row in rows for name in row.row))
    first = [str(row.row.get(names[0])) for row in rows] if names else []
    is_position = first == list(map(str, range(len(rows))))
    is_key = len(set(first)) == len(rows) > 1 and not any(
        cell in row.texts for cell, row in zip(first, rows, strict=True)
    )
    return [name for name in names if _ID_COLUMN.fullmatch(name) or (name == names[0] and is_key and not is_position)]


def report(trainer: Trainer, stage: str, metrics: dict[str, float]) -> None:
    """Print a stage's metrics, and save them in STAGE_results.json and all_results.json."""
    trainer.log_metrics(stage, metrics)
    trainer.save_metrics(stage, metrics)


def best_temperature(logits: np.ndarray, labels: np.ndarray) -> float:
    """Return the temperature with the lowest log loss. It is bounded, since a few rows may be all right or wrong."""

    def log_loss(temperature: float) -> float:
        return -log_softmax(logits / temperature, axis=1)[np.arange(len(labels)), labels].mean()

    return float(minimize_scalar(log_loss, bounds=(0.25, 8)).x)


def best_threshold(logits: np.ndarray, labels: np.ndarray) -> float:
    """Return the most accurate threshold on the second logit minus the first."""
    margins = logits[:, 1] - logits[:, 0]
    values, places = np.unique(margins, return_inverse=True)
    # Raising the threshold past a row mends it if it is of the first class, and breaks it if not.
    gains = np.cumsum([0, *np.bincount(places, weights=1 - 2 * labels)])
    # Midway between two rows, so that rounding moves neither across.
    bounds, best = [values[0] - 1, *values, values[-1] + 1], gains.argmax()
    return float(bounds[best] + bounds[best + 1]) / 2
