"""Odd text, many threads, and no network."""

import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tiny
from framesem import InputError, load_pipeline

ODD_TEXTS = ["a" * 50_000, "dog " * 600, "\x00\x1b[2J\x7f\u200b\u202e", "half \ud83d", "犬と男" * 200, "?!" * 400]
TEXTS = st.lists(st.sampled_from(tiny.VOCABULARY[4:30])).map(" ".join)


@pytest.fixture(scope="module")
def pipelines(tiny_folders):
    return {task: load_pipeline(folder, batch_size=2) for task, folder in tiny_folders.items()}


@pytest.mark.parametrize("text", ODD_TEXTS, ids=range(len(ODD_TEXTS)))
def test_odd_text_is_answered(pipelines, text):
    assert pipelines["frame-parsing"](text)["text"] == text
    assert 0 < pipelines["text-classification"]({"text": text, "text_pair": text}, explain=True)["score"] <= 1
    question = {"passage": text, "question": text[:9], "choices": [text[:5], "a"]}
    assert sum(pipelines["multiple-choice"](question, explain=True)["scores"]) == pytest.approx(1, abs=1e-4)


def test_too_many_options_are_refused_before_they_are_parsed(pipelines, monkeypatch):
    monkeypatch.setattr(pipelines["multiple-choice"].processor, "parser", None)
    with pytest.raises(InputError, match="may have 100 options, and this has 101"):
        pipelines["multiple-choice"]({"passage": "", "question": "", "choices": list(map(str, range(101)))})


@settings(max_examples=15)
@given(st.lists(st.tuples(TEXTS, TEXTS), min_size=2, max_size=6))
def test_a_list_is_answered_as_its_pairs_are(pipelines, texts):
    match, pairs = pipelines["text-classification"], [{"text": a, "text_pair": b} for a, b in texts]
    assert [row["score"] for row in match(pairs)] == pytest.approx([match(pair)["score"] for pair in pairs], abs=1e-4)


@pytest.mark.parametrize("task", tiny.INPUTS)
def test_eight_threads_share_a_model(tiny_folders, task):
    shared = load_pipeline(tiny_folders[task], batch_size=2)
    with ThreadPoolExecutor(8) as threads:
        answers = list(threads.map(shared, [tiny.INPUTS[task]] * 24))
    assert answers == [load_pipeline(tiny_folders[task], batch_size=2)(tiny.INPUTS[task])] * 24


@pytest.mark.slow
def test_after_a_first_run_the_hub_is_not_asked(framesem, tmp_path):
    (tmp_path / "list.txt").write_text("How can I learn to cook?\nHow do I learn cooking?\n")
    online = framesem("dedupe", "list.txt")
    with socket.create_server(("127.0.0.1", 0)) as silent_hub:
        environment = os.environ | {"HF_ENDPOINT": f"http://127.0.0.1:{silent_hub.getsockname()[1]}"}
        # The Hub's client has a brief request of its own, for telemetry.
        environment["HF_HUB_DISABLE_TELEMETRY"] = "1"
        command = [sys.executable, "-m", "framesem", "dedupe", "list.txt"]
        assert subprocess.check_output(command, env=environment, text=True, timeout=120) == online
        silent_hub.setblocking(False)
        with pytest.raises(BlockingIOError):
            silent_hub.accept()
