"""The jobs. Each one in `JOBS` has a command, a route of the server, a tab of the demo and a Python call.

These modules import torch only when a model loads, so that `--help` and the refusal of bad input are quick.
"""

from framesem.jobs.answer import AnswerJob
from framesem.jobs.check import CheckJob
from framesem.jobs.dedupe import DedupeJob
from framesem.jobs.events import EventsJob
from framesem.jobs.job import AnyJob
from framesem.jobs.match import MatchJob
from framesem.jobs.parse import ParseJob
from modeling_frames.errors import InputError, suggest

JOBS: list[type[AnyJob]] = [ParseJob, EventsJob, MatchJob, CheckJob, DedupeJob, AnswerJob]


def job_named(name: str) -> type[AnyJob]:
    """Return the class of a job. An unknown name is an `InputError`."""
    by_name = {job.name: job for job in JOBS}
    if name not in by_name:
        raise InputError(f"There is no job {name!r}.{suggest(name, by_name)} The jobs are {', '.join(by_name)}.")
    return by_name[name]
