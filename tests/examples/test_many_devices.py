"""Real processes under `accelerate launch`, with the shipped configs. On a CPU they talk through Gloo on loopback."""

import json
import os
import re
import socket
import sqlite3
import subprocess
import sys
from contextlib import chdir, closing
from pathlib import Path

import pytest

import tiny
from framesem import load_pipeline
from runs import COMMANDS, EXAMPLES, distance, run_script, train, weights, write_inputs, write_rows

pytestmark = pytest.mark.slow

# Seven rows do not divide among two processes. Of the ten batches in an epoch, at least three have no frame.
WORDED = [f"The {word} chose cake." for word in ("man", "dog", "cat", "car", "step", "home", "cake")]
# A zero-width space has no word, yet keeps a row from being refused as empty.
TEXTS = [*WORDED, *("\u200b" * count for count in range(1, 14))]
PAIRS = [{"text": text, "text_pair": text, "label": index % 2} for index, text in enumerate(TEXTS)]
QUESTIONS = [
    {"passage": text, "question": text, "choices": [" ", text, text[:7]][: 2 + index % 2], "label": index % 2}
    for index, text in enumerate(TEXTS)
]
# Runs scripts in turn, since a process is slow to start.
# Each process notes the sum of its weights after every step, and its threads as Python shuts down.
WATCHED = """
import atexit, os, pathlib, runpy, sys

@atexit.register
def name_threads():
    print("Threads at exit:", [name.read_text() for name in pathlib.Path("/proc/self/task").glob("*/comm")])

from torch.optim.optimizer import register_optimizer_step_post_hook

def note(optimizer, *_):
    with open("rank" + os.environ["RANK"], "a") as file:
        print(sum(weight.sum().item() for weight in optimizer.param_groups[0]["params"]), file=file)

register_optimizer_step_post_hook(note)
for command in sys.argv[1:]:
    sys.argv = command.split()
    runpy.run_path(str(pathlib.Path({examples!r}, sys.argv[0])), run_name="__main__")
"""


def launch(config, *machines):
    """Start a launcher for each machine, which is a list of commands. Return what each printed."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = ["--main_process_ip", "127.0.0.1", "--main_process_port", probe.getsockname()[1]]
    launcher = [sys.executable, "-m", "accelerate.commands.launch", "--config_file", EXAMPLES / "accelerate" / config]
    environment = os.environ | {"GLOO_SOCKET_IFNAME": "lo", "CUDA_VISIBLE_DEVICES": "", "OMP_NUM_THREADS": "1"}
    Path("watched.py").write_text(WATCHED.format(examples=str(EXAMPLES)))
    started = []
    for rank, own in enumerate(machines):
        command = [*launcher, *address, "--machine_rank", rank, "--mixed_precision", "no", "watched.py"]
        arguments = list(map(str, [*command, *own]))
        started.append(subprocess.Popen(arguments, env=environment, stdout=-1, stderr=subprocess.STDOUT, text=True))
    try:
        outputs = []
        for process in started:
            outputs.append(process.communicate(timeout=900)[0])
            assert process.returncode == 0, outputs[-1][-4000:]
            # One that is left aborts its process, though only now and then.
            threads = re.findall("Threads at exit: .*", outputs[-1])
            assert threads and "gloo" not in str(threads)
        return outputs
    finally:
        for process in started:
            process.terminate()


SHARED = (
    "--optim sgd --validation_file dev.jsonl --do_eval --total_train_batch_size 4 --per_device_train_batch_size 2 "
    "--per_device_eval_batch_size 2 --save_steps 2 --num_train_epochs 1 --gradient_checkpointing "
    "--eval_strategy steps --eval_steps 2 --load_best_model_at_end --train_file train.jsonl"
)
PARSER = "--treebank_repeats 4 --optim sgd --max_steps 5 --save_steps 2"
CORPUS = "run_corpus.py --model whole --shard_rows 7 parse train.jsonl"
LOOP = "train_without_trainer.py encoder animals.jsonl loop --parser parser --epochs 25 --learning_rate 0.01 --use_cpu"
ANIMALS = [{"text": "we ran", "text_pair": f"the {animal} chose cake"} for animal in ("cat", "dog")]


def write_all(rows):
    write_inputs(dropout=0.0)
    (parser := tiny.parser()).save_pretrained("whole")
    assert [bool(annotation.frames) for annotation in parser.parse(TEXTS)] == [True] * 7 + [False] * 13
    write_rows("train.jsonl", rows)
    write_rows("dev.jsonl", rows[:7])


def shared_run(kind, folder):
    return (
        f"{COMMANDS[kind]} {SHARED} --parser whole --learning_rate 0.2 --output_dir {folder} --cache_dir {folder}-disk"
    )


@pytest.fixture(scope="module")
def launched(tmp_path_factory):
    """The folder in which two processes of one machine ran each script."""
    with chdir(folder := tmp_path_factory.mktemp("ranks")):
        write_all(PAIRS)
        write_rows("animals.jsonl", [pair | {"label": label} for label, pair in enumerate(ANIMALS)] * 16)
        parser = f"{COMMANDS['parser']} {PARSER} --learning_rate 0.01 --output_dir"
        resumed = f"{parser} rest --resume_from_checkpoint parser-two/checkpoint-4"
        commands = [LOOP, f"{CORPUS} shards-two", shared_run("matcher", "two"), f"{parser} parser-two", resumed]
        (output,) = launch("several_gpus.yaml", commands)
        (folder / "output").write_text(output)
    return folder


@pytest.fixture
def on_one_machine(launched, monkeypatch):
    monkeypatch.chdir(launched)


def check_two_processes_end_where_one_does(kind, *folders):
    flags = f"{SHARED} --parser whole --learning_rate"
    start, one, two = train(kind, f"{flags} 0", "start"), train(kind, f"{flags} 0.2", "one"), weights("two")
    assert "| `world_size` | 2 |" in Path("two/README.md").read_text()
    for part in ("_branch.", ".bert.", "classifier."):
        moved = distance(start, one, part)
        assert moved > 1e-5 and distance(two, one, part) < moved / 100, part

    alone, shared = (json.loads(Path(folder, "eval_results.json").read_text()) for folder in ("one", "two"))
    # Had a row been repeated to fill a batch, the accuracy would be in eighths.
    assert 0 < shared["eval_accuracy"] == alone["eval_accuracy"] < 1
    for name in folders:
        with closing(sqlite3.connect(next(Path(f"{name}-disk").rglob("*.sqlite")))) as cache:
            assert cache.execute("SELECT count(*) FROM results").fetchone()[0] >= len(TEXTS)


def test_a_matcher_on_one_machine(on_one_machine):
    check_two_processes_end_where_one_does("matcher", "two")


def test_a_reader_on_two_machines(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_all(QUESTIONS)
    launch("several_machines.yaml", [shared_run("reader", "two")], [shared_run("reader", "other")])
    check_two_processes_end_where_one_does("reader", "two", "other")
    assert not [file for file in Path("other").rglob("*") if file.is_file() and "rng_state" not in file.name]


def test_two_processes_train_a_parser_as_one_does_and_resume(on_one_machine):
    """One batch has only the treebank's sentence, and so takes its frames from the teacher."""
    start = train("parser", f"{PARSER} --learning_rate 0", "parser-start")
    one, two = train("parser", f"{PARSER} --gradient_accumulation_steps 2", "parser-one"), weights("parser-two")
    for part in ("encoder.", "syntax_head.", "frame_head.", "element_head."):
        assert distance(two, one, part) < distance(start, one, part) / 100, part
    assert [path.name for path in Path("rest").glob("checkpoint-*")] == ["checkpoint-5"]
    assert distance(weights("rest"), two) == 0


def test_two_processes_parse_a_corpus_as_one_does(on_one_machine):
    assert "Process 2 of 2 wrote shards-two/part-00001.parquet" in Path("output").read_text()
    run_script(f"{CORPUS} shards-one")
    one, two = ({f.name: f.read_bytes() for f in Path().glob(f"shards-{name}/*.parquet")} for name in ("one", "two"))
    assert len(one) == 3 and two == one


def test_the_plain_loop(on_one_machine):
    assert Path("rank0").read_text() == Path("rank1").read_text()
    answers = load_pipeline("loop")(ANIMALS)
    assert [(answer["label"], answer["score"] > 0.9) for answer in answers] == [("LABEL_0", True), ("LABEL_1", True)]
    assert "| `learning_rate` | 0.01 |" in Path("loop/README.md").read_text()
    with pytest.raises(SystemExit, match="holds a finished model"):
        run_script(LOOP)
