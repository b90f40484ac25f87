"""Each release's clients and data must still work."""

import copy
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from drf_spectacular.generators import SchemaGenerator

from tests.releases.record import PLAYER, stored_answers
from tests.releases.schemas import breaks
from tests.support.deployment import Deployment, HttpApi

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/openapi.json"))
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def read(path):
    return json.loads(path.read_text("utf-8"))


def contains(now, then):
    """The same values, perhaps with fields added."""
    if isinstance(then, dict):
        return all(key in now and contains(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(contains, now, then))
    return now == then


@each_release
def test_its_clients_still_work(release):
    now = json.loads(json.dumps(SchemaGenerator().get_schema(public=True)))
    assert list(breaks(read(release / "openapi.json"), now)) == []


@each_release
def test_its_database_still_opens_whole(release, tmp_path):
    then = read(release / "answers.json")
    with Deployment(tmp_path) as site:
        site.run("restore", release / "database.jsonl.gz")
        api = HttpApi(site.create_key(), site.serve().url)
        for path, answer in stored_answers(api, then["marks"]).items():
            assert contains(answer, then["answers"][path]), path
        assert api.get(f"/api/v1/players/{PLAYER}/export")["model_calls"]["total_cost"] > 0
        api.post("/api/v1/emotion/analyze", {"type": "player.kill", "player_id": PLAYER})
        api.post("/api/v1/companion/messages", {"text": "I am back.", "player_id": PLAYER})
        site.run("audit")
    if release.name == "0.1":
        check_later_settings_keep_its_behaviour(tmp_path)


def check_later_settings_keep_its_behaviour(tmp_path):
    with closing(sqlite3.connect(next(tmp_path.glob("data/*.sqlite3")))) as database:
        assert set(database.execute("SELECT player_share FROM core_game")) == {(None,)}
        prices = set(database.execute("SELECT name, thinking, effort FROM llm_claudemodel"))
    assert {("claude-haiku-5-5", "disabled", ""), ("claude-sonnet-5-5", "", "low")} < prices


@pytest.mark.parametrize(
    "change",
    [
        lambda paths, schemas: paths.pop("/stats"),
        lambda paths, schemas: paths["/api/v1/emotion/events"]["get"]["parameters"].pop(),
        lambda paths, schemas: schemas["CostStats"]["properties"].pop("ml_rate"),
        lambda paths, schemas: schemas["CostStats"]["properties"]["ml_rate"].update(type="string"),
        lambda paths, schemas: schemas["EventRequest"]["required"].append("player_id"),
        lambda paths, schemas: schemas["EventRequest"]["properties"]["type"].update(maxLength=9),
    ],
)
def test_a_breaking_change_would_be_noticed(change):
    then = read(RELEASES[0] / "openapi.json")
    now = copy.deepcopy(then)
    change(now["paths"], now["components"]["schemas"])
    assert list(breaks(then, now))
