"""What our pipelines share: a `FrameProcessor` in the tokenizer's place."""

import os
from typing import Any

from transformers import Pipeline, TextClassificationPipeline
from transformers.pipelines import PIPELINE_REGISTRY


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

    @classmethod
    def register(cls, task: str, auto_class: type) -> None:
        """Make `transformers.pipeline(task, model, processor=processor)` work. A user's own class is not replaced."""
        if task not in PIPELINE_REGISTRY.supported_tasks:
            PIPELINE_REGISTRY.register_pipeline(task, cls, pt_model=auto_class)
        entry, stock = PIPELINE_REGISTRY.supported_tasks[task], TextClassificationPipeline
        if entry["impl"] in (stock, f"{stock.__module__}.{stock.__name__}"):
            entry["impl"] = _TextClassification

    def check_model_type(self, supported_models: Any) -> None:
        """Skip the stock check, which knows only transformers' own classes."""

    def save_pretrained(self, save_directory: str | os.PathLike[str], **options: Any) -> None:
        self.model.save_pretrained(save_directory, **options)
        self.processor.save_pretrained(save_directory)


class _TextClassification(TextClassificationPipeline):
    """Chooses the class for a model in memory, which transformers does by its task alone.

    One of our models gets its own pipeline, and any other gets the stock one.
    """

    # Optional, since a processor brings its own.
    _load_tokenizer: Any = None

    def __new__(cls, model: Any, **options: Any) -> Any:
        if hasattr(model, "frame_pipeline"):
            return model.frame_pipeline()(model=model, **options)
        if options.get("tokenizer") is None:
            raise ValueError("No tokenizer could be loaded for this model. Pass one as tokenizer=.")
        return TextClassificationPipeline(model=model, **options)
