"""Trainer's flags, and --freeze_encoder, do what they say or are refused."""

import json
import random
import warnings
from pathlib import Path

import pytest
import torch
from torch.nn.functional import cross_entropy
from transformers import AutoModel, TrainingArguments

import tiny
from framesem import load_pipeline, training
from framesem.training.parsing.trainer import batch_trainer
from runs import PAIRS, QUESTIONS, distance, train, write_inputs
from stranger import featurize


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_inputs(dropout=0.0)


def results():
    return json.loads(Path("out/all_results.json").read_text())


def test_a_redirected_run_draws_no_progress_bar(capfd):
    train("matcher", "--max_steps 2 --logging_steps 1")
    printed, errors = capfd.readouterr()
    assert "loss" in printed and "%|" not in errors


@pytest.mark.parametrize(("kind", "rows"), [("matcher", PAIRS), ("reader", QUESTIONS)])
def test_label_smoothing_is_shared_among_the_answers_that_exist(kind, rows):
    train(kind, "--label_smoothing_factor 0.2 --max_steps 1 --per_device_train_batch_size 10 --learning_rate 0")
    pipeline, losses = load_pipeline("out", device="cpu"), []
    for row in rows:
        alone = featurize(pipeline.processor, [{k: v for k, v in row.items() if k != "label"}], return_tensors="pt")
        losses.append(cross_entropy(pipeline.model(**alone).logits[0], torch.tensor(row["label"]), label_smoothing=0.2))
    assert results()["train_loss"] == pytest.approx(torch.stack(losses).mean().item(), abs=1e-5)


@pytest.mark.parametrize(
    ("kind", "changes"),
    [
        ("matcher", ["neftune_noise_alpha 5", "train_sampling_strategy group_by_length", "optim adafactor"]),
        ("parser", ["optim sgd", "adam_epsilon 1", "data_seed 1"]),
    ],
)
def test_a_flag_changes_the_weights(kind, changes):
    flags = "--max_steps 2 --save_strategy no --overwrite_output_dir"
    usual = train(kind, flags)
    for change in changes:
        assert distance(train(kind, f"{flags} --{change}"), usual) > 1e-3, change


@pytest.mark.parametrize(
    ("kind", "flags", "cause"),
    [
        ("matcher", "--label_smoothing_factor 0.1 --task_name stsb", "is for classes"),
        ("matcher", "--label_smoothing_factor 0.1 --learning_rate 1e30", "The loss is nan at step 2"),
        ("matcher", "--neftune_noise_alpha 5 --freeze_encoder", "needs an encoder that runs"),
        ("reader", "--neftune_noise_alpha 5 --without context", "needs an encoder that runs"),
        ("matcher", "--fast_encoder", "needs --freeze_encoder"),
        ("matcher", "--optim lomo", "install `lomo_optim`"),
        ("matcher", "--lr_scheduler_type cosine_with_min_lr", "lr_scheduler_kwargs"),
        ("matcher", "--dataloader_drop_last --per_device_train_batch_size 11", "no whole batch"),
        ("matcher", "--batch_eval_metrics", "all the logits at once"),
        ("parser", "--encoder_layers 0", "at least 1"),
        ("parser", "--optim lomo", "--optim lomo"),
        ("parser", "--label_smoothing_factor 0.1", "takes no --label_smoothing_factor"),
        ("parser", "--gradient_checkpointing", "takes no --gradient_checkpointing"),
        ("parser", "--eval_strategy epoch", "takes no --eval_strategy"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*output layer is new")
def test_what_cannot_work_ends_in_one_line(kind, flags, cause):
    with pytest.raises(SystemExit, match=f"^error: [^\n]*{cause}[^\n]*$"):
        train(kind, flags)


def test_dropping_the_last_batch_drops_no_answer():
    files = "--validation_file pairs.jsonl --test_file pairs.jsonl"
    train("matcher", f"--max_steps 1 --dataloader_drop_last --do_eval --do_predict {files}")
    assert len(Path("out/predict_results.txt").read_text().splitlines()) == 1 + len(PAIRS)
    assert results()["eval_loss"] == results()["predict_loss"]


def test_a_threshold_tuned_in_bf16_leaves_the_saved_weights_whole():
    saved = train("matcher", "--max_steps 1 --tune_threshold --bf16_full_eval --do_eval --validation_file pairs.jsonl")
    assert {weight.dtype for weight in saved.values()} == {torch.float32}


@pytest.mark.parametrize(
    ("kind", "architecture", "new"),
    [
        ("matcher", "roberta", "classifier.dense"),
        ("matcher", "distilbert", "pre_classifier"),
        ("reader", "deberta-v2", "pooler.dense"),
    ],
)
def test_a_frozen_encoders_new_layer_learns(kind, architecture, new):
    AutoModel.from_config(tiny.encoder_config(architecture)).save_pretrained("plain")
    tiny.tokenizer(architecture).save_pretrained("plain")
    flags = "--model_name_or_path plain --freeze_encoder --max_steps 1 --save_strategy no"
    before, after = train(kind, f"{flags} --learning_rate 0", "start"), train(kind, flags)
    in_encoder = [name for name in after if ".encoder." in name or ".backbone." in name]
    changed = {name.split(".", 2)[2] for name in in_encoder if not torch.equal(before[name], after[name])}
    assert changed == {f"{new}.weight", f"{new}.bias"}


def test_a_parsers_batch_varies_by_epoch_and_by_nothing_else():
    class Draws(list):
        def __getitem__(self, index):
            return random.random()

    class Remembering(torch.nn.Linear):
        def forward(self, batch):
            seen.append(batch)
            return {"loss": self.weight.sum()}

    seen = []
    for workers in (0, 1):
        loading = {"dataloader_num_workers": workers, "dataloader_persistent_workers": bool(workers)}
        arguments = TrainingArguments("out", num_train_epochs=2, save_strategy="no", use_cpu=True, **loading)
        batch_trainer(Remembering(1, 1), Draws(range(3)), arguments).train()
    assert seen[:6] == seen[6:] and len(set(seen)) == 6


@pytest.mark.skipif(torch.accelerator.is_available(), reason="It is about a machine with only a CPU.")
def test_a_cpu_is_not_warned_about_pinned_memory():
    arguments = TrainingArguments("out")
    training.spread_batch(arguments, None)
    with warnings.catch_warnings(action="error"):
        iter(torch.utils.data.DataLoader([0], pin_memory=arguments.dataloader_pin_memory))


def test_a_lone_process_uses_one_of_several_gpus(monkeypatch):
    """This guards our one reach into a private member of TrainingArguments."""
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    arguments = TrainingArguments("out")
    assert (arguments.n_gpu, arguments.train_batch_size) == (2, 16)
    training.spread_batch(arguments, None)
    assert (arguments.n_gpu, arguments.train_batch_size) == (1, 8)


@pytest.mark.parametrize(("split", "size"), [(False, 6), (True, 12)])
def test_a_total_batch_holds_however_it_is_dealt_out(split, size, monkeypatch):
    arguments = TrainingArguments("out", use_cpu=True, accelerator_config={"split_batches": split})
    monkeypatch.setattr(TrainingArguments, "world_size", 2)
    training.spread_batch(arguments, 24)
    assert (arguments.per_device_train_batch_size, arguments.gradient_accumulation_steps) == (size, 2)
