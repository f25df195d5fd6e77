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
import uvicorn
from playwright.sync_api import expect, sync_playwright

import tiny
from framesem.cli.main import main
from framesem.models.table import MATCHING
from framesem.serving import routes, server
from framesem.serving.models import choose_models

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
def models(tiny_folders, tiny_parser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    tiny.with_events(tiny_parser).save_pretrained(folder / "parser")
    tiny.save_classifier(folder / "embedder")
    tiny.fmsr(takes_pairs=True, id2label={0: "contradiction", 1: "neutral", 2: "entailment"}).save_pretrained(
        folder / "nli"
    )
    tiny.processor().save_pretrained(folder / "nli")
    own = {"parse": "parser", "events": "parser", "match": "nli", "check": "nli", "embedder": "embedder"}
    return {job: str(folder / name) for job, name in own.items()} | {"answer": str(tiny_folders["multiple-choice"])}


@pytest.fixture(scope="module")
def address(models):
    flags = (f"--model={models[job]}" for job in ("parse", "match", "answer"))
    with served(*flags, "--embedding-model", models["embedder"]) as address:
        yield address


@pytest.fixture
def held(monkeypatch):
    """A server whose parse notes each batch, waits to be let `go`, and gives its texts back. It has no real model."""

    def parse(_, texts, *, min_score: routes._MinScore = 0.0):
        parse.batches.append(texts)
        parse.busy.set()
        assert parse.go.wait(60)
        if "bad" in texts:
            raise ValueError(f"Input {texts.index('bad') + 1} is bad.")
        if "crash" in texts:
            raise RuntimeError("Out of memory.")
        return [[text, min_score] for text in texts]

    def load(name, *, kind, **_):
        parse.loads.append(kind)
        if kind != "frame_parser":
            raise OSError("No network.")

    parse.batches, parse.loads, parse.busy, parse.go = [], [], threading.Event(), threading.Event()
    monkeypatch.setattr(routes, "PARSING", [routes.Route(parse, ["a text"], {})])
    monkeypatch.setattr("framesem.serving.models.load_pipeline", load)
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
    jobs = ("parse", "events", "match", "check", "answer")
    assert health["jobs"] == {job: {"model": models[job], "loaded": True, "queued": 0} for job in jobs}


@pytest.mark.parametrize(
    ("job", "body", "cause"),
    [
        ("match", b'{"inputs": ', "not JSON"),
        ("match", b'{"inputs": "caf\xe9"}', "not JSON"),
        ("match", {"inputs": [PAIRS[0], "One text."]}, "Input 2 must be a pair"),
        ("match", {"inputs": PAIRS, "parameters": {"threshold": 2}}, "from 0 to 1"),
        ("match", {"inputs": PAIRS[:1] * 257}, "256 inputs"),
        ("events", {"inputs": "We ran.", "parameters": {"frame": ["Chosing"]}}, "mean Choosing"),
        ("events", {"inputs": "We ran.", "parameters": {"verb": [7]}}, "'verb' is unknown, or of the wrong type"),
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
    monkeypatch.setattr(server, "_BODY_SECONDS", 0.05)
    assert ask(address, "parse", b"{", JSON | {"Content-Length": "2"})[0] == 408
    until_queued(address, 0)


def test_requests_that_wait_are_one_batch_if_their_parameters_agree(held):
    connections = queue_up(held, "a", ["b", "c"], {"inputs": "d", "parameters": {"min_score": 1}}, "e", ["f"] * 62)
    held.go.set()
    expected = [[["a", 0]], [["b", 0], ["c", 0]], [["d", 1]], [["e", 0]], [["f", 0]] * 62]
    assert [found for _, found in answers(connections)] == expected
    assert held.batches == [["a"], ["b", "c", "e"], ["d"], ["f"] * 62]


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
    assert held.loads == ["fmsr", "frame_parser"]
    jobs = ask(held.address, "health")[1]["jobs"]
    assert jobs["parse"]["loaded"] and not jobs["match"]["loaded"]
    assert jobs["check"]["model"] == MATCHING.commands["framesem.cli.check"]


def test_named_jobs_are_the_only_ones_and_load_at_once(monkeypatch):
    monkeypatch.setattr("framesem.serving.models.load_pipeline", lambda *_, **__: None)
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


def test_each_example_of_the_openapi_description_runs(address):
    paths = ask(address, "openapi.json")[1]["paths"]
    bodies = {path: ways["post"]["requestBody"] for path, ways in paths.items() if "post" in ways}
    assert list(bodies) == ["/parse", "/events", "/match", "/check", "/answer"]
    for path, body in bodies.items():
        status, (result,) = ask(address, path[1:], body["content"]["application/json"]["example"])
        described = paths[path]["post"]["responses"]["200"]["content"]["application/json"]["schema"]
        assert status == 200 and result.keys() >= set(described["items"]["required"])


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
