"""Digests that change whenever a model's answers might, so that stored answers are never stale."""

import json
from pathlib import Path

from transformers import Pipeline

from frame_parsing import FrameParser
from framesem.models.stored_results import digest
from modeling_frames.remote_code import source_closure
from modeling_frames.weight_updates import checksum

_ROOT = Path(__file__).parents[2]
PACKAGES = ("frame_parsing", "framesem", "modeling_fmsr", "modeling_frames", "modeling_ssmrc", "processors")


def code_fingerprint() -> str:
    """Return a digest of framesem's source."""
    return digest([file.read_bytes() for package in PACKAGES for file in sorted((_ROOT / package).rglob("*.py"))])


def parser_fingerprint(parser: FrameParser) -> str:
    """Return a digest of the parser's weights, precision, settings, vocabulary, lexicon and code."""
    network = parser.network
    settings = {
        name: value for name, value in network.config.to_dict().items() if name in type(network.config).__annotations__
    }
    del settings["encoder_config"]
    return digest(
        checksum(network.state_dict()),
        repr(network),
        str(network.dtype),
        sorted(settings.items()),
        parser.tokenizer.to_str(),
        parser.lexicon.compressed,
        parser.rolesets and parser.rolesets.compressed,
        sorted(source_closure(FrameParser).items()),
    )


def pipeline_fingerprint(pipeline: Pipeline) -> str:
    """Return a digest of a pipeline's model, its tokenizer, its processor if it has one, and framesem's source."""
    model, processor = pipeline.model, pipeline.processor
    return digest(
        code_fingerprint(),
        checksum(model.state_dict()),
        repr(model),
        str(model.dtype),
        model.config.to_json_string(),
        # Each call sets these two, so they would change the digest with use.
        json.loads(pipeline.tokenizer.backend_tokenizer.to_str()) | {"truncation": None, "padding": None},
        processor and (processor.to_dict(), parser_fingerprint(processor.parser)),
    )


def checker_fingerprint(checker: Pipeline) -> str:
    """Return a digest of a `CheckPipeline`: its model, its embedder and its parser."""
    parser = checker.parser and parser_fingerprint(checker.parser)
    return digest(pipeline_fingerprint(checker), checksum(checker.embedder.state_dict()), parser)
