"""A cache that is damaged or cannot be written changes no result, and `framesem cache` clears every one."""

import os
import random
import sys
from pathlib import Path

import pytest
import torch
from huggingface_hub import constants
from huggingface_hub.utils import _cache_assets

import tiny
from frame_parsing.lexicon.definitions import encode_definitions
from framesem.models import onnx_encoder
from framesem.models.stored_results import cached_results, digest


@pytest.fixture
def assets(tmp_path, monkeypatch):
    for module in (constants, _cache_assets):
        monkeypatch.setattr(module, "HF_ASSETS_CACHE", str(tmp_path / "assets"))
    return tmp_path / "assets"


@pytest.fixture(scope="module")
def graph():
    return onnx_encoder._export(tiny.fmsr().fmsr.encoder)


@pytest.fixture
def fast_states(graph, monkeypatch):
    """Runs an encoder on the fast path. The conversion is slow, so its result is shared."""
    monkeypatch.setattr(onnx_encoder, "_export", lambda _: graph)
    inputs = {"input_ids": torch.tensor([[2, 5, 6, 3]]), "attention_mask": torch.ones(1, 4)}
    return lambda: onnx_encoder.OnnxEncoder(tiny.fmsr().fmsr.encoder)(**inputs).last_hidden_state


@pytest.fixture
def definition_vectors(tmp_path):
    tiny.save_classifier(tmp_path / "encoder")
    return lambda: encode_definitions(["a dog ran", "we chose cake"], str(tmp_path / "encoder")).clone()


@pytest.mark.parametrize("maker", ["fast_states", "definition_vectors"])
def test_damaged_tensors_are_made_again(maker, assets, request):
    compute = request.getfixturevalue(maker)
    expected = compute()
    (file,) = assets.rglob("*.safetensors")
    whole = file.read_bytes()
    changed = whole[:-60] + bytes(byte ^ 64 for byte in whole[-60:])
    for damaged in (changed, changed.replace(b"framesem_sha", b"framesem_SHA"), whole[:50], b""):
        file.write_bytes(damaged)
        assert torch.equal(compute(), expected) and file.stat().st_size == len(whole)
        assert file.read_bytes()[-60:] == whole[-60:]


@pytest.mark.parametrize("maker", ["fast_states", "definition_vectors"])
def test_tensors_are_computed_where_no_cache_can_be_written(maker, assets, request):
    compute = request.getfixturevalue(maker)
    assets.touch()
    found = compute()
    assets.unlink()
    assert torch.equal(found, compute())


def test_damaged_results_count_as_missing(tmp_path):
    path, rng = tmp_path / "results.sqlite", random.Random(0)
    results = {digest(number): rng.randbytes(100) for number in range(100)}
    with cached_results(path) as stored:
        stored.update(results.items())
    whole = path.read_bytes()
    for start in (0, 30, *range(4096, len(whole), 4096), *rng.sample(range(len(whole)), 10)):
        path.write_bytes(whole[:start] + rng.randbytes(40) + whole[start + 40 :])
        with cached_results(path) as stored:
            stored.update([(key, value) for key, value in results.items() if key not in stored])
            assert {key: stored[key] for key in results} == results


def test_results_that_cannot_be_written_are_read_and_added_to(tmp_path):
    with cached_results(path := tmp_path / "results.sqlite") as stored:
        stored.update([("old", b"1")])
    before = path.read_bytes()
    # Permissions would not stop root.
    path.with_suffix(".lock").unlink(missing_ok=True)
    path.with_suffix(".lock").mkdir()
    with cached_results(path) as stored:
        stored.update([("new", b"2")])
        assert (stored["old"], stored["new"]) == (b"1", b"2")
    assert path.read_bytes() == before


@pytest.mark.parametrize(("given", "expected"), [(None, "1"), ("0", "0")])
def test_telemetry_is_off_before_onnx_runtime_is_imported(given, expected, assets, fast_states, monkeypatch):
    monkeypatch.setattr(os, "environ", {"ORT_DISABLE_TELEMETRY": given} if given else {})
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(ModuleNotFoundError):
        fast_states()
    assert os.environ["ORT_DISABLE_TELEMETRY"] == expected


def test_the_command_lists_and_clears_our_caches_alone(assets, framesem):
    files = "framesem/merged/default/a", "framesem/annotations/default/b", "other-library/c"
    own = "mine/framesem/outputs/default/d", "mine/framesem/outputs/e.py"
    for file in (*(assets / name for name in files), *map(Path, own)):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(bytes(500_000))
    listed = framesem("cache")
    assert (
        f"0.5 MB  {assets / 'framesem/annotations/default'}  your training texts" in listed
        and "In all: 1.0 MB" in listed
    )
    assert "Deleted 1.0 MB" in framesem("cache", "--clear")
    assert "Deleted 0.5 MB" in framesem("cache", "--clear", "--cache-dir", "mine")
    assert sorted(file.name for file in Path().rglob("*") if file.is_file()) == ["c", "e.py"]
    with pytest.raises(SystemExit, match="There is no folder mien"):
        framesem("cache", "--clear", "--cache-dir", "mien")
