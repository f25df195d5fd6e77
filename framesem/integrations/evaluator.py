"""`evaluate`'s evaluator for FMSR."""

from typing import Any

from evaluate import TextClassificationEvaluator

from framesem.models.loading import load_pipeline


class FMSREvaluator(TextClassificationEvaluator):
    """Scores a matcher with `evaluate`. `compute` takes a pipeline, or a bundled name, a folder or a Hub id.

    The stock evaluator fails on every pipeline of transformers 5, since it looks for a TensorFlow class.
    """

    def __init__(self) -> None:
        super().__init__(default_metric_name="accuracy")

    def prepare_pipeline(self, model_or_pipeline: Any, device: int | None = None, **_: Any) -> Any:
        if callable(model_or_pipeline):
            return model_or_pipeline
        return load_pipeline(model_or_pipeline, kind="fmsr", device=device)
