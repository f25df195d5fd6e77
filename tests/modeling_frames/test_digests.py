"""A changed byte in weights that we bundled or exported is refused, with the file's name."""

import hashlib
import re
import shutil
from pathlib import Path

import pytest
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file

import tiny
from frame_parsing.lexicon import definitions
from framesem import InputError, load_pipeline
from modeling_frames.digests import check_digest, seal
from modeling_frames.hub_files import UPDATE_NAME
from modeling_frames.weight_updates import Update

ROOT = Path(__file__).parents[2]
SEALED = ROOT / "tests/samples/sealed-v1.safetensors"


def changed(content, position=-3):
    content = bytearray(content)
    content[position] ^= 1
    return bytes(content)


@pytest.mark.parametrize("file", sorted(ROOT.glob("frame*/bundled/**/*.safetensors")), ids=lambda f: f.parent.name)
def test_a_bundled_file_has_its_digest(file):
    stated = Path(f"{file}.sha256")
    expected = f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {file.name}\n"
    assert stated.exists() and stated.read_text() == expected, "run maintenance/write_digests.py"


def test_damaged_bundled_weights(tmp_path, monkeypatch):
    shutil.copytree(definitions.BUNDLED, tmp_path, dirs_exist_ok=True)
    monkeypatch.setattr(definitions, "BUNDLED", tmp_path)
    update = tmp_path / "parser" / UPDATE_NAME
    loaders = {update: lambda: Update(update), tmp_path / definitions.DEFINITIONS_NAME: definitions.definition_table}
    for file, load in loaders.items():
        load()
        file.write_bytes(changed(file.read_bytes()))
        with pytest.raises(InputError, match=f"{re.escape(str(file))} is damaged"):
            load()


@pytest.mark.parametrize("task", tiny.INPUTS)
def test_damaged_exported_weights(task, tiny_folders, framesem):
    framesem("export", tiny_folders[task], "model")
    files = list(Path("model").rglob("*.safetensors"))
    assert files and load_pipeline("model")
    for file in files:
        whole = file.read_bytes()
        file.write_bytes(changed(whole))
        with pytest.raises(InputError, match=f"{file} is damaged"):
            load_pipeline("model")
        file.write_bytes(whole)


@pytest.mark.parametrize("revision", ["main", "trial"])
def test_damaged_published_weights(hub, matcher, framesem, revision):
    framesem("publish", matcher, "me/model", "--revision", revision)
    files = hub.repositories["me/model"].files(revision)
    files["model.safetensors"] = changed(files["model.safetensors"])
    with pytest.raises(InputError, match=r"me--model.*/model\.safetensors is damaged"):
        load_pipeline("me/model", revision=revision)


@torch.no_grad()
def test_weights_saved_over_an_export_open(matcher, framesem):
    framesem("export", matcher, "model")
    pipeline = load_pipeline("model", device="cpu")
    pipeline.model.classifier.bias.fill_(7)
    pipeline.save_pretrained("model")
    assert load_pipeline("model").model.classifier.bias.tolist() == [7, 7]


def test_no_changed_byte_of_a_sealed_file_changes_what_is_read(tmp_path):
    whole, file = SEALED.read_bytes(), tmp_path / "model.safetensors"
    check_digest(SEALED)
    unnoticed = []
    for position in range(len(whole)):
        file.write_bytes(changed(whole, position))
        try:
            check_digest(file)
            assert load_file(file)["weight"].tolist() == [1, 2, 3]
            unnoticed.append(position)
        except (InputError, SafetensorError):
            pass
    assert bytes(whole[position] for position in unnoticed) == b"framesem_sha256_v1", "only the seal's own name"


def test_sealing_keeps_the_metadata_and_can_be_repeated(tmp_path):
    seal(file := Path(shutil.copy(SEALED, tmp_path)))
    assert file.read_bytes() == SEALED.read_bytes() and list(tmp_path.iterdir()) == [file]
    with safe_open(file, "pt") as opened:
        assert opened.metadata()["format"] == "pt"
