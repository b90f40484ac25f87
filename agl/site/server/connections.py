"""Limits on connections that uvicorn lacks: on their number, and on clients that stall."""

import asyncio
import socket
import sys
import time
from contextlib import suppress
from typing import Any, ClassVar

import uvicorn
from django.conf import settings
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

MAX_CONNECTIONS = 4096
#: Several processes on Windows wait with select(), which takes 512 sockets.
MAX_CONNECTIONS_WITH_SELECT = 480
#: The rest are kept for HTTP, whose connections come and go.
WEBSOCKET_SHARE = 0.75
#: How long a client may take over its headers, stay idle, or leave an answer unread.
STALL_SECONDS = 30
MIN_IDLE_SECONDS = 1
MAX_HEADER_BYTES = 64 * 1024
MAX_PIPELINED_REQUESTS = 1000
MAX_UNSENT_BYTES = 4 * 1024 * 1024
#: More than one read from the network can hold, unless they are too short to be requests.
MAX_UNREAD_FRAMES = 10_000


def connection_limit(workers: int) -> int:
    """Raise the limit on open files, and return how many connections fit under it."""
    if sys.platform == "win32":
        return MAX_CONNECTIONS if workers == 1 else MAX_CONNECTIONS_WITH_SELECT
    import resource  # noqa: PLC0415 (Unix only)

    # Each thread may hold two SQLite files, and each connection a file for a large body.
    reserved = 64 + 2 * (settings.AGL_WEB_THREADS + settings.AGL_JOB_THREADS)
    wanted = reserved + 2 * MAX_CONNECTIONS
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    files = wanted if hard == resource.RLIM_INFINITY else min(hard, wanted)
    if soft != resource.RLIM_INFINITY and soft < files:
        resource.setrlimit(resource.RLIMIT_NOFILE, (files, hard))
    return int(max((files - reserved) // 2, 8))


class DropsSlowReaders:
    """For a protocol: drops a client that leaves what it is sent unread."""

    transport: asyncio.Transport
    _unread_timer: asyncio.TimerHandle | None = None

    def pause_writing(self) -> None:
        super().pause_writing()  # type: ignore[misc]
        loop = asyncio.get_running_loop()
        self._unread_timer = loop.call_later(STALL_SECONDS, self.transport.abort)

    def resume_writing(self) -> None:
        super().resume_writing()  # type: ignore[misc]
        if self._unread_timer:
            self._unread_timer.cancel()


class HttpConnection(DropsSlowReaders, HttpToolsProtocol):
    """Notes since when it has waited for a request, so that the server can close it."""

    idle_since: float | None = None
    _header_bytes = 0
    _is_in_headers = False

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.idle_since = time.monotonic()

    def data_received(self, data: bytes) -> None:
        self._header_bytes += len(data) if self._is_in_headers else 0
        if self._header_bytes > MAX_HEADER_BYTES or len(self.pipeline) > MAX_PIPELINED_REQUESTS:
            self.transport.abort()
        else:
            super().data_received(data)

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self._is_in_headers = True

    def on_headers_complete(self) -> None:
        self._is_in_headers, self._header_bytes, self.idle_since = False, 0, None
        super().on_headers_complete()

    def on_response_complete(self) -> None:
        self.idle_since = None if self.pipeline else time.monotonic()
        super().on_response_complete()


class WebSocketConnection(DropsSlowReaders, WebSocketsSansIOProtocol):
    limit: ClassVar[int] = MAX_CONNECTIONS

    def handle_connect(self, event: Any) -> None:
        if sum(isinstance(each, WebSocketConnection) for each in self.connections) <= self.limit:
            super().handle_connect(event)
            return
        refusal = self.conn.reject(503, "This process has as many sockets as it can hold.\n")
        self.transport.write(refusal.serialize())
        self.transport.close()

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
        # Pings and empty fragments never reach the application, so its limits miss them.
        unsent = self.transport.get_write_buffer_size()
        if unsent > MAX_UNSENT_BYTES or len(self.frames) + self.queue.qsize() > MAX_UNREAD_FRAMES:
            self.transport.abort()


class LimitedServer(uvicorn.Server):
    """Accepts up to `limit` connections. More wait their turn, and idle ones make room."""

    def __init__(self, config: uvicorn.Config, listener: socket.socket, limit: int) -> None:
        super().__init__(config)
        self.listener, self.limit = listener, limit
        WebSocketConnection.limit = int(limit * WEBSOCKET_SHARE)

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets=[])
        self.listener.setblocking(False)
        self._accepting = asyncio.create_task(self._accept())

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._accepting.cancel()
        await asyncio.wait([self._accepting])
        await super().shutdown(sockets=[self.listener])

    async def on_tick(self, counter: int) -> bool:
        if counter % 10 == 0:
            for connection in self._idle_for(STALL_SECONDS):
                connection.transport.abort()
        return await super().on_tick(counter)

    async def _accept(self) -> None:
        loop = asyncio.get_running_loop()
        while True:
            try:
                client, _ = await loop.sock_accept(self.listener)
            except OSError:  # the client has gone, or no file is free just now
                await asyncio.sleep(0.01)
                continue
            await self._make_room()
            with suppress(OSError):
                client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                await loop.connect_accepted_socket(self._new_connection, client)

    async def _make_room(self) -> None:
        while len(self.server_state.connections) >= self.limit:
            for connection in self._idle_for(MIN_IDLE_SECONDS):
                connection.transport.close()
            await asyncio.sleep(0.01)

    def _new_connection(self) -> HttpConnection:
        return HttpConnection(self.config, self.server_state, self.lifespan.state)

    def _idle_for(self, seconds: float) -> list[HttpConnection]:
        before = time.monotonic() - seconds
        return [
            each
            for each in self.server_state.connections
            if isinstance(each, HttpConnection) and each.idle_since and each.idle_since < before
        ]
