import gzip
import json

import pytest

from tests.support.deployment import Deployment, call

pytestmark = pytest.mark.slow


def rows_of(path):
    return gzip.decompress(path.read_bytes()).decode().splitlines()


def test_a_live_sqlite_installation_moves_to_postgres_and_back_whole(tmp_path, postgres):
    first, second, third = (tmp_path / f"{name}.jsonl.gz" for name in ("first", "second", "third"))
    event = {"type": "game.ace", "player_id": "日本", "event_id": "e1", "data": {"x": [1.5, None]}}
    with Deployment(tmp_path) as old:
        key = old.create_key()
        old.run("demo")
        answer = call("POST", f"{old.serve().url}/analyze", key, json=event).json()
        old.run("backup", first)

    with Deployment(tmp_path, DATABASE_URL=postgres.url(postgres.new_database())) as new:
        new.run("restore", first)
        new.run("backup", second)
        new.run("audit")
        url = f"{new.serve().url}/analyze"
        assert call("POST", url, key, json=event).json() == answer
        assert call("POST", url, key, json=event | {"player_id": "new", "event_id": "e2"}).ok
        assert "in use" in new.run("restore", first, check=False).stderr

    with Deployment(tmp_path, AGL_DATA_DIR=str(tmp_path / "again")) as again:
        again.run("migrate")
        cut = tmp_path / "cut.jsonl.gz"
        cut.write_bytes(gzip.compress("\n".join(rows_of(second)[:-5]).encode()))
        assert "incomplete" in again.run("restore", cut, check=False).stderr
        again.run("restore", second)
        again.run("backup", third)

    contents = [list(map(json.loads, rows_of(path))) for path in (first, second, third)]
    assert contents[0] == contents[1] == contents[2]
