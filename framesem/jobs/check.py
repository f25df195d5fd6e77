"""The job `check`: does a source support a claim?"""

from collections.abc import Mapping, Sequence
from typing import Any, NotRequired

from pydantic import SkipValidation

from frame_parsing.text.limits import check_text
from framesem.checking.labels import DEFAULT_MODEL, is_checker
from framesem.checking.sentences import claim_sentences
from framesem.checking.sources import source_text
from framesem.jobs.job import Job
from framesem.jobs.schema import Input, Options, Result, Share
from framesem.models.examples import CLAIMS
from modeling_frames.label_names import class_indices


class CheckInput(Input):
    # From Python it may be any collection of passages, so `validate` checks it.
    source: SkipValidation[str | list[str | dict[str, Any]] | dict[str, Any]]
    """A document, a record, or a list of passages. A passage is a text, or has page_content, text or content."""
    claim: str
    question: NotRequired[str | None]
    """What the claim answers, so that "Yes" or "In June" can be judged."""


class CheckOptions(Options):
    threshold: Share = 0.5
    """The least score of a supported sentence."""


class CheckResult(Result):
    label: str
    """supported, contradicted, not_found or no_claim."""
    score: float
    """The probability of support."""
    evidence: list[list[int]]
    """Spans of the source, in characters."""
    differences: list[dict[str, Any]]
    sentences: list[dict[str, Any]]
    """The verdict on each sentence of the claim."""
    wrong_citations: NotRequired[list[int]]
    """The cited passages that do not support their sentences."""
    truncated: NotRequired[bool]
    unreadable: NotRequired[bool]


class CheckJob(Job[CheckInput, CheckOptions, CheckResult]):
    """Say whether a source supports a claim, and where."""

    name = "check"
    default_model = DEFAULT_MODEL
    model_type = "fmsr"
    example = CLAIMS[0]
    uses_embedder = True
    uses_lexicon = False

    @classmethod
    def accepts_model(cls, config: Mapping[str, Any]) -> bool:
        labels = class_indices(list(config.get("id2label", {}).values()))
        return is_checker(config) or (super().accepts_model(config) and "entailment" in labels)

    def load_model(self) -> Any:
        from framesem.checking.loading import load_matcher
        from framesem.checking.pipeline import CheckPipeline
        from framesem.models.loading import is_ours

        name, runtime = self.model_name, self.loader.runtime
        if is_ours(name):
            matcher = super().load_model()
        else:
            matcher = self.loader.model(name, self.name, lambda: load_matcher(name, runtime))
        needs_parser = is_checker(matcher.model.config.to_dict())
        parser = self.loader.pipeline("parser", "frame_parser").model.parser if needs_parser else None
        return CheckPipeline(matcher, self.loader.embedder(), parser=parser, batch_size=runtime.batch_size)

    def fingerprint(self) -> object:
        from framesem.models.fingerprints import checker_fingerprint

        return checker_fingerprint(self.model)

    def validate(self, item: CheckInput) -> None:
        source_text(item["source"])
        claim_sentences(item["claim"])
        check_text(item.get("question") or "", "The question")

    def run(self, inputs: Sequence[CheckInput], options: CheckOptions) -> list[CheckResult]:
        return self.model(list(inputs), **dict(options))
