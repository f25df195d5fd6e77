"""The classes with which `AutoModel` and `pipeline` load a parser, even where framesem is not installed."""

import os
from pathlib import Path
from typing import Any, Self

import torch
from transformers import Pipeline, PreTrainedTokenizerFast

from frame_parsing.frame_parser import FrameParser
from frame_parsing.network.parser_network import ParserNetwork
from frame_parsing.parser_migration import migrate
from frame_parsing.parser_storage import find_parser, read_companions, save_companions, save_loader
from modeling_frames.hub_files import hub_options_in, quiet_loading
from modeling_frames.pipelines import Request, requests_in


class FrameParserModel(ParserNetwork):
    """The parser's network as a transformers model. `parser` is the whole `FrameParser` around it."""

    parser: FrameParser

    @classmethod
    def from_pretrained(cls, pretrained_model_name_or_path: Any, *arguments: Any, **options: Any) -> Any:
        source = pretrained_model_name_or_path
        folder = find_parser(source, **hub_options_in(options))
        loaded = super().from_pretrained(source, *arguments, **options)
        model = loaded[0] if isinstance(loaded, tuple) else loaded
        migrate(model, folder)
        model.parser = FrameParser(model, *read_companions(model.config, folder))
        return loaded

    @classmethod
    def of(cls, parser: FrameParser, dtype: str | torch.dtype = "auto") -> Self:
        """Make a model, on the CPU, from a loaded parser."""
        network = parser.network
        weights = {name: weight.cpu() for name, weight in network.state_dict().items()}
        dtype = network.dtype if dtype == "auto" else dtype
        with quiet_loading():
            model = super().from_pretrained(None, config=network.config, state_dict=weights, dtype=dtype)
        model.parser = FrameParser(model, parser.tokenizer, parser.lexicon, parser.rolesets)
        model.parser.to("cpu", model.dtype)
        return model

    def parse(self, texts: Any, **options: Any) -> Any:
        return self.parser.parse(texts, **options)

    def save_pretrained(self, save_directory: str | os.PathLike[str], *arguments: Any, **options: Any) -> None:
        super().save_pretrained(save_directory, *arguments, **options)
        save_companions(self.parser.tokenizer, self.parser.lexicon, self.parser.rolesets, Path(save_directory))
        save_loader(Path(save_directory))


class FrameParserPipeline(Pipeline):
    """Takes a text, or many, and gives each one's annotation as a dict. It has the options of `parse`."""

    _load_tokenizer = _load_processor = _load_image_processor = _load_feature_extractor = False

    def __init__(self, model: FrameParserModel, **options: Any) -> None:
        # The stock batching asks for a tokenizer that can pad.
        backend = model.parser.tokenizer
        tokenizer = PreTrainedTokenizerFast(tokenizer_object=backend, pad_token=backend.id_to_token(0))
        super().__init__(model=model, **options | {"tokenizer": tokenizer})
        model.parser.to(self.device)

    def _sanitize_parameters(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        return {}, options, {}

    def preprocess(self, inputs: Any) -> dict[str, Any]:
        return {"request": Request(inputs, {})}

    def _forward(self, model_inputs: dict[str, Any], **options: Any) -> dict[str, Any]:
        annotations = self.model.parse([request.inputs for request in requests_in(model_inputs)], **options)
        return {"request": [Request(annotation, {}) for annotation in annotations]}

    def postprocess(self, model_outputs: dict[str, Any]) -> dict[str, Any]:
        (request,) = requests_in(model_outputs)
        return request.inputs.to_dict()

    def save_pretrained(self, save_directory: str | os.PathLike[str], **options: Any) -> None:
        self.model.save_pretrained(save_directory, **options)
