"""The end of a run: a card with its results beside the bare encoder's, and the upload."""

import json
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import torch
from transformers import Trainer

from framesem.hub.cards import Result
from framesem.hub.upload import Repository
from framesem.training.common.arguments import BackboneArguments
from framesem.training.common.publishing import finish_folder, run_facts, without_folders

_METRICS = ("accuracy", "f1", "macro_f1", "matthews_correlation", "pearson", "spearmanr")
_SPLITS = {"eval": "validation", "predict": "test"}


def finish(trainer: Trainer, repository: Repository | None, model: BackboneArguments, data: Any) -> None:
    """Make the output folder a complete repository, and publish it if `reserve_repository` gave one."""
    arguments = trainer.args
    if not arguments.do_train:
        return
    stages = [stage for stage in _SPLITS if getattr(arguments, f"do_{stage}")]
    switched_off = _scores_without_branch(trainer) if arguments.do_eval and not model.baseline_dir else {}
    if not trainer.is_world_process_zero():
        return
    scores = _read_scores(arguments.output_dir, stages)
    baseline = _read_scores(model.baseline_dir, stages) if model.baseline_dir else switched_off

    facts = run_facts(model.model_name_or_path, arguments, model, data)
    facts.license, facts.is_baseline_trained = model.license, bool(model.baseline_dir)
    source, config = data.hub_source
    facts.datasets = [source] if source and not Path(source).exists() else []
    for stage in stages:
        split = _SPLITS[stage]
        file = getattr(data, f"{split}_file")
        dataset = without_folders(file or source or data.train_file)
        split = f"{split} of a new split" if getattr(data, "split_ratios", None) else split
        for metric, name in ((metric, f"{stage}_{metric}") for metric in _METRICS):
            if name in scores:
                result = Result(dataset, split, metric, scores[name], baseline.get(name), None if file else config)
                facts.results.append(result)
    finish_folder(arguments, facts, repository)


def _read_scores(folder: str, stages: list[str]) -> dict[str, float]:
    files = (Path(folder, f"{stage}_results.json") for stage in stages)
    return {name: score for file in files if file.exists() for name, score in json.loads(file.read_bytes()).items()}


def _scores_without_branch(trainer: Trainer) -> dict[str, Any]:
    branches = [part for name, part in trainer.model.base_model.named_children() if name.endswith("_branch")]
    if not branches or not trainer.model.config.use_context:
        return {}
    with ExitStack() as hooks:
        for branch in branches:
            hooks.enter_context(branch.register_forward_hook(lambda _, __, output: torch.zeros_like(output)))
        return trainer.predict(trainer.eval_dataset, metric_key_prefix="eval").metrics
