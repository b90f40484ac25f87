"""The product as an operator runs it: `agl` commands and processes, spoken to over HTTP."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from functools import cache, partialmethod
from pathlib import Path

import psycopg
import requests

from tests.support.servers import eventually, free_port

AGL = [sys.executable, "-m", "agl.site"]
INHERITED = ["PATH", "PYTHONPATH", "HOME", "LANG", "SYSTEMROOT"]


class Process:
    def __init__(self, command, deployment, port=None):
        self.port = port
        self.url = f"http://127.0.0.1:{port}"
        self.log = deployment.folder / f"process-{len(deployment.processes)}.log"
        with self.log.open("wb") as log:
            self.popen = subprocess.Popen(
                command,
                env=deployment.env,
                cwd=deployment.folder,
                stdout=log,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )

    @property
    def output(self):
        return self.log.read_text("utf-8")

    def wait_until(self, is_ready):
        def check():
            assert self.popen.poll() is None, self.output
            return is_ready()

        eventually(check)

    def kill(self):
        """`kill -9` the process and its children."""
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(self.popen.pid)], check=False)
        else:
            with suppress(ProcessLookupError):
                os.killpg(self.popen.pid, signal.SIGKILL)
        self.popen.wait()


class Deployment:
    def __init__(self, folder, command=AGL, **env):
        self.folder, self.command, self.processes = Path(folder), command, []
        self.env = {name: os.environ[name] for name in INHERITED if name in os.environ}
        self.env |= {"AGL_DATA_DIR": str(self.folder / "data"), "AGL_ENCODER_DOWNLOAD": "false"}
        self.env |= env

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for process in self.processes:
            process.kill()

    def migrated(self):
        """Start from a copy of a migrated SQLite file, which saves migrating each site."""
        shutil.copytree(Path(_migrated_site().name, "data"), self.env["AGL_DATA_DIR"])
        return self

    def run(self, *arguments, check=True):
        done = subprocess.run(
            [*self.command, *arguments],
            env=self.env,
            cwd=self.folder,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        assert not (check and done.returncode), done.stdout + done.stderr
        return done

    def create_key(self, game="arena"):
        return self.run("key", "create", "--game", game).stdout.strip()

    def serve(self, *options, port=None):
        port = port or free_port()
        web = self.start("serve", "--port", str(port), *options, port=port)
        web.wait_until(lambda: _answers(f"{web.url}/health"))
        return web

    def worker(self, *options):
        worker = self.start("worker", *options)
        worker.wait_until(lambda: "jobs at once" in worker.output)
        return worker

    def start(self, *arguments, port=None):
        self.processes.append(Process([*self.command, *arguments], self, port))
        return self.processes[-1]


@cache
def _migrated_site():
    folder = tempfile.TemporaryDirectory(prefix="agl-migrated-")
    Deployment(folder.name).run("migrate", "--skip-checks")
    return folder


class Production(Deployment):
    """On Postgres, with one game whose key is `key`."""

    key = None

    def post(self, web, path, body=None, **options):
        return HttpApi(self.key, web.url).post(path, body, **options)

    def get(self, web, path):
        return HttpApi(self.key, web.url).get(path)

    def rows(self, query):
        with psycopg.connect(self.env["DATABASE_URL"], autocommit=True) as connection:
            cursor = connection.execute(query)
            return cursor.fetchall() if cursor.description else []

    def count(self, table_and_filter):
        return self.rows(f"SELECT count(*) FROM {table_and_filter}")[0][0]

    def wait_for_jobs(self):
        unfinished = ["core_job WHERE status = 'pending'", "llm_reservation"]
        eventually(lambda: not any(map(self.count, unfinished)), seconds=180)


class HttpApi:
    """As the `api` fixture, for a server in another process."""

    def __init__(self, key, url):
        self.key, self.url = key, url

    def send(self, method, path, body=None, **options):
        response = call(method, self.url + path, self.key, json=body, **options)
        assert response.status_code == 200, response.text
        return response.json()

    get = partialmethod(send, "GET")
    post = partialmethod(send, "POST")
    put = partialmethod(send, "PUT")


def call(method, url, key=None, timeout=30, **options):
    with requests.Session() as session:
        session.trust_env = False  # loopback, whatever proxy the shell names
        headers = {"X-API-Key": key} if key else options.pop("headers", {})
        return session.request(method, url, headers=headers, timeout=timeout, **options)


def _answers(url):
    try:
        return call("GET", url).ok
    except (requests.ConnectionError, requests.Timeout):
        return False
