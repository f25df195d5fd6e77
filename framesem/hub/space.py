"""Write the demo as a Gradio Space. framesem is not on PyPI, so the Space holds a copy of it."""

import shutil
from importlib.metadata import requires
from pathlib import Path

from huggingface_hub import SpaceCard, SpaceCardData

from framesem.hub.folders import write_repository
from framesem.hub.terms import package_files
from framesem.models.bundled import CARDS, bundled_names, is_bundled
from framesem.models.fingerprints import PACKAGES
from framesem.models.loading import kind_of

_GRADIO = "6.34.0"
_APP = """import os

from framesem.demo.page import build_page, launch
from framesem.jobs.choosing import choose_models, make_jobs

os.chdir(os.path.dirname(os.path.abspath(__file__)))
chosen = choose_models([{model!r}])
launch(build_page(make_jobs(chosen, only=chosen)))
"""


def write_space(model: str, folder: Path, repo_id: str) -> None:
    """Write a Space that has a tab for each job of this model, and no other task model's weights.

    A model in a folder is copied into the Space. One on the Hub is downloaded there.
    """
    kind_of(model)  # Refuses what the Space would refuse when it starts.
    if Path(model).is_dir() and not is_bundled(model):
        write_repository(model, folder / "model", "model")
        model = "model"
    for package in (*PACKAGES, CARDS.name):
        shutil.copytree(CARDS.parent / package, folder / package, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    for name in set(bundled_names()) - {"parser", model}:
        shutil.rmtree(folder / "framesem/bundled" / name)
    needed = (line for line in requires("framesem") or () if "extra ==" not in line)
    (folder / "requirements.txt").write_text("".join(f"{line}\n" for line in needed))
    for name, text in package_files(model).items():
        (folder / name).write_text(text, encoding="utf-8")
    (folder / "app.py").write_text(_APP.format(model=model), encoding="utf-8")
    data = SpaceCardData(
        title=repo_id.rpartition("/")[2], sdk="gradio", sdk_version=_GRADIO, python_version="3.12", app_file="app.py"
    )
    about = "The demo of framesem: who did what to whom. NOTICE has the terms of the bundled models."
    SpaceCard(f"---\n{data.to_yaml()}\n---\n\n{about}\n").save(folder / "README.md")
