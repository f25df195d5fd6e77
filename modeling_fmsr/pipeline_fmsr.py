"""The "text-classification" pipeline, with a `FrameProcessor` in the tokenizer's place."""

import os
from collections.abc import Mapping
from typing import Any

from transformers import TextClassificationPipeline


class FMSRPipeline(TextClassificationPipeline):
    """Takes a text, `{"text": a, "text_pair": b}`, or many of either, and answers as the stock pipeline does."""

    _load_processor = True
    _load_tokenizer = False

    def __init__(self, **options: Any) -> None:
        if options.get("processor") is None:
            raise ValueError("FMSR needs its FrameProcessor: pass processor=, or save it beside the model.")
        super().__init__(**options | {"tokenizer": options["processor"].tokenizer})
        self.processor.parser.to(self.device)

    def check_model_type(self, supported_models: Any) -> None:
        """The stock check knows only transformers' own classes."""

    def preprocess(self, inputs: Any, **options: Any) -> dict[str, Any]:
        # The stock batching pads one dimension, and structures have three. So texts are batched, then featurized.
        if isinstance(inputs, list) and len(inputs) == 1 and isinstance(inputs[0], list | tuple):
            inputs = inputs[0]
        if isinstance(inputs, list | tuple) and len(inputs) == 2:
            inputs = {"text": inputs[0], "text_pair": inputs[1]}
        if not isinstance(inputs, Mapping) or "frames" in inputs:
            inputs = {"text": inputs}
        if "text" not in inputs or inputs.keys() - {"text", "text_pair"}:
            raise ValueError(f'A pair is {{"text": ..., "text_pair": ...}}, but this has the keys {list(inputs)}.')
        return {"request": _Request(inputs["text"], inputs.get("text_pair"), options)}

    def _forward(self, model_inputs: dict[str, Any]) -> dict[str, Any]:
        requests = model_inputs["request"] if isinstance(model_inputs["request"], list) else [model_inputs["request"]]
        pairs = [request.text_pair for request in requests if request.text_pair is not None]
        if 0 < len(pairs) < len(requests):
            raise ValueError("A batch must hold only pairs, or only single texts.")
        texts = [request.text for request in requests]
        features = self.processor(texts, pairs or None, return_tensors="pt", **requests[0].options)
        return {"logits": self.model(**features.to(self.device)).logits}

    def save_pretrained(self, save_directory: str | os.PathLike[str], **options: Any) -> None:
        self.model.save_pretrained(save_directory, **options)
        self.processor.save_pretrained(save_directory)


class _Request:
    """Opaque to the pipeline, which would otherwise look inside it for tensors."""

    def __init__(self, text: Any, text_pair: Any, options: dict[str, Any]) -> None:
        self.text, self.text_pair, self.options = text, text_pair, options
