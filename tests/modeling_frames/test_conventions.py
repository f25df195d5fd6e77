"""Both models follow transformers' conventions, installed and as remote code."""

from functools import cache

import pytest
import torch
from transformers import AutoModelForSequenceClassification, TextClassificationPipeline, pipeline

import stranger
import tiny
from conventions import CHECKS, Saved
from framesem import FrameProcessor
from framesem.cli.main import main

TASKS = {"fmsr": "text-classification", "ssmrc-t5": "multiple-choice", "ssmrc-bert": "multiple-choice"}
pytestmark = pytest.mark.filterwarnings("ignore:Some texts were truncated")


@pytest.fixture(scope="module")
def exports(tiny_folders, tiny_parser, tmp_path_factory):
    """The arguments of `Saved` for each model."""
    folder = tmp_path_factory.mktemp("exports")
    tiny.ssmrc("bert").save_pretrained(folder / "ssmrc-bert")
    FrameProcessor(tiny.tokenizer(), tiny_parser).save_pretrained(folder / "ssmrc-bert")
    for name in ("fmsr", "ssmrc-t5"):
        main(["export", str(tiny_folders[TASKS[name]]), str(folder / name)])
    return {name: (folder / name, task, tiny.INPUTS[task]) for name, task in TASKS.items()}


@pytest.fixture(scope="module")
def installed(exports):
    return cache(lambda name: Saved(*exports[name]))


@pytest.fixture(scope="module")
def remote_failures(exports, tmp_path_factory):
    names = ["fmsr", "ssmrc-t5"]
    found = stranger.run(stranger.convention_failures, [exports[name] for name in names], tmp_path_factory.mktemp("hf"))
    return dict(zip(names, found, strict=True))


@pytest.mark.parametrize("convention", CHECKS)
@pytest.mark.parametrize("model", TASKS)
def test_installed(installed, model, convention):
    CHECKS[convention](installed(model))


@pytest.mark.parametrize("convention", CHECKS)
@pytest.mark.parametrize("model", ["fmsr", "ssmrc-t5"])
def test_without_our_packages(remote_failures, model, convention):
    assert not (failure := remote_failures[model][convention]), failure


def test_other_classifiers_keep_the_stock_pipeline(tmp_path):
    tiny.fmsr()
    tiny.save_classifier(tmp_path)
    assert type(pipeline("text-classification", str(tmp_path))) is TextClassificationPipeline
    with pytest.raises(ValueError, match="tokenizer="):
        pipeline("text-classification", AutoModelForSequenceClassification.from_pretrained(tmp_path))


def test_embeddings_stand_for_ids_where_the_branch_reads_words_in_both_orders(tiny_parser):
    model, processor = (
        tiny.fmsr(grounded=True, both_orders=True),
        FrameProcessor(tiny.tokenizer(), tiny.with_events(tiny_parser), events=True),
    )
    inputs = dict(processor(tiny.PAIRS, return_tensors="pt"))
    expected = model(**inputs).logits
    embeddings = model.get_input_embeddings()(inputs.pop("input_ids"))
    torch.testing.assert_close(model(**inputs, inputs_embeds=embeddings).logits, expected)


def test_a_bare_reader_still_chooses_the_evidence_of_a_long_passage(tiny_parser):
    model, processor = tiny.ssmrc(use_syntax=False, use_frames=False), FrameProcessor(tiny.tokenizer(), tiny_parser)
    question = {
        "passage": "We gave it up. " * 30 + "The man sold a car.",
        "question": "man?",
        "choices": ["car", "cat"],
    }
    expected = model(**tiny.ask(processor, [question])).logits.exp()[0].tolist()
    answer = pipeline("multiple-choice", model, processor=processor, device="cpu")(question)
    assert answer["truncated"] and answer["scores"] == pytest.approx(expected, abs=1e-5)
