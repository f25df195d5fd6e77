"""Scoring a matcher, and writing its answers."""

from collections.abc import Mapping

from datasets import Dataset
from transformers import Trainer

from framesem.training.common.runs import predict_in_order, report, write_answers
from framesem.training.matching.metrics import decide


def evaluate(trainer: Trainer, datasets: Mapping[str, Dataset]) -> None:
    """Score each validation split, into eval_results.json."""
    metrics: dict[str, float] = {}
    trainer.args.dataloader_drop_last = False
    for split, dataset in datasets.items():
        if split.startswith("validation"):
            scores = trainer.evaluate(dataset) | {"eval_samples": len(dataset)}
            metrics |= {name + split.removeprefix("validation"): score for name, score in scores.items()}
    report(trainer, "eval", metrics)


def predict(trainer: Trainer, datasets: Mapping[str, Dataset], task: str | None) -> None:
    """Write each test split's answers, as `run_glue.py` does, and its scores if every row has a label."""
    metrics: dict[str, float] = {}
    labels = trainer.model.config.id2label
    for split, dataset in datasets.items():
        if split.startswith("test"):
            suffix, output = split.removeprefix("test"), predict_in_order(trainer, dataset, "predict")
            metrics |= {name + suffix: score for name, score in output.metrics.items()}
            answers = (f"{best:.3f}" if len(labels) == 1 else labels[best] for best in decide(output.predictions))
            name = f"predict_results{f'_{task}' if task else ''}{suffix.replace('_', '-')}.txt"
            write_answers(trainer, name, answers)
    report(trainer, "predict", metrics)
