"""The product from a plain install. CI points AGL_INSTALLED at the `agl` of a built wheel."""

import json
import os
from pathlib import Path

import pytest

from tests.support.claude import StandIn
from tests.support.deployment import Deployment, HttpApi, Production, call
from tests.support.samples import rei_context
from tests.support.servers import Postgres, Redis

COMMAND = os.environ.get("AGL_INSTALLED")
# As on macOS and Windows. Python runs `sitecustomize` as each process starts.
FORCE_SPAWN = "import multiprocessing\nmultiprocessing.set_start_method('spawn', force=True)\n"

pytestmark = pytest.mark.skipif(not COMMAND, reason="set AGL_INSTALLED to an installed `agl`")


def match_events():
    """A real League of Legends match, or the manual's short one without the corpora."""
    corpora = os.environ.get("AGL_CORPORA")
    manual = Path(__file__).parents[2] / "docs/match.jsonl"
    file = Path(corpora, "events/league-match.jsonl") if corpora else manual
    return [json.loads(line) for line in file.read_text("utf-8").splitlines()]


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


@pytest.mark.parametrize("sitecustomize", ["", FORCE_SPAWN], ids=["default", "spawn"])
def test_a_match_is_refined_by_a_worker_on_postgres_and_redis(tmp_path, sitecustomize):
    (tmp_path / "sitecustomize.py").write_text(sitecustomize)
    with (
        Postgres() as postgres,
        Redis() as redis,
        StandIn() as model,
        Production(
            tmp_path,
            [COMMAND],
            PYTHONPATH=str(tmp_path),
            DATABASE_URL=postgres.url(),
            REDIS_URL=redis.url,
            AGL_ANTHROPIC_API_KEY="test-key",
            AGL_ANTHROPIC_BASE_URL=model.url,
        ) as site,
    ):
        site.run("migrate")
        api = HttpApi(site.create_key(), site.serve("--workers", "2").url)
        answers = [api.post("/api/v1/emotion/analyze", event) for event in match_events()]
        pending = [answer["id"] for answer in answers if answer["refinement"]]
        assert pending
        assert not model.requests, "only the worker may call the model"

        worker = site.worker()
        site.wait_for_jobs()
        refined = [api.get(f"/api/v1/emotion/events/{pk}") for pk in pending]
        assert {answer["refinement"]["status"] for answer in refined} == {"done"}, worker.output
        assert len(model.requests) == site.count("llm_costentry") > 0
        assert site.count("emotion_event") == len(answers)
        site.run("audit")
