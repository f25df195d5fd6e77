"""Answer the jobs over HTTP, with their models kept loaded."""

import socket
import sys
from argparse import ArgumentParser, Namespace
from importlib.util import find_spec
from ipaddress import ip_address
from typing import Annotated

from pydantic import Field

from framesem.cli.flags import add_models, argument_type, chosen_models, loader_of
from framesem.jobs.choosing import make_jobs
from framesem.jobs.schema import Count
from modeling_frames.errors import InputError


def add_flags(command: ArgumentParser) -> None:
    about = "serve only these, and load their models now (default: all, each loaded when it is first asked)"
    command.add_argument("jobs", nargs="*", metavar="JOB", help=about)
    command.add_argument("--host", default="127.0.0.1", help="default: %(default)s, which is this machine only")
    port = argument_type(Annotated[int, Field(ge=0, le=65535)])
    command.add_argument("--port", type=port, default=8000, help="0 is any free one (default: %(default)s)")
    about = "also answer to this host name, such as your proxy's; may be repeated"
    command.add_argument("--allow-host", action="append", default=[], metavar="NAME", help=about)
    about = "the requests that each job holds before it refuses more (default: %(default)s)"
    command.add_argument("--queue", type=argument_type(Count), default=64, metavar="N", help=about)
    command.add_argument("--access-log", action="store_true", help="print a line for each request, without its texts")
    add_models(command)


def run(arguments: Namespace) -> None:
    if not all(map(find_spec, ("cachetools", "fastapi", "fastapi_offline", "uvicorn"))):
        raise InputError('The server needs FastAPI. Install framesem with its extra, as in: pip install ".[serve]"')
    with _listener(arguments.host, arguments.port) as listener:
        chosen, loader = chosen_models(arguments), loader_of(arguments)
        jobs = make_jobs(chosen, loader, only=arguments.jobs)
        for name in set(chosen.values()) - {chosen.get(job.name) for job in jobs}:
            raise InputError(f"None of the jobs that are served would use {name}. Name its job, as in JOB={name}.")
        # A mistake in a flag is to show now, and not at the first request.
        print(f"Device: {loader.runtime.torch_device}", file=sys.stderr)
        for job in jobs:
            if arguments.jobs or job.name in chosen:
                job.load()
            print(f"POST /{job.name:7} {job.model_name}", file=sys.stderr)

        from framesem.serving.server import build_app, serve

        host, port = listener.getsockname()[:2]
        if not ip_address(host).is_loopback:
            print("warning: There is no password, so anyone who can reach this port can use it.", file=sys.stderr)
        app = build_app(jobs, arguments.queue, [arguments.host, *arguments.allow_host])
        print(f"Serving on http://{f'[{host}]' if ':' in host else host}:{port}/docs", flush=True)
        serve(app, listener, access_log=arguments.access_log)


def _listener(host: str, port: int) -> socket.socket:
    """Open the port. This comes first, so that one in use is refused before a model loads."""
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise InputError(f"Cannot listen on {host}, port {port}: {error.strerror}. See --host and --port.") from None
    # Or else each response waits some 40 ms between its headers and its body.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
