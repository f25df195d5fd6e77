"""The job `match`: a pair of texts gets one of its model's labels."""

from collections.abc import Sequence
from typing import Any, NotRequired

from frame_parsing.text.limits import check_text
from framesem.jobs.job import Job
from framesem.jobs.schema import Input, Options, Result, Share
from framesem.matching.decisions import Decision
from framesem.models.examples import PAIRS
from modeling_frames.errors import InputError

# A few pairs have texts of all lengths, so on a CPU one large batch of them would be half padding.
_FEW_PAIRS, _BATCH_OF_FEW = 64, 8


class TextPair(Input):
    text: str
    text_pair: str


class MatchOptions(Options):
    threshold: Share | None = None
    """The least score of a match. Without one, the likeliest label wins."""
    positive_label: str | None = None
    """The label that means a match, if that is not plain."""
    explain: bool = False
    """Add the differences, the aligned frames and their roles."""


class MatchResult(Result):
    label: str
    score: float
    scores: dict[str, float]
    """The probability of each label."""
    truncated: NotRequired[bool]
    """A text was cut to fit the model."""
    truncated_texts: NotRequired[list[str]]
    """Which: "text", "text_pair" or both."""
    unreadable: NotRequired[bool]
    """The texts differ in characters that the model cannot read."""
    explanation: NotRequired[dict[str, Any]]


class MatchJob(Job[TextPair | str, MatchOptions, MatchResult]):
    """Say how two sentences are related."""

    name = "match"
    default_model = "fmsr-nli"
    model_type = "fmsr"
    example = PAIRS[0]

    def validate(self, item: TextPair | str) -> None:
        is_pair = not isinstance(item, str)
        texts = [item] if isinstance(item, str) else [item["text"], item["text_pair"]]
        for where, text in zip(("The text", "The second text"), texts, strict=False):
            check_text(text, where)
        if self.model.model.config.takes_pairs not in (None, is_pair):
            cause = "reads one text, and there are two" if is_pair else "compares two texts, and there is only one"
            raise InputError(f"This model {cause}.")

    def decision(self, options: MatchOptions) -> Decision:
        return Decision.of(self.model.model.config, options.positive_label, options.threshold)

    def run(self, inputs: Sequence[TextPair | str], options: MatchOptions) -> list[Any]:
        if len({isinstance(item, str) for item in inputs}) > 1:
            raise InputError("Give only pairs, or only single texts.")
        decision, batch_size = self.decision(options), self.loader.runtime.batch_size
        if not batch_size and len(inputs) <= _FEW_PAIRS and self.model.device.type == "cpu":
            batch_size = _BATCH_OF_FEW
        ranked = self.model(list(inputs), top_k=None, explain=options.explain, batch_size=batch_size)
        return list(map(decision.result, ranked))
