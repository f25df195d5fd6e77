"""The pipeline that checks answers against their sources."""

import os
import threading
from collections import OrderedDict
from collections.abc import Mapping, Sequence
from inspect import signature
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from transformers import Pipeline

from frame_parsing import FrameParser
from frame_parsing.text.limits import check_text
from framesem.checking.differences import sentence_differences
from framesem.checking.display import Verdict
from framesem.checking.labels import SUPPORTED
from framesem.checking.queries import Claim, Query, claims_in_context
from framesem.checking.referents import with_names
from framesem.checking.retrieval import SourceIndex, unit_vectors
from framesem.checking.scorers import ClaimScore, Matcher, scorer_for
from framesem.checking.sentences import claim_sentences
from framesem.checking.sources import Source, read_source
from framesem.checking.verdicts import SentenceVerdict, answer_verdict, sentence_verdict
from modeling_frames.errors import InputError
from modeling_frames.pipelines import Request, requests_in

_ANSWERS_AT_ONCE = 64
# Some 30,000 sentences, whose index takes 80 MB.
_INDEXED_CHARACTERS = 3_000_000
# For the sources and the embedder's tokenizer. In the pipeline, it would keep that from being pickled.
_INDEX_LOCK = threading.RLock()


class _Answer(NamedTuple):
    source_index: SourceIndex
    claims: list[Claim]


class CheckPipeline(Pipeline):
    """Takes `{"source": ..., "claim": ..., "question": ...}`, or many such, and gives each its verdict.

    The `question` is optional, and a call may set the `threshold`. `matcher` has the `model`, `tokenizer` and
    `processor` of the checker or of an NLI model, as a transformers pipeline does. `embedder` is a
    `SentenceTransformer`, and `parser` resolves pronouns and names the differences. The recent sources stay indexed, so
    each further claim on one costs the same at any length.
    """

    def __init__(
        self, matcher: Matcher, embedder: Any, *, parser: FrameParser | None = None, batch_size: int | None = None
    ) -> None:
        self.scorer, self.embedder = scorer_for(matcher), embedder
        self.parser = parser or (matcher.processor and matcher.processor.parser)
        parts = {"model": matcher.model, "tokenizer": matcher.tokenizer, "processor": matcher.processor}
        options = {"task": "claim-checking", "device": matcher.model.device}
        super().__init__(**parts, **options, batch_size=batch_size or _ANSWERS_AT_ONCE)
        self._indexed_characters = 0
        self._indexes: OrderedDict[Source, SourceIndex] = OrderedDict()

    def save_pretrained(self, save_directory: str | os.PathLike[str], **options: Any) -> None:
        """Save the model that gives the verdicts, as a folder that `load_checker` reads."""
        if getattr(self.model, "is_fast", False):
            raise InputError("A fast model cannot be saved. Load it without fast=True.")
        self.model.save_pretrained(save_directory, **options)
        (self.processor or self.tokenizer).save_pretrained(save_directory)

    def _sanitize_parameters(self, **options: Any) -> tuple[dict[str, Any], ...]:
        """Every option is a keyword of `_forward`. Any other raises a TypeError at once."""
        signature(self._forward).bind({}, **options)
        if not 0 <= (options.get("threshold") or 0) <= 1:
            raise InputError(f"The threshold must be a number from 0 to 1, not {options['threshold']}.")
        return {}, {name: value for name, value in options.items() if value is not None}, {}

    def preprocess(self, inputs: Any) -> dict[str, Any]:
        if not isinstance(inputs, Mapping) or not {"source", "claim"} <= inputs.keys():
            found = f"has the keys {list(inputs)}" if isinstance(inputs, Mapping) else f"is a {type(inputs).__name__}"
            raise InputError(f'An input is {{"source": ..., "claim": ...}}, but this one {found}.')
        source, question = read_source(inputs["source"]), inputs.get("question") or ""
        check_text(question, "The question")
        index = self._index(source)
        sentences = with_names(self.parser, claim_sentences(inputs["claim"], index.source))
        claims = claims_in_context(sentences, question)
        return {"request": Request(_Answer(index, claims), {})}

    def _forward(self, model_inputs: dict[str, Any], threshold: float = 0.5) -> dict[str, Any]:
        answers: list[_Answer] = [request.inputs for request in requests_in(model_inputs)]
        scores = iter(self._score([self.scorer.queries(index, claim) for index, claims in answers for claim in claims]))
        results = []
        for index, claims in answers:
            own = list(islice(scores, len(claims)))
            asserted = {claim.sentence.text for claim, (first, *_) in zip(claims, own, strict=True) if first.is_claim}
            allowance = self.scorer.allowance(len(asserted))
            verdicts = [
                sentence_verdict(claim, [score.with_odds_times(allowance) for score in of_claim], index, threshold)
                for claim, of_claim in zip(claims, own, strict=True)
            ]
            for verdict in verdicts:
                self._find_conflict(verdict, index, threshold, allowance)
                self._check_citations(verdict, index, threshold, allowance)
                verdict.evidence = index.readable(verdict.evidence)
            sentences = [verdict.to_dict(sentence_differences(verdict, self.parser)) for verdict in verdicts]
            results.append(Request(Verdict(answer_verdict(sentences), index.source.text), {}))
        return {"request": results}

    def postprocess(self, model_outputs: dict[str, Any]) -> Verdict:
        return requests_in(model_outputs)[0].inputs

    def _find_conflict(self, verdict: SentenceVerdict, index: SourceIndex, threshold: float, allowance: float) -> None:
        """Where several places of the source speak of the same thing, read the sentence again against each."""
        if (
            self.scorer.finds_conflicts
            and verdict.evidence
            and len(rivals := index.rivals(verdict.claim.search_text)) > 1
        ):
            queries = [Query(index.in_context([rival]), verdict.claim) for rival in rivals]
            verdict.add_conflict(self.scorer.score(queries), threshold, allowance)

    def _check_citations(
        self, verdict: SentenceVerdict, index: SourceIndex, threshold: float, allowance: float
    ) -> None:
        """Read a supported sentence again, against only the passages that it cites."""
        claim, cited = verdict.claim, verdict.claim.sentence.citations
        if verdict.label != SUPPORTED or not cited:
            return
        among = tuple(sentence for sentence in index.sentences if sentence.passage in cited)
        is_right = set(among) >= set(verdict.evidence)
        if among and not is_right:
            best = max(self.scorer.score(self.scorer.queries(index, claim, among)), key=lambda score: score.support)
            if is_right := best.with_odds_times(allowance).support >= threshold:
                verdict.evidence = index.evidence(claim.search_text, best.premise)
        missing = tuple(number for number in cited if number not in index.source.passage_numbers)
        verdict.wrong_citations = missing if is_right else cited

    def _score(self, queries: Sequence[Sequence[Query]]) -> list[list[ClaimScore]]:
        """Return the scores of each claim's queries. Equal queries are read once."""
        distinct = list(dict.fromkeys(query for of_claim in queries for query in of_claim))
        scores = dict(zip(distinct, self.scorer.score(distinct), strict=True))
        return [[scores[query] for query in of_claim] for of_claim in queries]

    def _index(self, source: Source) -> SourceIndex:
        with _INDEX_LOCK:
            if source not in self._indexes:
                embed = self._embed if self.scorer.needs_vectors(source) else None
                self._indexes[source] = SourceIndex(source, embed, self.parser)
                self._indexed_characters += len(source.text)
            self._indexes.move_to_end(source)
            while self._indexed_characters > _INDEXED_CHARACTERS:
                self._indexed_characters -= len(self._indexes.popitem(last=False)[0].text)
            return self._indexes[source]

    def _embed(self, texts: Sequence[str]) -> np.ndarray:
        with _INDEX_LOCK:
            return unit_vectors(self.embedder, texts)
