"""The manual's examples run, and its links and settings exist."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.deployment import AGL, Deployment

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
TUTORIAL = ROOT / "docs" / "tutorial.md"
needs_curl = pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
STRICT_CURL = 'set -e; curl() { command curl -sS --fail-with-body --noproxy "*" "$@"; echo; }\n'


def examples(page):
    blocks = re.findall(r"^```sh\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)
    return [block for block in blocks if "curl " in block]


@needs_curl
def test_the_tutorial_says_what_happens(tmp_path):
    page = TUTORIAL.read_text("utf-8")
    script = "".join(re.findall(r"^```sh\n(.*?)^```", page, re.DOTALL | re.MULTILINE))
    agl = f'agl() {{ {shlex.join(AGL)} "$@"; }}\n'
    with Deployment(tmp_path).migrated() as site:
        env = site.env | {"AGL": site.serve().url}
        command = ["bash", "-c", STRICT_CURL + agl + script]
        done = subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    shown = re.findall(r"^```text\n(.*?)\n```", page, re.DOTALL | re.MULTILINE)
    assert len(shown) == 4
    for part in shown:
        assert re.search(".*".join(map(re.escape, part.split("…"))), done.stdout), done.stdout


@needs_curl
@pytest.mark.parametrize(
    "page", [page for page in PAGES if examples(page) and page != TUTORIAL], ids=lambda p: p.name
)
def test_the_curl_examples_succeed(page, live_server, api):
    script = "".join(examples(page))
    assert not re.search(r"https?://|localhost|127\.0\.0\.1", script), "address the server as $AGL"
    done = subprocess.run(
        ["bash", "-c", STRICT_CURL + script],
        env=os.environ | {"AGL": live_server.url, "KEY": api.key},
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr


def test_every_link_leads_somewhere():
    links = [
        page.parent / target
        for page in PAGES
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    ]
    assert [link for link in links if not link.exists()] == []


def test_every_setting_is_documented():
    read = re.findall(r'env\.\w+\("(\w+)"', (ROOT / "agl/site/settings.py").read_text("utf-8"))
    manual = (ROOT / "docs/configuration.md").read_text("utf-8")
    assert [name for name in read if f"`{name}`" not in manual] == []
