"""The fast path against torch, on tiny models."""

import onnx
import pytest
import torch
from huggingface_hub import cached_assets_path

import tiny
from framesem import InputError, load_pipeline
from framesem._caching.fingerprints import pipeline_fingerprint
from framesem._fast.onnx_encoder import OnnxEncoder, make_fast


@pytest.mark.parametrize("architecture", ["roberta", "distilbert"])
def test_a_grounded_matcher_stays_close_at_any_size(architecture):
    exact, fast = (tiny.fmsr(architecture, grounded=True) for _ in range(2))
    make_fast(fast, "fmsr.encoder")
    for pairs in (tiny.PAIRS, tiny.PAIRS[1:2]):
        inputs = tiny.processor(architecture)(pairs, return_tensors="pt")
        with torch.no_grad():
            wanted, found = (model.fmsr(**inputs).pooler_output for model in (exact, fast))
        assert 0 < (found - wanted).norm() < 0.1 * wanted.norm()


def test_two_products_fit_the_sixteen_bits_of_a_cpu_without_vnni():
    make_fast(model := tiny.fmsr("roberta", grounded=True), "fmsr.encoder")
    stored = onnx.load(cached_assets_path("framesem", "onnx") / f"{model.fmsr.encoder.key}.onnx").graph.initializer
    weights = [onnx.numpy_helper.to_array(one) for one in stored if one.data_type == onnx.TensorProto.INT8]
    assert 2 * 255 * max(abs(one.astype(int)).max() for one in weights) < 2**15


@pytest.mark.parametrize("task", ["text-classification", "multiple-choice", "frame-parsing"])
def test_each_pipeline_has_it(task, tiny_folders, tmp_path):
    exact, fast = (load_pipeline(tiny_folders[task], fast=fast) for fast in (False, True))
    parser = fast.model if task == "frame-parsing" else fast.processor.parser.network
    assert isinstance(parser.encoder, OnnxEncoder) and any(isinstance(m, OnnxEncoder) for m in fast.model.modules())
    key = {"text-classification": "label", "multiple-choice": "index", "frame-parsing": "sentences"}[task]
    assert [row[key] for row in fast(tiny.INPUTS[task])] == [row[key] for row in exact(tiny.INPUTS[task])]
    assert task == "frame-parsing" or pipeline_fingerprint(fast) != pipeline_fingerprint(exact)
    with pytest.raises(InputError, match="cannot be saved"):
        fast.save_pretrained(tmp_path)
