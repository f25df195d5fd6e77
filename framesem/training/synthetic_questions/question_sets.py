"""Made questions on many passages, as rows to train or to measure on."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator

from frame_parsing.annotation.annotation import Annotation
from framesem.tables.questions import QuestionRow
from framesem.training.synthetic_questions.excerpts import excerpt
from framesem.training.synthetic_questions.questions import is_held_out, made_questions

# The questions on one event are much alike.
_FOR_EACH_EVENT = 3


def made_rows(passages: Iterable[Annotation], *, held_out: bool) -> Iterator[QuestionRow]:
    """With the verbs for training, on excerpts; or with those that are `held_out` of it, on whole passages."""
    rng = random.Random(0)
    for number, passage in enumerate(passages, 1):
        by_event = defaultdict(list)
        for made in made_questions(passage, rng):
            if is_held_out(made.verb) == held_out:
                by_event[made.sentence, made.verb].append(made)
        for of_event in by_event.values():
            for made in rng.sample(of_event, min(len(of_event), _FOR_EACH_EVENT)):
                if text := passage.text if held_out else excerpt(passage, made, rng):
                    yield QuestionRow(text, made.question, made.choices, made.label, f"Passage {number}", made.kind)
