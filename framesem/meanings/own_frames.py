"""Adds a user's frames, words and rolesets to a parser."""

from copy import deepcopy
from typing import Any

import torch

from frame_parsing.frame_parser import FrameParser
from frame_parsing.lexicon.definitions import project_definitions
from frame_parsing.lexicon.own_lexicon import LexiconSource, extend
from frame_parsing.network.parser_growth import fit_frames, fit_rolesets
from framesem.meanings.lexicon_files import read_lexicon
from modeling_frames.errors import InputError


def extended_parser(parser: FrameParser, source: LexiconSource, **hub_options: Any) -> FrameParser:
    """Return a copy of `parser` with the entries of a file. It keeps what it has learned of any that it had."""
    if parser.network.is_fast:
        raise InputError("A fast parser cannot take a lexicon. Give the lexicon when you load it.")
    lexicon, rolesets = extend(read_lexicon(source), parser.lexicon, parser.rolesets)
    network = deepcopy(parser.network).to("cpu", torch.float32)
    definitions = lexicon.definitions
    own = [definitions[row] for row in lexicon.own_rows]
    vectors = project_definitions(own, **hub_options) if own else network.definitions[:0]
    fit_frames(network, parser.lexicon, lexicon, vectors)
    if rolesets and parser.rolesets:
        fit_rolesets(network, parser.rolesets, rolesets)
    return FrameParser(network, parser.tokenizer, lexicon, rolesets).to(parser.network.device, parser.network.dtype)
