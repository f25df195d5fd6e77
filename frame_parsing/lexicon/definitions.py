"""The vectors of FrameNet's definitions, in the order of the lexicon's labels."""

from typing import Any

from safetensors.torch import load_file
from torch import Tensor

from frame_parsing.lexicon.lexicon import BUNDLED, Lexicon
from modeling_frames.definition_vectors import encode_definitions
from modeling_frames.digests import check_digest

DEFINITIONS_NAME = "definitions.safetensors"


def definition_table(encoder: str = "bundled", **hub_options: Any) -> Tensor:
    """[labels, width], from the encoder with this name. "bundled" is the narrow table that the bundled models share."""
    if encoder == "bundled":
        check_digest(BUNDLED / DEFINITIONS_NAME)
        return load_file(BUNDLED / DEFINITIONS_NAME)["vectors"].float()
    return encode_definitions(Lexicon.load().definitions, encoder, **hub_options)
