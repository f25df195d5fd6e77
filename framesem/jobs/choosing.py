"""Give each job its model, when one process offers several jobs."""

import os
from collections.abc import Iterable

from framesem.jobs import JOBS, job_named
from framesem.jobs.job import AnyJob
from framesem.jobs.loader import Loader
from framesem.models.bundled import check_model_name
from modeling_frames.errors import InputError


def choose_models(choices: Iterable[str | os.PathLike[str]]) -> dict[str, str]:
    """Map jobs' names to models. A choice is `JOB=MODEL`, or else a model for every job that accepts it."""
    for_any: dict[str, str] = {}
    for_one = {}
    for choice in map(os.fsdecode, choices):
        job, equals, name = choice.partition("=")
        if equals and job.isalpha() and not os.path.isdir(choice):  # noqa: PTH112
            check_model_name(name)
            for_one[job_named(job).name] = name
        else:
            from framesem.models.loading import stored_config

            config = stored_config(choice)
            if not (jobs := [job.name for job in JOBS if job.accepts_model(config)]):
                raise InputError(f"It is not plain which job {choice} is for. Name one, as in JOB={choice}.")
            for_any |= dict.fromkeys(jobs, choice)
    return for_any | for_one


def make_jobs(models: dict[str, str], loader: Loader | None = None, only: Iterable[str] = ()) -> list[AnyJob]:
    """Make every job, or `only` those that are named. They share their networks, which load when first needed."""
    wanted, loader = list(map(job_named, only)) or JOBS, loader or Loader()
    return [job(models.get(job.name), loader) for job in JOBS if job in wanted]
