"""Each way of installing gives a framesem that works outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
NOT_SOURCE = ".*", "__pycache__", "*.egg-info", "build", "dist", "runs", "venv"


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def contents(folder):
    files = (file for file in folder.rglob("*") if file.is_file() and "__pycache__" not in file.parts)
    return {file.relative_to(folder): file.read_bytes() for file in files}


@pytest.mark.slow
def test_a_wheel_an_sdist_and_a_git_url(tmp_path):
    shutil.copytree(ROOT, source := tmp_path / "source", ignore=shutil.ignore_patterns(*NOT_SOURCE))
    author = "-c", "user.name=framesem", "-c", "user.email=", "-c", "commit.gpgsign=false"
    for step in (["init"], ["add", "."], [*author, "commit", "-m", "A copy"]):
        run("git", *step, cwd=source)
    run(sys.executable, "-m", "build", "--no-isolation", "--sdist", "--wheel", "-o", tmp_path / "dist", source)

    for number, way in enumerate([*(tmp_path / "dist").iterdir(), f"git+{source.as_uri()}"]):
        site = tmp_path / f"site-{number}"
        run(
            sys.executable, "-m", "pip", "install", "--no-deps", "--no-build-isolation", "--no-compile", "-t", site, way
        )
        for package in (
            "frame_parsing",
            "framesem",
            "processors",
            *(folder.name for folder in ROOT.glob("modeling_*")),
        ):
            assert contents(site / package) == contents(ROOT / package), way
        assert (site / "model_cards/template.jinja").is_file() and (site / "model_cards/fmsr-nli.md").is_file()
        assert (site / "model_cards/terms.toml").is_file() and (site / "model_cards/Apache-2.0.txt").is_file()
        (metadata,) = site.glob("*.dist-info")
        assert "AND CC-BY-SA-4.0" in (metadata / "METADATA").read_text() and (metadata / "licenses/NOTICE").is_file()

    # The three are the same, file for file, so one can stand for them.
    outside = {"cwd": tmp_path / "dist", "env": os.environ | {"PYTHONPATH": str(site)}}
    assert run(sys.executable, "-c", "import framesem; print(framesem.__file__)", **outside).startswith(str(site))
    by_entry_point = "import spacy; print(spacy.blank('en').add_pipe('framesem').__module__)"
    assert run(sys.executable, "-c", by_entry_point, **outside).startswith("framesem.")
    answer = run(site / "bin/framesem", "match", "--json", "A man sings.", "Someone is making music.", **outside)
    assert (number, json.loads(answer)["label"]) == (2, "entailment")
