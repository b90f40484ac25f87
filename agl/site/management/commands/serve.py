import multiprocessing
import os
import signal
import socket
import tempfile
import threading
from importlib import import_module
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError, CommandParser
from django.db import connections
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from agl.core.management.base import DatabaseCommand
from agl.site.first_run import set_up_if_new

EVERY_ADDRESS = ("0.0.0.0", "::")
MAX_CONNECTIONS = 4096
# Longer than the longest `wait_ms`, so that held requests are answered before the exit.
SHUTDOWN_SECONDS = 15


class Command(DatabaseCommand):
    help = "Serve the API and the admin. Without REDIS_URL, run the jobs too."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--workers", type=int, default=1, help="web processes")

    def handle(self, *args: Any, host: str, port: int, workers: int, **options: Any) -> None:
        if workers < 1:
            raise CommandError("--workers must be 1 or more.")
        address = free_address(host, port)
        name = "127.0.0.1" if host in EVERY_ADDRESS else f"[{host}]" if ":" in host else host
        settings.ALLOWED_HOSTS.append(name)
        url = f"http://{name}:{port}"
        if welcome := set_up_if_new():
            self.stdout.write(welcome.text(url))
        self.stdout.write(f"Serving {url}  (API docs at {url}/api/docs)")
        self.stdout.flush()
        connections.close_all()  # the web processes are forks, and must not share one
        server = Granian(
            "agl.site.wsgi:application",
            address=address,
            port=port,
            interface=Interfaces.WSGI,
            workers=workers,
            blocking_threads=settings.AGL_WEB_THREADS,
            backpressure=MAX_CONNECTIONS,
            websockets=False,
            respawn_failed_workers=True,
            workers_kill_timeout=SHUTDOWN_SECONDS,
            log_level=LogLevels.error,
        )
        with tempfile.TemporaryDirectory(prefix="agl-metrics-") as shared_by_workers:
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = shared_by_workers
            server.serve(target_loader=load_application, wrap_loader=False)


def free_address(host: str, port: int) -> str:
    """Granian would share a busy port with the server that is already on it."""
    try:
        family, *_, address = socket.getaddrinfo(host or None, port, type=socket.SOCK_STREAM)[0]
        socket.create_server((str(address[0]), port), family=family).close()
    except (OSError, OverflowError) as error:
        raise CommandError(f"Cannot listen on {host}:{port}: {error}") from error
    return str(address[0])


def load_application() -> Any:
    threading.Thread(target=exit_with_parent, daemon=True).start()
    return import_module("agl.site.wsgi").application


def exit_with_parent() -> None:
    """After `kill -9` of the server, leave no orphan holding the port."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGKILL)
