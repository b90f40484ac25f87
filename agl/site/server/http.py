"""Serves a WSGI application from ASGI, so that no thread ever waits for a client.

The event loop reads the whole body before a thread is taken, and sends the answer after the
thread is free. Django's own ASGI handler is less than half as fast for our synchronous views.
"""

import asyncio
import re
import sys
import threading
from collections.abc import Iterable
from concurrent.futures import Future
from contextlib import closing
from functools import partial
from io import SEEK_END, BytesIO
from tempfile import SpooledTemporaryFile
from typing import IO, Any, cast
from urllib.parse import unquote_to_bytes
from wsgiref.types import WSGIApplication, WSGIEnvironment

from django.core.exceptions import RequestDataTooBig
from django.http import HttpResponse, HttpResponseBase

from agl.core.api.errors import refusal
from agl.core.api.threads import run_in_thread, share_of_threads, thread_shared_by
from agl.core.keys import secret_in

Scope = dict[str, Any]
Headers = list[tuple[str, str]]

MAX_BODY_BYTES = 32 * 1024 * 1024
#: A body has this long to arrive, and a further second for each SLOWEST_BYTES_A_SECOND.
BODY_SECONDS = 30
SLOWEST_BYTES_A_SECOND = 10_000
#: Larger bodies go to temporary files.
REQUEST_BYTES_IN_MEMORY = 128 * 1024
RESPONSE_BYTES_IN_MEMORY = 2 * 1024 * 1024
CHUNK_BYTES = 64 * 1024
SINGLE_EVENT_PATH = "/api/v1/emotion/analyze"
#: In a body without spaces or separators: `wait_ms`, a text, or an escape that may hide either.
_MAY_BE_SLOW = re.compile(rb'wait|"text":"[^"]|\\u00[2-7]', re.IGNORECASE)


class ClientGone(Exception):
    pass


class RefusedBody(BytesIO):
    """Stands in for a body past the limit, so that the view gives its usual error."""

    def read(self, size: int | None = -1) -> bytes:
        raise RequestDataTooBig

    readline = read


async def serve_wsgi(application: WSGIApplication, scope: Scope, receive: Any, send: Any) -> None:
    environ = environ_of(scope)
    try:
        body = environ["wsgi.input"] = await _read_body(environ, receive)
    except ClientGone:
        return
    except TimeoutError:
        await _refuse(send, 408, "request_timeout", "The body did not arrive in time.")
        return
    except OSError:
        await _refuse(send, 503, "no_space", "The server has no room for the body just now.")
        return
    with body:
        async with share_of_threads(secret_in(environ)):
            await Exchange(send).run(application, environ)


class Exchange:
    """One request. A thread writes its answer at full speed; the loop sends it at the client's."""

    def __init__(self, send: Any) -> None:
        self._send, self._loop = send, asyncio.get_running_loop()
        self._body: IO[bytes] = BytesIO()
        self._lock = threading.Lock()
        self._is_written = False
        self._sending: Future[None] | None = None

    async def run(self, application: WSGIApplication, environ: WSGIEnvironment) -> None:
        run = thread_shared_by(secret_in(environ)).run if _is_brief(environ) else run_in_thread
        try:
            await run(partial(self._write_answer, application, environ))
            self._is_written = True
            await (asyncio.wrap_future(self._sending) if self._sending else self._send_answer())
        finally:
            if self._sending:
                self._sending.cancel()
            self._body.close()

    def _start_response(self, status: str, headers: Headers, error: Any = None) -> Any:
        self._status, self._headers = int(status[:3]), headers

    def _write_answer(self, application: WSGIApplication, environ: WSGIEnvironment) -> None:
        with closing(
            cast(HttpResponseBase, application(environ, self._start_response))
        ) as response:
            if isinstance(response, HttpResponse):
                self._body = BytesIO(response.content)
                return
            self._body = SpooledTemporaryFile(RESPONSE_BYTES_IN_MEMORY)  # noqa: SIM115
            for chunk in cast(Iterable[bytes], response):
                with self._lock:
                    size = self._body.seek(0, SEEK_END) + self._body.write(chunk)
                if size > CHUNK_BYTES and not self._sending:
                    self._sending = asyncio.run_coroutine_threadsafe(
                        self._send_answer(), self._loop
                    )

    async def _send_answer(self) -> None:
        await _send_headers(self._send, self._status, self._headers)
        sent, has_more = 0, True
        while has_more:
            with self._lock:
                self._body.seek(sent)
                chunk = self._body.read(CHUNK_BYTES)
                has_more = len(chunk) == CHUNK_BYTES or not self._is_written
            sent += len(chunk)
            await self._send({"type": "http.response.body", "body": chunk, "more_body": has_more})
            if has_more:
                await asyncio.sleep(0 if chunk else 0.02)


def _is_brief(environ: WSGIEnvironment) -> bool:
    """Whether it is a single event that neither waits for the model nor runs the encoder."""
    body = environ["wsgi.input"]
    if environ["PATH_INFO"] != SINGLE_EVENT_PATH or type(body) is not BytesIO:
        return False
    return not _MAY_BE_SLOW.search(body.getvalue().translate(None, b"\0_- \t\r\n"))


def environ_of(scope: Scope) -> WSGIEnvironment:
    host, port = scope["server"] or ("localhost", 80)
    environ = {
        "REQUEST_METHOD": scope.get("method", "GET"),
        "SCRIPT_NAME": "",
        "PATH_INFO": unquote_to_bytes(scope["raw_path"]).decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "SERVER_NAME": host,
        "SERVER_PORT": str(port),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "REMOTE_ADDR": scope["client"][0] if scope["client"] else "",
        "wsgi.url_scheme": "https" if scope["scheme"] in ("https", "wss") else "http",
        "wsgi.errors": sys.stderr,
    }
    for name, value in scope["headers"]:
        if b"_" in name:  # it would pass for the same name with a hyphen, which proxies set
            continue
        key = name.decode("latin-1").upper().replace("-", "_")
        key = key if key in ("CONTENT_LENGTH", "CONTENT_TYPE") else f"HTTP_{key}"
        earlier = environ[key] + ("; " if name == b"cookie" else ",") if key in environ else ""
        environ[key] = earlier + value.decode("latin-1")
    return environ


async def _read_body(environ: WSGIEnvironment, receive: Any) -> IO[bytes]:
    """Also sets the length, which a chunked request does not state."""
    length = int(environ.get("CONTENT_LENGTH") or 0)
    if length > MAX_BODY_BYTES:
        return RefusedBody()
    is_small = 0 < length <= REQUEST_BYTES_IN_MEMORY
    body: IO[bytes] = BytesIO() if is_small else SpooledTemporaryFile(REQUEST_BYTES_IN_MEMORY)  # noqa: SIM115
    size, started = 0, asyncio.get_running_loop().time()
    try:
        while size <= MAX_BODY_BYTES:
            async with asyncio.timeout_at(started + BODY_SECONDS + size / SLOWEST_BYTES_A_SECOND):
                message = await receive()
            if message["type"] == "http.disconnect":
                raise ClientGone
            size += body.write(message["body"])
            environ["CONTENT_LENGTH"] = str(size)
            if not message["more_body"]:
                body.seek(0)
                return body
    except BaseException:
        body.close()
        raise
    body.close()
    return RefusedBody()


async def _refuse(send: Any, status: int, code: str, detail: str) -> None:
    response = refusal(status, code, detail)
    await _send_headers(send, status, [*response.items(), ("Connection", "close")])
    await send({"type": "http.response.body", "body": response.content})


async def _send_headers(send: Any, status: int, headers: Headers) -> None:
    encoded = [(name.encode(), value.strip().encode("latin-1")) for name, value in headers]
    await send({"type": "http.response.start", "status": status, "headers": encoded})
