"""Both models follow transformers' conventions, installed and as remote code."""

import pytest
from transformers import pipeline

import conventions
import stranger
import tiny
from framesem import FMSRPipeline, FrameProcessor

TASKS = ["text-classification", "multiple-choice"]


@pytest.mark.parametrize("task", TASKS)
def test_installed(tiny_folders, task):
    conventions.check_all(tiny_folders[task], task, tiny.INPUTS[task])


def test_a_reader_that_encodes_each_option(tiny_parser, tmp_path):
    tiny.ssmrc("bert").save_pretrained(tmp_path)
    FrameProcessor(tiny.tokenizer(), tiny_parser).save_pretrained(tmp_path)
    conventions.check_all(tmp_path, "multiple-choice", tiny.QUESTIONS)


@pytest.mark.slow
def test_as_remote_code(tiny_folders, tmp_path):
    calls = [(tiny_folders[task], task, tiny.INPUTS[task]) for task in TASKS]
    assert stranger.run(stranger.check_conventions, calls, tmp_path) == TASKS


def test_a_pipeline_takes_a_model_and_a_processor_in_memory(tiny_parser):
    options = {"processor": FrameProcessor(tiny.tokenizer(), tiny_parser), "device": "cpu"}
    answer = pipeline("multiple-choice", tiny.ssmrc(), **options)
    assert len(answer(tiny.QUESTIONS[0])["scores"]) == 3
    match = pipeline("text-classification", tiny.fmsr(), pipeline_class=FMSRPipeline, **options)
    assert match(tiny.INPUTS["text-classification"][0]).keys() == {"label", "score"}
