"""Scoring a reader: over all questions, by file, and by MCTest's kinds of question."""

from collections import defaultdict
from itertools import product

import numpy as np
from scipy.stats import binomtest
from torch.utils.data import Dataset
from transformers import EvalPrediction, Trainer

from framesem.training.common.runs import predict_in_order, report, write_predictions
from framesem.training.reading.data import SourcedQuestion


def choice_accuracy(output: EvalPrediction) -> dict[str, float]:
    """Compute accuracy, as Trainer's `compute_metrics`."""
    return {"accuracy": float((output.predictions.argmax(1) == output.label_ids).mean())}


def evaluate_questions(trainer: Trainer, dataset: Dataset, questions: list[SourcedQuestion]) -> None:
    """Score the validation questions, and write eval_results.json."""
    _answer(trainer, dataset, questions, "eval")


def predict_questions(trainer: Trainer, dataset: Dataset, questions: list[SourcedQuestion]) -> None:
    """Write the index of each test question's answer, and score the questions that have a label."""
    write_predictions(trainer, "predict_results.txt", _answer(trainer, dataset, questions, "predict"), questions)


def _answer(trainer: Trainer, dataset: Dataset, questions: list[SourcedQuestion], stage: str) -> np.ndarray:
    """Return the answers, and report each group's accuracy with its 95% Wilson interval."""
    output = predict_in_order(trainer, dataset, stage)
    answers, has_several_files = output.predictions.argmax(1), len({row.source for row in questions}) > 1
    groups = defaultdict(list)
    for answer, row in zip(answers, questions, strict=True):
        files, kinds = {"", f"_{row.source}" if has_several_files else ""}, {"", f"_{row.kind}" if row.kind else ""}
        if row.label is not None:
            for file, kind in product(files, kinds):
                groups[file + kind].append(row.is_right(answer))
    metrics = output.metrics | {f"{stage}_samples": len(questions)}
    for group, are_right in groups.items():
        result, name = binomtest(int(sum(are_right)), len(are_right)), f"{stage}_accuracy{group}"
        low, high = result.proportion_ci(0.95, "wilson")
        metrics |= {name: result.statistic, f"{name}_low": low, f"{name}_high": high}
    report(trainer, stage, metrics)
    return answers
