"""Stored answers are reused by the same model, and by no model that could answer otherwise."""

import shutil
from pathlib import Path

import pytest
from datasets import Dataset
from transformers import default_data_collator

import tiny
from framesem import load_pipeline
from framesem.models.fingerprints import parser_fingerprint, pipeline_fingerprint
from framesem.training.common.disk_cache import DiskCache
from framesem.training.common.frozen import frozen_outputs


def fingerprints(pipeline):
    return pipeline_fingerprint(pipeline), parser_fingerprint(pipeline.processor.parser)


def test_a_copy_has_the_same_fingerprints_and_use_does_not_change_them(matcher, tmp_path):
    pipeline = load_pipeline(matcher)
    before = fingerprints(pipeline)
    pipeline(tiny.INPUTS["text-classification"])
    assert before == fingerprints(pipeline) == fingerprints(load_pipeline(shutil.copytree(matcher, tmp_path / "copy")))


def nudge(module):
    next(module.parameters()).data += 0.1


@pytest.mark.parametrize(
    ("change", "changes_the_parser"),
    [
        pytest.param(lambda p: nudge(p.model.classifier), False, id="weights"),
        pytest.param(lambda p: p.model.half(), False, id="precision"),
        pytest.param(lambda p: p.model.config.id2label.update({0: "other"}), False, id="labels"),
        pytest.param(lambda p: p.tokenizer.add_tokens(["horse"]), False, id="vocabulary"),
        pytest.param(lambda p: setattr(p.processor, "max_length", 20), False, id="length"),
        pytest.param(lambda p: nudge(p.processor.parser.network), True, id="parser's weights"),
        pytest.param(
            lambda p: p.processor.parser.network.config.update({"element_threshold": 0.9}), True, id="threshold"
        ),
    ],
)
def test_whatever_changes_the_answers_changes_the_fingerprint(change, changes_the_parser, matcher):
    before = fingerprints(pipeline := load_pipeline(matcher))
    change(pipeline)
    assert [old != new for old, new in zip(before, fingerprints(pipeline), strict=True)] == [True, changes_the_parser]


@pytest.mark.parametrize(("name", "changes_the_parser"), [("bilstm.py", True), ("pair_features.py", False)])
def test_a_change_to_the_code_changes_the_fingerprint(name, changes_the_parser, matcher, monkeypatch):
    before = fingerprints(pipeline := load_pipeline(matcher))
    read_text, read_bytes = Path.read_text, Path.read_bytes
    monkeypatch.setattr(Path, "read_text", lambda path, **how: read_text(path, **how) + "#" * (path.name == name))
    monkeypatch.setattr(Path, "read_bytes", lambda path: read_bytes(path) + b"#" * (path.name == name))
    assert [old != new for old, new in zip(before, fingerprints(pipeline), strict=True)] == [True, changes_the_parser]


def test_frozen_outputs_are_redone_for_other_settings_and_other_code(tmp_path, monkeypatch):
    encoder, runs, read_bytes = tiny.fmsr().fmsr.encoder, [], Path.read_bytes
    rows = Dataset.from_dict({"input_ids": [[2, 4, 3]], "attention_mask": [[1, 1, 1]]})

    def run(batch):
        runs.append(batch)
        return [{"context": context} for context in encoder(**batch).logits]

    def count():
        how = {"device": encoder.device, "mixed_precision": "no", "batch_size": 1}
        frozen_outputs(rows, encoder, run, default_data_collator, DiskCache(str(tmp_path)), **how)
        return len(runs)

    assert (count(), count()) == (1, 1)
    encoder.config.chunk_size_feed_forward = 1
    assert count() == 2
    monkeypatch.setattr(Path, "read_bytes", lambda path: read_bytes(path) + b"#" * (path.name == "context_ssmrc.py"))
    assert count() == 3
