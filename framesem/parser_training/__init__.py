"""Train or fine-tune a frame parser, and score one. `examples/train_frame_parser.py` shows how."""

from framesem.parser_training._nltk_corpus import framenet_files
from framesem.parser_training._scoring import score_frames, score_syntax
from framesem.parser_training._training import ParserRecipe, train_parser

__all__ = ["ParserRecipe", "framenet_files", "score_frames", "score_syntax", "train_parser"]
