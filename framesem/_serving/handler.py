"""Serves this repository's model on Hugging Face Inference Endpoints. It needs only transformers and torch."""

import json
from typing import Any

from transformers import AutoConfig, pipeline

MOST_INPUTS = 256
MOST_CHARACTERS = 1_000_000

_PARAMETERS: dict[str, dict[str, type]] = {
    "text-classification": {"top_k": int, "function_to_apply": str, "explain": bool},
    "multiple-choice": {"top_k": int, "explain": bool},
    "frame-parsing": {"min_score": float, "sentence_per_line": bool},
}
_PAIR = {"text": "They chose cake.", "text_pair": "Cake was chosen."}
_QUESTION = {"passage": "Ann chose cake.", "question": "What did Ann choose?", "choices": ["cake", "pie"]}


class EndpointHandler:
    def __init__(self, path: str = "") -> None:
        config = AutoConfig.from_pretrained(path, trust_remote_code=True)
        (self.task,) = config.custom_pipelines
        self.pipeline = pipeline(self.task, model=path, trust_remote_code=True, batch_size=8)
        # An example of each shape that an input may have.
        self.shapes: list[Any] = [_QUESTION] if self.task == "multiple-choice" else [_PAIR["text"]]
        if self.task == "text-classification" and config.takes_pairs is not False:
            self.shapes = [_PAIR] if config.takes_pairs else [_PAIR, *self.shapes]

    def __call__(self, data: Any) -> list[Any]:
        """One result for each input, in a list even if there is only one. A ValueError becomes a response of 400."""
        try:
            inputs, parameters = self._checked(json.loads(data) if isinstance(data, str | bytes) else data)
            if self.task == "text-classification":
                parameters = {"top_k": None} | parameters
            return self.pipeline(inputs, **parameters)
        except (ValueError, RecursionError) as error:
            cause = f"The request is not JSON ({error})." if isinstance(error, json.JSONDecodeError) else error
            example = json.dumps({"inputs": self.shapes[0], "parameters": {}})
            known = ", ".join(f"{name} ({kind.__name__})" for name, kind in _PARAMETERS[self.task].items())
            raise ValueError(
                f'{cause} A request looks like {example}. "inputs" may be a list of such. The parameters: {known}.'
            ) from None

    def _checked(self, data: Any) -> tuple[list[Any], dict[str, Any]]:
        if not isinstance(data, dict) or data.get("inputs") in (None, []):
            raise ValueError('The request has no "inputs".')
        inputs = data["inputs"] if isinstance(data["inputs"], list) else [data["inputs"]]
        for number, item in enumerate(inputs, 1):
            if not any(_is_like(item, shape) for shape in self.shapes):
                raise ValueError(f"Input {number} has the wrong shape.")
        if len(inputs) > MOST_INPUTS or len(json.dumps(inputs, ensure_ascii=False)) > MOST_CHARACTERS:
            raise ValueError(f"A request may have {MOST_INPUTS} inputs, and {MOST_CHARACTERS:,} characters in all.")
        if not isinstance(given := data.get("parameters") or {}, dict):
            raise ValueError('"parameters" must be an object.')
        parameters = {name: value for name, value in given.items() if value is not None}
        for name, value in parameters.items():
            kind = _PARAMETERS[self.task].get(name)
            if not (type(value) is kind or (kind is float and type(value) is int)):
                raise ValueError(f"The parameter {name!r} is unknown, or of the wrong type.")
        if parameters.get("top_k", 1) < 1:
            raise ValueError("top_k must be 1 or more.")
        if parameters.get("function_to_apply", "none") not in ("softmax", "sigmoid", "none"):
            raise ValueError("function_to_apply is softmax, sigmoid or none.")
        return inputs, parameters


def _is_like(item: Any, shape: Any) -> bool:
    if isinstance(shape, dict):
        return isinstance(item, dict) and item.keys() == shape.keys() and all(_is_like(item[k], shape[k]) for k in item)
    if isinstance(shape, list):
        return isinstance(item, list) and all(_is_like(part, shape[0]) for part in item)
    return isinstance(item, str)
