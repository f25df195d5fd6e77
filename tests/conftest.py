import gc
import os
import time
from types import SimpleNamespace

import pytest
import torch
from hypothesis import settings

import tiny
from mock_hub import TOKEN, mock_hub

# Two workers, and the processes that they start, would fight over every core.
os.environ.setdefault("OMP_NUM_THREADS", "1")
torch.set_num_threads(1)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")
# Imports and models make millions of objects that stay, and Python would look through them all, time and again.
gc.set_threshold(50_000)


@pytest.fixture(scope="module", autouse=True)
def quick_collections():
    """Each run of Trainer starts a full collection, which need not look at what earlier modules have left."""
    gc.collect()
    gc.freeze()


@pytest.fixture(autouse=True)
def real_models_freed(request):
    yield
    if request.node.get_closest_marker("slow"):
        gc.collect()


@pytest.fixture(scope="session", autouse=True)
def own_asset_cache(tmp_path_factory):
    """Annotations and definition vectors of tiny models stay out of the user's cache."""
    from huggingface_hub import constants
    from huggingface_hub.utils import _cache_assets

    _cache_assets.HF_ASSETS_CACHE = os.environ["HF_ASSETS_CACHE"] = str(tmp_path_factory.mktemp("assets"))
    constants.HF_ASSETS_CACHE = _cache_assets.HF_ASSETS_CACHE


@pytest.fixture(scope="session")
def device():
    return "cuda" if torch.cuda.is_available() else "cpu"


@pytest.fixture(scope="session")
def tiny_parser():
    return tiny.parser()


@pytest.fixture(scope="session")
def tiny_parser_folder(tiny_parser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("parser")
    tiny_parser.save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_folders(tiny_parser_folder, tmp_path_factory):
    """A saved model for each task."""
    folders = {"frame-parsing": tiny_parser_folder}
    matcher = tiny.fmsr(takes_pairs=True, id2label={0: "no", 1: "maybe", 2: "yes"})
    for task, model, kind in [("text-classification", matcher, "bert"), ("multiple-choice", tiny.ssmrc("t5"), "t5")]:
        folders[task] = tmp_path_factory.mktemp(task)
        model.save_pretrained(folders[task])
        tiny.processor(kind).save_pretrained(folders[task])
    return folders


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """A mock of the Hub, which this process and its children use in place of the real one, logged in."""
    from huggingface_hub import constants

    with mock_hub() as server:
        settings = {"ENDPOINT": server.url, "HF_HUB_DISABLE_XET": True, "HF_HUB_CACHE": str(tmp_path / "downloads")}
        settings["HF_TOKEN_PATH"] = str(tmp_path / "token")
        for name, value in settings.items():
            monkeypatch.setattr(constants, name, value)
            monkeypatch.setenv(name.replace("ENDPOINT", "HF_ENDPOINT"), str(value))
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", server.url + template[template.index("/{") :])
        monkeypatch.setattr("huggingface_hub.hf_api.api.endpoint", server.url)
        # transformers keeps a client of its own, with the address that it first saw.
        monkeypatch.setattr("transformers.utils.hub._hf_api", None, raising=False)
        monkeypatch.setenv("HF_TOKEN", TOKEN)
        # The client waits between its attempts.
        monkeypatch.setattr("huggingface_hub.utils._http.time", SimpleNamespace(**vars(time) | {"sleep": abs}))
        yield server


@pytest.fixture(scope="session")
def bundled_parser():
    from framesem import FrameParser

    return FrameParser.from_pretrained()


@pytest.fixture
def framesem(capsys, tmp_path, monkeypatch):
    """Runs the command in this process, in an empty folder, and gives what it printed."""
    from framesem.cli.main import main

    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        capsys.readouterr()
        main(list(map(str, arguments)))
        printed = capsys.readouterr()
        run.stderr = printed.err
        return printed.out

    return run


@pytest.fixture(scope="session")
def matcher(tmp_path_factory):
    """The folder of a tiny model of duplicates."""
    folder = tmp_path_factory.mktemp("matcher")
    tiny.fmsr(takes_pairs=True, num_labels=2, id2label={0: "not_duplicate", 1: "duplicate"}).save_pretrained(folder)
    tiny.processor().save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def job_models(tiny_folders, tiny_parser, matcher, tmp_path_factory):
    """The folder of a tiny model for each job, and of an "embedder"."""
    folder = tmp_path_factory.mktemp("jobs")
    tiny.with_events(tiny_parser).save_pretrained(folder / "parser")
    tiny.save_classifier(folder / "embedder")
    labels = dict(enumerate(["contradiction", "neutral", "entailment"]))
    tiny.fmsr(takes_pairs=True, id2label=labels).save_pretrained(folder / "nli")
    tiny.processor().save_pretrained(folder / "nli")
    own = {"parse": "parser", "events": "parser", "match": "nli", "check": "nli", "embedder": "embedder"}
    others = {"dedupe": matcher, "answer": tiny_folders["multiple-choice"]}
    return {job: str(path) for job, path in ({job: folder / name for job, name in own.items()} | others).items()}
