"""Running Trainer safely: resuming the same run from a whole checkpoint, and stopping a run that has diverged."""

import hashlib
import json
import logging
from dataclasses import asdict
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from accelerate.utils import broadcast, gather_object
from safetensors import SafetensorError, safe_open
from transformers import Trainer, TrainingArguments

from framesem._tables.question_files import files_read
from framesem.training._common.divergence import StopOnBadLoss
from modeling_frames.errors import InputError
from modeling_frames.writing import write_text

logger = logging.getLogger(__name__)

_FLAGS_NAME = "flag_digests.json"
# The length of a run is not among them, so that one can be extended.
_TRAINING_FLAGS = (
    "learning_rate",
    "weight_decay",
    "seed",
    "data_seed",
    "per_device_train_batch_size",
    "gradient_accumulation_steps",
    "warmup_steps",
    "lr_scheduler_type",
    "optim",
    "mixed_precision",
    "train_sampling_strategy",
)
_NO_EFFECT_ON_TRAINING = ("cache", "validation", "test_file", "max_eval", "max_predict", "baseline", "license")


def train_or_resume(trainer: Trainer, *flags: Any) -> Any:
    """`trainer.train()`, from the checkpoint that was asked for, or else the last whole one of the same run.

    `flags` are the dataclasses that say what this run is.
    """
    arguments = trainer.args
    record, digests = Path(arguments.output_dir, _FLAGS_NAME), _digests(arguments, flags)
    checkpoint = arguments.resume_from_checkpoint
    if checkpoint and not _is_complete(Path(checkpoint)):
        raise InputError(f"Cannot resume from {checkpoint}: it is not a complete checkpoint.")
    if not checkpoint and (checkpoint := _last_checkpoint(record.parent)):
        before = json.loads(record.read_bytes()) if record.exists() else {}
        if changed := [name for name, digest in digests.items() if before.get(name, digest) != digest]:
            raise InputError(
                f"{record.parent} holds a run with another --{changed[0]}. "
                f"Use a new --output_dir, or give --resume_from_checkpoint {checkpoint} to go on regardless."
            )
        logger.warning("Resuming from %s. To start afresh, use another output folder.", checkpoint)
    if checkpoint:
        _check_undamaged(Path(checkpoint), has_optimizer=not (arguments.save_only_model or arguments.deepspeed))
    if len(set(gather_object([checkpoint and Path(checkpoint).name]))) > 1:
        raise InputError(f"The machines find different checkpoints in {record.parent}. Copy it to each, or share it.")
    if arguments.should_save:
        record.parent.mkdir(parents=True, exist_ok=True)
        write_text(record, json.dumps(digests))

    trainer.add_callback(StopOnBadLoss(trainer))
    try:
        result = trainer.train(resume_from_checkpoint=checkpoint)
    except (SafetensorError, RuntimeError) as error:
        # torch tells of a failed write only by the name of its source file.
        if isinstance(error, RuntimeError) and "inline_container" not in str(error):
            raise
        raise InputError(f"Cannot save a checkpoint in {record.parent}: {error}. A rerun goes on.") from None
    if arguments.load_best_model_at_end and arguments.world_size > 1:
        # A machine that lacks the best checkpoint has kept the last weights.
        broadcast([weight.data for weight in trainer.model.parameters() if weight.requires_grad])
    return result


def _digests(arguments: TrainingArguments, flags: tuple[Any, ...]) -> dict[str, str]:
    """Digests, since the folder may be published, and a file counts by its content."""
    values = {name: getattr(arguments, name) for name in _TRAINING_FLAGS}
    for part in flags:
        values |= asdict(part)
    if isinstance(questions := values.get("train_file"), list):
        values["train_file"] = [str(file) for path in questions for file in files_read(path)]
    if values.get("split_ratios"):
        values["split_ratios"] = [*values["split_ratios"], values["validation_file"], values["test_file"]]
    return {
        k: _digest(v)
        for k, v in values.items()
        if k != "token" and not any(word in k for word in _NO_EFFECT_ON_TRAINING)
    }


def _digest(value: Any) -> str:
    if isinstance(value, list):
        value = [_digest(item) for item in value]
    elif isinstance(value, str) and Path(value).is_file():
        with Path(value).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    return hashlib.sha256(ascii(value).encode()).hexdigest()


def _last_checkpoint(folder: Path) -> str | None:
    complete = (str(checkpoint) for checkpoint in folder.glob("checkpoint-*") if _is_complete(checkpoint))
    return max(complete, key=lambda path: (len(path), path), default=None)


def _check_undamaged(checkpoint: Path, *, has_optimizer: bool = True) -> None:
    """Trainer would stop with a traceback that names no file, or start the optimizer afresh."""
    advice = "Delete that folder, to go on from the checkpoint before it."
    for wanted in ["*.safetensors", *["optimizer*", "scheduler.pt"] * has_optimizer]:
        if not any(checkpoint.glob(wanted)):
            raise InputError(f"{checkpoint} has no {wanted}. {advice}")
    for file in checkpoint.iterdir():
        try:
            if file.suffix == ".safetensors":
                safe_open(file, "pt")
            elif file.suffix in (".pt", ".pth"):
                ZipFile(file).close()
        except (SafetensorError, BadZipFile):
            raise InputError(f"{file} is damaged. {advice}") from None


def _is_complete(checkpoint: Path) -> bool:
    # Trainer writes its state last.
    state = checkpoint / "trainer_state.json"
    return state.is_file() and state.read_text(encoding="utf-8").endswith("\n}\n")
