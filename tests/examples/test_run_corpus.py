"""run_corpus.py as each of its processes in turn. test_many_devices.py has the launcher."""

import json
import runpy
import sys
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import pytest
from datasets import Dataset

import tiny
from framesem import load_checker
from runs import EXAMPLES, write_rows

TEXTS = ["", "They chose cake.", "We gave it up. The dog ran home.", "A man bought the car.", "The cat ran."]
ROWS = [{"id": f"00{index}", "text": text, "claim": "We ran."} for index, text in enumerate(TEXTS)]


@pytest.fixture(autouse=True)
def corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("datasets.config.HF_DATASETS_CACHE", tmp_path / "cache")
    write_rows("corpus.jsonl", ROWS)


def run(job, folder, flags, rank=0, processes=1):
    """Gives the folder's shards."""
    state = SimpleNamespace(process_index=rank, num_processes=processes, device="cpu")
    state.main_process_first = nullcontext
    argv = ["run_corpus.py", job, "corpus.jsonl", folder, "--shard_rows", "2", *map(str, flags)]
    with patch.object(sys, "argv", argv), patch("accelerate.PartialState", return_value=state):
        runpy.run_path(str(EXAMPLES / argv[0]), run_name="__main__")
    return {part.name: part.read_bytes() for part in sorted(Path(folder).glob("*.parquet"))}


@pytest.mark.parametrize("job", ["parse", "check"])
def test_two_processes_write_what_one_does(job, tiny_parser, tiny_parser_folder):
    if job == "parse":
        flags, expected = ["--model", tiny_parser_folder], [one.to_dict() for one in tiny_parser.parse(TEXTS)]
    else:
        tiny.save_classifier("nli", id2label={0: "contradiction", 1: "neutral", 2: "entailment"})
        flags = ["--model", "nli", "--embedding_model", "nli", "--columns", "text", "claim"]
        expected = load_checker("nli", embedding_model="nli")([{"source": text, "claim": "We ran."} for text in TEXTS])
    assert list(run(job, "two", flags, rank=1, processes=2)) == ["part-00001.parquet"]
    assert run(job, "two", flags, rank=0, processes=2) == run(job, "one", flags)
    rows = Dataset.from_parquet("two/*.parquet").to_list()
    results = [json.loads(row.pop("result")) for row in rows]
    field = "words" if job == "parse" else "evidence"
    assert rows == ROWS and [result[field] for result in results] == [result[field] for result in expected]


def test_a_rerun_does_the_rest_and_another_corpus_is_refused(tiny_parser_folder, capsys):
    whole = run("parse", "out", flags := ["--model", tiny_parser_folder])
    assert not Path("cache").exists()
    Path("out/part-00001.parquet").unlink()
    capsys.readouterr()
    assert run("parse", "out", flags) == whole
    assert capsys.readouterr().out == "Process 1 of 1 wrote out/part-00001.parquet. Bad rows: 0\n"
    write_rows("corpus.jsonl", ROWS[::-1])
    with pytest.raises(SystemExit, match="nor of this corpus"):
        run("parse", "out", flags)
    with pytest.raises(SystemExit, match=r"Give --columns for \['source', 'claim'\]"):
        run("check", "other", [])


def test_a_bad_row_gets_its_error_and_the_others_their_results(capsys):
    tiny.save_classifier("nli", id2label={0: "contradiction", 1: "neutral", 2: "entailment"})
    write_rows("corpus.jsonl", [{"source": "We ran.", "claim": claim} for claim in ("a", "a", "a", " ")])
    run("check", "out", ["--model", "nli", "--embedding_model", "nli"])
    errors = [json.loads(result).get("error") for result in Dataset.from_parquet("out/*.parquet")["result"]]
    assert errors == [None, None, None, "The claim has no words."] and "Bad rows: 1" in capsys.readouterr().out
