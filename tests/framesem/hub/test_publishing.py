"""Publishing with the real client, to a mock of the Hub."""

import json
import re
import shutil

import pytest
import torch
from huggingface_hub import ModelCard, SpaceCard
from huggingface_hub.errors import HfHubHTTPError

import stranger
import tiny
from framesem import FrameParser, load_pipeline
from framesem.cli.main import main
from framesem.hub.space import write_space
from framesem.models.examples import QUESTIONS, TEXTS
from mock_hub import TOKEN

MATCH = "text-classification"


def publish(*arguments):
    main(["publish", *map(str, arguments)])


def rounded(outputs):
    return json.loads(json.dumps(outputs), parse_float=lambda number: pytest.approx(float(number), abs=1e-4))


@pytest.mark.slow
@torch.no_grad()
def test_a_stranger_loads_pushes_again_and_works_offline(hub, tiny_folders, tiny_parser, tmp_path):
    calls, originals = [], []
    for task, folder in tiny_folders.items():
        publish(folder, task)
        repository = hub.repositories[f"me/{task}"]
        assert len(repository.commits) == 2, "one commit after the empty one"
        calls.append((f"me/{task}", repository.commit_id("main"), task, tiny.INPUTS[task]))
        originals.append(load_pipeline(folder, device="cpu"))
        # Only the pinned revision still works.
        repository.commits["f" * 40], repository.branches["main"] = {}, "f" * 40

    copies = stranger.run(stranger.load_and_push_again, calls, tmp_path)
    for found, original, (*_, rows) in zip(copies, originals, calls, strict=True):
        assert found == rounded([stranger.outputs(original.model, original.processor, rows)] * 3)

    tiny_parser.push_to_hub("me/pushed-by-itself")
    calls.append(("me/pushed-by-itself", None, *calls[0][2:]))
    originals.append(originals[0])
    online = stranger.run(stranger.answer, calls, tmp_path)
    hub.requests.clear()
    assert stranger.run(stranger.answer, calls, tmp_path, HF_HUB_OFFLINE=1) == online
    assert online == rounded([original(rows) for original, (*_, rows) in zip(originals, calls, strict=True)])
    assert not hub.requests


@pytest.mark.slow
def test_the_cards_snippet_runs_and_gives_the_widgets_output(hub, tiny_folders, tmp_path):
    cards = []
    for task, folder in tiny_folders.items():
        publish(folder, f"us/{task}")
        cards.append(ModelCard(hub.repositories[f"us/{task}"].files()["README.md"].decode()))
    snippets = [re.findall(r"```python\n(.*?)```", card.text, re.DOTALL) for card in cards]
    parsed, matched, answered = stranger.run(stranger.execute, snippets, tmp_path)
    assert cards[1].data.widget[0]["output"][0] == pytest.approx(matched, abs=1e-3)
    assert [card.data.get("widget") for card in cards[::2]] == [None, None], "the Hub could not show them"
    assert parsed == rounded(load_pipeline(tiny_folders["frame-parsing"])(TEXTS[0]))
    assert answered == rounded(load_pipeline(tiny_folders["multiple-choice"])(QUESTIONS[0]))


def test_only_the_model_is_sent_and_the_users_card_is_kept(hub, tiny_folders, tmp_path, capsys):
    main(["export", str(tiny_folders[MATCH]), str(folder := tmp_path / "run")])
    complete = {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}
    assert {"README.md", "handler.py", "requirements.txt", "frame_parser/model.safetensors"} < complete
    for name in ("training_args.bin", "checkpoint-1/optimizer.pt", "secrets.csv"):
        (folder / name).parent.mkdir(exist_ok=True)
        torch.save(TOKEN, folder / name)
    card = (folder / "README.md").read_text() + "\nMy own words.\n"
    (folder / "README.md").write_text(card)

    publish(folder, "me/model", "--dry-run")
    assert not hub.requests
    assert {line.split()[1] for line in capsys.readouterr().out.splitlines()[1:-1]} == complete
    publish(folder, "model", "--private", "--revision", "trial")
    repository = hub.repositories["me/model"]
    assert (repository.private, repository.files("main"), set(repository.files("trial"))) == (True, {}, complete)
    assert repository.files("trial")["README.md"].decode() == card.replace('repo = "run"', 'repo = "me/model"') != card


def test_private_is_refused_for_a_public_repository(hub, tiny_parser_folder):
    publish(tiny_parser_folder, "me/open")
    with pytest.raises(SystemExit, match="me/open exists and is public"):
        publish(tiny_parser_folder, "me/open", "--private")
    assert len(hub.repositories["me/open"].commits) == 2


@pytest.mark.parametrize(
    ("step", "fault", "cause"),
    [
        ("repos/create", 403, "write access"),
        ("commit", 401, "does not accept the token"),
        ("preupload", 429, "too many requests"),
        ("validate-yaml", "page", "The Hub failed"),
        ("PUT", 500, "The Hub failed"),
        ("commit", "cut", "connection to the Hub failed"),
    ],
)
def test_a_failure_is_explained_and_loses_nothing(hub, step, fault, cause, tiny_parser_folder, capfd):
    before = {file: file.read_bytes() for file in tiny_parser_folder.iterdir()}
    hub.faults[step] = fault
    with pytest.raises(SystemExit, match=f"^error: Cannot publish to me/parser. [^\n]*{cause}[^\n]*$") as stop:
        publish(tiny_parser_folder, "me/parser")
    assert TOKEN not in str(stop.value) + "".join(capfd.readouterr())
    assert not any(repository.files() for repository in hub.repositories.values())
    assert {file: file.read_bytes() for file in tiny_parser_folder.iterdir()} == before

    hub.faults.clear()
    publish(tiny_parser_folder, "me/parser")
    assert FrameParser.from_pretrained("me/parser").parse("They chose cake.").frames


@pytest.mark.parametrize(
    ("token", "repo_id", "cause"),
    [("", "me/model", "hf auth login"), ("hf_é", "me/model", "odd character"), (TOKEN, "a/b/c", "OWNER/NAME")],
)
def test_what_is_refused_before_anything_is_sent(hub, token, repo_id, cause, tiny_parser_folder, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", token)
    with pytest.raises(SystemExit, match=cause):
        publish(tiny_parser_folder, repo_id)
    assert not hub.requests


def test_a_damaged_model_leaves_no_repository(hub, tiny_folders, tmp_path):
    shutil.copytree(tiny_folders[MATCH], folder := tmp_path / "copy")
    (folder / "frame_parser/lexicon.json.gz").unlink()
    with pytest.raises(SystemExit, match=r"lacks lexicon\.json\.gz"):
        publish(folder, "me/model")
    assert not hub.repositories


def test_our_commands_never_run_a_repositorys_code(hub, tiny_folders, capsys):
    for task, folder in tiny_folders.items():
        publish(folder, task)
        files = hub.repositories[f"me/{task}"].files()
        files |= {name: b"raise SystemExit('The code ran.')" for name in files if name.endswith(".py")}
    capsys.readouterr()
    main(["parse", "--json", "--model", "me/frame-parsing", "They chose cake."])
    main(["match", "--json", "--model", f"me/{MATCH}", "They chose cake.", "We ran."])
    question = ["--passage", "we", "--question", "how", "--choice", "a", "--choice", "the"]
    main(["answer", "--json", "--model", "me/multiple-choice", *question])
    parsed, matched, answered = map(json.loads, capsys.readouterr().out.splitlines())
    assert parsed["frames"] and matched["label"] in ("no", "maybe", "yes") and answered["answer"] in ("a", "the")
    assert not [request for request in hub.requests if request.endswith(".py")]


def test_a_refused_push_while_saving_keeps_the_saved_model(hub, tmp_path):
    hub.faults["repos/create"] = 403
    with pytest.raises(HfHubHTTPError):
        tiny.fmsr().save_pretrained(tmp_path, push_to_hub=True)
    assert (tmp_path / "model.safetensors").exists() and (tmp_path / "modeling_fmsr.py").exists()


def test_a_space_holds_the_demo_and_the_model(hub, tiny_folders, tmp_path):
    tiny.save_classifier(tmp_path)
    with pytest.raises(SystemExit, match="bert model, not one of framesem"):
        publish(tmp_path, "me/demo", "--space")
    publish(tiny_folders[MATCH], "me/demo", "--space")
    files = hub.repositories["me/demo"].files()
    card = SpaceCard(files["README.md"].decode()).data
    assert (card.sdk, card.app_file in files, "model/model.safetensors" in files) == ("gradio", True, True)
    assert b"transformers>=" in files["requirements.txt"] and b"FrameNet" in files["NOTICE"]
    assert not [name for name in files if name.endswith(".pyc")]
    assert "POST /api/spaces/me/demo/commit/main" in hub.requests


@pytest.mark.parametrize("model", ["parser", "fmsr-nli", "ssmrc-mctest"])
def test_a_space_holds_no_weights_that_it_does_not_run(model, tmp_path):
    write_space(model, tmp_path, "me/demo")
    assert {file.parent.name for file in tmp_path.rglob("update.safetensors")} == {"parser", model}
    assert ("non-commercial" in (tmp_path / "LICENSE").read_text()) == (model == "ssmrc-mctest")


def test_a_space_without_a_paid_plan(hub, tiny_parser_folder):
    hub.faults["repos/create"] = 402
    with pytest.raises(SystemExit, match=r"needs a paid plan.*Gradio Space.*framesem demo.*HTTP 402"):
        publish(tiny_parser_folder, "me/demo", "--space")


def test_a_card_from_windows_gets_its_new_name(tiny_parser_folder, framesem, tmp_path):
    framesem("export", tiny_parser_folder, "old")
    card = (tmp_path / "old/README.md").read_bytes().replace(b"\n", b"\r\n") + "Café\r\n".encode("cp1252")
    (tmp_path / "old/README.md").write_bytes(card)
    framesem("export", "old", "new")
    assert (tmp_path / "new/README.md").read_bytes() == card.replace(b'repo = "old"', b'repo = "new"') != card
