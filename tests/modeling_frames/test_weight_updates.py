import pytest
import torch
from safetensors.torch import load_file, save_file

import tiny
from framesem import FMSRForSequenceClassification, InputError
from framesem.training._common.adapters import add_adapters, merge_adapters
from modeling_frames.weight_updates import UPDATE_NAME, Update, save_update


@pytest.fixture
def trained(tmp_path):
    """A model with a changed head, biases and adapters; the base that it started from; and its update."""
    model = tiny.fmsr()
    base = {name: weight.clone() for name, weight in model.state_dict().items() if name.startswith("fmsr.encoder")}
    add_adapters(model.fmsr.encoder, rank=2)
    for weight in model.parameters():
        if weight.requires_grad:
            weight.data += torch.randn_like(weight) * 0.02
    merge_adapters(model)
    save_update(model, tmp_path, base=base, base_name="someone/encoder", rank=2)
    return model, base, tmp_path / UPDATE_NAME


@torch.no_grad()
def test_an_update_holds_only_the_changes_and_restores_the_model(trained):
    model, base, path = trained
    assert not [name for name, weight in load_file(path).items() if name in base and weight.ndim > 1]
    inputs = tiny.processor()(*tiny.PAIRS[0], return_tensors="pt")
    expected = model(**inputs).logits
    restored = Update(path).apply(FMSRForSequenceClassification, model.config, base)
    torch.testing.assert_close(restored(**inputs).logits, expected, atol=5e-3, rtol=0)


def test_a_change_of_higher_rank_is_stored_whole(trained, tmp_path):
    model, base, path = trained
    save_update(model, tmp_path, base=base, base_name="someone/encoder", rank=1)
    restored = Update(path).apply(FMSRForSequenceClassification, model.config, base)
    torch.testing.assert_close(restored.state_dict(), model.state_dict(), atol=2e-3, rtol=0)


def test_another_encoder_is_refused(trained):
    model, base, path = trained
    next(iter(base.values()))[5, 0] += 0.01
    with pytest.raises(InputError, match="other weights than those now found at someone/encoder"):
        Update(path).apply(FMSRForSequenceClassification, model.config, base)


def test_an_encoder_with_the_same_values_in_other_places_is_refused(trained):
    model, base, path = trained
    query, key = (next(name for name in base if name.endswith(f"{part}.weight")) for part in ("query", "key"))
    for other in {query: base[key], key: base[query]}, {query: base[query].flatten()}:
        with pytest.raises(InputError, match="other weights"):
            Update(path).apply(FMSRForSequenceClassification, model.config, base | other)


def test_damaged_newer_and_incomplete_files_are_refused(trained, tmp_path):
    _, _, path = trained
    path.write_bytes(path.read_bytes().replace(b'version\\": 2', b'version\\": 9'))
    with pytest.raises(InputError, match="format version 9"):
        Update(path)
    path.write_bytes(path.read_bytes()[:-10])
    with pytest.raises(InputError, match="Cannot read the weights"):
        Update(path)

    tiny.fmsr().save_pretrained(folder := tmp_path / "whole")
    weights = {name: weight.clone() for name, weight in load_file(folder / "model.safetensors").items()}
    del weights["classifier.bias"]
    save_file(weights, folder / "model.safetensors")
    with pytest.raises(InputError, match=r"classifier\.bias"):
        FMSRForSequenceClassification.from_pretrained(folder)
