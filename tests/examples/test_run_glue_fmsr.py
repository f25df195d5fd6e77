"""The example script, run as users run it, on a tiny encoder and a task that can be learned in seconds."""

import html
import json
import runpy
import sys
from copy import deepcopy
from functools import partial

import numpy as np
import pytest
import torch
from datasets import ClassLabel, Dataset
from huggingface_hub import HfApi, ModelCard
from markdown_it import MarkdownIt
from safetensors.torch import load_file
from transformers import EvalPrediction, TrainingArguments

import tiny
from framesem import FrameParser, load_pipeline, training, write_annotations
from framesem.models.loading import save_as_update
from framesem.scripts import parse_arguments
from framesem.training.common.runs import best_threshold
from framesem.training.matching.data import TASK_LABELS
from framesem.training.matching.models import narrow_labels
from framesem.training.synthetic_pairs.phrases import Rewrite
from mock_hub import TOKEN
from runs import EXAMPLES, NO_DROPOUT, write_rows

SCRIPT = EXAMPLES / "run_glue_fmsr.py"
# The label is whether the second text has a dog.
ROWS = [
    {"sentence1": "they ran " * (index % 5), "sentence2": f"the {animal} chose cake", "label": label}
    for index in range(12)
    for animal, label in (("dog", "yes"), ("cat", "no"))
]


@pytest.fixture(scope="module")
def common(tiny_parser_folder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("glue")
    tiny.save_classifier(folder / "encoder", **NO_DROPOUT)
    (folder / "small.json").write_text('{"structure_size": 6, "dropout": 0}')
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
        "save_strategy": "no",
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


@pytest.mark.parametrize("kind", ["frames", "words"])
def test_synthetic_pairs_join_the_training_rows_alone(run, tmp_path, kind, monkeypatch):
    # The tiny parser is random, so a rule that finds something in any annotation stands for ours.
    rules = [lambda annotation: [Rewrite(annotation.text[::-1], False)]]
    monkeypatch.setattr("framesem.training.synthetic_pairs.rewrites.FROM_FRAMES", rules)
    results = run(synthetic_pairs=kind, max_synthetic_pairs=3, grounded=True, symmetric=True, lora_rank=2)
    assert (results["train_samples"], results["eval_samples"]) == (27, 24)
    match, texts = load_pipeline(tmp_path / "out"), ["they ran", "the dog chose cake"]
    assert match([[texts]]) == match([[texts[::-1]]])
    with pytest.raises(SystemExit, match="--synthetic_pairs_labels takes two of"):
        run("other", synthetic_pairs=kind, synthetic_pairs_labels=["yes", "never"])


def test_a_tuned_threshold_is_saved_with_the_model(run, tmp_path):
    always_yes = write_rows(tmp_path / "yes.jsonl", [row | {"label": "yes"} for row in ROWS])
    assert run(tune_threshold=True, validation_file=always_yes)["eval_accuracy"] == 1
    pairs = [{"text": row["sentence1"], "text_pair": row["sentence2"]} for row in ROWS]
    assert {answer["label"] for answer in load_pipeline(tmp_path / "out")(pairs)} == {"yes"}


@pytest.mark.parametrize(
    ("labels", "threshold"), [([0, 0, 1, 1], 2), ([0, 1, 1, 1], 0.5), ([0, 0, 0, 0], 7.5), ([1, 1, 1, 1], -0.5)]
)
def test_the_best_threshold(labels, threshold):
    assert best_threshold(np.array([[1, 1], [0, 1], [-1, 2], [0, 7]]), np.array(labels)) == threshold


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
    kept = {"freeze_encoder": True, "cache_dir": tmp_path / "cache"}
    first = run("first", **kept)
    trained = load_pipeline(tmp_path / "first", device="cpu")
    save_as_update(trained.model, trained.processor, str(common["model_name_or_path"]), tmp_path / "update")
    assert not [name for name in load_file(tmp_path / "update/update.safetensors") if "encoder" in name]
    with monkeypatch.context() as patched:
        patched.setattr(FrameParser, "from_pretrained", lambda **_: tiny_parser)
        pair = {"text": "they ran", "text_pair": "a dog"}
        assert load_pipeline(tmp_path / "update")(pair)["score"] == pytest.approx(trained(pair)["score"], abs=2e-3)

    monkeypatch.delattr(FrameParser, "parse_stream")
    monkeypatch.setattr(FrameParser, "_finish", lambda _, texts, *__: [] if not texts else pytest.fail("parsed again"))
    monkeypatch.setattr("framesem.training.common.frozen.save", lambda _: pytest.fail("encoded again"))
    assert run("second", **kept)["eval_loss"] == first["eval_loss"]


@pytest.mark.filterwarnings("ignore:.*output layer is new")
def test_cached_outputs_are_those_of_this_encoder_and_parser(run, tmp_path, tiny_parser):
    """A frozen run reads them. Without --freeze_encoder, and with a cache of its own, a run works everything out."""
    # A classifier with the task's labels would start with no weight on the frames.
    encoder = tiny.save_classifier(tmp_path / "other", num_labels=3)
    encoder.bert.pooler.dense.bias.data += 1
    encoder.save_pretrained(tmp_path / "other")
    parser = deepcopy(tiny_parser)
    parser.network.frame_head.frame.weight.data *= -1
    parser.save_pretrained(tmp_path / "parser")
    still, others = (
        {"learning_rate": 0, "cache_dir": tmp_path / "cache"},
        {"model_name_or_path": tmp_path / "other", "parser": tmp_path / "parser"},
    )
    first = run("first", freeze_encoder=True, **still)["eval_loss"]
    afresh = run("afresh", learning_rate=0, **others)["eval_loss"]
    assert run("cached", freeze_encoder=True, **still, **others)["eval_loss"] == pytest.approx(afresh, abs=1e-6)
    assert abs(afresh - first) > 1e-3


@pytest.mark.slow
def test_a_fast_encoder_reads_only_the_training_rows_and_is_not_saved(run, tmp_path):
    still = {"freeze_encoder": True, "learning_rate": 0}
    exact, fast = run("exact", **still), run("fast", fast_encoder=True, **still)
    assert fast["eval_loss"] == exact["eval_loss"]
    assert exact["train_loss"] != fast["train_loss"] == pytest.approx(exact["train_loss"], abs=0.01)
    torch.testing.assert_close(*(load_file(tmp_path / name / "model.safetensors") for name in ("exact", "fast")))


def test_annotations_from_files_replace_the_parser(run, tmp_path):
    """The frame is the only evidence here, since the encoder is left out."""
    tiny.parser().save_pretrained(tmp_path / "parser")
    run = partial(run, parser=tmp_path / "parser")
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
        "mnli": ["premise", "hypothesis"],
        "qqp": ["question1", "question2"],
    }
    for task in ("cola", "mnli", "qqp", "stsb"):
        names = TASK_LABELS[task]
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
                name: [f"the {word}" for word in ("man", "dog", "cat", "cake", "car", "home")]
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
        ("qqp", "eval_f1", "qqp"),
        ("stsb", "eval_spearmanr", "stsb"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*output layer is new")
def test_a_task_by_name(run, hub_folder, tmp_path, task, metric, answers):
    hub = {"dataset_name": hub_folder, "cache_dir": tmp_path / "cache", "train_file": None, "validation_file": None}
    results = run(task_name=task, do_predict=True, max_steps=60, per_device_train_batch_size=6, **hub)
    assert results[metric] == pytest.approx(1)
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
        ({"task_name": "snli"}, "row 1: Unknown label 'yes'"),
        ({"model_name_or_path": "./no/such/model"}, "Cannot load"),
        ({"warmup_ratio": 0.1}, "--warmup_ratio"),
        ({"validation_file": None}, "--do_eval needs"),
        ({"resume_from_checkpoint": "nowhere"}, "Cannot resume"),
        ({"baseline_dir": "nowhere"}, "not a finished run"),
    ],
)
def test_a_mistake_ends_in_one_line(run, settings, cause):
    with pytest.raises(SystemExit, match=f"^error: [^\n]*{cause}[^\n]*$"):
        run(**settings)


def test_lora_changes_only_what_its_adapters_reach(run, common, tmp_path):
    run("whole", lora_rank=1)
    before, after = (
        load_file(path / "model.safetensors") for path in (common["model_name_or_path"], tmp_path / "whole")
    )
    changes = {name: after[f"fmsr.encoder.{name}"] - weight for name, weight in before.items() if "bert" in name}
    ranks = {name: torch.linalg.matrix_rank(change, 1e-5) for name, change in changes.items() if change.ndim == 2}
    assert all(rank == ("embeddings" not in name) for name, rank in ranks.items())

    with pytest.raises(SystemExit, match="not frozen"):
        run("frozen", lora_rank=1, freeze_encoder=True)


def test_a_bad_loss_names_its_cause_and_is_never_saved(run, common, tmp_path):
    with pytest.raises(SystemExit, match=r"The loss is nan at step 2\. .* learning rate, which is 1e\+30"):
        run(learning_rate=1e30, max_steps=4, save_steps=1, save_strategy="steps")
    assert [folder.name for folder in tmp_path.glob("out/checkpoint-*")] == ["checkpoint-1"]

    encoder = tiny.save_classifier(tmp_path / "damaged")
    encoder.bert.pooler.dense.bias.data[0] = torch.nan
    encoder.save_pretrained(tmp_path / "damaged")
    with pytest.raises(SystemExit, match=r"at step 1\. The weight .*pooler\.dense\.bias was not finite before"):
        run("other", model_name_or_path=tmp_path / "damaged")


def test_the_card_comes_from_the_run_and_is_published(run, card, hub, tmp_path):
    labels = {"yes": "<b>yes</b> | [a](b)", "no": "no"}
    rows = write_rows(tmp_path / "*mine*.jsonl", [row | {"label": labels[row["label"]]} for row in ROWS])
    data = {"train_file": rows, "validation_file": rows, "max_steps": 60, "per_device_train_batch_size": 24}
    bare = run("bare", **data | {"max_structures": 0, "max_steps": 1})
    pushing = {
        "push_to_hub": True,
        "hub_model_id": "us/matcher",
        "hub_token": TOKEN,
        "save_steps": 60,
        "save_strategy": "steps",
    }
    ours = run(**data, **pushing, baseline_dir=tmp_path / "bare", license="mit")

    repository = hub.repositories["us/matcher"]
    assert len(repository.commits) == 2 and not [name for name in repository.files() if name.endswith((".bin", ".pt"))]
    assert not [name for name, content in repository.files().items() if TOKEN.encode() in content]
    assert not [name for name, content in repository.files().items() if str(tmp_path.parent).encode() in content]
    card = ModelCard(repository.files()["README.md"].decode())
    assert (card.data.pipeline_tag, card.data.license) == ("text-classification", "mit")
    assert (
        {row.metric_type: row.metric_value for row in card.data.eval_results}["accuracy"] == ours["eval_accuracy"] == 1
    )
    page = MarkdownIt("commonmark").enable("table").render(card.text)
    cells = ["*mine*.jsonl", "validation", "accuracy", "100.0", f"{100 * bare['eval_accuracy']:.1f}"]
    assert "\n".join(f"<td>{cell}</td>" for cell in cells) in page and bare["eval_accuracy"] < 1
    assert html.escape(labels["yes"]) in page and "<code>learning_rate</code></td>\n<td>0.01<" in page
    assert load_pipeline("us/matcher")({"text": "", "text_pair": "the dog chose cake"})["label"] == labels["yes"]


def test_a_card_names_its_base_model_and_scores_the_branch_switched_off(run, card, hub, common, tmp_path):
    HfApi().create_repo("them/encoder")
    hub.repositories["them/encoder"].files().update(
        {f.name: f.read_bytes() for f in common["model_name_or_path"].iterdir()}
    )
    run(model_name_or_path="them/encoder", validation_file=None, split_ratios=[3, 1, 0])
    card = ModelCard.load(tmp_path / "out/README.md")
    assert (card.data.base_model, card.data.datasets) == ("them/encoder", None)
    assert {(row.dataset_name, row.dataset_split) for row in card.data.eval_results} == {
        ("rows.jsonl", "validation of a new split")
    }
    assert training.DataArguments(task_name="SST-2").hub_source == ("nyu-mll/glue", "sst2")
    assert "| This model | The bare encoder |" in card.text and "switched off" in card.text


def test_a_missing_token_fails_before_training_and_a_failed_push_keeps_the_model(run, card, hub, tmp_path, monkeypatch):
    hub.faults["commit"] = 500
    with pytest.raises(SystemExit, match=r"The Hub failed.*`framesem publish` can send it later"):
        run(push_to_hub=True)
    assert load_pipeline(tmp_path / "out").model.config.id2label == {0: "no", 1: "yes"}
    hub.faults["auth-check"] = 403
    with pytest.raises(SystemExit, match="write access"):
        run("untrained", push_to_hub=True)
    monkeypatch.delenv("HF_TOKEN")
    with pytest.raises(SystemExit, match="hf auth login"):
        run("untrained", push_to_hub=True)
    assert not (tmp_path / "untrained").exists()


def test_a_new_split_keeps_the_rows_to_predict_and_is_part_of_the_run(run, tmp_path):
    new = write_rows(tmp_path / "new.jsonl", [{"sentence1": "they ran", "sentence2": "the dog"}] * 3)
    dev = write_rows(tmp_path / "dev.jsonl", ROWS[:8])
    flags = {"validation_file": dev, "test_file": new, "do_predict": True, "split_ratios": [3, 1, 0]}
    flags["save_strategy"] = "steps"
    with pytest.raises(SystemExit, match=r"new\.jsonl has no labels"):
        run(**flags | {"split_ratios": [8, 1, 1]})
    assert run(**flags)["eval_samples"] == (len(ROWS) + 8) // 4
    assert len((tmp_path / "out/predict_results.txt").read_text().splitlines()) == 1 + 3
    with pytest.raises(SystemExit, match="another --data_seed"):
        run(**flags, data_seed=7)
    write_rows(dev, ROWS[:4])
    with pytest.raises(SystemExit, match="another --split_ratios"):
        run(**flags)


def test_two_classes_start_from_one_label_of_a_classifier():
    model = tiny.fmsr(id2label={0: "contradiction", 1: "entailment", 2: "neutral"})
    inputs = tiny.processor()("a dog ran", "a cat", return_tensors="pt")
    (contradiction, entailment, neutral), *_ = model(**inputs).logits.tolist()
    narrow_labels(model, ["not_duplicate", "duplicate"], "entailment")
    assert model(**inputs).logits[0].tolist() == pytest.approx([(contradiction + neutral) / 2, entailment], abs=1e-5)
    with pytest.raises(ValueError, match="--start_label must be one of"):
        narrow_labels(model, ["not_duplicate", "duplicate"], "entailment")
