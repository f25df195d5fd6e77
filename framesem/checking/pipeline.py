"""The pipeline that checks answers against their sources."""

import os
import threading
from collections import OrderedDict, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from transformers import Pipeline

from frame_parsing import FrameParser
from frame_parsing.text.limits import check_text
from framesem.checking.differences import sentence_differences
from framesem.checking.display import Verdict
from framesem.checking.labels import NO_CLAIM, SUPPORTED
from framesem.checking.queries import Query, search_text
from framesem.checking.retrieval import SourceIndex
from framesem.checking.scorers import ClaimScore, Matcher, scorer_for
from framesem.checking.sentences import Sentence, claim_sentences
from framesem.checking.sources import Source, read_source
from framesem.checking.verdicts import SentenceVerdict, answer_verdict, sentence_verdict
from modeling_frames.errors import InputError
from modeling_frames.pipelines import Request, requests_in
from processors.tokenizing import encodable

_ANSWERS_AT_ONCE = 64
# Some 30,000 sentences, whose index takes 80 MB.
_INDEXED_CHARACTERS = 3_000_000
# For the sources and the embedder's tokenizer. In the pipeline, it would keep that from being pickled.
_INDEX_LOCK = threading.RLock()
# From this probability of a dispute, so many of the closest sentences are read one by one.
_LIKELY_DISPUTE, _MOST_RIVALS = 0.1, 4


class _Answer(NamedTuple):
    source_index: SourceIndex
    claims: list[Sentence]
    question: str


class CheckPipeline(Pipeline):
    """Takes `{"source": ..., "claim": ..., "question": ...}`, or many such, and gives each its verdict.

    The `question` is optional, and a call may set the `threshold`. `matcher` has the `model`, `tokenizer` and
    `processor` of the checker or of an NLI model, as a transformers pipeline does. `embedder` is a
    `SentenceTransformer`, and `parser` names the differences. The recent sources stay indexed, so each further claim
    on one costs the same at any length.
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

    def _sanitize_parameters(self, threshold: float | None = None) -> tuple[dict[str, Any], ...]:
        if threshold is not None and not 0 <= threshold <= 1:
            raise InputError(f"The threshold must be a number from 0 to 1, not {threshold}.")
        return {}, {} if threshold is None else {"threshold": threshold}, {}

    def preprocess(self, inputs: Any) -> dict[str, Any]:
        if not isinstance(inputs, Mapping) or not {"source", "claim"} <= inputs.keys():
            found = f"has the keys {list(inputs)}" if isinstance(inputs, Mapping) else f"is a {type(inputs).__name__}"
            raise InputError(f'An input is {{"source": ..., "claim": ...}}, but this one {found}.')
        source, question = read_source(inputs["source"]), inputs.get("question") or ""
        check_text(question, "The question")
        index = self._index(source)
        return {"request": Request(_Answer(index, claim_sentences(inputs["claim"], index.source), question), {})}

    def _forward(self, model_inputs: dict[str, Any], threshold: float = 0.5) -> dict[str, Any]:
        answers: list[_Answer] = [request.inputs for request in requests_in(model_inputs)]
        scored = self._score([self.scorer.queries(*answer) for answer in answers])
        results = []
        for (index, claims, question), scores in zip(answers, scored, strict=True):
            sentences = []
            for position, claim in enumerate(claims):
                wanted = search_text(claims, position, question)
                verdict = sentence_verdict(claim, wanted, scores[claim], index, threshold)
                # A second reading of a sentence needs the one before it, if that says who "she" is.
                context = f"{question} {claims[position - 1].text}" if claim.leans_back else question
                self._find_conflict(verdict, index, context, threshold)
                self._check_citations(verdict, index, context, threshold)
                sentences.append(verdict.to_dict(sentence_differences(verdict, self.parser)))
            results.append(Request(Verdict(answer_verdict(sentences), index.source.text), {}))
        return {"request": results}

    def postprocess(self, model_outputs: dict[str, Any]) -> Verdict:
        return requests_in(model_outputs)[0].inputs

    def _find_conflict(self, verdict: SentenceVerdict, index: SourceIndex, question: str, threshold: float) -> None:
        if verdict.label != NO_CLAIM and verdict.score.dispute >= _LIKELY_DISPUTE:
            rivals = index.closest(verdict.search_text, _MOST_RIVALS, verdict.score.premise)
            queries = [Query(index.in_context([rival]), (verdict.claim,), question) for rival in rivals]
            verdict.add_conflict(self._score([queries])[0][verdict.claim], threshold)

    def _check_citations(self, verdict: SentenceVerdict, index: SourceIndex, question: str, threshold: float) -> None:
        """Read a supported sentence again, against only the passages that it cites."""
        claim = verdict.claim
        if verdict.label != SUPPORTED or not claim.citations:
            return
        among = tuple(one for one in index.sentences if one.passage in claim.citations)
        missing = tuple(number for number in claim.citations if number not in index.source.passage_numbers)
        is_right = bool(among) and set(among) >= set(verdict.evidence)
        if among and not is_right:
            scores = self._score([self.scorer.queries(index, [claim], question, among)])[0][claim]
            if is_right := (best := max(scores, key=lambda score: score.support)).support >= threshold:
                verdict.evidence = index.evidence(verdict.search_text, best.premise)
        verdict.wrong_citations = missing if is_right else claim.citations

    def _score(self, queries: Sequence[Sequence[Query]]) -> list[Mapping[Sentence, list[ClaimScore]]]:
        """Return, for each answer's queries, the scores of each claim. Equal queries are read once."""
        distinct = list(dict.fromkeys(query for of_answer in queries for query in of_answer))
        known = dict(zip(distinct, self.scorer.score(distinct), strict=True))
        scores: list[Any] = [defaultdict(list) for _ in queries]
        for of_answer, found in zip(queries, scores, strict=True):
            for query in of_answer:
                for claim, score in zip(query.claims, known[query], strict=True):
                    found[claim].append(score)
        return scores

    def _index(self, source: Source) -> SourceIndex:
        with _INDEX_LOCK:
            if source not in self._indexes:
                needs_vectors = len(source.text) >= self.scorer.embeds_from_characters
                self._indexes[source] = SourceIndex(source, self._embed if needs_vectors else None)
                self._indexed_characters += len(source.text)
            self._indexes.move_to_end(source)
            while self._indexed_characters > _INDEXED_CHARACTERS:
                self._indexed_characters -= len(self._indexes.popitem(last=False)[0].text)
            return self._indexes[source]

    def _embed(self, texts: Sequence[str]) -> np.ndarray:
        with _INDEX_LOCK:
            return self.embedder.encode(list(map(encodable, texts)), normalize_embeddings=True, show_progress_bar=False)
