"""Try parsing, matching, checking and answering in a browser, on this machine only."""

from argparse import ArgumentParser, Namespace
from importlib.util import find_spec

from framesem._commands.common import checked_device
from framesem._commands.flags import add_device
from framesem._tasks.bundled import check_model_name
from modeling_frames.errors import InputError


def add_flags(command: ArgumentParser) -> None:
    about = "in place of the bundled one of its kind; may be repeated"
    command.add_argument("--model", action="append", default=[], dest="models", metavar="MODEL", help=about)
    command.add_argument("--port", type=int, help="default: the first free one from 7860")
    add_device(command)


def run(arguments: Namespace) -> None:
    if not find_spec("gradio"):
        raise InputError('The demo needs Gradio. Install framesem with its extra, as in: pip install ".[demo]"')
    for name in arguments.models:
        check_model_name(name)

    from framesem._serving.demo_page import build_page, launch

    page = build_page(arguments.models, checked_device(arguments.device))
    launch(page, server_name="127.0.0.1", server_port=arguments.port, share=False)
