"""Digests that change whenever a model's answers might, so that stored answers are never stale."""

from importlib.metadata import version
from pathlib import Path

from transformers import Pipeline

import processors
from framesem._stored_results import digest
from modeling_frames.weight_updates import checksum
from processors import FrameParser


def parser_fingerprint(parser: FrameParser) -> str:
    """Of the parser's weights, precision, settings, vocabulary, lexicon and code."""
    network = parser._network
    settings = {
        name: value for name, value in network.config.to_dict().items() if name in type(network.config).__annotations__
    }
    del settings["encoder_config"]
    code = Path(processors.__file__).parent
    others = ("annotation.py", "frame_parser.py", "segmentation.py", "lemmas.py", "lexicon.py")
    files = sorted([*code.glob("parser_*.py"), *(code / name for name in others)])
    return digest(
        checksum(network.state_dict()),
        repr(network),
        str(network.dtype),
        sorted(settings.items()),
        parser._tokenizer.to_str(),
        parser._lexicon.compressed,
        [file.read_bytes() for file in files],
    )


def pipeline_fingerprint(pipeline: Pipeline) -> str:
    model, processor = pipeline.model, pipeline.processor
    return digest(
        version("framesem"),
        checksum(model.state_dict()),
        repr(model),
        str(model.dtype),
        model.config.to_json_string(),
        processor.to_dict(),
        processor.tokenizer.backend_tokenizer.to_str(),
        parser_fingerprint(processor.parser),
    )
