"""The compose file's own commands and health checks, run as plain processes."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.support.servers import eventually, free_port

pytestmark = pytest.mark.slow

SERVICES = yaml.safe_load((Path(__file__).parents[2] / "docker-compose.yml").read_text())[
    "services"
]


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
    assert site.post(web, "/analyze", {"type": "game.ace", "wait_ms": 10_000})["method"] == "ml"
