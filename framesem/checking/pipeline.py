"""The pipeline that checks claims, and the ways to get one."""

import os
import threading
from collections import OrderedDict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer, Pipeline, TextClassificationPipeline

from framesem.checking.display import Verdict
from framesem.checking.judges import FrameJudge, Judge, Question, Reading, question
from framesem.checking.retrieval import Passages, Source
from framesem.checking.sentences import Sentence, claim_sentences
from framesem.checking.sources import source_text
from framesem.checking.verdicts import (
    SUPPORTED,
    claim_verdict,
    deciding,
    label_of,
    support,
    telling,
    with_another_number,
)
from framesem.duplicates.embedding import EMBEDDING_MODEL, load_embedder
from framesem.models.loading import build_pipeline, is_ours
from framesem.models.onnx_encoder import make_classifier_fast
from framesem.runtime import Runtime
from modeling_fmsr.nearby_attention import attend_nearby
from modeling_frames.errors import InputError
from modeling_frames.hub_files import quiet_loading
from modeling_frames.pipelines import Request, requests_in
from processors.tokenizing import encodable

DEFAULT_MODEL = "fmsr-nli"
_CLAIMS_AT_ONCE = 64
# Some 30,000 sentences, whose index takes 80 MB.
_INDEXED_CHARACTERS = 3_000_000
# For the sources and the embedder's tokenizer. In the pipeline, it would keep that from being pickled.
_INDEX_LOCK = threading.RLock()


class CheckPipeline(Pipeline):
    """Takes `{"source": ..., "claim": ...}`, or many such, and gives each its verdict. A call may set the `threshold`.

    `matcher` is the text-classification pipeline of an NLI model, and `embedder` a `SentenceTransformer`. The recent
    sources stay indexed, so each further claim on one costs the same at any length.
    """

    def __init__(self, matcher: Pipeline, embedder: Any, *, batch_size: int | None = None) -> None:
        self.judge, self.embedder = (FrameJudge if matcher.processor else Judge)(matcher), embedder
        parts = {"model": matcher.model, "tokenizer": matcher.tokenizer, "device": matcher.device}
        super().__init__(**parts, task="claim-checking", batch_size=batch_size or _CLAIMS_AT_ONCE)
        self._indexed_characters = 0
        self._sources: OrderedDict[str, Source] = OrderedDict()

    def save_pretrained(self, save_directory: str | os.PathLike[str], **options: Any) -> None:
        """The check has no weights but its NLI model's."""
        if getattr(self.model, "is_fast", False):
            raise InputError("A fast model cannot be saved. Load it without fast=True.")
        self.judge.matcher.save_pretrained(save_directory, **options)

    def _sanitize_parameters(self, threshold: float | None = None) -> tuple[dict[str, Any], ...]:
        if threshold is not None and not 0 <= threshold <= 1:
            raise InputError(f"The threshold must be a number from 0 to 1, not {threshold}.")
        return {}, {} if threshold is None else {"threshold": threshold}, {}

    def preprocess(self, inputs: Any) -> dict[str, Any]:
        if not isinstance(inputs, Mapping) or not {"source", "claim"} <= inputs.keys():
            found = f"has the keys {list(inputs)}" if isinstance(inputs, Mapping) else f"is a {type(inputs).__name__}"
            raise InputError(f'An input is {{"source": ..., "claim": ...}}, but this one {found}.')
        return {"request": Request((source_text(inputs["source"]), claim_sentences(inputs["claim"])), {})}

    def _forward(self, model_inputs: dict[str, Any], threshold: float = 0.5) -> dict[str, Any]:
        rows = [request.inputs for request in requests_in(model_inputs)]
        sources = {source: self._indexed(source) for source, _ in rows}
        asked = {(source, sentence.text): sentence for source, sentences in rows for sentence in sentences}
        vectors = zip(asked, self._embed([text for _, text in asked]), strict=True)
        found = {(source, text): sources[source].passages(text, vector) for (source, text), vector in vectors}
        readings = self.judge.read({question(one, asked[key]) for key in asked for one in found[key].premises})

        def verdict(source: str, sentences: list[Sentence]) -> Request:
            each = [
                self._verdict(one, sources[source], found[source, one.text], readings, threshold) for one in sentences
            ]
            return Request(Verdict(claim_verdict(each), source), {})

        return {"request": [verdict(*row) for row in rows]}

    def postprocess(self, model_outputs: dict[str, Any]) -> Verdict:
        return requests_in(model_outputs)[0].inputs

    def _verdict(
        self, claim: Sentence, source: Source, passages: Passages, known: Mapping[Question, Reading], threshold: float
    ) -> dict[str, Any]:
        readings = [known[question(premise, claim)] for premise in passages.premises]
        if readings and source.gives_another_number(claim.text, passages.premises[1]):
            readings = list(map(with_another_number, readings))
        score = support(claim.text, readings)
        label = label_of(score, readings, passages.similarity, threshold)
        premise = source.in_context(passages.premises[deciding(label, readings)]) if readings else ()
        differences = self.judge.differences(premise, claim) if premise and label != SUPPORTED else []
        return {
            **dict(zip(("start", "end"), claim.span, strict=True)),
            "text": claim.given,
            "label": label,
            "score": score,
            "evidence": [list(sentence.span) for sentence in premise],
            "differences": telling(differences, label),
            **{mark: True for reading in readings for mark in sorted(reading.marks)},
        }

    def _indexed(self, text: str) -> Source:
        with _INDEX_LOCK:
            if text not in self._sources:
                self._sources[text] = Source(text, self._embed)
                self._indexed_characters += len(text)
            self._sources.move_to_end(text)
            while self._indexed_characters > _INDEXED_CHARACTERS:
                self._indexed_characters -= len(self._sources.popitem(last=False)[0])
            return self._sources[text]

    def _embed(self, texts: Sequence[str]) -> np.ndarray:
        with _INDEX_LOCK:
            return self.embedder.encode(list(map(encodable, texts)), normalize_embeddings=True, show_progress_bar=False)


def load_checker(
    model: str | os.PathLike[str] = DEFAULT_MODEL,
    *,
    embedding_model: str = EMBEDDING_MODEL,
    device: str | int | torch.device | None = None,
    dtype: str | torch.dtype = "auto",
    batch_size: int | None = None,
    fast: bool = False,
    **hub_options: Any,
) -> CheckPipeline:
    """A pipeline that checks claims against their sources.

    `model` is any NLI model, FMSR or a plain cross-encoder; the default is `fmsr-nli`. `embedding_model` finds the
    passages, and `batch_size` counts claims. The other arguments are those of `load_pipeline`.
    """
    runtime = Runtime(device, dtype, batch_size, fast)
    if is_ours(model, **hub_options):
        matcher = build_pipeline(model, runtime, kind="fmsr", **hub_options)
    else:
        matcher = load_cross_encoder(model, runtime, **hub_options)
    return CheckPipeline(matcher, load_embedder(os.fspath(embedding_model), runtime), batch_size=batch_size)


def load_cross_encoder(name: str | os.PathLike[str], runtime: Runtime, **hub_options: Any) -> Pipeline:
    options = {"trust_remote_code": False, **hub_options}
    with quiet_loading(name):
        tokenizer = AutoTokenizer.from_pretrained(name, **options)
        model = AutoModelForSequenceClassification.from_pretrained(name, dtype=runtime.torch_dtype, **options)
    attend_nearby(model)
    if runtime.fast:
        make_classifier_fast(model)
    return TextClassificationPipeline(
        model=model, tokenizer=tokenizer, device=runtime.torch_device, batch_size=runtime.batch_size or 32
    )
