"""Synthetic questions on many passages, as rows to train or to measure on."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator

from frame_parsing.annotation.annotation import Annotation
from framesem.tables.questions import QuestionRow
from maintenance.synthetic_questions.excerpts import excerpt
from maintenance.synthetic_questions.questions import is_held_out, synthetic_questions

# The questions on one event are much alike.
_FOR_EACH_EVENT = 3


def question_rows(passages: Iterable[Annotation], *, held_out: bool) -> Iterator[QuestionRow]:
    """Yield rows with the training verbs, on excerpts, or with the `held_out` verbs, on whole passages."""
    rng = random.Random(0)
    for number, passage in enumerate(passages, 1):
        by_event = defaultdict(list)
        for question in synthetic_questions(passage, rng):
            if is_held_out(question.verb) == held_out:
                by_event[question.sentence, question.verb].append(question)
        for of_event in by_event.values():
            for one in rng.sample(of_event, min(len(of_event), _FOR_EACH_EVENT)):
                if text := passage.text if held_out else excerpt(passage, one, rng):
                    yield QuestionRow(text, one.question, one.choices, one.label, f"Passage {number}", one.kind)
