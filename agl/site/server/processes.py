"""Runs one web process here, or several as children that share the listening socket."""

import ctypes
import multiprocessing
import os
import platform
import signal
import socket
import sys
import tempfile
import threading
import time
from contextlib import suppress
from multiprocessing.process import BaseProcess

import uvicorn
from django.conf import settings

from agl.site.server.connections import (
    STALL_SECONDS,
    LimitedServer,
    WebSocketConnection,
    connection_limit,
)

#: Longer than the longest `wait_ms`, so that held requests are answered before the exit.
SHUTDOWN_SECONDS = 15
#: A frame past the API's limit gets a 413. Past this one it is not read, and the socket closes.
MAX_FRAME_BYTES = 1024 * 1024
#: Beside a busy thread, a request waits this long after each query. Python's default is 5 ms.
GIL_TURN_SECONDS = 0.001
#: By default glibc gives threads up to eight heaps a core, and each keeps what it once needed.
M_ARENA_MAX, HEAPS = -8, 2


def serve(listener: socket.socket, host_name: str, workers: int) -> None:
    """Returns after SIGTERM or Ctrl-C, once the requests in hand are answered."""
    if workers == 1:
        _serve_here(listener, host_name, workers)
        return
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    children: list[BaseProcess] = []
    with tempfile.TemporaryDirectory(prefix="agl-metrics-") as shared_by_children:
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = shared_by_children
        with suppress(KeyboardInterrupt):
            # One that was killed is replaced. One that raised an error would only raise it again.
            while not any(child.exitcode == 1 for child in children):
                children = [child for child in children if child.exitcode in (None, 1)]
                while len(children) < workers:
                    children.append(_start_child(listener, host_name, workers))
                time.sleep(1)
        listener.close()
        _stop(children)
    if any(child.exitcode == 1 for child in children):
        sys.exit("A web process failed with the error above.")


def _start_child(listener: socket.socket, host_name: str, workers: int) -> BaseProcess:
    # Spawned on every system, so that what runs on Linux is what runs on Windows and macOS.
    child = multiprocessing.get_context("spawn").Process(
        target=_serve_here, args=(listener, host_name, workers)
    )
    child.start()
    return child


def _stop(children: list[BaseProcess]) -> None:
    deadline = time.monotonic() + SHUTDOWN_SECONDS + 1
    if sys.platform != "win32":  # there it would kill them, and Ctrl-C reaches them anyway
        for child in children:
            child.terminate()
    for child in children:
        child.join(max(deadline - time.monotonic(), 0))
        child.kill()


def _serve_here(listener: socket.socket, host_name: str, workers: int) -> None:
    if parent := multiprocessing.parent_process():
        threading.Thread(target=_exit_with, args=[parent], daemon=True).start()
    sys.setswitchinterval(GIL_TURN_SECONDS)
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, HEAPS)
    settings.ALLOWED_HOSTS.append(host_name)
    config = uvicorn.Config(
        "agl.site.asgi:application",
        workers=workers,
        lifespan="off",
        ws=WebSocketConnection,
        ws_max_size=MAX_FRAME_BYTES,
        ws_per_message_deflate=False,
        ws_ping_timeout=None,  # a paused game answers no pings; TCP finds the clients that are gone
        timeout_keep_alive=STALL_SECONDS,
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
        proxy_headers=False,
        server_header=False,
        access_log=False,
        log_config=None,
        log_level="error",
    )
    config.load()
    # Uvicorn raises the signal again after its shutdown.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        LimitedServer(config, listener, connection_limit(workers)).run()


def _exit_with(parent: BaseProcess) -> None:
    """After `kill -9` of the parent, leave no orphan holding the port."""
    parent.join()
    os._exit(1)
