"""What every training script does about the Hub: before the run, and after it."""

import logging
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import torch
from transformers import TrainingArguments

from framesem.hub.cards import Facts, Result, write_card, write_terms
from framesem.hub.folders import publish, write_handler
from framesem.hub.upload import Repository
from framesem.models.bundled import is_bundled
from framesem.models.loading import load_pipeline
from modeling_frames.errors import InputError

logger = logging.getLogger(__name__)

_TRAINING_FLAGS = (
    "learning_rate",
    "lr_scheduler_type",
    "warmup_steps",
    "weight_decay",
    "optim",
    "num_train_epochs",
    "max_steps",
    "per_device_train_batch_size",
    "gradient_accumulation_steps",
    "world_size",
    "mixed_precision",
    "seed",
)
# A card is public, so it has no secret and no path.
_PRIVATE_FLAGS = ("token", "cache", "_dir", "license", "use_fast", "trust_remote", "overwrite")


def reserve_repository(arguments: TrainingArguments) -> Repository | None:
    """With --push_to_hub, make the repository now, so that a missing token does not cost a run.

    Call it before making the Trainer, whose own pushing would upload pickles and unfinished checkpoints.
    """
    is_wanted, arguments.push_to_hub = arguments.push_to_hub, False
    if not is_wanted or arguments.process_index:
        return None
    options = {"revision": arguments.hub_revision, "private": arguments.hub_private_repo, "token": arguments.hub_token}
    repository = Repository(_name(arguments), **options)
    repository.create()
    repository.check_access()
    return repository


def run_facts(start: str, arguments: TrainingArguments, *flags: Any) -> Facts:
    """`start` is the model that the run began with, and `flags` are the script's own dataclasses."""
    settings = {name: value for part in flags for name, value in asdict(part).items()}
    settings |= {name: getattr(arguments, name) for name in _TRAINING_FLAGS}
    del settings["num_train_epochs" if arguments.max_steps > 0 else "max_steps"]
    return _facts(_name(arguments), start, settings)


def parser_facts(start: str, arguments: TrainingArguments, flags: Any, license: str, scores: dict[str, float]) -> Facts:
    """`scores` are percentages, on the validation files."""
    results = [Result("The validation files", "validation", name, score / 100) for name, score in scores.items()]
    return replace(run_facts(start, arguments, flags), license=license, results=results)


def write_model_card(folder: str, start: str, **settings: Any) -> None:
    """Add the card, the terms and the handler to a model that your own loop trained from `start` and saved."""
    _complete(folder, _facts(Path(folder).resolve().name, start, settings))


def finish_folder(arguments: TrainingArguments, facts: Facts, repository: Repository | None) -> None:
    """Add the card, the terms and the handler to a saved model, and publish it if there is a repository."""
    folder = arguments.output_dir
    _complete(folder, facts, arguments.device)
    if repository:
        try:
            logger.warning("Published %s at the commit %s.", repository.repo_id, publish(folder, repository))
        except InputError as error:
            raise InputError(f"{error} The model is in {folder}, and `framesem publish` can send it later.") from None


def without_folders(value: Any) -> Any:
    if isinstance(value, list):
        return " ".join(str(without_folders(item)) for item in value)
    return Path(value).resolve().name if isinstance(value, str) and Path(value).exists() else value


def _facts(name: str, start: str, settings: dict[str, Any]) -> Facts:
    shown = {
        flag: without_folders(getattr(value, "value", value))
        for flag, value in settings.items()
        if value and not any(word in flag for word in _PRIVATE_FLAGS)
    }
    return Facts(name, base_model=None if is_bundled(start) or Path(start).exists() else start, settings=shown)


def _complete(folder: str, facts: Facts, device: torch.device | None = None) -> None:
    # The card's examples are answered by the model as it is saved, without the run's mixed precision.
    pipeline = load_pipeline(folder, device=device)
    write_card(Path(folder), pipeline, facts)
    write_terms(Path(folder), pipeline, facts)
    write_handler(Path(folder))


def _name(arguments: TrainingArguments) -> str:
    return arguments.hub_model_id or Path(arguments.output_dir).resolve().name
