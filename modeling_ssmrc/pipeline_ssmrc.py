"""SS-MRC's "multiple-choice" pipeline."""

import reprlib
from collections.abc import Mapping
from typing import Any

from modeling_frames.errors import InputError, located
from modeling_frames.pipelines import FramePipeline, Request, requests_in
from modeling_ssmrc.explanation_ssmrc import explain
from processors.passage_fitting import AnnotatedQuestion
from processors.tokenizing import encodable

_KEYS = ("passage", "question", "choices")


class SSMRCPipeline(FramePipeline):
    """Takes `{"passage": p, "question": q, "choices": [...]}`, or many, and gives `{"index", "answer", "scores"}`.

    `scores` are probabilities, in the order of the choices. `explain=True` adds an "explanation". As in the stock
    pipelines, `top_k` asks for a list of the best options instead, each `{"index", "answer", "score"}`; None is all.
    A result has `"truncated": True` if only part of its passage was read, and `"unsure": True` if even the best option
    scores below `min_score`.
    """

    def _sanitize_parameters(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        for name in options.keys() - {"explain", "min_score", "top_k"}:
            raise TypeError(f"The multiple-choice pipeline has no parameter {name!r}.")
        if options.get("top_k") is not None and options["top_k"] < 1:
            raise InputError(f"top_k must be 1 or more, or None for all, not {options['top_k']}.")
        if not 0 <= (options.get("min_score") or 0) <= 1:
            raise InputError(f"The minimum score must be from 0 to 1, not {options['min_score']}.")
        return options, {}, {}

    def preprocess(self, inputs: Any, **options: Any) -> dict[str, Any]:
        if not isinstance(inputs, Mapping) or any(key not in inputs for key in _KEYS):
            raise InputError('A question is {"passage": ..., "question": ..., "choices": [...]}.')
        return {"request": Request([inputs[key] for key in _KEYS], options)}

    def _forward(self, model_inputs: dict[str, Any]) -> dict[str, Any]:
        requests = requests_in(model_inputs)
        columns = zip(*(request.inputs for request in requests), strict=True)
        parse = self.model.config.reads_annotations or any(request.options.get("explain") for request in requests)
        questions = self.processor.question_featurizer().questions(*columns, parse=parse)
        orders = [self._fixed_order(asked) for asked in questions]
        passages, asked, choices = zip(*questions, strict=True)
        ordered = [[options[index] for index in order] for options, order in zip(choices, orders, strict=True)]
        features = self.processor(passages, question=asked, choices=ordered, return_tensors="pt", return_truncated=True)
        truncated = features.pop("truncated")
        probabilities = self.model(**features.to(self.device)).logits.exp().tolist()
        scores = (dict(zip(order, row, strict=False)) for order, row in zip(orders, probabilities, strict=True))
        rows = zip(questions, scores, requests, strict=True)
        answered = [Request((question, by_index), request.options) for question, by_index, request in rows]
        return {"request": answered, "truncated": truncated}

    def postprocess(self, model_outputs: dict[str, Any]) -> dict[str, Any] | list[dict[str, Any]]:
        (request,) = requests_in(model_outputs)
        asked, scores = request.inputs
        best_first = sorted(scores, key=scores.__getitem__, reverse=True)

        def answer(index: int, **scored: Any) -> dict[str, Any]:
            found = {"index": index, "answer": asked.choices[index].text, **scored}
            if model_outputs["truncated"].item():
                found["truncated"] = True
            if scores[best_first[0]] < (request.options.get("min_score") or 0):
                found["unsure"] = True
            if request.options.get("explain"):
                found["explanation"] = explain(asked, index, self.processor.question_featurizer())
            return found

        if "top_k" in request.options:
            return [answer(index, score=scores[index]) for index in best_first[: request.options["top_k"]]]
        return answer(best_first[0], scores=[scores[index] for index in sorted(scores)])

    def _fixed_order(self, asked: AnnotatedQuestion) -> list[int]:
        """Sort the options, so that neither rounding nor a tie depends on the order that was given."""
        texts = [encodable(choice.text) for choice in asked.choices]
        # A batch does not know its place in the input, so a bad question is named by its text.
        with located(f"The question {reprlib.repr(asked.question.text)}"):
            self.processor.question_featurizer().room(asked.question.text, texts)
        return sorted(range(len(texts)), key=texts.__getitem__)
