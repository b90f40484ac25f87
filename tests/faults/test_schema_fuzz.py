"""Schemathesis, seeded, against the served product on each database."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.deployment import Deployment

pytestmark = pytest.mark.slow


def fuzz(site, key):
    web = site.serve()
    options = {
        "--header": f"X-API-Key: {key}",
        "--checks": "not_a_server_error,response_schema_conformance,content_type_conformance",
        "--max-examples": "25",
        "--seed": "1",
        "--generation-database": "none",
    }
    arguments = [part for pair in options.items() for part in pair]
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{web.url}/api/schema"]
    done = subprocess.run(
        [*command, *arguments], env=site.env, cwd=site.folder, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout[-8000:]
    assert '"status":5' not in web.output


def test_no_request_is_a_500_on_sqlite(tmp_path):
    with Deployment(tmp_path) as site:
        fuzz(site, site.create_key())


def test_no_request_is_a_500_on_postgres(site):
    del site.env["AGL_ANTHROPIC_API_KEY"]  # or requests would wait for a worker
    fuzz(site, site.key)
