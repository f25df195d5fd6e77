"""Say how loud a text is."""

from framesem.cli.common import load
from framesem.cli.flags import add_input
from framesem.demo.tabs import Tab
from framesem.models.table import TASKS


def add_flags(command):
    command.add_argument("text")
    add_input(command, None)


def run(arguments):
    print(listen(load(TASKS["toy"], arguments.model, arguments.device, arguments.fast), arguments.text))


def listen(pipeline, text):
    return str(pipeline(text)["loudness"])


TABS = [Tab(listen, [{"What was said": 1}], {"A shout": ["We ran!"]})]
