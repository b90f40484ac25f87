"""Schemathesis, seeded, against the served product on each database."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.deployment import Deployment, HttpApi
from tests.support.samples import play_everything

pytestmark = pytest.mark.slow

# Real ids, or the routes that take one would only ever answer 404.
CONFIG = """
[parameters]
"path.hand_id" = "{hand}"

[[operations]]
include-path-regex = "/emotion/events/"
parameters = {{ "path.id" = "{event}" }}

[[operations]]
include-path-regex = "/companion/messages/"
parameters = {{ "path.id" = "{message}" }}

[[operations]]
include-path-regex = "/rei/narrations/"
parameters = {{ "path.id" = "{narration}" }}
"""


def fuzz(site, key):
    web = site.serve()
    marks = play_everything(HttpApi(key, web.url), "fuzzed-player")
    (site.folder / "schemathesis.toml").write_text(CONFIG.format(**vars(marks)))
    options = {
        "--header": f"X-API-Key: {key}",
        "--checks": "not_a_server_error,response_schema_conformance,content_type_conformance",
        "--max-examples": "25",
        "--seed": "1",
        "--generation-database": "none",
    }
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{web.url}/api/schema"]
    command += [part for pair in options.items() for part in pair]
    done = subprocess.run(command, env=site.env, cwd=site.folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-8000:]
    assert '"status":5' not in web.output


def test_no_request_is_a_500_on_sqlite(tmp_path):
    with Deployment(tmp_path) as site:
        fuzz(site, site.create_key())


def test_no_request_is_a_500_on_postgres(site):
    del site.env["AGL_ANTHROPIC_API_KEY"]  # or requests would wait for a worker
    fuzz(site, site.key)
