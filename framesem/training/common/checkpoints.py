"""Resuming a run from its last complete checkpoint, and refusing a folder that holds another run."""

import hashlib
import json
import logging
import math
import re
import shutil
from copy import copy
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from accelerate.utils import broadcast, gather_object
from safetensors import SafetensorError, safe_open
from transformers import Trainer, TrainingArguments
from transformers.trainer_utils import TrainOutput

from framesem.tables.question_files import files_read
from framesem.training.common.divergence import StopOnBadLoss
from modeling_frames.errors import InputError, check_version
from modeling_frames.writing import write_text

logger = logging.getLogger(__name__)

_FLAGS_NAME, _FLAGS_VERSION = "flag_digests.json", 1
_RESULT_FILES = (
    *(f"{stage}_results.json" for stage in ("train", "eval", "predict", "all")),
    "predict_results*.txt",
    "trainer_state.json",
)
# Every other flag is compared, so one that transformers or we add counts until it is listed here.
_NO_EFFECT_ON_TRAINING = re.compile(
    "output_dir|baseline_dir|cache_dir|overwrite_.*|resume_from_checkpoint|do_.*|test_file|max_predict_samples"
    "|token|trust_remote_code|license|push_to_hub|hub_.*|save_(only_model|on_each_node|total_limit)|enable_jit_checkpoint"
    "|log_.*|logging_.*|disable_tqdm|report_to|run_name|project|trackio_.*|debug|skip_memory_metrics|include_.*"
    "|use_cpu|local_rank|ddp_.*|torch_.*|(gradient|activation)_checkpointing.*|preprocessing_num_workers"
    "|dataloader_(num_workers|pin_memory|persistent_workers|prefetch_factor|multiprocessing_context)"
    "|per_device_eval_batch_size|eval_accumulation_steps|.*_validation_files"
    "|bf16|fp16"  # compared as mixed_precision, which the launcher can set too
    "|max_steps|num_train_epochs"  # a run can be made longer
)
# These count only if validation chooses the checkpoint, the learning rate or the threshold.
_OF_VALIDATION = re.compile("validation_file|max_eval_samples|eval_.*|.*_full_eval|save_steps|save_strategy")


def train_or_resume(trainer: Trainer, *flags: Any) -> TrainOutput | None:
    """Call `trainer.train()`, resuming from the requested checkpoint or the last complete one of the same run.

    `flags` are the script's dataclasses, which identify the run. Returns None if no steps were left to take.
    """
    arguments, folder = trainer.args, Path(trainer.args.output_dir)
    if arguments.dataloader_drop_last and not len(trainer.get_train_dataloader()):
        raise InputError("The rows fill no whole batch, so --dataloader_drop_last would leave nothing to train on.")
    settings = {name: value for part in flags for name, value in asdict(part).items()}
    digests, checkpoint = _digests(arguments, settings), arguments.resume_from_checkpoint
    if checkpoint and not _is_complete(Path(checkpoint)):
        raise InputError(f"Cannot resume from {checkpoint}: it is not a complete checkpoint.")
    if not (starts_afresh := settings.get("overwrite_output_dir")):
        checkpoint = _resumable(folder, checkpoint, digests)
    if checkpoint:
        _check_undamaged(Path(checkpoint), has_optimizer=not (arguments.save_only_model or arguments.deepspeed))
    if len(set(gather_object([checkpoint and Path(checkpoint).name]))) > 1:
        raise InputError(f"The machines find different checkpoints in {folder}. Copy it to each, or share it.")
    if is_done := checkpoint and not _steps_left(trainer, Path(checkpoint)):
        # Trainer would take one step more. With a warm-up, no schedule divides by this length of nothing.
        trainer.args = copy(arguments)
        trainer.args.max_steps, trainer.args.num_train_epochs, trainer.args.warmup_steps = -1, 0, 1
    if arguments.should_save:
        for stale in folder.glob("checkpoint-*") if starts_afresh and not checkpoint else ():
            shutil.rmtree(stale)
        # They describe the weights that this run is about to replace.
        for stale in () if is_done else (file for pattern in _RESULT_FILES for file in folder.glob(pattern)):
            stale.unlink()
        write_text(folder / _FLAGS_NAME, json.dumps({"format_version": _FLAGS_VERSION} | digests))

    trainer.add_callback(StopOnBadLoss(trainer))
    try:
        result = trainer.train(resume_from_checkpoint=checkpoint)
    except (ImportError, ValueError) as error:
        # The schedule is the last thing that Trainer sets up.
        if trainer.lr_scheduler:
            raise
        raise InputError(f"Cannot train with these flags: {error}") from None
    except (SafetensorError, RuntimeError) as error:
        if checkpoint and "size mismatch" in str(error):
            raise InputError(
                f"{checkpoint} does not fit the starting model, which has changed since the run began. Start from a "
                "copy of the old model with --resume_from_checkpoint, or afresh with --overwrite_output_dir."
            ) from None
        # torch tells of a failed write only by the name of its source file.
        if isinstance(error, RuntimeError) and "inline_container" not in str(error):
            raise
        raise InputError(f"Cannot save a checkpoint in {folder}: {error}. A rerun goes on.") from None
    trainer.args = arguments
    if arguments.load_best_model_at_end and arguments.world_size > 1:
        # A machine that lacks the best checkpoint has kept the last weights.
        broadcast([weight.data for weight in trainer.model.parameters() if weight.requires_grad])
    return None if is_done else result


def _resumable(folder: Path, asked: str | None, digests: dict[str, str]) -> str | None:
    """Return the checkpoint to resume from, if any. Refuse a folder that holds another run."""
    record, checkpoint = folder / _FLAGS_NAME, asked or _last_checkpoint(folder)
    is_own = checkpoint and Path(checkpoint).resolve().parent == folder.resolve() and (asked or record.exists())
    advice = "Use a new --output_dir, or give --overwrite_output_dir to replace it"
    if (folder / "config.json").exists() and not is_own:
        raise InputError(f"{folder} holds a finished model, and no checkpoint of this run. {advice}.")
    if checkpoint and not asked:
        before = json.loads(record.read_bytes()) if record.exists() else {}
        # Earlier runs recorded --synthetic_pairs and its kin under their former names.
        before = {name.replace("made_pairs", "synthetic_pairs"): digest for name, digest in before.items()}
        if before:
            # Readers had only this pooling before there was a flag for it.
            before.setdefault("pooling", _digest("max"))
        check_version(before.get("format_version", 1), _FLAGS_VERSION, str(record))
        if changed := [name for name, digest in digests.items() if before.get(name, digest) != digest]:
            raise InputError(
                f"{folder} holds a run with another --{changed[0]}. "
                f"{advice}, or --resume_from_checkpoint {checkpoint} to go on regardless."
            )
        logger.warning("Resuming from %s. To start afresh, give --overwrite_output_dir.", checkpoint)
    return checkpoint


def _steps_left(trainer: Trainer, checkpoint: Path) -> int:
    arguments, done = trainer.args, json.loads((checkpoint / "trainer_state.json").read_bytes())["global_step"]
    in_epoch = math.ceil(len(trainer.get_train_dataloader()) / arguments.gradient_accumulation_steps)
    wanted = arguments.max_steps if arguments.max_steps > 0 else math.ceil(arguments.num_train_epochs * in_epoch)
    if wanted < done:
        raise InputError(f"{checkpoint} is past step {wanted}, where this run ends. Use a new --output_dir.")
    return wanted - done


def _digests(arguments: TrainingArguments, settings: dict[str, Any]) -> dict[str, str]:
    """Hash each flag that affects training, so that no path or token is stored. A file is hashed by its content."""
    names = [*(field.name for field in fields(arguments)), "mixed_precision", "world_size"]
    values = {name: getattr(arguments, name) for name in names} | settings
    if isinstance(questions := values.get("train_file"), list):
        values["train_file"] = [str(file) for path in questions for file in files_read(path)]
    if (dataset := values.get("dataset_name")) and Path(dataset).is_dir():
        values["dataset_name (its files)"] = [str(file) for file in sorted(Path(dataset).glob("**/[!.]*.*"))]
    if values.get("split_ratios"):
        values["split_ratios"] = [*values["split_ratios"], values["validation_file"], values["test_file"]]
    validation_counts = arguments.metric_for_best_model or values.get("tune_threshold") or values.get("calibrate")
    return {
        name: _digest(value)
        for name, value in values.items()
        if not _NO_EFFECT_ON_TRAINING.fullmatch(name) and (validation_counts or not _OF_VALIDATION.fullmatch(name))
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
    """Refuse a checkpoint with a missing or damaged file. Trainer would crash, or silently reset the optimizer."""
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
