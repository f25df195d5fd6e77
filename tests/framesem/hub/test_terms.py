"""Terms travel with the weights."""

import json
import runpy
import shutil
import sys
import tomllib
from pathlib import Path

import pytest
from huggingface_hub import ModelCard
from transformers import PreTrainedConfig, Trainer

import tiny
from framesem import FrameParser, InputError, load_pipeline
from framesem.hub.licenses import checked_license, derived_license, warn_if_non_commercial
from framesem.hub.terms import LICENSES, PARTS, SOURCES, in_brief, package_expression, package_files
from framesem.jobs.loader import Loader
from framesem.models import bundled
from framesem.models.loading import save_as_update
from mock_hub import Repository
from modeling_frames.hub_files import fetch

ROOT = Path(__file__).parents[3]


def words(path):
    return " ".join(Path(path).read_text(encoding="utf-8").split())


def test_the_package_states_the_terms_of_every_part():
    assert set(bundled.bundled_names()) <= set(PARTS)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    stored = {name: (ROOT / name).read_text(encoding="utf-8") for name in project["license-files"]}
    assert (project["license"], stored) == (package_expression(), package_files()), "run maintenance/write_terms.py"
    rows = (ROOT / "README.md").read_text(encoding="utf-8").splitlines()
    for name in bundled.bundled_names():
        (row,) = (row for row in rows if row.startswith("| [") and f"/{bundled.bundled_card(name).name})" in row)
        assert in_brief(name).partition(" (")[0].lower() in row.lower()


@pytest.mark.parametrize("name", PARTS)
def test_a_part_keeps_the_terms_of_its_sources(name):
    for source in PARTS[name]["sources"]:
        allowed = LICENSES[SOURCES[source]["license"]].get("binds")
        assert not allowed or set(allowed) & set(PARTS[name]["licenses"]), source


def test_the_notices_that_microsoft_asks_for():
    notice = words(ROOT / "NOTICE")
    for data in ("MRPC", "MCTest"):
        assert f"this is not {data}. The framesem authors changed that data into trained weights on 20" in notice
    assert 'THE SOFTWARE COMES "AS IS"' in notice and "MUST PASS THIS LIMITATION OF LIABILITY ON" in notice


@pytest.fixture
def qqp(tiny_parser, tmp_path, monkeypatch):
    """A tiny model stands in for the bundled fmsr-qqp."""
    from framesem import FMSRForSequenceClassification, FrameProcessor

    tiny.save_classifier(encoder := tmp_path / "encoder")
    options = {"definition_encoder": "bundled", "structure_size": 6, "id2label": {0: "no", 1: "yes"}}
    model = FMSRForSequenceClassification.from_backbone(encoder, **options)
    processor = FrameProcessor.from_backbone(encoder, parser=tiny_parser)
    save_as_update(model, processor, str(encoder), tmp_path / "bundled/fmsr-qqp")
    monkeypatch.setattr(bundled, "BUNDLED", tmp_path / "bundled")
    monkeypatch.setattr(FrameParser, "from_pretrained", lambda *_, **__: tiny_parser)
    monkeypatch.chdir(tmp_path)


def fine_tune(monkeypatch, start, folder, *flags):
    rows = ({"text": "we ran", "text_pair": "a dog", "label": label} for label in ("no", "yes"))
    Path("rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    usual = ["--train_file", "rows.jsonl", "--do_train", "--max_steps", "1", "--use_cpu"]
    script = str(ROOT / "examples/run_glue_fmsr.py")
    monkeypatch.setattr(sys, "argv", [script, "--model_name_or_path", start, "--output_dir", folder, *usual, *flags])
    runpy.run_path(script, run_name="__main__")


def assert_non_commercial(folder):
    card = ModelCard.load(f"{folder}/README.md").data
    assert (card.license, card.license_link) == ("other", "LICENSE")
    for file in ("README.md", "LICENSE", "NOTICE"):
        text = words(f"{folder}/{file}")
        assert "for non-commercial use only" in text and "CC BY-SA 4.0" in text
    assert "this is not MRPC" in words(f"{folder}/NOTICE") and "MCTest" not in words(f"{folder}/NOTICE")


def test_terms_last_through_export_training_and_saving(qqp, framesem, monkeypatch, caplog):
    framesem("export", "fmsr-qqp", "exported")
    assert "fmsr-qqp is for non-commercial use only" in caplog.text
    fine_tune(monkeypatch, "exported", "trained")
    load_pipeline("trained").save_pretrained("saved")
    framesem("export", "saved", "again")
    for folder in ("exported", "trained", "again"):
        assert_non_commercial(folder)
        assert ("changed it again" in words(f"{folder}/NOTICE")) == (folder != "exported")

    # As the first release exported it, with nothing but its card to say what it is.
    shutil.copytree("exported", "old", ignore=shutil.ignore_patterns("LICENSE", "NOTICE"))
    config = json.loads(Path("old/config.json").read_text())
    del config["derived_from"]
    Path("old/config.json").write_text(json.dumps(config))
    monkeypatch.setattr(Trainer, "train", None)
    for start in ("fmsr-qqp", "exported", "trained", "saved", "old"):
        with pytest.raises(SystemExit, match=f"{start} has the terms of fmsr-qqp: for non-commercial .* under mit"):
            fine_tune(monkeypatch, start, "refused", "--license", "MIT")


def test_an_export_of_the_withdrawn_fmsr_snli_opens_with_its_terms(matcher, framesem):
    with pytest.raises(InputError, match=r"no longer bundled\. Use fmsr-nli"):
        load_pipeline("fmsr-snli")
    shutil.copytree(matcher, "fmsr-snli")
    config = Path("fmsr-snli/config.json")
    config.write_text(json.dumps(json.loads(config.read_text()) | {"derived_from": "fmsr-snli"}))
    framesem("export", "fmsr-snli", "again")
    assert ModelCard.load("again/README.md").data.license == "cc-by-sa-4.0"
    assert "fmsr-snli" in words("again/LICENSE") and "Samuel R. Bowman" in words("again/NOTICE")
    assert "fmsr-snli" not in words(ROOT / "NOTICE")


def test_a_users_own_files_are_kept(matcher, framesem):
    framesem("export", matcher, "first")
    assert "non-commercial" not in words("first/LICENSE") and "FrameNet" in words("first/NOTICE")
    Path("first/LICENSE").write_bytes(b"Mine.\r\n")
    Path("first/NOTICE").unlink()
    framesem("export", "first", "second")
    assert Path("second/LICENSE").read_bytes() == b"Mine.\r\n" and "FrameNet" in words("second/NOTICE")


@pytest.mark.parametrize(
    ("stated", "origin", "chosen", "expected"),
    [
        ("apache-2.0", None, "mit", "mit"),
        ("other", None, "mit", "mit"),
        ("apache-2.0", None, "other", "other"),
        ("cc-by-nc-4.0", None, "other", "cc-by-nc-4.0"),
        ("cc-by-nc-4.0", None, "mit", None),
        ("a-licence-of-next-year", None, "other", "a-licence-of-next-year"),
        ("mit", "fmsr-snli", "other", "cc-by-sa-4.0"),
        ("other", "parser", "cc-by-sa-4.0", "cc-by-sa-4.0"),
        ("other", "parser", "apache-2.0", None),
        ("other", "ssmrc-mctest", "cc-by-nc-4.0", None),
    ],
)
def test_the_licence_of_a_derived_model(stated, origin, chosen, expected, tmp_path):
    (tmp_path / "README.md").write_text(f"---\nlicense: {stated}\n---\n", encoding="utf-8-sig", newline="\r\n")
    arguments = str(tmp_path), PreTrainedConfig(derived_from=origin), chosen
    if expected:
        assert derived_license(*arguments) == expected
    else:
        with pytest.raises(InputError, match=f"keeps those terms, and cannot be under {chosen}"):
            derived_license(*arguments)


def test_a_card_that_cannot_be_fetched_is_reported(hub, caplog):
    hub.faults["README"] = 403
    assert derived_license("them/encoder", PreTrainedConfig(), "mit") == "mit"
    assert "The licence of them/encoder is unknown" in caplog.text


def test_a_licence_id_is_not_checked_against_a_list_of_ours():
    assert [checked_license(name) for name in ("Apache-2.0", "open-mdw", "openrail++")] == [
        "apache-2.0",
        "open-mdw",
        "openrail++",
    ]
    with pytest.raises(InputError, match="--license Apache 2 is not a Hub licence id"):
        checked_license("Apache 2")


def test_the_notice_of_a_non_commercial_model(matcher, tmp_path, monkeypatch, caplog):
    def notice(name):
        caplog.clear()
        warn_if_non_commercial(name)
        return "".join(caplog.messages)

    assert notice("ssmrc-mctest").startswith("ssmrc-mctest is for non-commercial research only")
    assert not any(map(notice, ("parser", "fmsr-nli", str(matcher))))
    monkeypatch.chdir(tmp_path)
    Path("mine").mkdir()
    Path("mine/README.md").write_text("---\nlicense: cc-by-nc-4.0\n---\n")
    assert notice("mine") == "mine is for non-commercial use only (cc-by-nc-4.0)."
    Path("mine/config.json").write_text('{"derived_from": "fmsr-qqp"}')
    assert notice("mine").startswith("mine, made from fmsr-qqp, is for non-commercial use only")


def test_the_terms_of_a_cached_model_are_read_without_the_hub(hub, caplog):
    files = dict.fromkeys(["config.json", "model.safetensors", "tokenizer.json"], b"{}")
    files["README.md"] = b"---\nlicense: cc-by-nc-4.0\n---\n"
    hub.repositories["me/model"] = Repository(private=False)
    hub.repositories["me/model"].files().update(files)
    for name in files:
        fetch("me/model", name)
    hub.requests.clear()
    Loader().model("me/model", "embedder", object)
    assert "me/model is for non-commercial use only" in caplog.text and not hub.requests


@pytest.mark.slow
def test_the_bundled_parser_is_marked(bundled_parser):
    assert bundled_parser.network.config.to_dict()["derived_from"] == "parser"
