"""Serves this repository's model on Hugging Face Inference Endpoints. It needs only transformers and torch."""

import json
from pathlib import Path
from typing import Any

from transformers import pipeline

MOST_INPUTS = 256
MOST_CHARACTERS = 1_000_000


class EndpointHandler:
    def __init__(self, path: str = "") -> None:
        # The task, an example of each shape that an input may have, and the parameters with their types.
        self.form = json.loads(Path(path, "handler.json").read_bytes())
        self.pipeline = pipeline(self.form["task"], model=path, trust_remote_code=True, batch_size=8)

    def __call__(self, data: Any) -> list[Any]:
        """One result for each input, in a list even if there is only one. A ValueError becomes a response of 400."""
        try:
            inputs, parameters = checked(json.loads(data) if isinstance(data, str | bytes) else data, self.form)
            return self.pipeline(inputs, **self.form["defaults"] | parameters)
        except (ValueError, RecursionError) as error:
            cause = f"The request is not JSON ({error})." if isinstance(error, json.JSONDecodeError) else error
            example = json.dumps({"inputs": self.form["shapes"][0], "parameters": {}})
            known = ", ".join(f"{name} ({kind})" for name, kind in self.form["parameters"].items())
            raise ValueError(
                f'{cause} A request looks like {example}. "inputs" may be a list of such. The parameters: {known}.'
            ) from None


def checked(data: Any, form: dict[str, Any]) -> tuple[list[Any], dict[str, Any]]:
    if not isinstance(data, dict) or data.get("inputs") in (None, []):
        raise ValueError('The request has no "inputs".')
    inputs = data["inputs"] if isinstance(data["inputs"], list) else [data["inputs"]]
    for number, item in enumerate(inputs, 1):
        if not any(_is_like(item, shape) for shape in form["shapes"]):
            raise ValueError(f"Input {number} has the wrong shape.")
    if len(inputs) > MOST_INPUTS or len(json.dumps(inputs, ensure_ascii=False)) > MOST_CHARACTERS:
        raise ValueError(f"A request may have {MOST_INPUTS} inputs, and {MOST_CHARACTERS:,} characters in all.")
    if not isinstance(given := data.get("parameters") or {}, dict):
        raise ValueError('"parameters" must be an object.')
    parameters = {name: value for name, value in given.items() if value is not None}
    for name, value in parameters.items():
        kind = form["parameters"].get(name)
        if not (type(value).__name__ == kind or (kind == "float" and type(value) is int)):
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
