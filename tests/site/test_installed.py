"""One request of each system. CI points AGL_INSTALLED at the `agl` of a wheel that it has built."""

import os

import pytest

from tests.support.deployment import Deployment, call
from tests.support.samples import rei_context

COMMAND = os.environ.get("AGL_INSTALLED")


@pytest.mark.skipif(not COMMAND, reason="set AGL_INSTALLED to an installed `agl` command")
def test_the_installed_command_has_its_data_templates_and_static_files(tmp_path):
    with Deployment(tmp_path, [COMMAND], PYTHONPATH="") as site:
        key = site.create_key()
        site.run("demo")
        url = site.serve().url

        def post(path, body):
            return call("POST", f"{url}/api/v1/{path}", key, json=body).json()

        assert post("emotion/analyze", {"type": "player.victory"})["emotion"] == "happy"
        turn = post("companion/messages", {"player_id": "p1", "text": "ありがとう、大好き"})
        assert turn["affection"]["delta"] > 0
        assert post("rei/narrate", rei_context())["facts"]["potOdds"] == pytest.approx(
            6 / 22, abs=0.01
        )
        for path in [
            "admin/login/",
            "static/agl/admin.css",
            "static/rei/panel.js",
            "api/schema",
        ]:
            assert call("GET", f"{url}/{path}").status_code == 200
