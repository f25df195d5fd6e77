"""The example script, run as users run it, on a tiny encoder and a task that can be learned in seconds."""

import json
import os
import runpy
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from datasets import ClassLabel, Dataset
from safetensors.torch import load_file
from transformers import EvalPrediction, TrainingArguments

import tiny
from framesem import FrameParser, load_pipeline, training, write_annotations
from framesem._loading import save_as_update
from framesem.scripts import parse_arguments
from framesem.training._tasks import TASK_LABELS

EXAMPLES = Path(__file__).parents[2] / "examples"
SCRIPT = EXAMPLES / "run_glue_fmsr.py"
# The label is whether the second text has a dog.
ROWS = [
    {"sentence1": "they ran " * (index % 5), "sentence2": f"the {animal} chose cake", "label": label}
    for index in range(12)
    for animal, label in (("dog", "yes"), ("cat", "no"))
]


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.fixture(scope="module")
def common(tiny_parser_folder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("glue")
    tiny.save_classifier(folder / "encoder")
    (folder / "small.json").write_text('{"structure_size": 6}')
    return {
        "model_name_or_path": folder / "encoder",
        "config_name": folder / "small.json",
        "parser": tiny_parser_folder,
        "definition_encoder": "bundled",
        "train_file": write_rows(folder / "rows.jsonl", ROWS),
        "validation_file": folder / "rows.jsonl",
        "do_train": True,
        "do_eval": True,
        "max_steps": 2,
        "learning_rate": 0.01,
        "use_cpu": True,
    }


def as_flags(settings):
    lists = {
        name: value if isinstance(value, list) else [value] for name, value in settings.items() if value is not None
    }
    return [str(part) for name, values in lists.items() for part in (f"--{name}", *values)]


@pytest.fixture
def run(common, tmp_path, monkeypatch):
    def run(folder="out", **settings):
        monkeypatch.setattr(
            sys, "argv", [str(SCRIPT), *as_flags(common | {"output_dir": tmp_path / folder} | settings)]
        )
        runpy.run_path(str(SCRIPT), run_name="__main__")
        return json.loads((tmp_path / folder / "all_results.json").read_text())

    return run


def test_it_learns_and_predicts_every_row_in_order(run, tmp_path):
    unlabelled = write_rows(tmp_path / "test.jsonl", [row | {"label": "-"} for row in ROWS])
    results = run(max_steps=40, test_file=unlabelled, do_predict=True, train_sampling_strategy="group_by_length")
    assert (results["eval_accuracy"], results["eval_f1"], results["eval_samples"]) == (1, 1, 24)
    lines = (tmp_path / "out/predict_results.txt").read_text().splitlines()
    assert lines == ["index\tprediction", *(f"{index}\t{row['label']}" for index, row in enumerate(ROWS))]
    assert load_pipeline(tmp_path / "out")({"text": "", "text_pair": "the dog chose cake"})["label"] == "yes"

    only_evaluating = {"model_name_or_path": tmp_path / "out", "do_train": False, "train_file": None}
    assert run("again", **only_evaluating)["eval_loss"] == pytest.approx(results["eval_loss"], abs=1e-5)
    with pytest.raises(SystemExit, match="ignore_mismatched_sizes"):
        run("other", model_name_or_path=tmp_path / "out", task_name="rte")
    with pytest.raises(SystemExit, match="its max_structures cannot change"):
        run("other", model_name_or_path=tmp_path / "out", max_structures=1)


def test_a_resumed_run_ends_at_the_same_weights(run, tmp_path):
    run("whole", max_steps=5, save_steps=2)
    (tmp_path / "resumed").mkdir()
    for name in ("checkpoint-2", "checkpoint-4"):
        (tmp_path / "whole" / name).rename(tmp_path / "resumed" / name)
    (tmp_path / "resumed/checkpoint-4/trainer_state.json").write_text('{\n  "best_metric": null')
    run("resumed", max_steps=5, save_steps=2)
    torch.testing.assert_close(*(load_file(tmp_path / name / "model.safetensors") for name in ("whole", "resumed")))
    with pytest.raises(SystemExit, match="another --train_file"):
        run("resumed", max_steps=5, train_file=write_rows(tmp_path / "other.jsonl", ROWS[:8]))


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (["duplicate", "not_duplicate"], {"f1": 0.8}),
        (["no", "yes"], {"f1": 2 / 3}),
        (["a", "b"], {"macro_f1": 11 / 15}),
    ],
)
def test_f1_is_about_the_positive_class(labels, expected):
    answers = EvalPrediction(torch.eye(2)[[0, 0, 1, 1]].numpy(), [0, 0, 0, 1])
    scores = training.glue_metrics(None, dict(enumerate(labels)))(answers)
    assert {name: scores[name] for name in expected} == pytest.approx(expected)


def test_accumulated_batches_equal_one_large_batch(run):
    settings = {"total_train_batch_size": 24, "max_steps": 1, "freeze_encoder": True, "max_structures": 0}
    losses = [run(f"by{size}", per_device_train_batch_size=size, **settings)["train_loss"] for size in (24, 7)]
    assert losses[0] == pytest.approx(losses[1], abs=1e-5)


def test_a_frozen_run_caches_its_work_and_can_be_bundled(run, common, tmp_path, monkeypatch, tiny_parser):
    first = run("first", freeze_encoder=True)
    trained = load_pipeline(tmp_path / "first", device="cpu")
    save_as_update(trained.model, trained.processor, str(common["model_name_or_path"]), tmp_path / "update")
    assert not [name for name in load_file(tmp_path / "update/update.safetensors") if "encoder" in name]
    with monkeypatch.context() as patched:
        patched.setattr(FrameParser, "from_pretrained", lambda **_: tiny_parser)
        pair = {"text": "they ran", "text_pair": "a dog"}
        assert load_pipeline(tmp_path / "update")(pair)["score"] == pytest.approx(trained(pair)["score"], abs=2e-3)

    monkeypatch.delattr(FrameParser, "parse_stream")
    monkeypatch.setattr(FrameParser, "_finish", lambda _, texts, *__: [] if not texts else pytest.fail("parsed again"))
    assert run("second", freeze_encoder=True)["eval_loss"] == first["eval_loss"]


def test_annotations_from_files_replace_the_parser(run, tmp_path):
    """The frame is the only evidence here, since the encoder is left out."""
    stored = [tiny.annotation(row["sentence1"] or ".") for row in ROWS]
    stored += [
        tiny.annotation(f"the {a} chose cake", (frame, a, {})) for a, frame in (("dog", "Animals"), ("cat", "Food"))
    ]
    write_annotations(stored, file := tmp_path / "frames.jsonl")
    assert run(annotations=file, without="context", max_steps=40, learning_rate=0.05)["eval_accuracy"] == 1
    write_annotations(stored[:-1], file)
    with pytest.raises(SystemExit, match=r"rows\.jsonl, row 2: .*the cat chose cake"):
        run("missing", annotations=file)


@pytest.fixture(scope="module")
def hub_folder(tmp_path_factory):
    """GLUE as the Hub lays it out: a card that lists the configurations, and Parquet files."""
    folder, configs = tmp_path_factory.mktemp("hub"), []
    columns = {
        "cola": ["sentence"],
        "sst2": ["sentence"],
        "mnli": ["premise", "hypothesis"],
        "qnli": ["question", "sentence"],
        "qqp": ["question1", "question2"],
    }
    for task, names in TASK_LABELS.items():
        splits = [
            "train",
            *(
                s + k
                for s in ("validation", "test")
                for k in (("_matched", "_mismatched") if task == "mnli" else ("",))
            ),
        ]
        for split in splits:
            labels = (
                [-1] * 6
                if split.startswith("test")
                else [i / 2 if task == "stsb" else i % len(names) for i in range(6)]
            )
            texts = {
                name: [row["sentence1"] for row in ROWS[:12:2]]
                for name in columns.get(task, ["sentence1", "sentence2"])
            }
            rows = Dataset.from_dict({**texts, "label": labels, "idx": range(6)})
            rows = rows if task == "stsb" else rows.cast_column("label", ClassLabel(names=names))
            rows.to_parquet(folder / task / f"{split}-00000-of-00001.parquet")
        configs.append({"config_name": task, "data_files": [{"split": s, "path": f"{task}/{s}-*"} for s in splits]})
    (folder / "README.md").write_text(f"---\nconfigs: {json.dumps(configs)}\n---\n")
    return folder


@pytest.mark.parametrize(
    ("task", "metric", "answers"),
    [
        ("cola", "eval_matthews_correlation", "cola"),
        ("mnli", "eval_accuracy_mm", "mnli-mm"),
        ("qnli", "eval_accuracy", "qnli"),
        ("qqp", "eval_f1", "qqp"),
        ("stsb", "eval_spearmanr", "stsb"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*output layer is new")
def test_a_task_by_name(run, hub_folder, tmp_path, task, metric, answers):
    hub = {"dataset_name": hub_folder, "cache_dir": tmp_path / "cache", "train_file": None, "validation_file": None}
    assert -1 <= run(task_name=task, do_predict=True, **hub)[metric] <= 1
    assert len((tmp_path / f"out/predict_results_{answers}.txt").read_text().splitlines()) == 7
    config = json.loads((tmp_path / "out/config.json").read_text())
    assert config["takes_pairs"] == (task != "cola")
    assert task == "stsb" or list(config["id2label"].values()) == TASK_LABELS[task]


def test_the_papers_recipe(tmp_path, monkeypatch):
    rows = [{"question1": str(number), "question2": "b", "label": number % 2} for number in range(100)]
    files = {
        "train_file": write_rows(tmp_path / "a.jsonl", rows[:70]),
        "validation_file": write_rows(tmp_path / "b.jsonl", rows[70:]),
    }
    monkeypatch.setattr(sys, "argv", ["", str(EXAMPLES / "recipes/fmsr_paper_qqp.json"), *as_flags(files), "--use_cpu"])
    model, data, arguments = parse_arguments(training.ModelArguments, training.DataArguments, TrainingArguments)
    training.spread_batch(arguments, data.total_train_batch_size)
    assert arguments.per_device_train_batch_size * arguments.gradient_accumulation_steps == 64
    splits = training.load_task(data, model, arguments).splits
    assert [len(rows) for rows in splits.values()] == [80, 10, 10]
    assert len({row.text for rows in splits.values() for row in rows}) == 100
    assert splits == training.load_task(data, model, arguments).splits


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"train_file": "absent.csv"}, r"absent\.csv"),
        ({"text_column": "titel"}, "titel"),
        ({"task_name": "mprc"}, "no task 'mprc'"),
        ({"task_name": "rte"}, "row 1: Unknown label 'yes'"),
        ({"model_name_or_path": "./no/such/model"}, "Cannot load"),
        ({"warmup_ratio": 0.1}, "--warmup_ratio"),
        ({"validation_file": None}, "--do_eval needs"),
        ({"resume_from_checkpoint": "nowhere"}, "Cannot resume"),
        ({"learning_rate": 1e30, "max_steps": 4}, "The loss is nan"),
    ],
)
def test_a_mistake_ends_in_one_line(run, settings, cause):
    with pytest.raises(SystemExit, match=f"^error: [^\n]*{cause}[^\n]*$"):
        run(**settings)


def test_two_processes_under_accelerate(common, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    launch = "-m accelerate.commands.launch --multi_gpu --num_processes 2"
    launch += f" --main_process_ip 127.0.0.1 --main_process_port {port}"
    settings = {
        "output_dir": tmp_path,
        "max_steps": 3,
        "per_device_train_batch_size": 4,
        "gradient_checkpointing": True,
    }
    command = [sys.executable, *launch.split(), SCRIPT, *as_flags(common | settings)]
    done = subprocess.run(command, env=os.environ | {"GLOO_SOCKET_IFNAME": "lo"}, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]
    # Three steps of four rows are a whole epoch only if two processes share it.
    assert json.loads((tmp_path / "eval_results.json").read_text())["epoch"] == 1
    assert load_pipeline(tmp_path).model.config.id2label == {0: "no", 1: "yes"}
