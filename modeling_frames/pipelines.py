"""What our pipelines share: a `FrameProcessor` in the tokenizer's place."""

import os
from typing import Any

from transformers import Pipeline


class Request:
    """One input on its way through a pipeline, which would look inside a dict or a list for tensors.

    The stock batching pads one dimension, and our features have three. So requests are batched, then featurized.
    """

    def __init__(self, inputs: Any, options: dict[str, Any]) -> None:
        self.inputs, self.options = inputs, options


def requests_in(batch: dict[str, Any]) -> list[Request]:
    return batch["request"] if isinstance(batch["request"], list) else [batch["request"]]


class FramePipeline(Pipeline):
    _load_processor = True
    _load_tokenizer = False

    def __init__(self, **options: Any) -> None:
        if options.get("processor") is None:
            raise ValueError("This model needs its FrameProcessor: pass processor=, or save it beside the model.")
        super().__init__(**options | {"tokenizer": options["processor"].tokenizer})
        self.processor.parser.to(self.device, self.model.dtype)

    def check_model_type(self, supported_models: Any) -> None:
        """Skip the stock check, which knows only transformers' own classes."""

    def save_pretrained(self, save_directory: str | os.PathLike[str], **options: Any) -> None:
        self.model.save_pretrained(save_directory, **options)
        self.processor.save_pretrained(save_directory)
