"""The jobs' commands. `JobCommand` serves any job; a subclass adds how its rows are given and how its results look."""

from framesem.cli.jobs.answer import AnswerCommand
from framesem.cli.jobs.check import CheckCommand
from framesem.cli.jobs.command import JobCommand
from framesem.cli.jobs.dedupe import DedupeCommand
from framesem.cli.jobs.events import EventsCommand
from framesem.cli.jobs.match import MatchCommand
from framesem.cli.jobs.parse import ParseCommand
from framesem.jobs.job import AnyJob

_COMMANDS: dict[str, type[JobCommand]] = {
    "parse": ParseCommand,
    "events": EventsCommand,
    "match": MatchCommand,
    "check": CheckCommand,
    "dedupe": DedupeCommand,
    "answer": AnswerCommand,
}


def command_for(job: type[AnyJob]) -> type[JobCommand]:
    return _COMMANDS.get(job.name, JobCommand)
