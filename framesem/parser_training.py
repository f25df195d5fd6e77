"""Train or fine-tune a frame parser, and score one. `examples/train_frame_parser.py` shows how."""

from framesem.training.parsing.event_scoring import score_events
from framesem.training.parsing.nltk_corpus import framenet_files
from framesem.training.parsing.recipe import ParserRecipe
from framesem.training.parsing.scoring import score_frames, score_syntax
from framesem.training.parsing.training import train_parser

__all__ = [
    "ParserRecipe",
    "framenet_files",
    "score_events",
    "score_frames",
    "score_syntax",
    "train_parser",
]
