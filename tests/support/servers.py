"""Real Postgres and Redis servers on loopback, which a test may stop, freeze and restart."""

import itertools
import os
import random
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psycopg
import redis


class MissingProgram(RuntimeError):
    pass


def _own_ports():
    """Each xdist worker has its own, below the range from which the system assigns ports.

    So nothing takes a port between its choice and its use, or while its server restarts.
    """
    worker = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
    ports = range(20_000 + worker, 32_000, int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", 1)))
    return itertools.cycle(random.SystemRandom().sample(ports, len(ports)))


_ports = _own_ports()


def free_port():
    for port in _ports:
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            break
    return port


def eventually(check, seconds=60):
    """Wait for `check` to give something true, and return it."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, f"still not so after {seconds} s: {check}"
        time.sleep(0.05)
    return result


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def program(name):
    debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    if found := (debian[-1] if debian else shutil.which(name)):
        return str(found)
    raise MissingProgram(f"{name} is not installed")


class Postgres:
    def __init__(self):
        self._control = program("pg_ctl")
        self.port = free_port()
        self._databases = 0
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        self.user = "postgres" if is_root else None  # it refuses to run as root

    def __enter__(self):
        self.folder = tempfile.mkdtemp(prefix="agl-postgres-")
        if self.user:
            shutil.chown(self.folder, self.user)
        self._run(program("initdb"), "-U", "agl", "-A", "trust", "-E", "UTF8", "--no-sync")
        self.start()
        return self

    def __exit__(self, *error):
        self._run(self._control, "stop", "-m", "immediate", check=False)
        shutil.rmtree(self.folder)

    def url(self, database="postgres"):
        return f"postgres://agl@127.0.0.1:{self.port}/{database}"

    def new_database(self, template="template1"):
        self._databases += 1
        name = f"agl_{self._databases}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return name

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k {self.folder} -N 200"
        self._run(self._control, "start", "-w", "-l", f"{self.folder}/log", "-o", options)

    def stop(self, mode="fast"):
        self._run(self._control, "stop", "-m", mode)

    def _run(self, *command, check=True):
        subprocess.run(
            [*command, "-D", self.folder],
            user=self.user,
            cwd=self.folder,
            check=check,
            stdout=subprocess.DEVNULL,
        )


class Redis:
    def __init__(self, certificate=None):
        """With `certificate`, a PEM file that also holds its key, it speaks TLS only."""
        self._program = program("redis-server")
        self.port = free_port()
        self.url = f"{'rediss' if certificate else 'redis'}://127.0.0.1:{self.port}/0"
        self._listen = ["--port", str(self.port)]
        if certificate:
            self._listen = ["--port", "0", "--tls-port", str(self.port), "--tls-auth-clients", "no"]
            self._listen += ["--tls-cert-file", certificate, "--tls-key-file", certificate]

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()

    def start(self):
        options = [*self._listen, "--bind", "127.0.0.1", "--save", ""]
        self._process = subprocess.Popen([self._program, *options], stdout=subprocess.DEVNULL)
        eventually(lambda: is_listening(self.port))

    def stop(self):
        self._process.kill()
        self._process.wait()

    def freeze(self):
        self._process.send_signal(signal.SIGSTOP)

    def thaw(self):
        self._process.send_signal(signal.SIGCONT)

    def empty(self):
        with redis.Redis.from_url(self.url) as client:
            client.flushall()

    def size(self):
        with redis.Redis.from_url(self.url) as client:
            return client.llen("celery")
