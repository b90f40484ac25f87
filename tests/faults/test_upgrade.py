"""Release 0.1's own code fills a database and leaves jobs pending. Today's takes over."""

import subprocess
from pathlib import Path

import pytest

from tests.releases.record import stored_answers
from tests.releases.test_promises import contains
from tests.support.deployment import Deployment, HttpApi
from tests.support.samples import play_as_in_the_first_release, play_everything
from tests.support.servers import eventually

pytestmark = pytest.mark.slow

RELEASE_COMMIT = "b7565f6"
LATE = "/api/v1/emotion/events/{0.event}", "/api/v1/companion/messages/{0.message}"


@pytest.fixture(scope="module")
def old_code(tmp_path_factory):
    folder, root = tmp_path_factory.mktemp("release"), Path(__file__).parents[2]
    archive = subprocess.run(
        ["git", "archive", RELEASE_COMMIT], cwd=root, capture_output=True, check=False
    )
    if archive.returncode:
        pytest.skip("this copy lacks the project's history")
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    return str(folder)


@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_a_used_database_upgrades_with_jobs_pending(
    database, old_code, tmp_path, postgres, redis, model
):
    env = {
        "REDIS_URL": redis.url,
        "AGL_ANTHROPIC_API_KEY": "k",
        "AGL_ANTHROPIC_BASE_URL": model.url,
    }
    if database == "postgres":
        env["DATABASE_URL"] = postgres.url(postgres.new_database())
    event = {"type": "player.kill", "player_id": "p1", "event_id": "e1"}

    with Deployment(tmp_path, PYTHONPATH=old_code, **env) as old:
        assert "emotion\n [ ] 0001_initial\nllm" in old.run("showmigrations").stdout
        old.run("migrate")
        old.run("demo")
        api, worker = HttpApi(old.create_key(), old.serve().url), old.worker()
        finished = play_as_in_the_first_release(api, "p1")
        token = api.post("/api/v1/players/p1/token")["token"]
        first = HttpApi(token, api.url).post("/api/v1/emotion/analyze", event)
        eventually(lambda: api.get("/health")["oldest_job_age_seconds"] is None)
        answers = stored_answers(api, vars(finished))
        worker.kill()
        api.post("/cache/clear")
        pending = play_as_in_the_first_release(api, "p2")
        assert {api.get(path.format(pending))["refinement"]["status"] for path in LATE} == {
            "pending"
        }

    with Deployment(tmp_path, **env) as new:
        new.run("migrate")
        api = HttpApi(api.key, new.serve().url)
        new.worker()
        eventually(lambda: api.get("/health")["oldest_job_age_seconds"] is None)
        assert {api.get(path.format(pending))["refinement"]["status"] for path in LATE} == {"done"}
        narration = api.get(f"/api/v1/rei/narrations/{pending.narration}")
        assert (narration["tier"], narration["keyLine"]) == ("online", "Noted.")
        for path, answer in stored_answers(api, vars(finished)).items():
            assert contains(answer, answers[path]), f"{answer} was {answers[path]}"
        resent = HttpApi(token, api.url).post("/api/v1/emotion/analyze", event)
        assert resent["id"] == first["id"]
        play_everything(api, "p3")
        new.run("audit")
