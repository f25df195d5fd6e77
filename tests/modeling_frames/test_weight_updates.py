import json
import os
import shutil

import pytest
import torch
from huggingface_hub import constants
from huggingface_hub.utils import _cache_assets
from safetensors.torch import load_file, save_file
from transformers import AutoConfig

import tiny
from framesem import FMSRForSequenceClassification, FrameParser, FrameProcessor, InputError
from framesem.models.loading import load_model, save_as_update
from framesem.training.common.adapters import add_adapters
from mock_hub import Repository
from modeling_frames.hub_files import UPDATE_NAME
from modeling_frames.weight_updates import Update, save_update


@pytest.fixture
def trained(tmp_path):
    """A model with a changed head, biases and adapters; the base that it started from; and its update."""
    model = tiny.fmsr()
    base = {name: weight.clone() for name, weight in model.state_dict().items() if name.startswith("fmsr.encoder")}
    adapted = add_adapters(model.fmsr.encoder, rank=2)
    for weight in model.parameters():
        if weight.requires_grad:
            weight.data += torch.randn_like(weight) * 0.02
    adapted.merge_and_unload()
    save_update(model, tmp_path, base=base, base_name="someone/encoder", rank=2)
    return model, base, tmp_path / UPDATE_NAME


def updated(path, config, base):
    return Update(path).load(FMSRForSequenceClassification, config, lambda: base, {})


@torch.no_grad()
def test_an_update_holds_only_the_changes_and_restores_the_model(trained):
    model, base, path = trained
    assert not [name for name, weight in load_file(path).items() if name in base and weight.ndim > 1]
    inputs = tiny.processor()(*tiny.PAIRS[0], return_tensors="pt")
    expected = model(**inputs).logits
    restored = updated(path, model.config, base)
    torch.testing.assert_close(restored(**inputs).logits, expected, atol=5e-3, rtol=0)


def test_a_change_of_higher_rank_is_stored_whole(trained, tmp_path):
    model, base, path = trained
    save_update(model, tmp_path, base=base, base_name="someone/encoder", rank=1)
    restored = updated(path, model.config, base)
    torch.testing.assert_close(restored.state_dict(), model.state_dict(), atol=2e-3, rtol=0)


def test_another_encoder_is_refused(trained):
    model, base, path = trained
    next(iter(base.values()))[5, 0] += 0.01
    with pytest.raises(InputError, match="other weights than those now found at someone/encoder"):
        updated(path, model.config, base)


def test_an_encoder_with_the_same_values_in_other_places_is_refused(trained):
    model, base, path = trained
    query, key = (next(name for name in base if name.endswith(f"{part}.weight")) for part in ("query", "key"))
    for other in {query: base[key], key: base[query]}, {query: base[query].flatten()}:
        with pytest.raises(InputError, match="other weights"):
            updated(path, model.config, base | other)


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


@pytest.fixture
def cached(trained, tmp_path, monkeypatch):
    """Loads the update over an encoder on the disk, and says whether that was read."""
    model, base, path = trained
    monkeypatch.setattr(_cache_assets, "HF_ASSETS_CACHE", str(tmp_path / "assets"))
    monkeypatch.chdir(tmp_path)
    expected = updated(path, model.config, base).state_dict()
    (tmp_path / "someone/encoder").mkdir(parents=True)
    save_file(base, "someone/encoder/model.safetensors")

    def reads_the_encoder(**hub_options):
        reads = []

        def read_base():
            reads.append(load_file("someone/encoder/model.safetensors"))
            return reads[0]

        loaded = Update(path).load(FMSRForSequenceClassification, model.config, read_base, hub_options)
        torch.testing.assert_close(loaded.state_dict(), expected, atol=0, rtol=0)
        # As training would. It must not reach the cache's file.
        for weight in loaded.parameters():
            weight.data += 1
        return bool(reads)

    return reads_the_encoder


def test_merged_weights_are_cached_until_the_encoder_changes(cached, trained, tmp_path):
    assert [cached(), cached(), cached(), cached(force_download=True)] == [True, False, False, True]
    os.utime("someone/encoder/model.safetensors", (1, 1))
    assert [cached(), cached()] == [True, False]
    assert len(list(tmp_path.glob("assets/**/*.safetensors"))) == 1
    save_file({name: weight + 1 for name, weight in trained[1].items()}, "someone/encoder/model.safetensors")
    with pytest.raises(InputError, match="other weights"):
        cached()


@pytest.mark.parametrize("damage", [lambda data: data[:-1] + bytes([data[-1] ^ 1]), lambda data: data[:40]])
def test_a_damaged_cache_is_written_again(cached, tmp_path, damage):
    cached()
    (file,) = tmp_path.glob("assets/**/*.safetensors")
    file.write_bytes(damage(file.read_bytes()))
    assert [cached(), cached()] == [True, False]


def test_an_update_loads_where_no_cache_can_be_written(cached, tmp_path):
    (tmp_path / "assets").touch()
    assert [cached(), cached()] == [True, True]


def test_an_update_is_pinned_to_the_commit_that_it_was_trained_on(hub, tmp_path, monkeypatch):
    def files_of(folder):
        return {file.name: file.read_bytes() for file in folder.iterdir()}

    tiny.save_classifier(encoder := tmp_path / "encoder")
    repository = hub.repositories["me/encoder"] = Repository(private=False)
    repository.commits["a" * 40], repository.branches["main"] = files_of(encoder), "a" * 40
    model = FMSRForSequenceClassification.from_backbone("me/encoder", max_structures=0)
    processor = FrameProcessor.from_backbone("me/encoder", parser=tiny.parser())
    save_as_update(model, processor, "me/encoder", update := tmp_path / "update")
    assert json.loads((update / "config.json").read_bytes())["base_revision"] == "a" * 40

    weights = {name: weight + 1 for name, weight in load_file(encoder / "model.safetensors").items()}
    save_file(weights, encoder / "model.safetensors")
    repository.commits["b" * 40], repository.branches["main"] = files_of(encoder), "b" * 40
    shutil.rmtree(constants.HF_HUB_CACHE)
    monkeypatch.setattr(FrameParser, "from_pretrained", lambda **_: tiny.parser())
    torch.testing.assert_close(load_model(update)[0].state_dict(), model.state_dict(), atol=2e-3, rtol=0)

    # Another program now fetches the owner's new commit. Ours still loads, and asks the Hub nothing.
    AutoConfig.from_pretrained("me/encoder")
    hub.requests.clear()
    torch.testing.assert_close(load_model(update)[0].state_dict(), model.state_dict(), atol=2e-3, rtol=0)
    assert not hub.requests
