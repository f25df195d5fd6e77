"""What users have saved keeps opening, with the same answers. A sample is never rewritten; a new version adds one."""

import json
import shutil
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file
from transformers import AutoTokenizer

import tiny
from frame_parsing.hub_parser import FrameParserModel
from framesem import (
    Annotation,
    FMSRConfig,
    FMSRForSequenceClassification,
    FrameParser,
    FrameProcessor,
    SSMRCForMultipleChoice,
    load_pipeline,
)
from modeling_frames.hub_files import UPDATE_NAME
from modeling_frames.weight_updates import Update

SAMPLES = Path(__file__).parents[2] / "samples"
EXPECTED = json.loads((SAMPLES / "answers-v1.json").read_text())


def test_a_parser_and_its_lexicon():
    def spans(annotation):
        return annotation.words, [
            (f.frame, f.target, [(e.role, e.spans) for e in f.elements]) for f in annotation.frames
        ]

    expected = Annotation.from_dict(EXPECTED["annotation"])
    assert spans(FrameParser.from_pretrained(SAMPLES / "fmsr-v1", device="cpu").parse(expected.text)) == spans(expected)


def test_a_parser_saved_before_events_has_none():
    assert FrameParser.from_pretrained(SAMPLES / "fmsr-v1", device="cpu").layers == ("frames", "syntax")


def test_a_parser_of_format_1_with_events_opens_and_is_saved_as_one_network(tmp_path):
    for part in ("fmsr-v1/frame_parser", "events-v1"):
        shutil.copytree(SAMPLES / part, tmp_path, dirs_exist_ok=True)
    expected = Annotation.from_dict(json.loads((tmp_path / "answer.json").read_text()))
    assert any(event.roleset and event.arguments for event in expected.events)
    assert event_spans(FrameParserModel.from_pretrained(tmp_path).parse(expected.text)) == event_spans(expected)
    migrated = FrameParser.from_pretrained(tmp_path, device="cpu")
    assert event_spans(migrated.parse(expected.text)) == event_spans(expected)

    migrated.save_pretrained(tmp_path / "again")
    assert [file.name for file in (tmp_path / "again").glob("*.safetensors")] == ["model.safetensors"]
    assert json.loads((tmp_path / "again/config.json").read_text())["format_version"] == 2
    again = FrameParser.from_pretrained(tmp_path / "again", device="cpu")
    assert again.parse(expected.text) == migrated.parse(expected.text)


def test_a_parser_of_format_2():
    """It is the parser of format 1, converted, so it has the same answers."""
    expected = Annotation.from_dict(json.loads((SAMPLES / "events-v1/answer.json").read_text()))
    found = FrameParser.from_pretrained(SAMPLES / "parser-v2", device="cpu").parse(expected.text)
    assert event_spans(found) == event_spans(expected)


def event_spans(annotation):
    return [(e.roleset, e.target, [(a.label, a.name, a.spans) for a in e.arguments]) for e in annotation.events]


@pytest.mark.parametrize("update", ["update-v1", "update-v2"])
@torch.no_grad()
def test_a_model_its_processor_and_an_update(update):
    pipeline = load_pipeline(SAMPLES / "fmsr-v1", device="cpu")
    inputs = pipeline.processor(*EXPECTED["pair"], return_tensors="pt")
    assert pipeline.model(**inputs).logits[0].tolist() == pytest.approx(EXPECTED["logits"], abs=1e-4)

    base = load_file(SAMPLES / "fmsr-v1/model.safetensors")
    config = FMSRConfig.from_pretrained(SAMPLES / update)
    updated = Update(SAMPLES / update / UPDATE_NAME).load(FMSRForSequenceClassification, config, lambda: base, {})
    assert updated(**inputs).logits[0].tolist() == pytest.approx(EXPECTED["updated_logits"], abs=1e-2)


@pytest.mark.parametrize("sample", ["ssmrc-v1", "ssmrc-v3"])
@torch.no_grad()
def test_a_reader(sample):
    """The tokenizer and the parser are those of the other sample. The two differ only in their pooling."""
    expected = json.loads((SAMPLES / sample / "answers.json").read_text())
    processor = FrameProcessor.from_pretrained(SAMPLES / "fmsr-v1", device="cpu")
    inputs = processor(**expected["inputs"], return_tensors="pt")
    logits = SSMRCForMultipleChoice.from_pretrained(SAMPLES / sample)(**inputs).logits
    assert logits[0].tolist() == pytest.approx(expected["logits"], abs=1e-4)


@torch.no_grad()
def test_a_reader_that_compares_events():
    """Its weights depend on the order of the matches, and on what each means."""
    expected = json.loads((SAMPLES / "ssmrc-v2/answers.json").read_text())
    processor = FrameProcessor(AutoTokenizer.from_pretrained(SAMPLES / "fmsr-v1"), tiny.parser(), events=True)
    passage, question, *choices = expected["texts"]
    inputs = processor(passage, question=question, choices=choices, return_tensors="pt")
    logits = SSMRCForMultipleChoice.from_pretrained(SAMPLES / "ssmrc-v2")(**inputs).logits
    assert logits[0].tolist() == pytest.approx(expected["logits"], abs=1e-4)


@torch.no_grad()
def test_a_matcher_that_compares_events():
    """Its weights depend on the order of the findings, and on what each means."""
    expected = json.loads((SAMPLES / "fmsr-events-v1/answers.json").read_text())
    processor = FrameProcessor(AutoTokenizer.from_pretrained(SAMPLES / "fmsr-v1"), tiny.parser(), events=True)
    inputs = processor(*map(Annotation.from_dict, expected["pair"]), return_tensors="pt")
    logits = FMSRForSequenceClassification.from_pretrained(SAMPLES / "fmsr-events-v1")(**inputs).logits
    assert logits[0].tolist() == pytest.approx(expected["logits"], abs=1e-4)


@torch.no_grad()
def test_a_matcher_that_compares_syntax():
    """The pair is that of the other sample, and this model leaves its events unread."""
    pair = json.loads((SAMPLES / "fmsr-events-v1/answers.json").read_text())["pair"]
    expected = json.loads((SAMPLES / "fmsr-v2/answers.json").read_text())
    processor = FrameProcessor(AutoTokenizer.from_pretrained(SAMPLES / "fmsr-v1"), tiny.parser(), events=True)
    inputs = processor(*map(Annotation.from_dict, pair), return_tensors="pt")
    logits = FMSRForSequenceClassification.from_pretrained(SAMPLES / "fmsr-v2")(**inputs).logits
    assert logits[0].tolist() == pytest.approx(expected["logits"], abs=1e-4)
