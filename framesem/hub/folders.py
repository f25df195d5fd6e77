"""Write a model as a complete repository: weights, code, processor, parser, card, terms and handler."""

import json
import shutil
import tempfile
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

from framesem.checking.labels import is_checker
from framesem.checking.loading import load_checker
from framesem.hub.cards import Facts, rename_in_card, write_card, write_terms
from framesem.hub.licenses import exported_license
from framesem.hub.upload import Repository
from framesem.models.bundled import bundled_card, is_bundled
from framesem.models.kinds import request_form
from framesem.models.loading import load_pipeline, stored_config
from modeling_frames.digests import seal
from modeling_frames.hub_files import fetch, quiet_loading
from modeling_frames.writing import write_text

_HANDLER = Path(__file__).parents[1] / "hub/handler.py"
_OLDEST_TORCH = "2.11"
_NOTHING_REQUIRED = """\
# An Inference Endpoint installs this file over its server's own packages, which transformers 5 would break.
# So what the model needs is in handler-requirements.txt, which handler.py installs apart from them.
"""


def write_repository(name: str, folder: Path, known_as: str, lexicon: str | None = None) -> None:
    """Write a model as a complete repository, whose card calls it `known_as`.

    The model is loaded and saved again. That proves it whole, and leaves behind checkpoints, pickles and data.
    """
    # A checker is only one step of its job, so it gets no handler, and no card but its own.
    is_whole_job = not is_checker(stored_config(name))
    pipeline = load_pipeline(name, device="cpu", lexicon=lexicon) if is_whole_job else load_checker(name, device="cpu")
    facts = Facts(known_as, license=exported_license(name, pipeline.model.config), is_bundled=is_bundled(name))
    with quiet_loading():
        pipeline.save_pretrained(folder)
    for weights in list(folder.rglob("*.safetensors")):
        seal(weights)
    if card := bundled_card(name) if is_bundled(name) else fetch(name, "README.md"):
        shutil.copyfile(card, folder / "README.md")
        rename_in_card(folder, known_as)
    elif is_whole_job:
        write_card(folder, pipeline, facts)
    write_terms(folder, pipeline, facts)
    for file in () if is_bundled(name) else ("LICENSE", "NOTICE"):
        # They may be the user's own writing.
        if own := fetch(name, file):
            shutil.copyfile(own, folder / file)
    if is_whole_job:
        write_handler(folder)


def write_handler(folder: Path) -> None:
    """Add the files that an Inference Endpoint needs to a saved model."""
    write_text(folder / "handler.py", _HANDLER.read_text(encoding="utf-8"))
    form = request_form(json.loads((folder / "config.json").read_bytes()))
    write_text(folder / "handler.json", json.dumps(form, indent=2))
    needed = f"torch>={_OLDEST_TORCH}\ntransformers=={version('transformers')}\n"
    write_text(folder / "handler-requirements.txt", needed)
    # Written, though empty, so that it replaces the one that an earlier release published.
    write_text(folder / "requirements.txt", _NOTHING_REQUIRED)


def publish(name: str, repository: Repository, write: Callable[[str, Path, str], None] = write_repository) -> str:
    """Upload what `write` makes of a model, and return the commit's id."""
    with tempfile.TemporaryDirectory() as scratch:
        write(name, folder := Path(scratch), repository.repo_id)
        repository.create()
        rename_in_card(folder, repository.repo_id)
        return repository.commit(folder)
