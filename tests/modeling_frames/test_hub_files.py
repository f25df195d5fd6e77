"""Only the Hub's own word means that there is no such file."""

import shutil

import pytest
from huggingface_hub import __version__, constants

from framesem import InputError, load_pipeline
from mock_hub import Repository
from modeling_frames.hub_files import fetch, load_tokenizer


def host(hub, files):
    hub.repositories["me/model"] = Repository(private=False)
    hub.repositories["me/model"].files().update(files)


def contents(folder):
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@pytest.mark.parametrize(
    ("fault", "cause"), [(429, "HTTP 429"), (503, "HTTP 503"), (403, "HTTP 403"), ("cut", "cannot be reached")]
)
def test_a_failure_is_not_a_missing_file(hub, fault, cause):
    host(hub, {"README.md": b"Mine."})
    hub.faults["README"] = fault
    cause, is_tried_again = f"is not in the cache, and .*{cause}", fault != 403
    if fault == "cut" and __version__.startswith("1."):
        # That client, which the oldest transformers needs, gives up at once.
        cause, is_tried_again = "failed .Server disconnected", False
    with pytest.raises(InputError, match=f"^Cannot load me/model .* README.md {cause}"):
        fetch("me/model", "README.md")
    assert (len(hub.requests) > 1) == is_tried_again, "what may pass is tried again"
    hub.faults.clear()
    assert fetch("me/model", "README.md").read_bytes() == b"Mine."


def test_offline_the_cache_tells_missing_from_unknown(hub):
    host(hub, {"README.md": b"Mine.", "NOTICE": b"Theirs."})
    card = fetch("me/model", "README.md")
    assert fetch("me/model", "LICENSE") is None
    hub.faults["."] = 503
    for options in ({}, {"local_files_only": True}):
        assert [fetch("me/model", name, **options) for name in ("README.md", "LICENSE")] == [card, None]
        with pytest.raises(InputError, match="NOTICE is not in the cache"):
            fetch("me/model", "NOTICE", **options)


@pytest.mark.parametrize("source", ["me/nothing", "./no/such/folder"])
def test_no_such_repository(hub, source):
    with pytest.raises(InputError, match="no such folder, and no such repository"):
        fetch(source, "config.json")


@pytest.mark.parametrize("name", ["tokenizer.json", "tokenizer_config.json"])
def test_a_tokenizer_is_never_made_of_defaults(hub, matcher, name):
    host(hub, contents(matcher) | {"tokenizer_config.json": b'{"tokenizer_class": "BertTokenizer"}'})
    hub.faults[f"/{name}"] = 503
    with pytest.raises(InputError, match=f"{name} is not in the cache"):
        load_tokenizer("me/model", trust_remote_code=False)


def test_an_export_is_whole_or_refused_whichever_file_is_withheld(hub, matcher, framesem, tmp_path, monkeypatch):
    framesem("export", matcher, "model")
    host(hub, files := contents(tmp_path / "model"))
    shutil.rmtree("model")
    for name in (name for name in files if not name.endswith((".py", ".txt", "handler.json"))):
        shutil.rmtree(constants.HF_HUB_CACHE, ignore_errors=True)
        hub.faults = {f"resolve/[^/]+/{name}$": 503}
        with pytest.raises(SystemExit, match="Cannot load me/model"):
            framesem("export", "me/model", "model")
    hub.faults = {}
    framesem("export", "me/model", "model")
    assert contents(tmp_path / "model")["README.md"] == files["README.md"]

    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    hub.requests.clear()
    assert load_pipeline("me/model")({"text": "we ran", "text_pair": "a dog"})["label"] and not hub.requests
