"""Answer parse, events, match, check and answer over HTTP, with the models kept loaded."""

import socket
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from importlib.util import find_spec
from ipaddress import ip_address

from framesem.cli.common import checked_device, chosen_models
from framesem.cli.flags import add_embedding_model, add_fast, add_models, count
from modeling_frames.errors import InputError, suggest


def add_flags(command: ArgumentParser) -> None:
    about = "serve only these, and load their models now (default: all, each loaded when it is first asked)"
    command.add_argument("jobs", nargs="*", metavar="JOB", help=about)
    command.add_argument("--host", default="127.0.0.1", help="default: %(default)s, which is this machine only")
    command.add_argument("--port", type=_port, default=8000, help="0 is any free one (default: %(default)s)")
    about = "the requests that each job holds before it refuses more (default: %(default)s)"
    command.add_argument("--queue", type=count, default=64, metavar="N", help=about)
    command.add_argument("--access-log", action="store_true", help="print a line for each request, without its texts")
    add_models(command)
    add_embedding_model(command, "passages")
    add_fast(command)


def run(arguments: Namespace) -> None:
    if not all(map(find_spec, ("fastapi", "fastapi_offline", "uvicorn"))):
        raise InputError('The server needs FastAPI. Install framesem with its extra, as in: pip install ".[serve]"')
    with _listener(arguments.host, arguments.port) as listener:
        import uvicorn

        from framesem.models.onnx_encoder import check_fast
        from framesem.serving.models import Models
        from framesem.serving.server import all_routes, build_app

        routes = all_routes()
        for job in set(arguments.jobs) - routes.keys():
            raise InputError(f"There is no job {job!r}.{suggest(job, routes)} The jobs are {', '.join(routes)}.")
        jobs = [job for job in routes if job in (arguments.jobs or routes)]
        chosen = chosen_models(arguments.models, arguments.trust_remote_code)
        for name in set(chosen.values()) - {chosen.get(job) for job in jobs}:
            raise InputError(f"None of the jobs that are served would use {name}. Name its job, as in JOB={name}.")
        if arguments.fast:
            check_fast(arguments.device, "auto")
        models = Models(chosen, checked_device(arguments.device), arguments.fast, arguments.embedding_model)
        for job in jobs:
            # A mistake in a flag is to show now, and not at the first request.
            if arguments.jobs or job in chosen:
                models.get(job)
            print(f"POST /{job:7} {models.name(job)}", file=sys.stderr)

        host, port = listener.getsockname()[:2]
        if not ip_address(host).is_loopback:
            print("warning: There is no password, so anyone who can reach this port can use it.", file=sys.stderr)
        app = build_app(models, [routes[job] for job in jobs], arguments.queue)
        server = uvicorn.Server(uvicorn.Config(app, log_level="info" if arguments.access_log else "warning"))
        print(f"Serving on http://{f'[{host}]' if ':' in host else host}:{port}/docs", flush=True)
        server.run([listener])


def _listener(host: str, port: int) -> socket.socket:
    """Opened first, so that a port in use is refused before a model loads."""
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise InputError(f"Cannot listen on {host}, port {port}: {error.strerror}. See --host and --port.") from None
    # Or else each response waits some 40 ms between its headers and its body.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _port(given: str) -> int:
    if not given.isdecimal() or int(given) > 65535:
        raise ArgumentTypeError(f"{given!r} is not a whole number from 0 to 65535")
    return int(given)
