"""The job `check`: does a source support a claim?"""

from collections.abc import Mapping, Sequence
from typing import Any, NotRequired

from pydantic import SkipValidation

from framesem.checking.sentences import claim_sentences
from framesem.checking.sources import source_text
from framesem.jobs.job import Job
from framesem.jobs.schema import Input, Options, Result, Share
from framesem.models.examples import CLAIMS
from modeling_frames.label_names import class_indices


class Claim(Input):
    # From Python it may be any collection of passages, so `validate` checks it.
    source: SkipValidation[str | list[str]]
    """A text, or a list of passages."""
    claim: str


class CheckOptions(Options):
    threshold: Share = 0.5
    """The least score of a supported sentence."""


class CheckResult(Result):
    label: str
    score: float
    """The probability of support."""
    evidence: list[list[int]]
    """Spans of the source, in characters."""
    differences: list[dict[str, Any]]
    sentences: list[dict[str, Any]]
    """The verdict on each sentence of the claim."""
    truncated: NotRequired[bool]
    unreadable: NotRequired[bool]


class CheckJob(Job[Claim, CheckOptions, CheckResult]):
    """Say whether a source supports a claim, and where."""

    name = "check"
    default_model = "fmsr-nli"
    model_type = "fmsr"
    example = CLAIMS[0]
    uses_embedder = True

    @classmethod
    def accepts_model(cls, config: Mapping[str, Any]) -> bool:
        return super().accepts_model(config) and "entailment" in class_indices(
            list(config.get("id2label", {}).values())
        )

    def load_model(self) -> Any:
        from framesem.checking.pipeline import CheckPipeline, load_cross_encoder
        from framesem.models.loading import is_ours

        name, runtime = self.model_name, self.loader.runtime
        if is_ours(name):
            matcher = super().load_model()
        else:
            matcher = self.loader.model(name, "cross-encoder", lambda: load_cross_encoder(name, runtime))
        return CheckPipeline(matcher, self.loader.embedder(), batch_size=runtime.batch_size)

    def fingerprint(self) -> object:
        from framesem.models.fingerprints import checker_fingerprint

        return checker_fingerprint(self.model)

    def validate(self, item: Claim) -> None:
        source_text(item["source"])
        claim_sentences(item["claim"])

    def run(self, inputs: Sequence[Claim], options: CheckOptions) -> list[CheckResult]:
        return self.model(list(inputs), **dict(options))
