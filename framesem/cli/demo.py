"""Try each job in a browser, on this machine only."""

from argparse import ArgumentParser, Namespace
from importlib.util import find_spec

from framesem.cli.flags import add_models, chosen_models, loader_of
from framesem.jobs.choosing import make_jobs
from modeling_frames.errors import InputError


def add_flags(command: ArgumentParser) -> None:
    command.add_argument("--port", type=int, help="default: the first free one from 7860")
    add_models(command)


def run(arguments: Namespace) -> None:
    if not find_spec("gradio"):
        raise InputError('The demo needs Gradio. Install framesem with its extra, as in: pip install ".[demo]"')
    loader = loader_of(arguments)
    jobs = make_jobs(chosen_models(arguments), loader)
    print(f"Device: {loader.runtime.torch_device}")

    from framesem.demo.page import build_page, launch_locally

    launch_locally(build_page(jobs), arguments.port)
