"""Try each job in a browser, on this machine only."""

from argparse import ArgumentParser, Namespace
from importlib.util import find_spec

from framesem.cli.common import checked_device, chosen_models
from framesem.cli.flags import add_device, add_embedding_model, add_models
from modeling_frames.errors import InputError


def add_flags(command: ArgumentParser) -> None:
    add_models(command)
    add_embedding_model(command, "passages and neighbours")
    command.add_argument("--port", type=int, help="default: the first free one from 7860")
    add_device(command)


def run(arguments: Namespace) -> None:
    if not find_spec("gradio"):
        raise InputError('The demo needs Gradio. Install framesem with its extra, as in: pip install ".[demo]"')
    chosen = chosen_models(arguments.models, arguments.trust_remote_code)

    from framesem.demo.page import build_page, launch
    from framesem.serving.models import Models

    models = Models(chosen, checked_device(arguments.device), embedding_model=arguments.embedding_model)
    launch(build_page(models), server_name="127.0.0.1", server_port=arguments.port, share=False)
