"""The compose file's own commands and health checks, run as plain processes."""

import os
import re
import subprocess
import sys
from pathlib import Path

import psycopg
import pytest
import yaml

from tests.support.deployment import Deployment
from tests.support.servers import Postgres, eventually, free_port, program

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
# The two programs of the Postgres image that its entrypoint calls. The test starts the server.
IMAGE = 'gosu() { "${@:2}"; }; exec() { :; }; '


def test_the_services_migrate_start_and_report_healthy(site, postgres):
    port = free_port()
    site.env["DATABASE_URL"] = postgres.url(postgres.new_database())

    def here(words):
        """With the container's address, port and paths swapped for this test's."""
        swaps = {"0.0.0.0": "127.0.0.1", ":8000": f":{port}", "/tmp/": f"{site.folder}/"}
        for old, new in swaps.items():
            words = [word.replace(old, new) for word in words]
        return words

    def is_healthy(service):
        form, *words = here(SERVICES[service]["healthcheck"]["test"])
        command = ["sh", "-c", *words] if form == "CMD-SHELL" else [sys.executable, *words[1:]]
        return subprocess.run(command, env=site.env, capture_output=True).returncode == 0

    assert "agl migrate" in site.run("serve", "--port", str(port), check=False).stderr
    site.run(*SERVICES["migrate"]["command"][1:])
    assert not is_healthy("web")
    assert not is_healthy("worker")
    web = site.start(*here(SERVICES["web"]["command"][1:]), "--port", str(port), port=port)
    site.start(*here(SERVICES["worker"]["command"][1:]))
    eventually(lambda: is_healthy("web") and is_healthy("worker"))

    site.key = re.search(r"agl_\w+", web.output)[0]
    answer = site.post(web, "/analyze", {"type": "game.ace", "wait_ms": 10_000})
    assert answer["method"] == "ml", answer


@pytest.mark.parametrize("shutdown", ["fast", "immediate"])
def test_a_volume_with_no_password_gets_one_and_keeps_its_data(postgres, tmp_path, shutdown):
    with Postgres() as old:
        with psycopg.connect(old.url()) as connection:
            connection.execute("CREATE TABLE kept AS SELECT 42 AS answer")
        secret = Path(old.folder) / "password"

        def restart():
            old.stop(shutdown)
            env = SERVICES["postgres"]["environment"] | {
                "PATH": f"{Path(program('postgres')).parent}:{os.environ['PATH']}",
                "PGDATA": old.folder,
                "POSTGRES_PASSWORD_FILE": str(secret),
            }
            script = IMAGE + (ROOT / "docker/start-postgres.sh").read_text()
            subprocess.run(["bash", "-c", script], env=env, user=old.user, cwd="/", check=True)
            old.start()
            return secret.read_text()

        password = restart()
        assert restart() == password
        with pytest.raises(psycopg.OperationalError, match="password"):
            psycopg.connect(old.url())
        with psycopg.connect(old.url(), password=password) as connection:
            assert connection.execute("SELECT answer FROM kept").fetchone() == (42,)
        site = Deployment(tmp_path, DATABASE_URL=old.url(), AGL_DATABASE_PASSWORD_FILE=str(secret))
        assert "[ ] 0001_initial" in site.run("showmigrations", "core").stdout
