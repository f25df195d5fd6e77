"""GLUE's metrics as an `evaluate` module that needs no network."""

from collections.abc import Callable, Mapping, Sequence

import datasets
import evaluate
import numpy as np
from scipy.stats import pearsonr, spearmanr
from sklearn.metrics import accuracy_score, f1_score, matthews_corrcoef
from transformers import EvalPrediction

from modeling_frames.label_names import positive_class


class Glue(evaluate.Metric):
    """`config_name` is a task, "binary" or "classes"."""

    def _info(self) -> evaluate.MetricInfo:
        value = datasets.Value("float32" if self.config_name == "stsb" else "int64")
        features = datasets.Features({"predictions": value, "references": value})
        return evaluate.MetricInfo(description="The metrics of GLUE.", citation="", features=features)

    def _compute(
        self, predictions: Sequence[float], references: Sequence[float], positive: int | None = None
    ) -> dict[str, float]:
        if self.config_name == "stsb":
            return {"pearson": pearsonr(predictions, references)[0], "spearmanr": spearmanr(predictions, references)[0]}
        if self.config_name == "cola":
            return {"matthews_correlation": matthews_corrcoef(references, predictions)}
        scores = {"accuracy": accuracy_score(references, predictions)}
        if self.config_name in ("mrpc", "qqp", "binary"):
            name, options = ("macro_f1", {"average": "macro"}) if positive is None else ("f1", {"pos_label": positive})
            scores[name] = f1_score(references, predictions, zero_division=0, **options)
        return scores


def glue_metrics(task: str | None, id2label: Mapping[int, str]) -> Callable[[EvalPrediction], dict[str, float]]:
    """Trainer's `compute_metrics`. Without a task: correlations for scores, else accuracy, with F1 for two classes."""
    metric = Glue(task or {1: "stsb", 2: "binary"}.get(len(id2label), "classes"), keep_in_memory=True)
    positive = positive_class([id2label[index] for index in range(len(id2label))])

    def compute(output: EvalPrediction) -> dict[str, float]:
        scores = metric.compute(predictions=decide(output.predictions), references=output.label_ids, positive=positive)
        if len(scores) > 1:
            scores["combined_score"] = np.mean(list(scores.values()))
        return {name: float(score) for name, score in scores.items()}

    return compute


def decide(logits: np.ndarray) -> np.ndarray:
    """The score or the class of each row."""
    return logits[:, 0] if logits.shape[1] == 1 else logits.argmax(1)
