"""The example script and `framesem answer`, on tiny context modules and a task that can be learned in seconds."""

import json
import runpy
import shutil
import sys

import numpy as np
import pytest
import torch
from datasets import Dataset
from safetensors.torch import load_file
from transformers import TrainingArguments

import tiny
from framesem import FrameParser, FrameProcessor, SSMRCForMultipleChoice, load_pipeline, training
from framesem.cli.main import main
from framesem.models.loading import save_as_update
from framesem.scripts import parse_arguments
from framesem.training.common.runs import best_temperature
from processors.alignment.event_matches import MATCHES
from runs import EXAMPLES, NO_DROPOUT

SCRIPT = EXAMPLES / "run_mctest_ssmrc.py"
# The answer is always the dog.
ROWS = [
    {"passage": "they ran " * (i % 3), "question": "how?", "choices": choices, "label": choices.index("dog")}
    for i, choices in enumerate([["dog", "cat"], ["cake", "car", "dog"], ["man", "dog", "cat", "it"]] * 4)
]


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reading")
    tiny.save_classifier(folder / "bert", **NO_DROPOUT)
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
        ("bert", "--freeze_encoder --learning_rate 0.05 --max_steps 60", "backbone."),
        ("t5", "--freeze_encoder --freeze_decoder", "backbone."),
        ("t5", "--freeze_encoder --lora_rank 2 --pad_to_max_length", "backbone.encoder."),
        ("bert", "--frozen_layers 1 --gradient_checkpointing", "backbone.bert.encoder.layer.0"),
        ("t5", "--frozen_layers 1 --lora_rank 2 --no_context_dropout --calibrate", "backbone.encoder.block.0"),
        ("bert", "--lora_rank 2 --fusion mixed --pad_to_max_length", "backbone.bert.embeddings"),
    ],
)
def test_it_learns_and_the_command_gives_the_same_answers(run, backbone, flags, frozen, files, tmp_path, capsys):
    results = run(
        f"--model_name_or_path {backbone} --do_train --do_eval --do_predict --train_file rows.jsonl mc.tsv "
        "--validation_file rows.jsonl mc.tsv --test_file rows.jsonl --max_steps 30 --learning_rate 0.01 "
        f"--per_device_eval_batch_size 5 --save_strategy no {flags}"
    )
    assert results["eval_accuracy_rows.jsonl"] == results["predict_accuracy"] == 1
    assert (results["eval_accuracy_mc.tsv_one"], results["eval_accuracy_multiple"]) == (1, 0)
    # Wilson's interval for 15 of 16.
    interval = [results[f"eval_accuracy{end}"] for end in ("_low", "", "_high")]
    assert interval == pytest.approx([0.7167, 15 / 16, 0.9889], abs=1e-4)

    before, after = (load_file(path / "model.safetensors") for path in (files / backbone, tmp_path / "out"))
    names = [name for name in after if frozen in name]
    assert names and all(torch.equal(after[name], before[name.partition("backbone.")[2]]) for name in names)

    capsys.readouterr()
    main(["answer", "--model", str(tmp_path / "out"), "--file", "rows.jsonl", "--json"])
    answers = [json.loads(line)["index"] for line in capsys.readouterr().out.splitlines()]
    written = (tmp_path / "out/predict_results.txt").read_text().splitlines()[1:]
    assert answers == [int(line.split()[1]) for line in written] == [row["label"] for row in ROWS]


def test_a_lora_run_can_be_bundled(run, tmp_path, monkeypatch, tiny_parser):
    flags = "--freeze_encoder --lora_rank 2 --lettered --train_file rows.jsonl --do_train --learning_rate 0.01"
    run(f"--model_name_or_path t5 {flags}")
    trained = load_pipeline(tmp_path / "out", device="cpu")
    save_as_update(trained.model, trained.processor, "t5", tmp_path / "update", lora_rank=2)
    changed = [name for name in load_file(tmp_path / "update/update.safetensors") if "backbone" in name]
    assert changed and all(".decoder." in name and name.endswith((".up", ".down")) for name in changed)
    monkeypatch.setattr(FrameParser, "from_pretrained", lambda **_: tiny_parser)
    restored = load_pipeline(tmp_path / "update", device="cpu")
    assert restored.processor.lettered
    assert restored(tiny.QUESTIONS[0])["scores"] == pytest.approx(trained(tiny.QUESTIONS[0])["scores"], abs=5e-3)


def test_the_event_matches_learn_what_the_context_cannot_and_calibration_is_saved(run, tmp_path, tiny_parser):
    """The right option is the one that the passage names, but for one question in four."""
    tiny.with_events(tiny_parser).save_pretrained(tmp_path / "parser")
    nouns = ["dog", "cat", "cake", "car"]
    pairs = [(one, other) for one in nouns for other in nouns if one != other]
    rows = [
        {"passage": a, "question": "how?", "choices": [a, b], "label": int(i % 4 == 0)}
        for i, (a, b) in enumerate(pairs)
    ]
    (tmp_path / "named.json").write_text(json.dumps(rows))
    results = run(
        "--model_name_or_path t5 --freeze_encoder --freeze_decoder --without syntax frames --compare_events "
        f"--parser {tmp_path}/parser --train_file {tmp_path}/named.json --validation_file {tmp_path}/named.json "
        "--do_train --do_eval --calibrate --max_steps 30 --learning_rate 0.002 --save_strategy no"
    )
    pipeline = load_pipeline(tmp_path / "out", device="cpu")
    assert pipeline.model.ssmrc.event_branch.weight[MATCHES.index("mentioned")] > 0
    assert pipeline.processor.events and pipeline.model.config.temperature != 1
    scores = [answer["scores"][row["label"]] for answer, row in zip(pipeline(rows), rows, strict=True)]
    assert -torch.tensor(scores).log().mean().item() == pytest.approx(results["eval_loss"], abs=1e-3)


def test_the_temperature_makes_the_scores_as_often_right_as_they_say():
    """Three of four are right, so the odds must become 3. A third option only pads."""
    logits = np.array([[0, -2 * np.log(3), -100]] * 4)
    assert best_temperature(logits, np.array([0, 0, 0, 1])) == pytest.approx(2, abs=1e-3)


@pytest.mark.parametrize("reentrant", ["true", "false"])
def test_the_layers_above_the_frozen_ones_learn(run, reentrant, files, tmp_path):
    run(
        "--model_name_or_path bert --frozen_layers 1 --train_file rows.jsonl --do_train --max_steps 2 "
        f'--gradient_checkpointing --gradient_checkpointing_kwargs {{"use_reentrant":{reentrant}}}'
    )
    before, after = (load_file(path / "model.safetensors") for path in (files / "bert", tmp_path / "out"))
    name = "bert.encoder.layer.1.output.dense.weight"
    assert not torch.equal(after[f"ssmrc.backbone.{name}"], before[name])


@pytest.mark.parametrize("dropout", [True, False])
def test_the_context_modules_dropout_can_be_turned_off(files, tiny_parser_folder, dropout):
    start = {"model_name_or_path": str(files / "t5"), "parser": str(tiny_parser_folder), "context_dropout": dropout}
    reader = training.ReaderArguments(**start, definition_encoder="bundled")
    model, processor = training.load_ssmrc(reader, training.QuestionArguments())
    first, second = (model.train().ssmrc(**tiny.ask(processor, ROWS)).context for _ in range(2))
    assert torch.equal(first, second) != dropout


@pytest.fixture
def saved_reader(run, tmp_path, tiny_parser):
    """Saves a reader that compares events, or one that does not, under one name."""
    tiny.with_events(tiny_parser).save_pretrained(tmp_path / "parser")

    def save(compares):
        model = SSMRCForMultipleChoice.from_backbone("t5", definition_encoder="bundled", compare_events=compares)
        model.config.temperature = 2.0 if compares else 1.0
        model.save_pretrained(tmp_path / "start")
        parser = FrameParser.from_pretrained(tmp_path / "parser")
        FrameProcessor.from_backbone("t5", parser=parser, events=compares).save_pretrained(tmp_path / "start")
        return tmp_path / "start"

    return save


def test_a_parser_that_finds_no_events_costs_only_the_event_score(run, saved_reader, tmp_path, tiny_parser):
    pipeline = load_pipeline(saved_reader(True), device="cpu")
    expected = pipeline(ROWS[1])["scores"]  # The event score starts at zero.
    pipeline.processor.parser = tiny_parser
    with pytest.warns(UserWarning, match="event_matches"):
        assert pipeline(ROWS[1])["scores"] == pytest.approx(expected, abs=1e-5)

    run(f"--model_name_or_path {tmp_path}/start --train_file rows.jsonl --do_train --max_steps 1")
    trained = load_pipeline(tmp_path / "out", device="cpu")
    assert not trained.model.config.compare_events and not trained.processor.events


def test_a_new_model_takes_another_ones_variant_but_not_its_temperature(run, saved_reader, tmp_path):
    flags = f"--config_name {saved_reader(True)} --parser {tmp_path}/parser"
    run(f"--model_name_or_path t5 {flags} --train_file rows.jsonl --do_train --max_steps 1")
    config = json.loads((tmp_path / "out/config.json").read_text())
    assert (config["compare_events"], config["temperature"]) == (True, 1)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--calibrate", "needs validation questions"),
        ("--frozen_layers 1 --freeze_encoder", "not a frozen one"),
        ("--model_name_or_path bert --lettered", "--lettered needs an encoder-decoder"),
        ("--compare_events", "needs a parser that finds events"),
        ("--model_name_or_path bert --frozen_layers 1 --neftune_noise_alpha 5", "needs an encoder that runs"),
    ],
)
def test_flags_that_cannot_work(run, flags, message):
    with pytest.raises(SystemExit, match=message):
        run(f"--model_name_or_path t5 --train_file rows.jsonl --do_train {flags}")


def test_an_encoder_decoder_answers_untrained_and_low_scores_are_unsure(files, framesem, monkeypatch, tiny_parser):
    monkeypatch.setattr(FrameParser, "from_pretrained", lambda **_: tiny_parser)
    started = SSMRCForMultipleChoice.from_backbone(files / "t5", definition_encoder="bundled")
    expected = started(**tiny.ask(FrameProcessor.from_backbone(files / "t5", lettered=True), ROWS)).logits.exp().amax(1)
    least = (expected.min() + expected.max()).item() / 2
    command = ["answer", "--model", files / "t5", "--file", files / "rows.jsonl"]
    answers = list(map(json.loads, framesem(*command, "--json", "--min-score", least).splitlines()))
    assert [max(answer["scores"]) for answer in answers] == pytest.approx(expected.tolist(), abs=1e-4)
    assert [answer.get("unsure", False) for answer in answers] == (expected < least).tolist()
    assert f": {(expected < least).sum()} of 12" in framesem.stderr and "Accuracy of the others" in framesem.stderr
    assert framesem(*command, "--min-score", least).count("[unsure]") == (expected < least).sum()
    assert "unsure" not in framesem(*command, "--json") + framesem.stderr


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
