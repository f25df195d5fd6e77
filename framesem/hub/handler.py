"""Serves this repository's model on Hugging Face Inference Endpoints. It needs only transformers and torch.

The stock container's server needs transformers 4, and the model needs 5. There the model gets a virtual environment and
a process of its own, which runs this file as a script.
"""

import json
import os
import subprocess
import sys
import tempfile
import threading
import venv
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import transformers
from packaging.version import Version

MOST_INPUTS = 256
MOST_CHARACTERS = 1_000_000
OLDEST_TRANSFORMERS = "5.17"


class EndpointHandler:
    def __init__(self, path: str = "") -> None:
        # The task, an example of each shape that an input may have, and the parameters with their types.
        self.form = json.loads(Path(path, "handler.json").read_bytes())
        if Version(transformers.__version__) >= Version(OLDEST_TRANSFORMERS):
            self.pipeline = _load(self.form["task"], path)
        else:
            self.pipeline = _SubprocessPipeline(
                _install(Path(path, "handler-requirements.txt")), self.form["task"], path
            )

    def __call__(self, data: Any) -> list[Any]:
        """Return a list with one result for each input. A ValueError becomes a response of 400."""
        with _explained_errors(self.form):
            inputs, parameters = _read_request(data, self.form)
            return self.pipeline(inputs, **self.form["defaults"] | parameters)


@contextmanager
def _explained_errors(form: dict[str, Any]) -> Iterator[None]:
    """Add a request that works to the error of one that does not."""
    try:
        yield
    except (ValueError, RecursionError) as error:
        is_unread = isinstance(error, json.JSONDecodeError | UnicodeDecodeError)
        cause = f"The request is not JSON ({error})." if is_unread else error
        example = json.dumps({"inputs": form["shapes"][0], "parameters": {}})
        known = ", ".join(f"{name} ({kind})" for name, kind in form["parameters"].items())
        raise ValueError(
            f'{cause} A request looks like {example}. "inputs" may be a list of such. The parameters: {known}.'
        ) from None


def _read_request(data: Any, form: dict[str, Any]) -> tuple[list[Any], dict[str, Any]]:
    """Validate a request, and return its inputs and its parameters."""
    data = json.loads(data) if isinstance(data, str | bytes) else data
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
        if not _is_of(value, form["parameters"].get(name)):
            raise ValueError(f"The parameter {name!r} is unknown, or of the wrong type.")
    if parameters.get("top_k", 1) < 1:
        raise ValueError("top_k must be 1 or more.")
    if parameters.get("function_to_apply", "none") not in ("softmax", "sigmoid", "none"):
        raise ValueError("function_to_apply is softmax, sigmoid or none.")
    return inputs, parameters


def _is_of(value: Any, kind: str | None) -> bool:
    """Return whether a parameter has the named type. One string may stand for a list of strings."""
    if kind == "list":
        return _is_like(value, [""]) or isinstance(value, str)
    return type(value).__name__ == kind or (kind == "float" and type(value) is int)


def _is_like(item: Any, shape: Any) -> bool:
    if isinstance(shape, dict):
        return isinstance(item, dict) and item.keys() == shape.keys() and all(_is_like(item[k], shape[k]) for k in item)
    if isinstance(shape, list):
        return isinstance(item, list) and all(_is_like(part, shape[0]) for part in item)
    return isinstance(item, str)


def _load(task: str, path: str) -> Any:
    return transformers.pipeline(task, model=path, trust_remote_code=True, batch_size=8)


def _install(requirements: Path) -> str:
    """Install into a new virtual environment, with the container's pip, and return the environment's Python."""
    venv.create(folder := tempfile.mkdtemp(prefix="framesem-"), symlinks=True)
    python = f"{folder}/bin/python"
    options = ["--no-cache-dir", "--no-compile", "--requirement", str(requirements)]
    subprocess.run([sys.executable, "-m", "pip", "--python", python, "install", *options], check=True)
    return python


class _SubprocessPipeline:
    """A pipeline in another process. Each call and each reply is a line of JSON."""

    def __init__(self, python: str, task: str, path: str) -> None:
        # With -I, neither the container's packages nor the files beside this one hide the environment's.
        self._command, self._lock = [python, "-I", __file__, task, path], threading.Lock()
        self._start()

    def __call__(self, inputs: list[Any], **parameters: Any) -> list[Any]:
        with self._lock:
            # The server would stay healthy, and fail for ever, after the model ran out of memory once.
            if self._process.poll() is not None:
                self._start()
            print(json.dumps([inputs, parameters]), file=self._process.stdin, flush=True)
            return self._reply()

    def _start(self) -> None:
        self._process: Any = subprocess.Popen(self._command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self._reply()

    def _reply(self) -> Any:
        if not (line := self._process.stdout.readline()):
            raise RuntimeError(f"The model's process ended with status {self._process.wait()}. The log has the cause.")
        if "error" in (reply := json.loads(line)):
            raise ValueError(reply["error"])
        return reply["results"]


def _answer_calls(task: str, path: str) -> None:
    # Whatever a library prints goes to the log, and not among the replies.
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    pipeline = _load(task, path)
    print(json.dumps({"results": []}), file=replies, flush=True)
    for inputs, parameters in map(json.loads, sys.stdin):
        try:
            reply = {"results": pipeline(inputs, **parameters)}
        except ValueError as error:
            reply = {"error": str(error)}
        print(json.dumps(reply), file=replies, flush=True)


if __name__ == "__main__":
    _answer_calls(*sys.argv[1:])
