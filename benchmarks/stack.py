"""Postgres, Redis, the model stand-in and the baseline, on loopback."""

import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tests.support.claude import StandIn
from tests.support.deployment import AGL, Deployment, Production
from tests.support.servers import Postgres, Redis, eventually, free_port, is_listening

# A prepared encoder's folder, for the servers to read with. Unset, they run without one.
ENCODER = {"AGL_ENCODER_DIR": os.environ.get("AGL_ENCODER_DIR", "")}


class Stack(ExitStack):
    def __enter__(self):
        super().__enter__()
        self.postgres = self.enter_context(Postgres())
        self.redis = self.enter_context(Redis())
        self.model = self.enter_context(StandIn())
        return self

    @contextmanager
    def site(self, *, with_model=False, command=AGL):
        """A new installation with one game. Start its processes with `serve` and `worker`."""
        env = {"DATABASE_URL": self.postgres.url(self.postgres.new_database()), **ENCODER}
        if with_model:
            env |= {"AGL_ANTHROPIC_API_KEY": "test-key", "AGL_ANTHROPIC_BASE_URL": self.model.url}
        with (
            tempfile.TemporaryDirectory() as folder,
            Production(folder, command, REDIS_URL=self.redis.url, **env) as site,
        ):
            if command is not AGL:  # another installation must not import this checkout
                site.env.pop("PYTHONPATH", None)
            site.run("migrate")
            site.key = site.create_key()
            yield site

    @contextmanager
    def baseline(self):
        """On uvicorn's defaults, which are uvloop and httptools."""
        port = free_port()
        options = ["--port", str(port), "--log-level", "warning"]
        command = [sys.executable, "-m", "uvicorn", "benchmarks.baseline:app", *options]
        with subprocess.Popen(command) as server:
            try:
                eventually(lambda: is_listening(port))
                yield f"http://127.0.0.1:{port}"
            finally:
                server.kill()


def resident_megabytes(web):
    """Of the server's one web process: all of it, and the part that is not mapped from files."""
    status = Path(f"/proc/{web.popen.pid}/status").read_text()
    return [int(status.split(name)[1].split()[0]) / 1024 for name in ("VmRSS:", "RssAnon:")]


def site_on_each_database():
    """A name and a new installation, on SQLite and then on Postgres."""
    with Postgres() as postgres:
        for name, url in {"SQLite": "", "Postgres": postgres.url()}.items():
            with (
                tempfile.TemporaryDirectory() as folder,
                Deployment(folder, DATABASE_URL=url, **ENCODER) as site,
            ):
                yield name, site
