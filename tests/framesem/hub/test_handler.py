"""handler.py behind a loopback server, which treats it as an Inference Endpoint does."""

import json
import runpy
import sys
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest
from huggingface_hub import InferenceClient
from huggingface_hub.errors import BadRequestError

import tiny
from framesem import load_pipeline
from framesem.cli.main import main
from framesem.hub import handler
from mock_hub import Responder, serving

MATCH = "text-classification"
PAIR = tiny.INPUTS[MATCH][0]


class Endpoint(Responder):
    def do_POST(self):
        try:
            self.reply(self.server.handlers[self.path[1:]](self.body()))
        except ValueError as error:
            self.reply({"error": str(error)}, 400)


@pytest.fixture(scope="module")
def url(tiny_folders, tmp_path_factory):
    handlers = {}
    for task, saved in tiny_folders.items():
        main(["export", str(saved), folder := str(tmp_path_factory.mktemp("endpoint"))])
        handlers[task] = runpy.run_path(f"{folder}/handler.py")["EndpointHandler"](folder)
    with serving(Endpoint, handlers=handlers) as server:
        yield server.url


def post(url, body):
    with urlopen(url, body if isinstance(body, bytes) else json.dumps(body).encode()) as response:
        return json.load(response)


def test_the_inference_client(url, tiny_folders):
    client, pipeline = InferenceClient(f"{url}/{MATCH}", token="none"), load_pipeline(tiny_folders[MATCH])
    for options in ({}, {"top_k": 1}, {"top_k": 2, "function_to_apply": "none"}):
        expected = {row["label"]: row["score"] for row in pipeline([PAIR], **{"top_k": None} | options)[0]}
        found = {row.label: row.score for row in client.text_classification(PAIR, **options)}
        assert found == pytest.approx(expected, abs=1e-4)
    with pytest.raises(BadRequestError, match=r'wrong shape.*"text_pair"'):
        client.text_classification("One text, for a model of pairs.")

    question = tiny.QUESTIONS[0]
    answer = InferenceClient(f"{url}/multiple-choice", token="none").text_classification(question)
    assert answer["answer"] == load_pipeline(tiny_folders["multiple-choice"])(question)["answer"]


def test_a_match_is_explained_on_request(url):
    ((best,),) = post(f"{url}/{MATCH}", {"inputs": PAIR, "parameters": {"top_k": 1, "explain": True}})
    assert best["explanation"]["texts"] == list(PAIR.values())


@pytest.mark.parametrize("task", tiny.INPUTS)
def test_a_result_for_each_input(url, task):
    inputs = tiny.INPUTS[task]
    assert len(post(f"{url}/{task}", {"inputs": inputs})) == len(inputs)
    assert len(post(f"{url}/{task}", {"inputs": inputs[0], "parameters": None})) == 1


@pytest.mark.parametrize(
    ("task", "body", "cause"),
    [
        (MATCH, b'{"inputs": ', "not JSON"),
        (MATCH, [PAIR], 'no "inputs"'),
        (MATCH, {"inputs": [PAIR, PAIR | {"text": 7}]}, "Input 2 has the wrong shape"),
        (MATCH, {"inputs": PAIR, "parameters": {"top_k": "2"}}, "'top_k' is unknown, or of the wrong type"),
        (MATCH, {"inputs": PAIR, "parameters": {"num_workers": 99}}, "'num_workers' is unknown"),
        (MATCH, {"inputs": PAIR, "parameters": {"function_to_apply": "exp"}}, "softmax, sigmoid or none"),
        (MATCH, {"inputs": [PAIR] * 257}, "256 inputs"),
        ("multiple-choice", {"inputs": tiny.QUESTIONS[0] | {"choices": "ab"}}, "wrong shape"),
        ("multiple-choice", {"inputs": tiny.QUESTIONS[0] | {"choices": ["one"]}}, "at least two options"),
        ("frame-parsing", {"inputs": "we ran " * 200_000}, "1,000,000 characters"),
        ("frame-parsing", {"inputs": "we ran", "parameters": {"min_score": 2}}, "from 0 to 1"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_error_shows_a_request_that_works(url, task, body, cause):
    with pytest.raises(HTTPError, match="400") as refusal:
        post(f"{url}/{task}", body)
    message = json.load(refusal.value)["error"]
    assert cause in message
    example, _ = json.JSONDecoder().raw_decode(message.partition("looks like ")[2])
    assert post(f"{url}/{task}", example)


@pytest.mark.slow
def test_beside_an_old_transformers_the_model_runs_in_a_process_of_its_own(tiny_folders, framesem, monkeypatch):
    framesem("export", tiny_folders["multiple-choice"], "model")
    assert all(line.startswith("#") for line in Path("model/requirements.txt").read_text().splitlines())
    request = {"inputs": tiny.QUESTIONS, "parameters": {"explain": True}}
    expected = json.loads(json.dumps(handler.EndpointHandler("model")(request)))

    installed = []
    monkeypatch.setattr(handler.transformers, "__version__", "4.51.3")
    monkeypatch.setattr(handler, "_install", lambda file: installed.append(file.read_text()) or sys.executable)
    endpoint = handler.EndpointHandler("model")
    with pytest.raises(ValueError, match=r"at least two options.*A request looks like"):
        endpoint({"inputs": tiny.QUESTIONS[0] | {"choices": ["one"]}})
    assert endpoint(request) == expected
    endpoint.pipeline._process.kill()
    endpoint.pipeline._process.communicate()
    assert endpoint(request) == expected, "it is started again"
    endpoint.pipeline._process.communicate()
    assert len(installed) == 1 and "transformers==5." in installed[0]
