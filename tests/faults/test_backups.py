import gzip
import json
import subprocess

import pytest

from tests.support.deployment import Deployment, HttpApi, call
from tests.support.samples import play_everything
from tests.support.servers import eventually

pytestmark = pytest.mark.slow


def rows_of(path):
    return gzip.decompress(path.read_bytes()).decode().splitlines()


def piped(site, command, **options):
    command = [*site.command, command, "-"]
    return subprocess.check_output(command, env=site.env, cwd=site.folder, **options)


def test_a_live_sqlite_installation_moves_to_postgres_and_back_whole(tmp_path, postgres, model):
    first, second, third = (tmp_path / f"{name}.jsonl.gz" for name in ("first", "second", "third"))
    event = {"type": "game.ace", "player_id": "日本", "event_id": "e1", "data": {"x": [1.5, None]}}
    with Deployment(tmp_path, AGL_ANTHROPIC_API_KEY="k", AGL_ANTHROPIC_BASE_URL=model.url) as old:
        key = old.create_key()
        old.run("demo")
        api = HttpApi(key, old.serve().url)
        play_everything(api, "p1")
        answer = api.post("/analyze", event | {"wait_ms": 10_000})
        eventually(lambda: api.get("/health")["oldest_job_age_seconds"] is None)
        assert api.get("/stats")["cost"]["total_cost"] > 0
        old.run("backup", first)

    with Deployment(tmp_path, DATABASE_URL=postgres.url(postgres.new_database())) as new:
        new.run("restore", first)
        new.run("backup", second)
        new.run("audit")
        url = f"{new.serve().url}/analyze"
        assert call("POST", url, key, json=event).json() == answer
        assert call("POST", url, key, json=event | {"player_id": "new", "event_id": "e2"}).ok
        assert "in use" in new.run("restore", first, check=False).stderr
        play_everything(HttpApi(key, url.removesuffix("/analyze")), "p2")  # each sequence goes on

    with Deployment(tmp_path, AGL_DATA_DIR=str(tmp_path / "again")) as again:
        again.run("migrate")
        cut = tmp_path / "cut.jsonl.gz"
        cut.write_bytes(gzip.compress("\n".join(rows_of(second)[:-5]).encode()))
        assert "incomplete" in again.run("restore", cut, check=False).stderr
        cut.write_bytes(second.read_bytes()[:-100])
        assert "incomplete" in again.run("restore", cut, check=False).stderr
        # Through pipes, as in and out of a container, and unpacked on the way.
        piped(again, "restore", input=gzip.decompress(second.read_bytes()))
        third.write_bytes(piped(again, "backup"))

    contents = [list(map(json.loads, rows_of(path))) for path in (first, second, third)]
    assert contents[0] == contents[1] == contents[2]
