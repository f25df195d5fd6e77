"""`framesem serve` on the loopback, with tiny models."""

import json
import shutil
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from queue import Queue
from unittest.mock import patch

import pytest
import torch
import uvicorn
from playwright.sync_api import expect, sync_playwright
from pydantic import TypeAdapter

import tiny
from framesem import InputError
from framesem.cli.main import main
from framesem.jobs import JOBS, MatchJob, ParseJob
from framesem.jobs.choosing import choose_models
from framesem.serving import limits
from framesem.serving.hosts import HostCheck

JSON = {"Content-Type": "application/json"}
PAIRS = [
    {"text": "They chose cake.", "text_pair": text} for text in ("We gave it up. The dog ran.", "A cat ran \ud83d")
]
TEXTS = ["They chose cake. We gave it up.", "The man sold a car."]
CLAIMS = [{"source": TEXTS, "claim": "We ran."}, {"source": TEXTS[1], "claim": "A dog ran. They chose cake."}]
QUESTIONS = [tiny.QUESTIONS[0], tiny.QUESTIONS[2]]


@contextmanager
def served(*flags):
    """The command, on a thread. Gives the address that it listens on."""
    started, run = Queue(), uvicorn.Server.run

    def noted(self, sockets):
        started.put((self, sockets[0].getsockname()))
        run(self, sockets)

    with patch.object(uvicorn.Server, "run", noted), ThreadPoolExecutor() as thread:
        ended = thread.submit(main, ["serve", "--port", "0", *map(str, flags)])
        ended.add_done_callback(started.put)
        running, address = found.result() if (found := started.get()) is ended else found
        try:
            yield address
        finally:
            running.should_exit = True


def send(address, path, body=None, headers=JSON):
    connection = HTTPConnection(*address, timeout=60)
    body = body if isinstance(body, bytes | None) else json.dumps(body)
    connection.request("GET" if body is None else "POST", f"/{path}", body, headers)
    return connection


def ask(*request):
    response = (connection := send(*request)).getresponse()
    try:
        return response.status, json.load(response)
    finally:
        connection.close()


def until_queued(address, count, job="parse"):
    for _ in range(3000):
        if ask(address, "health")[1]["jobs"][job]["queued"] == count:
            return
        time.sleep(0.01)
    raise AssertionError(f"The queue never held {count}.")


def nearly(value):
    """The last digit of a score depends on the other rows of its batch."""
    if isinstance(value, dict):
        return {name: nearly(part) for name, part in value.items()}
    if isinstance(value, list):
        return list(map(nearly, value))
    return pytest.approx(value, abs=2e-4) if isinstance(value, float) else value


@pytest.fixture(scope="module")
def models(job_models):
    return job_models


@pytest.fixture(scope="module")
def address(models):
    flags = (f"--model={models[job]}" for job in ("parse", "match", "dedupe", "answer"))
    flags = [*flags, f"--model=match={models['match']}", "--allow-host", "Mine.example"]
    with served(*flags, "--embedding-model", models["embedder"]) as address:
        yield address


@pytest.fixture
def held(monkeypatch):
    """A server whose parse notes each batch, waits to be let `go`, and gives its texts back. It has no real model."""

    def parse(_, texts, options):
        parse.batches.append(texts)
        parse.busy.set()
        while not parse.go.wait(0.01):
            torch.nn.Identity()(None)
        if "bad" in texts:
            raise InputError(f"Input {texts.index('bad') + 1} is bad.")
        if "crash" in texts:
            raise ValueError("A fault of ours.")
        return [[text, options.min_score] for text in texts]

    def load(job):
        parse.loads.append(job.name)
        if job.name != "parse":
            raise OSError("No network.")
        return "a model"

    parse.batches, parse.loads, parse.busy, parse.go = [], [], threading.Event(), threading.Event()
    monkeypatch.setattr(ParseJob, "run", parse)
    for job in (ParseJob, MatchJob):
        monkeypatch.setattr(job, "load_model", load)
    with served("--queue", 5) as parse.address:
        yield parse
        parse.go.set()


def queue_up(held, *bodies):
    """The first keeps the model busy, and the others wait in this order."""
    connections = []
    for count, body in enumerate(bodies, 1):
        connections.append(send(held.address, "parse", body if isinstance(body, dict) else {"inputs": body}))
        until_queued(held.address, count)
        assert held.busy.wait(60)
    return connections


def answers(connections):
    return [(response.status, json.load(response)) for response in (one.getresponse() for one in connections)]


@pytest.mark.parametrize(
    ("job", "inputs", "parameters", "flags"),
    [
        ("parse", TEXTS, {"layers": ["frames", "events"], "min_score": 0.1}, "--layers frames,events --min-score 0.1"),
        ("match", PAIRS, {"threshold": 0, "explain": True}, "--threshold 0 --explain"),
        ("check", CLAIMS, {"threshold": 0}, "--threshold 0 --embedding-model {embedder}"),
        ("answer", QUESTIONS, {"explain": True, "min_score": 1}, "--explain --min-score 1"),
        ("events", TEXTS, {"sentence_per_line": True}, "--sentence-per-line"),
    ],
)
def test_a_job_answers_as_its_command_does(address, models, framesem, job, inputs, parameters, flags):
    rows = [row if isinstance(row, dict) else {"text": row} for row in inputs]
    Path("rows.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    printed = framesem(job, "--file", "rows.jsonl", "--json", "--model", models[job], *flags.format(**models).split())
    expected = list(map(json.loads, printed.splitlines()))
    status, found = ask(address, job, {"inputs": inputs, "parameters": parameters})
    if job == "events":
        found = [{"text_index": index} | event for index, result in enumerate(found) for event in result["events"]]
    else:
        found = [row | result for row, result in zip(rows, found, strict=True)]
    assert expected and (status, found) == (200, nearly(expected))


def test_it_listens_on_the_loopback_and_says_what_it_serves(address, models):
    status, health = ask(address, "health")
    assert (address[0], status, health["limits"]["queue"]) == ("127.0.0.1", 200, 64)
    jobs = ("parse", "events", "match", "check", "dedupe", "answer")
    assert health["jobs"] == {job: {"model": models[job], "loaded": True, "queued": 0} for job in jobs}
    (connection := HTTPConnection(*address)).request("HEAD", "/health")
    assert connection.getresponse().status == 200


@pytest.mark.parametrize(
    ("job", "body", "cause"),
    [
        ("match", b'{"inputs": ', "not JSON"),
        ("match", {"inputs": [PAIRS[0], "One text."]}, "Input 2: This model compares two texts"),
        (
            "match",
            {"inputs": PAIRS, "parameters": {"threshold": 2}},
            "'threshold': It should be less than or equal to 1",
        ),
        ("match", {"inputs": PAIRS, "threshold": 0.5}, "Put 'threshold' under one of them"),
        ("match", {"inputs": PAIRS, "parameters": {"treshold": 0.5}}, "Did you mean threshold"),
        ("match", {"inputs": [PAIRS[0], {"text": "a"}]}, "Input 2: 'text_pair': Field required"),
        ("match", {"parameters": {}}, "'inputs': Field required"),
        ("match", {"inputs": PAIRS[:1] * 257}, "256 inputs"),
        ("events", {"inputs": "We ran.", "parameters": {"frame": ["Chosing"]}}, "mean Choosing"),
        ("events", {"inputs": {"text": "We ran.", "date": "soon"}}, "Cannot read 'soon' as a date"),
        ("events", {"inputs": "We ran.", "parameters": {"verb": [7]}}, "'verb': Item 1: It should be a valid string"),
        ("check", {"inputs": [CLAIMS[0], {"source": "", "claim": " "}]}, "Input 2: The claim has no words"),
        ("answer", {"inputs": QUESTIONS[0] | {"choices": ["one"]}}, "Input 1: A question needs at least two"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_request_is_told_why(address, job, body, cause):
    status, found = ask(address, job, body)
    assert status == 400 and cause in found["error"] and "A request looks like" in found["error"]


def test_the_limits_on_a_body(address, monkeypatch):
    assert ask(address, "parse", b" " * 4_000_001) == (413, {"error": "A request may have 4,000,000 bytes."})
    assert ask(address, "parse", {"inputs": "We ran."}, {"Content-Type": "text/plain"})[0] == 415
    assert ask(address, "parse", b'{"inputs": "caf\xe9"}')[0] == 400
    monkeypatch.setattr(limits, "SECONDS_TO_ARRIVE", 0.5)
    assert ask(address, "parse", b"{", JSON | {"Content-Length": "2"})[0] == 408
    until_queued(address, 0)


def test_requests_that_wait_are_one_batch_if_their_parameters_agree(held):
    many = list(map(str, range(62)))
    connections = queue_up(held, "a", ["b", "c"], {"inputs": "d", "parameters": {"min_score": 1}}, "e", many)
    held.go.set()
    expected = [[["a", 0]], [["b", 0], ["c", 0]], [["d", 1]], [["e", 0]], [[text, 0] for text in many]]
    assert [found for _, found in answers(connections)] == expected
    assert held.batches == [["a"], ["b", "c", "e"], ["d"], many]


def test_an_input_is_computed_once(held):
    held.go.set()
    assert ask(held.address, "parse", {"inputs": ["a", "b", "a"]}) == (200, [["a", 0], ["b", 0], ["a", 0]])
    assert ask(held.address, "parse", {"inputs": ["c", "b"]}) == (200, [["c", 0], ["b", 0]])
    assert ask(held.address, "parse", {"inputs": "b", "parameters": {"min_score": 1}}) == (200, [["b", 1]])
    assert held.batches == [["a", "b"], ["c"], ["b"]]


def test_work_stops_when_its_client_has_gone(held):
    long, waiting = queue_up(held, "long", "next")
    held.busy.clear()
    long.close()
    assert held.busy.wait(60) and held.batches == [["long"], ["next"]]
    held.go.set()
    assert answers([waiting]) == [(200, [["next", 0]])]


@pytest.mark.parametrize("is_reused", [False, True])
def test_a_client_whose_headers_are_late_is_cut_off(address, monkeypatch, is_reused):
    monkeypatch.setattr(limits, "SECONDS_TO_ARRIVE", 0.5)
    (connection := HTTPConnection(*address, timeout=60)).connect()
    if is_reused:
        connection.request("GET", "/health")
        connection.getresponse().read()
    connection.sock.sendall(b"POST /parse HTTP/1.1\r\nHost: local")
    assert connection.sock.recv(1) == b""


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("rebound.example:8000", 400),
        ("localhost.rebound.example", 400),
        ("LOCALHOST:1", 200),
        ("[::1]:80", 200),
        ("mine.example", 200),
    ],
)
def test_it_answers_only_to_its_own_names(address, host, status):
    assert ask(address, "health", None, {"Host": host})[0] == status


@pytest.mark.parametrize(("headers", "is_taken"), [([], True), ([(b"origin", b"http://models:8000")], False)])
def test_on_a_network_another_name_is_taken_from_a_program_but_not_from_a_page(headers, is_taken):
    scope = {"type": "http", "server": ("192.0.2.7", 8000), "headers": [(b"host", b"models:8000"), *headers]}
    assert HostCheck(None)._takes(scope) == is_taken


def test_a_request_that_fails_fails_alone(held):
    connections = queue_up(held, "a", "b", "bad", "crash", "c")
    held.go.set()
    found = answers(connections)
    assert [status for status, _ in found] == [200, 200, 400, 500, 200]
    assert found[2][1]["error"].startswith("Input 1 is bad.") and found[4][1] == [["c", 0]]


def test_a_full_queue_refuses_at_once_and_a_client_that_left_frees_its_place(held):
    connections = queue_up(held, *"abcde")
    refusal = send(held.address, "parse", {"inputs": "f"}).getresponse()
    assert (refusal.status, refusal.headers["Retry-After"]) == (503, "1")
    connections.pop(2).close()
    until_queued(held.address, 4)
    connections.append(send(held.address, "parse", {"inputs": "g"}))
    until_queued(held.address, 5)
    held.go.set()
    assert [status for status, _ in answers(connections)] == [200] * 5
    assert held.batches == [["a"], ["b", "d", "e", "g"]]


def test_a_model_loads_when_first_asked_and_one_that_cannot_is_the_servers_fault(held):
    held.go.set()
    assert held.loads == []
    assert ask(held.address, "match", {"inputs": PAIRS}) == (
        500,
        {"error": "The model of match could not be loaded. No network."},
    )
    assert [ask(held.address, "parse", {"inputs": text})[0] for text in "ab"] == [200, 200]
    assert held.loads == ["match", "parse"]
    jobs = ask(held.address, "health")[1]["jobs"]
    assert jobs["parse"]["loaded"] and not jobs["match"]["loaded"]
    assert jobs["match"]["model"] == "fmsr-nli"


def test_named_jobs_are_the_only_ones_and_load_at_once(monkeypatch):
    monkeypatch.setattr("framesem.jobs.EventsJob.load_model", lambda _: "a model")
    with served("events") as address:
        assert ask(address, "health")[1]["jobs"] == {"events": {"model": "parser", "loaded": True, "queued": 0}}
        assert ask(address, "parse", {"inputs": "We ran."}) == (404, {"error": "Not Found"})


def test_a_model_takes_the_jobs_that_it_can_do(models, matcher):
    nli, same = models["match"], str(matcher)
    assert choose_models([nli]) == {"match": nli, "check": nli, "dedupe": nli}
    assert choose_models([same]) == {"match": same, "dedupe": same}
    assert choose_models([f"match={nli}", same]) == {"match": nli, "dedupe": same}


def test_a_mistake_in_the_flags_ends_it_before_it_serves(framesem, models):
    for flags, cause in [
        (["mach"], "Did you mean match"),
        (["--model", "mach=fmsr-qqp"], "The jobs are parse, events"),
        (["--model", f"match={models['answer']}"], "answers questions"),
        (["check", "--model", "fmsr-qqp"], "None of the jobs that are served would use fmsr-qqp"),
    ]:
        with pytest.raises(SystemExit, match=cause):
            framesem("serve", "--port", 0, *flags)
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(SystemExit, match="Cannot listen"):
        framesem("serve", "--port", taken.getsockname()[1])


@pytest.mark.parametrize("job", JOBS)
def test_the_schema_has_each_routes_example_result_and_errors(address, job):
    described = ask(address, "openapi.json")[1]
    (example,) = described["components"]["schemas"][f"{job.name.title()}Request"]["examples"]
    status, (result,) = ask(address, job.name, example)
    assert status == 200 and result.keys() <= job.result_type.__annotations__.keys()
    TypeAdapter(job.result_type).validate_python(result, strict=True)
    responses = described["paths"][f"/{job.name}"]["post"]["responses"]
    schemas = {status: str(response["content"]["application/json"]["schema"]) for status, response in responses.items()}
    assert job.result_type.__name__ in schemas.pop("200")
    assert "400" in schemas and all("Failure" in schema for schema in schemas.values())


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on the PATH")
def test_the_page_runs_a_job_with_no_other_host(address):
    url = "http://{}:{}/".format(*address)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.route(lambda asked: not asked.startswith(url), lambda route: route.abort())
        page.goto(url)
        page.get_by_text("Say how two sentences are related.").click()
        page.get_by_role("button", name="Execute").click()
        expect(page.locator(".live-responses-table")).to_contain_text('"entailment"', timeout=60_000)
