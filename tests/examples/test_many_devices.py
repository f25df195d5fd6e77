"""Real processes under `accelerate launch`, with the shipped configs. On a CPU they talk through Gloo on loopback."""

import json
import os
import re
import runpy
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

import tiny
from framesem import load_pipeline
from runs import COMMANDS, EXAMPLES, distance, train, weights, write_inputs, write_rows

NO_DROPOUT = {"hidden_dropout_prob": 0, "attention_probs_dropout_prob": 0}
# Seven rows do not divide among two processes. Of the ten batches in an epoch, at least three have no frame.
WORDED = [f"The {word} chose cake." for word in ("man", "dog", "cat", "car", "step", "home", "cake")]
# A zero-width space has no word, yet keeps a row from being refused as empty.
TEXTS = [*WORDED, *("\u200b" * count for count in range(1, 14))]
PAIRS = [{"text": text, "text_pair": text, "label": index % 2} for index, text in enumerate(TEXTS)]
QUESTIONS = [
    {"passage": text, "question": text, "choices": [" ", text, text[:7]][: 2 + index % 2], "label": index % 2}
    for index, text in enumerate(TEXTS)
]
# Runs a script. Each process notes the sum of its weights after every step, and its threads as Python shuts down.
WATCHED = """
import atexit, os, pathlib, runpy

@atexit.register
def name_threads():
    print("Threads at exit:", [name.read_text() for name in pathlib.Path("/proc/self/task").glob("*/comm")])

from torch.optim.optimizer import register_optimizer_step_post_hook

def note(optimizer, *_):
    with open("rank" + os.environ["RANK"], "a") as file:
        print(sum(weight.sum().item() for weight in optimizer.param_groups[0]["params"]), file=file)

register_optimizer_step_post_hook(note)
runpy.run_path({script!r}, run_name="__main__")
"""


def launch(config, machines, script, *flags):
    """Start a launcher for each machine, which is a list of further flags for the script. Gives what each printed."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = ["--main_process_ip", "127.0.0.1", "--main_process_port", probe.getsockname()[1]]
    launcher = [sys.executable, "-m", "accelerate.commands.launch", "--config_file", EXAMPLES / "accelerate" / config]
    environment = os.environ | {"GLOO_SOCKET_IFNAME": "lo", "CUDA_VISIBLE_DEVICES": "", "OMP_NUM_THREADS": "1"}
    Path("watched.py").write_text(WATCHED.format(script=str(EXAMPLES / script)))
    started = []
    for rank, own in enumerate(machines):
        command = [*launcher, *address, "--machine_rank", rank, "--mixed_precision", "no", "watched.py"]
        arguments = list(map(str, [*command, *flags, *own]))
        started.append(subprocess.Popen(arguments, env=environment, stdout=-1, stderr=subprocess.STDOUT, text=True))
    try:
        outputs = []
        for process in started:
            outputs.append(process.communicate(timeout=300)[0])
            assert process.returncode == 0, outputs[-1][-4000:]
            # One that is left aborts its process, though only now and then.
            threads = re.findall("Threads at exit: .*", outputs[-1])
            assert threads and "gloo" not in str(threads)
        return outputs
    finally:
        for process in started:
            process.terminate()


@pytest.mark.parametrize(
    ("script", "rows", "small", "config", "machines"),
    [
        ("run_glue_fmsr.py", PAIRS, "structure_size", "several_gpus.yaml", ["two"]),
        ("run_mctest_ssmrc.py", QUESTIONS, "fusion_size", "several_machines.yaml", ["two", "other"]),
    ],
    ids=["fmsr on one machine", "ssmrc on two machines"],
)
def test_two_processes_end_where_one_does(
    script, rows, small, config, machines, tiny_parser, tiny_parser_folder, tmp_path, monkeypatch
):
    assert [bool(annotation.frames) for annotation in tiny_parser.parse(TEXTS)] == [True] * 7 + [False] * 13
    monkeypatch.chdir(tmp_path)
    tiny.save_classifier("encoder", **NO_DROPOUT)
    Path("small.json").write_text(json.dumps({small: 8, "dropout": 0}))
    write_rows(Path("train.jsonl"), rows)
    write_rows(Path("dev.jsonl"), rows[:7])
    flags = (
        f"--model_name_or_path encoder --config_name small.json --parser {tiny_parser_folder} --use_cpu --optim sgd "
        "--definition_encoder bundled --train_file train.jsonl --validation_file dev.jsonl --do_train --do_eval "
        "--total_train_batch_size 4 --per_device_train_batch_size 2 --per_device_eval_batch_size 2 --save_steps 2 "
        "--num_train_epochs 1 --learning_rate 0.2 --gradient_checkpointing --eval_strategy steps --eval_steps 2 "
        "--load_best_model_at_end"
    ).split()
    for folder, own in {"start": ["--learning_rate", "0"], "one": []}.items():
        monkeypatch.setattr(sys, "argv", [script, *flags, *own, "--output_dir", folder])
        runpy.run_path(str(EXAMPLES / script), run_name="__main__")
    launch(config, [["--output_dir", name, "--cache_dir", f"{name}-disk"] for name in machines], script, *flags)

    assert "| `world_size` | 2 |" in Path("two/README.md").read_text()
    start, one, two = (load_file(f"{folder}/model.safetensors") for folder in ("start", "one", "two"))
    for part in ("_branch.", ".bert.", "classifier."):
        names = [name for name in one if part in name]
        moved, apart = (torch.cat([(other[n] - one[n]).flatten() for n in names]).norm() for other in (start, two))
        assert moved > 1e-5 and apart < moved / 100, part

    alone, shared = (json.loads(Path(folder, "eval_results.json").read_text()) for folder in ("one", "two"))
    # Had a row been repeated to fill a batch, the accuracy would be in eighths.
    assert 0 < shared["eval_accuracy"] == alone["eval_accuracy"] < 1
    assert not [file for file in Path("other").rglob("*") if file.is_file() and "rng_state" not in file.name]
    for name in machines:
        with closing(sqlite3.connect(next(Path(f"{name}-disk").rglob("*.sqlite")))) as cache:
            assert cache.execute("SELECT count(*) FROM results").fetchone()[0] >= len(TEXTS)


def test_two_processes_train_a_parser_as_one_does_and_resume(tmp_path, monkeypatch):
    """One batch has only the treebank's sentence, and so leaves the elements' head unused."""
    monkeypatch.chdir(tmp_path)
    write_inputs(dropout=0.0)
    flags = "--treebank_repeats 4 --optim sgd --max_steps 5 --save_steps 2"
    start = train("parser", f"{flags} --learning_rate 0", "start")
    one = train("parser", f"{flags} --gradient_accumulation_steps 2", "one")
    command = f"{COMMANDS['parser']} {flags} --learning_rate 0.01".split()
    launch("several_gpus.yaml", [["--output_dir", "two"]], *command)
    two = weights("two")
    for part in ("encoder.", "syntax_head.", "frame_head.", "element_head."):
        assert distance(two, one, part) < distance(start, one, part) / 100, part

    launch("several_gpus.yaml", [["--output_dir", "rest", "--resume_from_checkpoint", "two/checkpoint-4"]], *command)
    assert [path.name for path in Path("rest").glob("checkpoint-*")] == ["checkpoint-5"]
    assert distance(weights("rest"), two) == 0


def test_two_processes_parse_a_corpus_as_one_does(tiny_parser_folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_rows(Path("corpus.jsonl"), PAIRS)
    flags = f"--model {tiny_parser_folder} --shard_rows 7 parse corpus.jsonl".split()
    (output,) = launch("several_gpus.yaml", [["two"]], "run_corpus.py", *flags)
    assert "Process 2 of 2 wrote two/part-00001.parquet" in output
    monkeypatch.setattr(sys, "argv", ["", *flags, "one"])
    runpy.run_path(str(EXAMPLES / "run_corpus.py"), run_name="__main__")
    one, two = ({part.name: part.read_bytes() for part in Path(name).glob("*.parquet")} for name in ("one", "two"))
    assert len(one) == 3 and two == one


def test_the_plain_loop(tiny_parser_folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tiny.save_classifier("encoder", **NO_DROPOUT)
    pairs = [{"text": "we ran", "text_pair": f"the {animal} chose cake"} for animal in ("cat", "dog")]
    write_rows(Path("pairs.jsonl"), [pair | {"label": label} for label, pair in enumerate(pairs)] * 16)
    flags = f"encoder pairs.jsonl out --parser {tiny_parser_folder} --epochs 25 --learning_rate 0.01 --use_cpu".split()
    launch("several_gpus.yaml", [[]], "train_without_trainer.py", *flags)
    assert Path("rank0").read_text() == Path("rank1").read_text()
    answers = load_pipeline("out")(pairs)
    assert [(answer["label"], answer["score"] > 0.9) for answer in answers] == [("LABEL_0", True), ("LABEL_1", True)]
    assert "| `learning_rate` | 0.01 |" in Path("out/README.md").read_text()

    monkeypatch.setattr(sys, "argv", ["", *flags])
    with pytest.raises(SystemExit, match="holds a finished model"):
        runpy.run_path(str(EXAMPLES / "train_without_trainer.py"), run_name="__main__")
