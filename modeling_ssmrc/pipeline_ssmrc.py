"""The "multiple-choice" pipeline."""

from collections.abc import Mapping
from typing import Any

from modeling_frames.errors import InputError
from modeling_frames.pipelines import FramePipeline, Request
from modeling_ssmrc.explanation_ssmrc import explain
from processors.reading_window import Question

_KEYS = ("passage", "question", "choices")


class SSMRCPipeline(FramePipeline):
    """Takes `{"passage": p, "question": q, "choices": [...]}`, or many, and gives `{"index", "answer", "scores"}`.

    `scores` are probabilities, in the order of the choices. `explain=True` adds an "explanation".
    """

    def _sanitize_parameters(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        for name in options.keys() - {"explain"}:
            raise TypeError(f"The multiple-choice pipeline has no parameter {name!r}.")
        return options, {}, {}

    def preprocess(self, inputs: Any, **options: Any) -> dict[str, Any]:
        if not isinstance(inputs, Mapping) or any(key not in inputs for key in _KEYS):
            raise InputError('A question is {"passage": ..., "question": ..., "choices": [...]}.')
        return {"request": Request([inputs[key] for key in _KEYS], options)}

    def _forward(self, model_inputs: dict[str, Any]) -> dict[str, Any]:
        requests = self._requests(model_inputs)
        questions = self.processor._questions(*zip(*(request.inputs for request in requests), strict=True))
        passages, asked, choices = zip(*questions, strict=True)
        # In one fixed order, not even rounding depends on the order that was given.
        ordered = [sorted(options, key=lambda choice: choice.text) for options in choices]
        features = self.processor(passages, question=asked, choices=ordered, return_tensors="pt")
        probabilities = self.model(**features.to(self.device)).logits.exp().tolist()
        rows = zip(questions, probabilities, requests, strict=True)
        return {"request": [Request((question, scores), request.options) for question, scores, request in rows]}

    def postprocess(self, model_outputs: dict[str, Any]) -> dict[str, Any]:
        (request,) = self._requests(model_outputs)
        asked: Question = request.inputs[0]
        texts = [choice.text for choice in asked.choices]
        scores = dict(zip(sorted(range(len(texts)), key=texts.__getitem__), request.inputs[1], strict=False))
        best = max(scores, key=scores.__getitem__)
        answer = {"index": best, "answer": texts[best], "scores": [scores[index] for index in range(len(texts))]}
        if request.options.get("explain"):
            with self.processor._lock:
                answer["explanation"] = explain(asked, best, self.processor._fitter())
        return answer
