"""The end of a run: its model card, terms and handler, and the upload to the Hub."""

import json
import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch
from transformers import PreTrainedModel, Trainer, TrainingArguments

from framesem.hub.cards import CardScore, Facts, write_card, write_terms
from framesem.hub.folders import publish, write_handler
from framesem.hub.upload import Repository
from framesem.models.bundled import is_bundled
from framesem.models.loading import load_pipeline
from framesem.training.common.arguments import BackboneArguments
from framesem.training.common.disk_cache import delete_run_cache
from framesem.training.common.splits import STAGES, TextRow
from modeling_frames.errors import InputError

logger = logging.getLogger(__name__)

_METRICS = ("accuracy", "f1", "macro_f1", "matthews_correlation", "pearson", "spearmanr")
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
    "data_seed",
)
# A card is public, so it has no secret and no path.
_PRIVATE_FLAGS = ("token", "cache", "_dir", "license", "use_fast", "trust_remote", "overwrite")


def reserve_repository(arguments: TrainingArguments) -> Repository | None:
    """With --push_to_hub, create the Hub repository now, so that a missing token stops the run before it trains.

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


def finish(
    trainer: Trainer,
    repository: Repository | None,
    model: BackboneArguments,
    data: Any,
    splits: Mapping[str, Sequence[TextRow]] | None = None,
) -> None:
    """Delete the run's cache, write the trained model's card, and publish it if there is a repository.

    With the run's `splits`, the card says how many rows were scored, and how many of them were trained on.
    """
    arguments, splits = trainer.args, splits or {}
    delete_run_cache(arguments)
    if not arguments.do_train:
        return
    baseline = _bare_encoder_scores(trainer) if arguments.do_eval and not model.baseline_dir else {}
    if not trainer.is_world_process_zero():
        return
    facts = run_facts(model.model_name_or_path, arguments, model, data, training_rows=len(trainer.train_dataset))
    facts.license, facts.is_baseline_trained = model.license, bool(model.baseline_dir)
    source, config = data.hub_source
    facts.datasets = [source] if source and not Path(source).exists() else []
    for split, stage in STAGES.items():
        if split == "train" or not getattr(arguments, f"do_{stage}"):
            continue
        scores = _saved_scores(arguments.output_dir, stage)
        baseline = _saved_scores(model.baseline_dir, stage) if model.baseline_dir else baseline
        file, rows = getattr(data, f"{split}_file"), [row for row in splits.get(split, ()) if row.label is not None]
        overlap = count_overlap((row.texts for row in rows), (row.texts for row in splits.get("train", ())))
        dataset = _without_folders(file or source or data.train_file)
        title = f"{split} of a new split" if getattr(data, "split_ratios", None) else split
        about = None if file else config, len(rows) or None, overlap
        for metric in _METRICS:
            if (name := f"{stage}_{metric}") in scores:
                facts.results.append(CardScore(dataset, title, metric, scores[name], baseline.get(name), *about))
    finish_folder(arguments.output_dir, facts, repository, arguments.device)


def write_model_card(folder: str, start: str, **settings: Any) -> None:
    """Add the card, terms and handler to a model that your own loop trained from `start` and saved in `folder`."""
    finish_folder(folder, _facts(Path(folder).resolve().name, start, settings))


def run_facts(start: str, arguments: TrainingArguments, *flags: Any, **settings: Any) -> Facts:
    """Collect a run's settings for its card. `start` is the first model, and `flags` are the script's dataclasses."""
    settings |= {name: value for part in flags for name, value in asdict(part).items()}
    settings |= {name: getattr(arguments, name) for name in _TRAINING_FLAGS}
    del settings["num_train_epochs" if arguments.max_steps > 0 else "max_steps"]
    return _facts(_name(arguments), start, settings)


def count_overlap(scored: Iterable[Sequence[str]], trained: Iterable[Sequence[str]]) -> int:
    """Count the scored rows that have the same texts as a training row, whatever their order, case and spacing."""

    def key(texts: Sequence[str]) -> frozenset[str]:
        return frozenset(" ".join(text.casefold().split()) for text in texts)

    seen = set(map(key, trained))
    if count := sum(key(texts) in seen for texts in scored):
        logger.warning("%d of the scored rows are also training rows, so their scores are too high.", count)
    return count


def finish_folder(
    folder: str, facts: Facts, repository: Repository | None = None, device: torch.device | None = None
) -> None:
    """Add the card, terms and handler to a saved model, and publish it if there is a repository."""
    # The card's examples are answered by the model as it is saved, without the run's mixed precision.
    pipeline = load_pipeline(folder, device=device)
    write_card(Path(folder), pipeline, facts)
    write_terms(Path(folder), pipeline, facts)
    write_handler(Path(folder))
    if repository:
        try:
            logger.warning("Published %s at the commit %s.", repository.repo_id, publish(folder, repository))
        except InputError as error:
            raise InputError(f"{error} The model is in {folder}, and `framesem publish` can send it later.") from None


def _saved_scores(folder: str, stage: str) -> dict[str, float]:
    file = Path(folder, f"{stage}_results.json")
    return json.loads(file.read_bytes()) if file.exists() else {}


def _bare_encoder_scores(trainer: Trainer) -> dict[str, float]:
    """Score the validation rows with everything but the encoder's own output set to zero."""
    base = trainer.model.base_model
    if not base.config.use_context or all(isinstance(part, PreTrainedModel) for part in base.children()):
        return {}

    def keep_context(_: torch.nn.Module, __: Any, output: Any) -> None:
        output.pooler_output[..., output.context.shape[-1] :] = 0
        if "event_scores" in output:
            output.event_scores.zero_()

    with base.register_forward_hook(keep_context):
        return trainer.predict(trainer.eval_dataset, metric_key_prefix="eval").metrics


def _without_folders(value: Any) -> Any:
    if isinstance(value, list):
        return " ".join(str(_without_folders(item)) for item in value)
    return Path(value).resolve().name if isinstance(value, str) and Path(value).exists() else value


def _facts(name: str, start: str, settings: dict[str, Any]) -> Facts:
    shown = {
        flag: _without_folders(getattr(value, "value", value))
        for flag, value in settings.items()
        # A zero is a setting, as in --seed 0.
        if (value or type(value) in (int, float)) and not any(word in flag for word in _PRIVATE_FLAGS)
    }
    return Facts(name, base_model=None if is_bundled(start) or Path(start).exists() else start, settings=shown)


def _name(arguments: TrainingArguments) -> str:
    return arguments.hub_model_id or Path(arguments.output_dir).resolve().name
