"""A run's folder, card and predictions say what was run, and its texts stay nowhere else."""

import csv
import json
import os
from pathlib import Path

import pytest
import torch
from datasets import Dataset
from huggingface_hub import ModelCard
from transformers import TrainingArguments

import tiny
from framesem import FrameParser, InputError, load_pipeline, training
from framesem.training.common.publishing import count_overlap
from runs import PAIRS, QUESTIONS, distance, small_lexicon, train, write_inputs, write_rows


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_inputs()


def predictions(folder="out"):
    with Path(folder, "predict_results.txt").open(newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def card_rows(folder="out"):
    lines = ModelCard.load(Path(folder, "README.md")).text.splitlines()
    return [line.strip("| ").split(" | ") for line in lines if line.startswith("| ")]


def test_minus_one_is_a_class_and_predictions_keep_their_ids():
    write_rows("pairs.jsonl", [row | {"label": index % 3 - 1} for index, row in enumerate(PAIRS)])
    Path("new.csv").write_text("ticket,text,text_pair,ID,mail\nT9,we ran,a dog,007,a@b.c\nT2,we ran,a cat,0,d@e.f\n")
    train("matcher", "--max_steps 1 --do_predict --test_file new.csv")
    assert list(json.loads(Path("out/config.json").read_text())["id2label"].values()) == ["-1", "0", "1"]
    assert json.loads(Path("out/train_results.json").read_text())["train_samples"] == len(PAIRS)
    assert list(predictions()[0]) == ["index", "prediction", "ticket", "ID"]
    assert [(row["ticket"], row["ID"]) for row in predictions()] == [("T9", "007"), ("T2", "0")]


def test_a_data_seed_of_zero_decides_the_split():
    def validation(**seeds):
        data = training.DataArguments(train_file="pairs.jsonl", split_ratios=[1, 1, 0])
        arguments = TrainingArguments("out", do_train=True, do_eval=True, use_cpu=True, **seeds)
        return training.load_task(data, training.ModelArguments(""), arguments).splits["validation"]

    assert validation(seed=1, data_seed=0) == validation(seed=2, data_seed=0) == validation(seed=0)
    assert validation(seed=1, data_seed=0) != validation(seed=1)


@pytest.mark.parametrize("name", ["max_seq_length", "max_train_samples", "max_predict_samples"])
def test_a_limit_of_zero_is_refused(name):
    with pytest.raises(InputError, match=f"--{name} must be at least 1"):
        training.DataArguments(**{name: 0})


def test_overwriting_a_parser_leaves_no_events_and_a_rate_of_zero_keeps_its_encoder(card):
    tiny.with_events(FrameParser.from_pretrained("parser")).save_pretrained("out")
    Path("out/predict_results.txt").touch()
    before = {name: w.clone() for name, w in FrameParser.from_pretrained("parser").network.state_dict().items()}
    flags = "--max_steps 1 --overwrite_output_dir --encoder_learning_rate 0 --validation_files frames.jsonl"
    after = train("parser", flags)
    assert not {"events.safetensors", "rolesets.json.gz", "predict_results.txt"} & {
        f.name for f in Path("out").iterdir()
    }
    assert distance(after, before, "encoder.") == 0 < distance(after, before, "frame_head.")
    assert {tuple(row[-2:]) for row in card_rows() if "target_f1" in row} == {("10", "10")}


def test_the_card_counts_rows_and_overlap_and_its_bare_encoder_has_no_branch(card, monkeypatch):
    tiny.with_events(tiny.parser(lexicon=small_lexicon())).save_pretrained("parser")
    fresh = [{"text": "they chose", "text_pair": "a cake", "label": label} for label in (0, 1, None)]
    write_rows("dev.jsonl", [*PAIRS[:4], *fresh])
    outputs, real = [], torch.nn.Linear.forward

    def remember(layer, features):
        if layer.out_features == 2:
            outputs.append(features)
        return real(layer, features)

    monkeypatch.setattr(torch.nn.Linear, "forward", remember)
    train("matcher", "--max_steps 1 --seed 0 --compare_events --do_eval --validation_file dev.jsonl")
    scored, bare = (features[:, tiny.encoder_config().hidden_size :] for features in outputs if len(features) == 6)
    assert scored[:, -1].any() and not bare.any()
    assert [row[-2:] for row in card_rows() if "accuracy" in row] == [["6", "4"]]
    assert ["`seed`", "0"] in card_rows() and ["`training_rows`", "10"] in card_rows()
    assert "were also training rows" in Path("out/README.md").read_text()
    assert load_pipeline("out").model.config.compare_events


def test_overlap_ignores_order_case_and_spacing():
    assert count_overlap([["B  b", "a"], ["a", "c"], ["a", "b b"]], [["a", "b b"], ["c", "d"]]) == 2


def test_a_readers_results_are_its_last_runs_alone(card):
    write_rows("new.jsonl", [{"question_id": f"q{index}"} | row for index, row in enumerate(QUESTIONS[:3])])
    train("reader", "--max_steps 1 --do_predict --test_file new.jsonl")
    assert [row["question_id"] for row in predictions()] == ["q0", "q1", "q2"]
    assert [row[-2:] for row in card_rows() if "accuracy" in row] == [["3", "3"]]
    train("reader", "--max_steps 1 --overwrite_output_dir")
    assert not list(Path("out").glob("predict_*")) and "predict" not in Path("out/all_results.json").read_text()


def test_texts_stay_with_a_stopped_run_and_nowhere_after_it_ends(tmp_path, monkeypatch):
    monkeypatch.setattr("datasets.config.HF_DATASETS_CACHE", tmp_path / "datasets")
    assets = Path(os.environ["HF_ASSETS_CACHE"])
    before = set(assets.rglob("*.sqlite"))
    Dataset.from_list(PAIRS).to_parquet("mine/validation.parquet")
    flags = "--dataset_name mine --do_eval --freeze_encoder --max_steps 1"
    with pytest.raises(SystemExit, match="needs an encoder that runs"):
        train("matcher", f"{flags} --neftune_noise_alpha 5")
    assert len(list(Path("out").rglob("*.sqlite"))) == 2
    train("matcher", flags)
    assert not list(Path("out").rglob("*.sqlite")) and set(assets.rglob("*.sqlite")) == before
    assert not list(tmp_path.rglob("*.arrow"))

    Dataset.from_list(PAIRS[:5]).to_parquet("mine/validation.parquet")
    with pytest.raises(SystemExit, match="another --dataset_name"):
        train("matcher", flags)
