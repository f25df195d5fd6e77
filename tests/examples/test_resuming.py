"""Running a script again into the same folder."""

import json
import shutil
from pathlib import Path

import pytest
import torch
from pytorch_optimizer import SOAP

from runs import PAIRS, SAMPLES, distance, run_script, train, weights, write_inputs, write_rows


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_inputs()


def cut_off(folder, after):
    """Leave what a run would have, had it been killed while it saved the checkpoint after this step."""
    for path in Path(folder).iterdir():
        if path.name == f"checkpoint-{after + 1}":
            (path / "trainer_state.json").write_text('{\n  "best_metric": null')
        elif path.name not in (f"checkpoint-{after}", "flag_digests.json"):
            shutil.rmtree(path) if path.is_dir() else path.unlink()


@pytest.mark.parametrize(
    ("kind", "flags", "after"),
    [
        ("matcher", "--per_device_train_batch_size 4", 4),
        ("matcher", "--per_device_train_batch_size 4 --lora_rank 1", 3),
        ("reader", "--per_device_train_batch_size 4", 4),
        ("parser", "--gradient_accumulation_steps 2", 4),
        ("parser", "--gradient_accumulation_steps 2 --soap", 4),
    ],
)
def test_a_resumed_run_takes_the_remaining_steps_to_the_same_weights(kind, flags, after, monkeypatch):
    """An epoch has three steps."""
    flags += " --max_steps 7 --save_steps 1"
    unbroken = train(kind, flags)
    cut_off("out", after)
    optimizer = SOAP if "--soap" in flags else torch.optim.AdamW
    steps, real_step = [], optimizer.step
    monkeypatch.setattr(optimizer, "step", lambda *given: steps.append(real_step(*given)))
    torch.testing.assert_close(train(kind, flags), unbroken, rtol=0, atol=0)
    assert len(steps) == 7 - after


def test_a_checkpoint_of_a_starting_model_that_has_since_changed_its_shape_is_refused():
    train("matcher", "--max_steps 1", "start")
    train("matcher", "--max_steps 1 --max_structures 0 --compare_syntax", "upgraded")
    tune = "run_glue_fmsr.py --model_name_or_path start --train_file pairs.jsonl --do_train --use_cpu --output_dir out"
    run_script(f"{tune} --max_steps 1")
    Path("start").rename("old")
    Path("upgraded").rename("start")
    with pytest.raises(SystemExit, match="does not fit the starting model"):
        run_script(f"{tune} --max_steps 2")
    run_script(f"{tune} --max_steps 2 --model_name_or_path old --resume_from_checkpoint out/checkpoint-1")
    assert json.loads(Path("out/trainer_state.json").read_text())["global_step"] == 2


def test_every_flag_that_changes_training_is_compared():
    train("matcher", "--max_steps 1")
    write_rows("other.jsonl", PAIRS[:8])
    changes = "max_grad_norm 2", "train_file other.jsonl", "lora_rank 1"
    for change in (*changes, 'lr_scheduler_kwargs {"a":1}', "dataloader_drop_last"):
        with pytest.raises(SystemExit, match=f"another --{change.split()[0]}"):
            train("matcher", f"--max_steps 2 --{change}")

    harmless = "--logging_steps 1 --save_steps 9 --run_name other --gradient_checkpointing --hub_token secret"
    train("matcher", f"--max_steps 2 {harmless} --do_eval --validation_file other.jsonl")
    assert json.loads(Path("out/trainer_state.json").read_text())["global_step"] == 2
    with pytest.raises(SystemExit, match="past step 1, where this run ends"):
        train("matcher", "--max_steps 1")


@pytest.mark.parametrize(
    ("kind", "flags", "file"),
    [
        ("matcher", "--do_eval --tune_threshold --validation_file", "pairs.jsonl"),
        ("parser", "--validation_files", "frames.jsonl"),
    ],
)
def test_validation_rows_are_compared_where_they_shape_the_model(kind, flags, file):
    rows = Path(file).read_text()
    Path("dev.jsonl").write_text(rows)
    train(kind, f"--max_steps 1 {flags} dev.jsonl")
    Path("dev.jsonl").write_text(rows * 2)
    with pytest.raises(SystemExit, match="another --validation_file"):
        train(kind, f"--max_steps 1 {flags} dev.jsonl")


@pytest.mark.parametrize("schedule", ["constant", "polynomial"])
def test_a_finished_run_takes_no_further_step(schedule, card):
    flags = f"--max_steps 1 --lr_scheduler_type {schedule}"
    first, results = train("matcher", flags), Path("out/train_results.json").read_text()
    assert distance(train("matcher", flags), first) == 0
    assert Path("out/train_results.json").read_text() == results
    assert [path.name for path in Path("out").glob("checkpoint-*")] == ["checkpoint-1"]
    assert "| `max_steps` | 1 |" in Path("out/README.md").read_text()


@pytest.mark.parametrize("kind", ["matcher", "parser"])
def test_a_finished_model_is_replaced_only_when_asked(kind):
    first = train(kind, "--max_steps 2")
    shutil.move("out/checkpoint-2", "elsewhere")
    for flags in ("--max_steps 1", "--max_steps 3 --resume_from_checkpoint elsewhere"):
        with pytest.raises(SystemExit, match="holds a finished model"):
            train(kind, flags)
    assert distance(weights("out"), first) == 0

    shutil.move("elsewhere", "out/checkpoint-2")
    assert distance(train(kind, "--max_steps 1 --seed 1 --overwrite_output_dir"), first) > 0
    assert [path.name for path in Path("out").glob("checkpoint-*")] == ["checkpoint-1"]


def test_a_reader_that_was_begun_with_the_maximum_does_not_go_on_with_another_pooling():
    flags = "--max_steps 2 --save_steps 1"
    unbroken = train("reader", f"{flags} --pooling max")
    cut_off("out", 1)
    record = Path("out/flag_digests.json")
    record.write_text(
        json.dumps({name: one for name, one in json.loads(record.read_text()).items() if name != "pooling"})
    )
    with pytest.raises(SystemExit, match="another --pooling"):
        train("reader", flags)
    assert distance(train("reader", f"{flags} --pooling max"), unbroken) == 0


def test_a_run_whose_record_lists_fewer_flags_resumes():
    flags = "--freeze_encoder --max_steps 2 --save_steps 1 --optim adamw_torch"
    unbroken = train("matcher", flags)
    cut_off("out", 1)
    shutil.copy(SAMPLES / "run-v1/flag_digests.json", "out")
    with pytest.raises(SystemExit, match="another --weight_decay"):
        train("matcher", f"{flags} --weight_decay 0.1")
    with pytest.raises(SystemExit, match="another --max_synthetic_pairs"):
        train("matcher", f"{flags} --max_synthetic_pairs 1")
    assert distance(train("matcher", flags), unbroken) == 0
