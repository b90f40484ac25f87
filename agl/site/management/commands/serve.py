import socket
from typing import Any

from django.core.management.base import CommandError, CommandParser
from django.db import connections

from agl.core.management.base import DatabaseCommand
from agl.site.encoder import prepare_in_background
from agl.site.first_run import set_up_if_new
from agl.site.server.processes import serve

EVERY_ADDRESS = ("0.0.0.0", "::")
BACKLOG = 2048


class Command(DatabaseCommand):
    help = "Serve the API and the admin. Without REDIS_URL, run the jobs too."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--workers", type=int, default=1, help="web processes")

    def handle(self, *args: Any, host: str, port: int, workers: int, **options: Any) -> None:
        if workers < 1:
            raise CommandError("--workers must be 1 or more.")
        with _listen(host, port) as listener:
            name = "127.0.0.1" if host in EVERY_ADDRESS else f"[{host}]" if ":" in host else host
            url = f"http://{name}:{port}"
            if welcome := set_up_if_new():
                self.stdout.write(welcome.text(url))
            self.stdout.write(f"Serving {url}  (API docs at {url}/api/docs)")
            self.stdout.flush()
            connections.close_all()
            prepare_in_background()
            serve(listener, name, workers)


def _listen(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host or None, port, type=socket.SOCK_STREAM)[0]
        return socket.create_server(
            (str(address[0]), port),
            family=family,
            backlog=BACKLOG,
            dualstack_ipv6=host == "::" and socket.has_dualstack_ipv6(),
        )
    except (OSError, OverflowError) as error:
        raise CommandError(f"Cannot listen on {host}:{port}: {error}") from error
