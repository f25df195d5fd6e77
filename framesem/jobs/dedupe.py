"""The job `dedupe`: the texts of a list are grouped by meaning, or each is looked up in another list."""

from collections.abc import Mapping, Sequence
from typing import Any, NotRequired

from frame_parsing.text.limits import check_text
from framesem.duplicates.embedding import MIN_SIMILARITY, NEIGHBOURS
from framesem.duplicates.entries import DedupeRow
from framesem.duplicates.finder import THRESHOLD, DuplicateFinder, OtherList, is_kept
from framesem.duplicates.scorer import DuplicateScorer
from framesem.jobs.job import Job
from framesem.jobs.schema import Count, Input, Options, Result, Share
from modeling_frames.errors import located
from modeling_frames.label_names import agreeing_class


class TextList(Input):
    texts: list[str]
    against: NotRequired[list[str]]
    """Texts to look each one up in, such as an FAQ."""


class DedupeOptions(Options):
    threshold: Share = THRESHOLD
    """The least score of a duplicate."""
    positive_label: str | None = None
    """The label that means a duplicate, if that is not plain."""
    neighbours: Count = NEIGHBOURS
    """The most candidates that are scored for each text."""
    min_similarity: Share = MIN_SIMILARITY
    """The least cosine of a candidate."""
    kept_only: bool = False
    """Leave the duplicates out."""

    def keeps(self, result: dict[str, Any]) -> bool:
        return not self.kept_only or is_kept(result)


class GroupedTexts(Result):
    rows: list[dict[str, Any]]
    """Each text with its group and the text that is kept of it, or with its match among `against`."""


class DedupeJob(Job[TextList, DedupeOptions, GroupedTexts]):
    """Group the texts of a list that mean the same, or look each up in another."""

    name = "dedupe"
    default_model = "fmsr-same"
    model_type = "fmsr"
    example = TextList(texts=["How can I learn to cook?", "Is it far?", "How do I learn cooking?"])
    uses_embedder = True

    @classmethod
    def accepts_model(cls, config: Mapping[str, Any]) -> bool:
        return super().accepts_model(config) and agreeing_class(list(config.get("id2label", {}).values())) is not None

    def load_model(self) -> Any:
        pipeline = super().load_model()
        self.loader.embedder()
        return pipeline

    def validate(self, item: TextList) -> None:
        for number, text in enumerate([*item["texts"], *item.get("against", ())], 1):
            check_text(text, f"Text {number}")

    def run(self, inputs: Sequence[TextList], options: DedupeOptions) -> list[GroupedTexts]:
        finder = self.finder(options, self.scorer(options))

        def grouped(item: TextList) -> GroupedTexts:
            rows, other = _rows(item["texts"]), OtherList.read(_rows(item["against"])) if "against" in item else None
            found = finder.look_up(rows, other) if other else finder.group(rows)
            results = zip(item["texts"], found.results, strict=True)
            return GroupedTexts(rows=[{"text": text} | result for text, result in results if options.keeps(result)])

        return list(map(grouped, inputs))

    def scorer(self, options: DedupeOptions) -> DuplicateScorer:
        with located(self.model_name):
            return DuplicateScorer.of(self.model, options.positive_label)

    def finder(self, options: DedupeOptions, scorer: DuplicateScorer | None) -> DuplicateFinder:
        """Return what does the job, for a door whose rows have ids and columns, or that keeps an index."""
        name = given if isinstance(given := self.loader.embedding_model, str) else "given from Python"
        limits = options.threshold, options.neighbours, options.min_similarity
        return DuplicateFinder(self.loader.embedder(), scorer, *limits, embedder_name=name)


def _rows(texts: Sequence[str]) -> list[DedupeRow]:
    return [DedupeRow(text, place, cells={"text": text}) for place, text in enumerate(texts)]
