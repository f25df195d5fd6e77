"""The example script and `framesem answer`, on tiny context modules and a task that can be learned in seconds."""

import json
import runpy
import shutil
import sys
from pathlib import Path

import pytest
import torch
from datasets import Dataset
from safetensors.torch import load_file
from transformers import TrainingArguments

import tiny
from framesem import FrameParser, load_pipeline, training
from framesem._tasks.loading import save_as_update
from framesem.cli import main
from framesem.scripts import parse_arguments

EXAMPLES = Path(__file__).parents[2] / "examples"
SCRIPT = EXAMPLES / "run_mctest_ssmrc.py"
# The answer is always the dog.
ROWS = [
    {"passage": "they ran " * (i % 3), "question": "how?", "choices": choices, "label": choices.index("dog")}
    for i, choices in enumerate([["dog", "cat"], ["cake", "car", "dog"], ["man", "dog", "cat", "it"]] * 4)
]


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reading")
    tiny.save_classifier(folder / "bert")
    tiny.save_t5(folder / "t5")
    (folder / "rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in ROWS))
    questions = [f"{kind}: how?\tcat\tdog\tcar\tman" for kind in ("one", "one", "one", "multiple")]
    (folder / "mc.tsv").write_text("\t".join(["id", "by", "they ran", *questions]))
    (folder / "mc.ans").write_text("B\tB\tB\tA")
    return folder


@pytest.fixture
def run(files, tiny_parser_folder, tmp_path, monkeypatch):
    monkeypatch.chdir(files)

    def run(flags):
        common = f"--parser {tiny_parser_folder} --definition_encoder bundled --use_cpu --output_dir {tmp_path}/out"
        monkeypatch.setattr(sys, "argv", [str(SCRIPT), *common.split(), *flags.split()])
        runpy.run_path(str(SCRIPT), run_name="__main__")
        return json.loads((tmp_path / "out/all_results.json").read_text())

    return run


@pytest.mark.parametrize(
    ("backbone", "flags", "frozen"),
    [
        ("bert", "--fusion mixed --pad_to_max_length", None),
        ("bert", "--freeze_encoder", "backbone."),
        ("t5", "--freeze_encoder --pad_to_max_length", "backbone.encoder."),
        ("t5", "--freeze_encoder --freeze_decoder", "backbone."),
        ("t5", "--freeze_encoder --lora_rank 2", "backbone.encoder."),
        ("bert", "--lora_rank 2", "backbone.bert.embeddings"),
    ],
)
def test_it_learns_and_the_command_gives_the_same_answers(run, backbone, flags, frozen, files, tmp_path, capsys):
    results = run(
        f"--model_name_or_path {backbone} {flags} --do_train --do_eval --do_predict --train_file rows.jsonl mc.tsv "
        "--validation_file rows.jsonl mc.tsv --test_file rows.jsonl --max_steps 40 --learning_rate 0.01 "
        "--per_device_eval_batch_size 2 --save_strategy no"
    )
    assert results["eval_accuracy_rows.jsonl"] == results["predict_accuracy"] == 1
    assert (results["eval_accuracy_mc.tsv_one"], results["eval_accuracy_multiple"]) == (1, 0)
    # Wilson's interval for 15 of 16.
    interval = [results[f"eval_accuracy{end}"] for end in ("_low", "", "_high")]
    assert interval == pytest.approx([0.7167, 15 / 16, 0.9889], abs=1e-4)

    if frozen:
        before, after = (load_file(path / "model.safetensors") for path in (files / backbone, tmp_path / "out"))
        names = [name for name in after if frozen in name]
        assert names and all(torch.equal(after[name], before[name.partition("backbone.")[2]]) for name in names)

    capsys.readouterr()
    main(["answer", "--model", str(tmp_path / "out"), "--file", "rows.jsonl", "--json"])
    answers = [json.loads(line)["index"] for line in capsys.readouterr().out.splitlines()]
    written = (tmp_path / "out/predict_results.txt").read_text().splitlines()[1:]
    assert answers == [int(line.split()[1]) for line in written] == [row["label"] for row in ROWS]


def test_a_lora_run_can_be_bundled(run, tmp_path, monkeypatch, tiny_parser):
    run(
        "--model_name_or_path t5 --freeze_encoder --lora_rank 2 --train_file rows.jsonl --do_train --learning_rate 0.01"
    )
    trained = load_pipeline(tmp_path / "out", device="cpu")
    save_as_update(trained.model, trained.processor, "t5", tmp_path / "update", lora_rank=2)
    changed = [name for name in load_file(tmp_path / "update/update.safetensors") if "backbone" in name]
    assert changed and all(".decoder." in name and name.endswith((".up", ".down")) for name in changed)
    monkeypatch.setattr(FrameParser, "from_pretrained", lambda **_: tiny_parser)
    restored = load_pipeline(tmp_path / "update", device="cpu")
    assert restored(tiny.QUESTIONS[0])["scores"] == pytest.approx(trained(tiny.QUESTIONS[0])["scores"], abs=5e-3)


def test_a_data_set_in_the_hubs_layout(run, tmp_path):
    race = [{"article": "we ran", "question": "how?", "options": ["dog", "cat"], "answer": "B"}] * 3
    Dataset.from_list(race).to_parquet(tmp_path / "race/validation.parquet")
    assert run(f"--model_name_or_path t5 --dataset_name {tmp_path}/race --do_eval")["eval_samples"] == 3


def test_a_limit_is_for_each_file(run):
    results = run("--model_name_or_path t5 --validation_file rows.jsonl mc.tsv --max_eval_samples 3 --do_eval")
    assert results["eval_samples"] == 6


def test_corrected_answers_are_another_run(run, files, tmp_path):
    shutil.copy(files / "mc.tsv", tmp_path)
    flags = f"--model_name_or_path bert --train_file {tmp_path}/mc.tsv --do_train --max_steps 1"
    (tmp_path / "mc.ans").write_text("A A A A")
    run(flags)
    (tmp_path / "mc.ans").write_text("A A A B")
    with pytest.raises(SystemExit, match="another --train_file"):
        run(flags)


def test_a_question_that_overflows_the_window_is_named(run):
    with pytest.raises(SystemExit, match=r"rows\.jsonl, row 1: The question and its options take \d+ tokens"):
        run("--model_name_or_path t5 --validation_file rows.jsonl --do_eval --max_seq_length 8")


def test_the_papers_recipe(monkeypatch):
    monkeypatch.setattr(sys, "argv", ["", str(EXAMPLES / "recipes/ssmrc_paper_mctest.json")])
    _, data, arguments = parse_arguments(training.ReaderArguments, training.QuestionArguments, TrainingArguments)
    assert (data.total_train_batch_size, arguments.learning_rate, data.long_passages) == (8, 5e-5, "cut")


def test_answer_for_people(tmp_path, capsys):
    tiny.ssmrc().save_pretrained(tmp_path)
    tiny.processor().save_pretrained(tmp_path)
    command = ["answer", "--model", str(tmp_path), "--passage", "We ran. A dog chose cake.", "--question", "A dog?"]
    main([*command, "--choice", "cake", "--choice", "\x1b[2Jcar", "--explain"])
    printed = capsys.readouterr().out
    assert sorted(line[0] for line in printed.splitlines()[:2]) == [" ", "*"]
    assert "Evidence: A dog chose cake." in printed and "\x1b" not in printed
    with pytest.raises(SystemExit, match=r"The command line: .* two options"):
        main([*command, "--choice", "cake"])
    with pytest.raises(SystemExit, match="ssmrc model, not fmsr"):
        main(["match", "--model", str(tmp_path), "a", "b"])
