"""A closed pipe, another console encoding, and a file's name where a text may stand."""

import io
import json
import os
import sys
from pathlib import Path

import pytest

from framesem.cli.jobs.typed_texts import is_path
from framesem.cli.main import main


@pytest.fixture
def check(job_models):
    return "check", "--model", job_models["check"], "--embedding-model", job_models["embedder"]


@pytest.mark.parametrize("flags", [[], ["--json"], ["--output", "out.csv"]])
@pytest.mark.parametrize("closed", [["stdout"], ["stdout", "stderr"]])
def test_a_closed_pipe_does_not_open_the_gate(check, flags, closed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("claims.txt").write_text("We ran.\nThey chose cake.\n")
    for name in closed:
        reading, writing = os.pipe()
        os.close(reading)
        monkeypatch.setattr(sys, name, io.TextIOWrapper(io.FileIO(writing, "w"), write_through=True))
    gate = "--threshold", "1", "--fail-under", "0.9"
    with pytest.raises(SystemExit, match="share of supported claims is 0,"):
        main([*check, "--source", "The dog ran home.", "--file", "claims.txt", *gate, *flags])


@pytest.mark.parametrize("flag", ["--conllu", "--csv"])
def test_redirected_output_is_utf8_whatever_the_console(flag, job_models, monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(written := io.BytesIO(), encoding="cp1252"))
    main(["parse", "--model", job_models["parse"], "They chose café Łódź.", flag])
    assert "café" in (text := written.getvalue().decode("utf-8")) and "Łódź" in text


@pytest.mark.parametrize(
    "name",
    ["server.log", "report.tsv", "README", "notes/today", "Q3 report.xyz", "My notes of the May meeting.DOCX", "~/a b"],
)
def test_a_source_that_names_no_file_is_not_judged_as_a_text(name, check, framesem):
    with pytest.raises(SystemExit, match=f"There is no file {name}"):
        framesem(*check, "--source", name, "--claim", "We ran.")


@pytest.mark.parametrize(
    "name", ["Notes for the May board meeting.PPTX", "my app.log.1", '"a.txt"', "$HOME/a b", r"\\nas\a b", "data/a b"]
)
def test_other_spellings_of_a_path_are_no_texts(name, tmp_path, monkeypatch):
    (tmp_path / "data").mkdir()
    monkeypatch.chdir(tmp_path)
    assert is_path(name)


@pytest.mark.parametrize(
    "text",
    [
        "Email ann@acme.de",
        "Tea and/or coffee",
        "We ran",
        "Closed.",
        "Write to us at example.com",
        "It rose by 2.5",
        "docs/ is where the manual is kept.",
        '{"a":1}',
        "<p>Hi</p>",
        "See a.txt\nand b.txt",
    ],
)
def test_a_typed_source_is_a_text(text):
    assert not is_path(text)


@pytest.mark.parametrize(
    "arguments",
    [
        ["parse", "notes.txt"],
        ["events", "docs/news.md"],
        ["match", "a.txt", "b.txt"],
        ["check", "--source", "We ran.", "--claim", "claims.csv"],
        ["answer", "--passage", "story.txt", "--question", "Who?", "--choice", "a", "--choice", "b"],
    ],
)
def test_a_files_name_is_refused_where_only_a_text_is_taken(arguments, framesem):
    with pytest.raises(SystemExit, match="looks like the name of a file"):
        framesem(*arguments)


def test_an_answer_is_right_if_the_label_names_its_twin(framesem, job_models):
    rows = ({"passage": "We ran.", "question": "Who?", "choices": ["we", "we"], "label": label} for label in (0, 1))
    Path("quiz.jsonl").write_text("\n".join(map(json.dumps, rows)))
    framesem("answer", "--model", job_models["answer"], "--file", "quiz.jsonl")
    assert "Accuracy: 1.000" in framesem.stderr


def test_a_model_that_cannot_load_is_no_fault_of_a_row(framesem):
    Path("quiz.csv").write_text("passage,question,choices\nWe ran.,Who?,we|they\n")
    with pytest.raises(SystemExit, match=r"^error: There is no model in \."):
        framesem("answer", "--model", ".", "--file", "quiz.csv", "--keep-going")
