"""Say how loud a text is."""

from framesem._commands.common import load
from framesem._commands.flags import add_input
from framesem._serving.demo_tabs import Tab
from framesem._tasks.table import TASKS


def add_flags(command):
    command.add_argument("text")
    add_input(command, None)


def run(arguments):
    print(listen(load(TASKS["toy"], arguments.model, arguments.device, arguments.fast), arguments.text))


def listen(pipeline, text):
    return str(pipeline(text)["loudness"])


TABS = [Tab(listen, [{"What was said": 1}], {"A shout": ["We ran!"]})]
