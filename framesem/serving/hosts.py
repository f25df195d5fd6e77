"""Refuse a request that a web page sent by pointing its own name at this machine (DNS rebinding)."""

import socket
from collections.abc import Iterable
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send


class HostCheck:
    """Middleware that takes a `Host` if it is an IP address, a name of this machine, or one of the `allowed`.

    Another name is taken only from a program on another machine, such as a container that knows us by a service's
    name. A browser is told from a program by the headers that it adds.
    """

    def __init__(self, app: ASGIApp, allowed: Iterable[str] = ()) -> None:
        self._app = app
        self._names = {name for given in ("localhost", socket.gethostname(), *allowed) if (name := _name_in(given))}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or self._takes(scope):
            await self._app(scope, receive, send)
            return
        error = "This server does not answer to that host name. If it is yours, start the server with --allow-host."
        await JSONResponse({"error": error}, status_code=400)(scope, receive, send)

    def _takes(self, scope: Scope) -> bool:
        headers = Headers(scope=scope)
        name, arrived_at = _name_in(headers.get("host", "")), _address(scope["server"][0])
        if name in self._names or _address(name):
            return True
        is_browser = "origin" in headers or headers.get("user-agent", "").startswith("Mozilla/")
        return not (is_browser or arrived_at is None or arrived_at.is_loopback)


def _name_in(host: str) -> str:
    """Return the name of a `Host` header, in lower case and without its port."""
    with suppress(ValueError):
        return (urlsplit(f"//{host}").hostname or "").removesuffix(".")
    return ""


def _address(name: str) -> IPv4Address | IPv6Address | None:
    with suppress(ValueError):
        return ip_address(name)
    return None
