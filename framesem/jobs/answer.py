"""The job `answer`: a multiple-choice question about a passage gets one of its options."""

from collections.abc import Sequence
from typing import Any, NotRequired

from frame_parsing.text.limits import check_options, check_text
from framesem.jobs.job import Job
from framesem.jobs.schema import Input, Options, Result, Share
from framesem.models.examples import QUESTIONS


class MultipleChoice(Input):
    passage: str
    question: str
    choices: list[str]


class AnswerOptions(Options):
    explain: bool = False
    """Add the evidence, and the frames that the texts share."""
    min_score: Share = 0.0
    """Mark an answer that scores less as unsure."""


class AnswerResult(Result):
    index: int
    answer: str
    scores: list[float]
    """The probability of each option, in the order given."""
    truncated: NotRequired[bool]
    """Only part of the passage was read."""
    unsure: NotRequired[bool]
    explanation: NotRequired[dict[str, Any]]


class AnswerJob(Job[MultipleChoice, AnswerOptions, AnswerResult]):
    """Choose the option that answers a question about a passage."""

    name = "answer"
    default_model = "ssmrc-mctest"
    model_type = "ssmrc"
    example = QUESTIONS[0]

    def validate(self, item: MultipleChoice) -> None:
        check_options(len(item["choices"]))
        for text in _texts(item):
            check_text(text, "A text")
        self.model.processor.question_featurizer().room(item["question"], item["choices"])

    def run(self, inputs: Sequence[MultipleChoice], options: AnswerOptions) -> list[AnswerResult]:
        if self.model.model.config.reads_annotations or options.explain:
            # The parser is faster on many texts at once.
            self.model.processor.annotate(text for item in inputs for text in _texts(item))
        answers = self.model(list(inputs), **dict(options))
        return [answer | {"scores": [round(score, 6) for score in answer["scores"]]} for answer in answers]


def _texts(item: MultipleChoice) -> list[str]:
    return [item["passage"], item["question"], *item["choices"]]
