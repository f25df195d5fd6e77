from pathlib import Path

import pytest
from datasets import Dataset
from transformers import default_data_collator

import tiny
from framesem import load_pipeline
from framesem.models.fingerprints import parser_fingerprint, pipeline_fingerprint
from framesem.training.common.disk_cache import DiskCache
from framesem.training.common.frozen import frozen_outputs


@pytest.mark.parametrize(
    ("name", "is_the_parsers"),
    [("bilstm.py", True), ("segmentation.py", True), ("pair_features.py", False), ("decisions.py", False)],
)
def test_a_change_to_the_code_makes_stored_answers_stale(name, is_the_parsers, matcher, monkeypatch):
    pipeline, read_text, read_bytes = load_pipeline(matcher), Path.read_text, Path.read_bytes
    before = pipeline_fingerprint(pipeline), parser_fingerprint(pipeline.processor.parser)
    monkeypatch.setattr(Path, "read_text", lambda path, **how: read_text(path, **how) + "#" * (path.name == name))
    monkeypatch.setattr(Path, "read_bytes", lambda path: read_bytes(path) + b"#" * (path.name == name))
    assert pipeline_fingerprint(pipeline) != before[0]
    assert (parser_fingerprint(pipeline.processor.parser) != before[1]) == is_the_parsers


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
