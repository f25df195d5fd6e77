"""The parser as transformers loads it where framesem is not installed: through `AutoModel` and `pipeline`."""

import os
from pathlib import Path
from typing import Any, Self

from tokenizers import Tokenizer
from transformers import Pipeline, PreTrainedTokenizerFast

from frame_parsing.events.event_layer import EventLayer
from frame_parsing.frame_parser import FrameParser
from frame_parsing.lexicon.lexicon import Lexicon
from frame_parsing.network.parser_config import FrameParserConfig
from frame_parsing.network.parser_network import ParserNetwork
from frame_parsing.parser_storage import find_parser, read_companions, save_companions
from modeling_frames.hub_files import hub_options_in, quiet_loading
from modeling_frames.pipelines import Request, requests_in
from modeling_frames.remote_code import reference, save_code

PARSER_TASK = "frame-parsing"


class FrameParserModel(ParserNetwork):
    """The network, which brings its tokenizer, lexicon and events along. `parse` is that of `FrameParser`."""

    parser: FrameParser

    @classmethod
    def from_pretrained(cls, pretrained_model_name_or_path: Any, *arguments: Any, **options: Any) -> Any:
        source = pretrained_model_name_or_path
        companions = read_companions(find_parser(source, **hub_options_in(options)))
        loaded = super().from_pretrained(source, *arguments, **options)
        (loaded[0] if isinstance(loaded, tuple) else loaded)._read_with(*companions)
        return loaded

    @classmethod
    def of(cls, parser: FrameParser, dtype: Any = "auto") -> Self:
        network = parser.network
        weights = {name: weight.cpu() for name, weight in network.state_dict().items()}
        dtype = network.dtype if dtype == "auto" else dtype
        with quiet_loading():
            model = super().from_pretrained(None, config=network.config, state_dict=weights, dtype=dtype)
        model._read_with(parser.tokenizer, parser.lexicon, parser.events)
        return model

    def _read_with(self, tokenizer: Tokenizer, lexicon: Lexicon, events: EventLayer | None) -> None:
        self.parser = FrameParser(self, tokenizer, lexicon, events)

    def parse(self, texts: Any, **options: Any) -> Any:
        return self.parser.parse(texts, **options)

    def save_pretrained(self, save_directory: str | os.PathLike[str], *arguments: Any, **options: Any) -> None:
        self.config.auto_map = {"AutoConfig": reference(FrameParserConfig), "AutoModel": reference(FrameParserModel)}
        self.config.custom_pipelines = {PARSER_TASK: {"impl": reference(FrameParserPipeline), "pt": ["AutoModel"]}}
        super().save_pretrained(save_directory, *arguments, **options)
        save_companions(self.parser.tokenizer, self.parser.lexicon, self.parser.events, Path(save_directory))
        save_code(save_directory, FrameParserModel, optional=("drawing_svg", "drawing_text"))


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
