"""Every route and the socket. `agl serve` loads it, and so can any ASGI server."""

from typing import Any

from agl.site import wsgi  # first, since it sets Django up

# isort: split
from agl.site.server.http import Scope, serve_wsgi
from agl.site.stream.session import serve_socket


async def application(scope: Scope, receive: Any, send: Any) -> None:
    if scope["type"] == "http":
        await serve_wsgi(wsgi.application, scope, receive, send)
    elif scope["type"] == "websocket":
        await serve_socket(scope, receive, send)
