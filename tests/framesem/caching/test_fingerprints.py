from pathlib import Path

import pytest

from framesem import load_pipeline
from framesem._caching.fingerprints import parser_fingerprint, pipeline_fingerprint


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
