"""Train or fine-tune a frame parser, and score one. `examples/train_frame_parser.py` shows how."""

from framesem.training.events.scoring import score_events
from framesem.training.events.training import EventRecipe, train_events
from framesem.training.parsing.nltk_corpus import framenet_files
from framesem.training.parsing.scoring import score_frames, score_syntax
from framesem.training.parsing.training import ParserRecipe, train_parser

__all__ = [
    "EventRecipe",
    "ParserRecipe",
    "framenet_files",
    "score_events",
    "score_frames",
    "score_syntax",
    "train_events",
    "train_parser",
]
