"""The "text-classification" pipeline."""

from collections.abc import Mapping
from typing import Any

from transformers import TextClassificationPipeline

from modeling_frames.pipelines import FramePipeline, Request, requests_in


class FMSRPipeline(FramePipeline, TextClassificationPipeline):
    """Takes a text, `{"text": a, "text_pair": b}`, or many of either, and answers as the stock pipeline does."""

    def preprocess(self, inputs: Any, **options: Any) -> dict[str, Any]:
        if isinstance(inputs, list) and len(inputs) == 1 and isinstance(inputs[0], list | tuple):
            inputs = inputs[0]
        if isinstance(inputs, list | tuple) and len(inputs) == 2:
            inputs = {"text": inputs[0], "text_pair": inputs[1]}
        if not isinstance(inputs, Mapping) or "frames" in inputs:
            inputs = {"text": inputs}
        if "text" not in inputs or inputs.keys() - {"text", "text_pair"}:
            raise ValueError(f'A pair is {{"text": ..., "text_pair": ...}}, but this has the keys {list(inputs)}.')
        return {"request": Request((inputs["text"], inputs.get("text_pair")), options)}

    def _forward(self, model_inputs: dict[str, Any]) -> dict[str, Any]:
        requests = requests_in(model_inputs)
        texts, seconds = zip(*(request.inputs for request in requests), strict=True)
        pairs = [text for text in seconds if text is not None]
        if 0 < len(pairs) < len(requests):
            raise ValueError("A batch must hold only pairs, or only single texts.")
        features = self.processor(texts, pairs or None, return_tensors="pt", **requests[0].options)
        return {"logits": self.model(**features.to(self.device)).logits}
