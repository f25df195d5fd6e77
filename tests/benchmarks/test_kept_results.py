"""A kept result is reused only for the data, recipe and flags that it was run on."""

from argparse import Namespace
from pathlib import Path

import pytest

from benchmarks import runs


def test_a_run_is_repeated_when_any_input_changes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    started = []
    monkeypatch.setattr(runs, "train", lambda *run: started.append(run) or {"run": len(started)})

    def result(recipe="ssmrc_small.json", file="a.tsv", *flags):
        run = ["run_mctest_ssmrc.py", recipe, "--train_file", file, *flags]
        return runs.train_each({"bare": run}, [1], Namespace(results=tmp_path / "results", jobs=1))["bare"][0]["run"]

    Path("a.tsv").write_text("stories")
    Path("copy.tsv").write_text("stories")
    assert [result(), result(), result("ssmrc_small.json", "copy.tsv")] == [1, 1, 1]
    assert result("ssmrc_mctest.json") == 2
    assert result("ssmrc_small.json", "absent.tsv") == 3
    assert result("ssmrc_small.json", "a.tsv", "--lettered") == 4
    Path("a.ans").write_text("A")
    assert result() == 5
    with pytest.raises(SystemExit, match=r"no file absent\.jsonl"):
        runs.inputs_key(Path("absent.jsonl"))
