"""Questions on who did what to whom, made from the events of a parsed passage."""

from framesem.training.synthetic_questions.excerpts import excerpt
from framesem.training.synthetic_questions.questions import MadeQuestion, is_held_out, made_questions

__all__ = ["MadeQuestion", "excerpt", "is_held_out", "made_questions"]
