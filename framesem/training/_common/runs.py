"""The stages of a run around Trainer: train and save, evaluate, predict."""

import csv
import json
from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import torch
from datasets import Dataset
from peft import PeftModel
from transformers import Trainer, TrainingArguments

from framesem.training._common.checkpoints import train_or_resume
from framesem.training._common.devices import use_one_device
from framesem.training._matching.metrics import best_threshold, decide
from modeling_frames.errors import InputError
from modeling_frames.writing import write_text, writing_atomically, writing_model


def spread_batch(arguments: TrainingArguments, total: int | None) -> None:
    """Reach `total` rows a step on however many devices there are, within the batch size that fits on one."""
    use_one_device(arguments)
    if total is None:
        return
    devices = arguments.world_size
    if total < 1 or total % devices:
        raise InputError(f"A batch of {total} rows cannot be shared evenly among {devices} devices.")
    share = total // devices
    size = max(size for size in range(1, arguments.per_device_train_batch_size + 1) if share % size == 0)
    arguments.per_device_train_batch_size, arguments.gradient_accumulation_steps = size, share // size


def train(trainer: Trainer, *flags: Any, tune_threshold: bool = False) -> None:
    """Train, going on from the last checkpoint of a run with these `flags`, and save the model with its processor.

    `tune_threshold` shifts the bias of a model of two classes to where it is most accurate on the validation rows.
    """
    result = train_or_resume(trainer, *flags)
    if isinstance(trainer.model, PeftModel):
        trainer.model = trainer.model.merge_and_unload()
    if tune_threshold:
        output = trainer.predict(trainer.eval_dataset)
        with torch.no_grad():
            trainer.model.classifier.bias[1] -= best_threshold(output.predictions, output.label_ids)
    # Every rank takes part, though only some write.
    with writing_model(Path(trainer.args.output_dir)) if trainer.args.should_save else nullcontext() as folder:
        trainer.save_model(folder and str(folder))
    trainer.save_state()
    report(trainer, "train", result.metrics | {"train_samples": len(trainer.train_dataset)})


def evaluate(trainer: Trainer, datasets: dict[str, Dataset]) -> None:
    """Score each validation split, into eval_results.json."""
    metrics: dict[str, float] = {}
    for split, dataset in datasets.items():
        if split.startswith("validation"):
            scores = trainer.evaluate(dataset) | {"eval_samples": len(dataset)}
            metrics |= {name + split.removeprefix("validation"): score for name, score in scores.items()}
    report(trainer, "eval", metrics)


def predict(trainer: Trainer, datasets: dict[str, Dataset], task: str | None) -> None:
    """Write each test split's answers, as `run_glue.py` does, and its scores if every row has a label."""
    # Grouping by length would also reorder the answers.
    trainer.args.train_sampling_strategy = "sequential"
    metrics: dict[str, float] = {}
    for split, dataset in datasets.items():
        if split.startswith("test"):
            suffix = split.removeprefix("test")
            output = trainer.predict(dataset, metric_key_prefix="predict")
            metrics |= {name + suffix: score for name, score in output.metrics.items()}
            if trainer.is_world_process_zero():
                name = f"predict_results{f'_{task}' if task else ''}{suffix.replace('_', '-')}.txt"
                labels = trainer.model.config.id2label
                answers = (f"{best:.3f}" if len(labels) == 1 else labels[best] for best in decide(output.predictions))
                write_answers(Path(trainer.args.output_dir, name), answers)
    report(trainer, "predict", metrics)


def write_answers(path: Path, answers: Iterable[Any]) -> None:
    with writing_atomically(path) as partial, partial.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerow(["index", "prediction"])
        writer.writerows(enumerate(answers))


def report(trainer: Trainer, stage: str, metrics: dict[str, float]) -> None:
    trainer.log_metrics(stage, metrics)
    if trainer.is_world_process_zero():
        combined = Path(trainer.args.output_dir, "all_results.json")
        earlier = json.loads(combined.read_bytes()) if combined.exists() else {}
        for path, scores in ((combined.with_stem(f"{stage}_results"), metrics), (combined, earlier | metrics)):
            write_text(path, json.dumps(scores, indent=4, sort_keys=True))
