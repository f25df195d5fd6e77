"""Every network of every job follows the device, dtype and batch size that its door was given."""

import gc
from inspect import signature
from pathlib import Path
from types import FunctionType, ModuleType

import pytest
import torch

import framesem as library
import tiny
from framesem import InputError
from framesem.jobs.job import Job
from framesem.jobs.match import MatchJob
from framesem.runtime import Runtime

FLAGS = "--device", "meta", "--dtype", "bfloat16", "--batch-size", 3
KEYWORDS = {"device": "meta", "dtype": torch.bfloat16, "batch_size": 3}
TYPED = {
    "parse": ["We ran."],
    "events": ["We ran."],
    "match": ["We ran.", "We left."],
    "check": ["--source", "We ran.", "--claim", "We left."],
    "dedupe": ["list.txt"],
    "answer": ["--passage", "We ran.", "--question", "Who?", "--choice", "we", "--choice", "they"],
}


def test_load_pipeline_has_the_default_model_of_match():
    assert signature(library.load_pipeline).parameters["model"].default == MatchJob.default_model


class LoadedError(Exception):
    pass


@pytest.fixture
def loaded_by(monkeypatch):
    """Calls a door, stops it once its job has loaded, and gives that job."""
    load = Job.load

    def load_and_stop(job):
        load(job)
        raise LoadedError(job)

    def call(door, *arguments, **keywords):
        with pytest.raises(LoadedError) as stopped:
            door(*arguments, **keywords)
        return stopped.value.args[0]

    monkeypatch.setattr(Job, "load", load_and_stop)
    return call


def parameters_in(root):
    """All that can be reached from an object, wherever a network may be kept."""
    seen, waiting = set(), [root]
    while waiting:
        found = waiting.pop()
        if isinstance(found, torch.nn.Parameter):
            yield found
        elif id(found) not in seen and not isinstance(found, type | ModuleType | FunctionType | str):
            seen.add(id(found))
            waiting += gc.get_referents(found)


def assert_follows(job):
    assert {(one.device.type, one.dtype) for one in parameters_in(job)} == {("meta", torch.bfloat16)}
    assert job.loader.runtime.batch_size == getattr(job._model, "_batch_size", 3) == 3


@pytest.mark.parametrize("name", TYPED)
def test_the_command(name, job_models, loaded_by, framesem):
    Path("list.txt").write_text("We ran.\n")
    embedder = ["--embedding-model", job_models["embedder"]] * (name in ("check", "dedupe"))
    assert_follows(loaded_by(framesem, name, *TYPED[name], "--model", job_models[name], *embedder, *FLAGS))


@pytest.mark.parametrize("name", ["events", "dedupe"])
def test_the_server_the_demo_and_python(name, job_models, loaded_by, framesem, monkeypatch):
    models = "--model", f"{name}={job_models[name]}", "--embedding-model", job_models["embedder"]
    assert_follows(loaded_by(framesem, "serve", name, "--port", 0, *models, *FLAGS))
    monkeypatch.setattr("framesem.demo.page.build_page", lambda jobs: [job.load() for job in jobs if job.name == name])
    assert_follows(loaded_by(framesem, "demo", *models, *FLAGS))
    assert_follows(
        loaded_by(library.load_job, name, job_models[name], embedding_model=job_models["embedder"], **KEYWORDS)
    )


def test_the_python_shortcuts(job_models, loaded_by):
    keywords = KEYWORDS | {"embedding_model": job_models["embedder"]}
    assert_follows(loaded_by(library.check, "We ran.", "We left.", model=job_models["check"], **keywords))
    assert_follows(loaded_by(library.dedupe, ["We ran."], model=job_models["dedupe"], **keywords))


@pytest.mark.parametrize("name", TYPED)
def test_a_job_runs_in_bfloat16(name, job_models, device):
    job = library.load_job(name, job_models[name], embedding_model=job_models["embedder"], dtype="bf16", device=device)
    example = tiny.QUESTIONS[0] if name == "answer" else job.example
    assert job.result_type.__required_keys__ <= job(example).keys()


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"dtype": "int8"}, "one of float32, bfloat16, float16"),
        ({"batch_size": 0}, "1 or more"),
        ({"fast": True, "dtype": torch.float16}, "for a CPU"),
        ({"device": "gpu"}, "Cannot use the device 'gpu'"),
    ],
)
def test_what_cannot_work_is_refused(settings, cause):
    with pytest.raises(InputError, match=cause):
        _ = Runtime(**settings).torch_device
