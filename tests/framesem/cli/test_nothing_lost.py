"""Kills, full disks and damaged files."""

import json
import resource
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file, save_file

import tiny
from framesem import FMSRForSequenceClassification, FMSRModel, FMSRPipeline, InputError, load_pipeline
from framesem.models.stored_results import digest, repair, stored_results
from framesem.training.common.checkpoints import _check_undamaged
from modeling_frames.writing import writing_atomically, writing_model

PAIR = {"text": "a dog", "text_pair": "a cat"}
ROWS = "text,text_pair\n" + "".join(f"the dog {number},a cat\n" for number in range(12))
KILLED_IN_THE_THIRD_GROUP = """
import os, signal, sys, framesem, framesem.cli.main, framesem.cli.jobs.match as match
match.MatchCommand.rows_at_once, real, calls = 4, framesem.FMSRPipeline.__call__, iter([True, True, False])
framesem.FMSRPipeline.__call__ = lambda *a, **k: real(*a, **k) if next(calls) else os.kill(os.getpid(), signal.SIGKILL)
framesem.cli.main.main(sys.argv[1:])
"""


@contextmanager
def files_of_at_most(size):
    """Writing past it fails, as on a full disk."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.fixture
def asked(monkeypatch):
    """The first texts of the pairs that a model scored."""
    texts, real = [], FMSRPipeline.__call__

    def noting(self, pairs, **options):
        texts.extend(pair["text"] for pair in pairs)
        return real(self, pairs, **options)

    monkeypatch.setattr(FMSRPipeline, "__call__", noting)
    monkeypatch.setattr("framesem.cli.jobs.MatchCommand.rows_at_once", 4)
    return texts


@pytest.mark.slow
def test_a_killed_run_keeps_the_old_output_and_resumes(framesem, matcher, asked):
    Path("in.csv").write_text(ROWS)
    Path("out.csv").write_text("earlier")
    command = ["match", "--model", str(matcher), "--file", "in.csv", "--output"]
    killed = subprocess.run([sys.executable, "-c", KILLED_IN_THE_THIRD_GROUP, *command, "out.csv"])
    assert killed.returncode == -signal.SIGKILL and Path("out.csv").read_text() == "earlier"

    shutil.copy("out.csv.progress", "other.csv.progress")
    framesem(*command, "out.csv")
    assert asked == [f"the dog {number}" for number in range(8, 12)]
    framesem(*command, "unbroken.csv")
    assert Path("out.csv").read_bytes() == Path("unbroken.csv").read_bytes()

    asked.clear()
    framesem(*command, "other.csv", "--explain")
    assert len(asked) == 12, "answers under other settings are not reused"
    assert {path.name for path in Path().iterdir()} == {"in.csv", "out.csv", "unbroken.csv", "other.csv"}


def test_a_second_run_is_refused_while_the_first_lives(framesem, matcher, monkeypatch):
    Path("in.csv").write_text(ROWS)
    Path("link.csv").symlink_to("out.csv")
    command, real = ["match", "--model", matcher, "--file", "in.csv", "--output"], FMSRPipeline.__call__

    def with_other_runs(*arguments, **options):
        monkeypatch.setattr(FMSRPipeline, "__call__", real)
        for name in ("out.csv", "link.csv"):
            with pytest.raises(SystemExit, match=f"Another run is writing {name}"):
                framesem(*command, name)
        framesem(*command, "other.csv")
        return real(*arguments, **options)

    monkeypatch.setattr(FMSRPipeline, "__call__", with_other_runs)
    framesem(*command, "out.csv")
    assert Path("out.csv").read_bytes() == Path("other.csv").read_bytes()


@pytest.mark.parametrize(("old", "new", "redone"), [(b'"score": 0', b'"score": 7', 1), (b"SQLite", b"SQLike", 12)])
def test_damaged_progress_is_redone(framesem, matcher, asked, monkeypatch, caplog, old, new, redone):
    Path("in.csv").write_text(ROWS)
    command, progress = ["match", "--model", matcher, "--file", "in.csv", "--output"], Path("out.csv.progress")
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr("modeling_frames.writing._flush", sys.exit)
        framesem(*command, "out.csv")
    progress.write_bytes(progress.read_bytes().replace(old, new, 1))
    asked.clear()
    framesem(*command, "out.csv")
    assert len(asked) == redone and "out.csv.progress is damaged" in caplog.text
    framesem(*command, "unbroken.csv")
    labels = [[line.split(",")[:3] for line in Path(f).read_text().splitlines()] for f in ("out.csv", "unbroken.csv")]
    assert labels[0] == labels[1] and ",7." not in Path("out.csv").read_text()


def test_no_changed_byte_gives_a_wrong_result(tmp_path):
    path, results = tmp_path / "progress", {digest(number): b"%d" % number for number in range(2)}
    with stored_results(path) as stored:
        stored.update(results.items())
    sound = path.read_bytes()
    for place in [place for place, byte in enumerate(sound) if byte][::3]:
        path.write_bytes(sound[:place] + bytes([sound[place] ^ (1 << place % 8)]) + sound[place + 1 :])
        repair(path)
        with stored_results(path) as stored:
            stored.update([(key, value) for key, value in results.items() if key not in stored])
            assert {key: stored[key] for key in results} == results


@pytest.mark.parametrize("size", [100, 20_000])
def test_a_full_disk_keeps_the_old_output(framesem, matcher, asked, size):
    Path("in.csv").write_text(ROWS.replace("pair\n", "pair,note\n").replace("cat\n", f"cat,{'n' * 2000}\n"))
    Path("out.csv").write_text("earlier")
    command = "match", "--model", matcher, "--file", "in.csv", "--output", "out.csv"
    with files_of_at_most(size), pytest.raises(SystemExit, match=r"^error: Cannot .*out\.csv"):
        framesem(*command)
    assert Path("out.csv").read_text() == "earlier"
    framesem(*command)
    assert len(asked) == len(Path("out.csv").read_text().splitlines()) - 1 == 12


def test_a_full_disk_leaves_no_export_and_keeps_a_saved_model(framesem, matcher):
    with files_of_at_most(50_000), pytest.raises(SystemExit, match=r"^error: Cannot write .*copy"):
        framesem("export", matcher, "copy")
    assert not list(Path().iterdir())
    before = load_pipeline(shutil.copytree(matcher, "run"))(PAIR)
    with (
        files_of_at_most(50_000),
        pytest.raises(InputError, match="Cannot write run"),
        writing_model(Path("run")) as new,
    ):
        tiny.fmsr().save_pretrained(new)
    assert load_pipeline("run")(PAIR) == before


def test_what_a_killed_run_left_is_cleared(tmp_path):
    (tmp_path / ".model.partial/model").mkdir(parents=True)
    (tmp_path / ".model.partial/model/half").touch()
    with writing_atomically(tmp_path / "model") as folder:
        folder.mkdir()
    assert [path.name for path in tmp_path.rglob("*")] == ["model"]


@pytest.mark.parametrize("damage", ["deleted", "emptied", "cut"])
@pytest.mark.parametrize(
    "name",
    [
        *("config.json", "model.safetensors", "processor_config.json", "tokenizer.json", "tokenizer_config.json"),
        *(f"frame_parser/{name}" for name in ("config.json", "model.safetensors", "tokenizer.json", "lexicon.json.gz")),
    ],
)
def test_a_damaged_model_is_refused_by_name(matcher, tmp_path, name, damage):
    file = shutil.copytree(matcher, tmp_path / "hurt") / name
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2 * (damage == "cut")])
    if damage == "deleted":
        file.unlink()
    with pytest.raises(InputError, match="hurt"):
        load_pipeline(tmp_path / "hurt")


def test_transformers_own_loading_never_leaves_weights_random(matcher, tmp_path):
    folder = shutil.copytree(matcher, tmp_path / "model")
    weights = load_file(folder / "model.safetensors")
    for changed, cause in [({}, "lacks 1 of its weights"), ({"classifier.bias": torch.zeros(5)}, "does not fit")]:
        save_file({k: v for k, v in weights.items() if k != "classifier.bias"} | changed, folder / "model.safetensors")
        with pytest.raises(InputError, match=cause):
            FMSRForSequenceClassification.from_pretrained(folder)
    resized = FMSRForSequenceClassification.from_pretrained(matcher, num_labels=4, ignore_mismatched_sizes=True)
    FMSRModel.from_pretrained(matcher).save_pretrained(tmp_path / "base")
    assert resized.classifier.out_features == 4
    assert FMSRForSequenceClassification.from_pretrained(tmp_path / "base").classifier.out_features == 2
    tiny.processor().save_pretrained(tmp_path / "base")
    with pytest.raises(InputError, match="base model, with no output layer"):
        load_pipeline(tmp_path / "base")


@pytest.mark.parametrize("name", ["config.json", "processor_config.json", "frame_parser/config.json"])
def test_a_newer_format_is_refused(matcher, tmp_path, name):
    file = shutil.copytree(matcher, tmp_path / "newer") / name
    file.write_text(json.dumps(json.loads(file.read_bytes()) | {"format_version": 99}))
    with pytest.raises(InputError, match=r"newer.*format version 99"):
        load_pipeline(tmp_path / "newer")


@pytest.mark.parametrize("name", ["model.safetensors", "optimizer.pt"])
def test_a_damaged_checkpoint_is_not_resumed(tmp_path, name):
    save_file({"weight": torch.ones(99)}, tmp_path / "model.safetensors")
    torch.save(torch.ones(99), tmp_path / "optimizer.pt")
    with pytest.raises(InputError, match=r"has no scheduler\.pt"):
        _check_undamaged(tmp_path)
    torch.save({}, tmp_path / "scheduler.pt")
    _check_undamaged(tmp_path)
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:-50])
    with pytest.raises(InputError, match=f"{name} is damaged"):
        _check_undamaged(tmp_path)
