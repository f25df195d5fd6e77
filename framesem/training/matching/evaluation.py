"""Scoring a matcher with GLUE's metrics, and writing its predictions."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from datasets import Dataset
from scipy.stats import pearsonr, spearmanr
from sklearn.metrics import accuracy_score, f1_score, matthews_corrcoef
from transformers import EvalPrediction, Trainer

from framesem.tables.examples import Example
from framesem.training.common.runs import predict_in_order, report, write_predictions
from modeling_frames.label_names import labels_in, positive_class


def glue_metrics(task: str | None, id2label: Mapping[int, str]) -> Callable[[EvalPrediction], dict[str, float]]:
    """Return Trainer's `compute_metrics`: the task's own, or else correlations, or accuracy and a two-class F1."""
    positive = positive_class(labels_in(id2label))

    def compute(output: EvalPrediction) -> dict[str, float]:
        gold, predicted = output.label_ids, _decide(output.predictions)
        if len(id2label) == 1:
            scores = {"pearson": pearsonr(predicted, gold)[0], "spearmanr": spearmanr(predicted, gold)[0]}
        elif task == "cola":
            scores = {"matthews_correlation": matthews_corrcoef(gold, predicted)}
        else:
            scores = {"accuracy": accuracy_score(gold, predicted)}
        if len(id2label) == 2 and task in (None, "mrpc", "qqp"):
            name, options = ("macro_f1", {"average": "macro"}) if positive is None else ("f1", {"pos_label": positive})
            scores[name] = f1_score(gold, predicted, zero_division=0, **options)
        if len(scores) > 1:
            scores["combined_score"] = np.mean(list(scores.values()))
        return {name: float(score) for name, score in scores.items()}

    return compute


def evaluate(trainer: Trainer, datasets: Mapping[str, Dataset]) -> None:
    """Score each validation split, and write eval_results.json."""
    metrics: dict[str, float] = {}
    trainer.args.dataloader_drop_last = False
    for split, dataset in datasets.items():
        if split.startswith("validation"):
            scores = trainer.evaluate(dataset) | {"eval_samples": len(dataset)}
            metrics |= {name + split.removeprefix("validation"): score for name, score in scores.items()}
    report(trainer, "eval", metrics)


def predict(
    trainer: Trainer,
    datasets: Mapping[str, Dataset],
    task: str | None,
    splits: Mapping[str, Sequence[Example]] | None = None,
) -> None:
    """Write each test split's predictions, with the ids in `splits`, and its scores if every row has a label."""
    metrics: dict[str, float] = {}
    labels = trainer.model.config.id2label
    for split, dataset in datasets.items():
        if split.startswith("test"):
            suffix, output = split.removeprefix("test"), predict_in_order(trainer, dataset, "predict")
            metrics |= {name + suffix: score for name, score in output.metrics.items()}
            predictions = (f"{best:.3f}" if len(labels) == 1 else labels[best] for best in _decide(output.predictions))
            name = f"predict_results{f'_{task}' if task else ''}{suffix.replace('_', '-')}.txt"
            write_predictions(trainer, name, predictions, splits[split] if splits else ())
    report(trainer, "predict", metrics)


def _decide(logits: np.ndarray) -> np.ndarray:
    """Return each row's score or most likely class."""
    return logits[:, 0] if logits.shape[1] == 1 else logits.argmax(1)
