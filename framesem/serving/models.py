"""The model behind each job of the server and the demo. A job has the name of its command, and the same default."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from transformers import PreTrainedConfig

from framesem.checking.pipeline import CheckPipeline, load_checker
from framesem.duplicates.embedding import EMBEDDING_MODEL, load_embedder
from framesem.models.bundled import bundled_folder, check_model_name, is_bundled
from framesem.models.loading import is_ours, load_pipeline, task_of
from framesem.models.table import TASKS, Task
from framesem.runtime import Runtime
from modeling_frames.errors import InputError
from modeling_frames.label_names import agreeing_class, class_indices

# Not every matcher can do these jobs. Its labels tell.
_CAN_DO: dict[str, Callable[[list[str]], bool]] = {
    "check": lambda labels: "entailment" in class_indices(labels),
    "dedupe": lambda labels: agreeing_class(labels) is not None,
}


@dataclass
class Models:
    """`chosen` names the models that are not the defaults. Each loads when first needed, once for all its jobs."""

    chosen: dict[str, str]
    device: str | None = None
    fast: bool = False
    embedding_model: str = EMBEDDING_MODEL
    loaded: dict[str, Any] = field(default_factory=dict, init=False)
    _parts: dict[object, Any] = field(default_factory=dict, init=False)
    _loading: threading.Lock = field(default_factory=threading.Lock, init=False)

    def name(self, job: str) -> str:
        return self.chosen.get(job) or _jobs()[job][1]

    def get(self, job: str) -> Any:
        """A pipeline; for dedupe, that function with its models."""
        if job not in self.loaded:
            # While transformers loads a model, it changes settings that the whole process shares.
            with self._loading:
                if job not in self.loaded:
                    self.loaded[job] = self._load(job, self.name(job))
        return self.loaded[job]

    def _load(self, job: str, name: str) -> Any:
        options: dict[str, Any] = {"device": self.device, "fast": self.fast}
        if job == "check" and not is_ours(name):
            return load_checker(name, embedding_model=self.embedding_model, **options)
        kind = _jobs()[job][0].model_type
        pipeline = self._part((kind, name), lambda: load_pipeline(name, kind=kind, **options))
        if job not in ("check", "dedupe"):
            return pipeline
        embedder = self._part(
            "embedder", lambda: load_embedder(self.embedding_model, Runtime(pipeline.device, fast=self.fast))
        )
        if job == "check":
            return CheckPipeline(pipeline, embedder)

        from framesem.duplicates.api import dedupe

        return partial(dedupe, model=pipeline, embedding_model=embedder)

    def _part(self, key: object, load: Callable[[], Any]) -> Any:
        if key not in self._parts:
            self._parts[key] = load()
        return self._parts[key]


def choose_models(choices: Iterable[str | os.PathLike[str]]) -> dict[str, str]:
    """A choice is `JOB=MODEL`, or else a model for every job of its kind that it can do."""
    by_kind: dict[str, str] = {}
    by_job = {}
    for choice in map(os.fsdecode, choices):
        job, _, name = choice.partition("=")
        if job in _jobs() and name:
            check_model_name(name)
            by_job[job] = name
        elif job.isalpha() and "=" in choice and not os.path.isdir(choice):  # noqa: PTH112
            raise InputError(f"{choice!r} is not JOB=MODEL. The jobs are {', '.join(_jobs())}.")
        else:
            by_kind |= dict.fromkeys(_jobs_for(choice), choice)
    return by_kind | by_job


def _jobs_for(name: str) -> Iterator[str]:
    task = task_of(name)
    config, _ = PreTrainedConfig.get_config_dict(bundled_folder(name) if is_bundled(name) else name)
    labels = list(config.get("id2label", {}).values())
    return (job for job, (of, _) in _jobs().items() if of is task and (job not in _CAN_DO or _CAN_DO[job](labels)))


def _jobs() -> dict[str, tuple[Task, str]]:
    """Each job's task and default model."""
    commands = ((task, path, model) for task in TASKS.values() for path, model in task.commands.items())
    return {path.rpartition(".")[2]: (task, model) for task, path, model in commands}
