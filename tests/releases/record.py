"""Records what a release promises: its schema, a small database, and what that data answers."""

import json
import sys
import tempfile
from pathlib import Path

from tests.support.claude import StandIn
from tests.support.deployment import Deployment, HttpApi
from tests.support.samples import play_everything
from tests.support.servers import eventually

PLAYER = "p1"


def stored_answers(api, marks):
    """What must read the same for ever. Mood and monthly credits move with the clock."""
    paths = [
        f"/api/v1/emotion/events/{marks['event']}",
        f"/api/v1/emotion/players/{PLAYER}/profile",
        f"/api/v1/companion/messages/{marks['message']}",
        f"/api/v1/companion/players/{PLAYER}/affection",
        f"/api/v1/rei/hands/{marks['hand']}",
        f"/api/v1/rei/hands/{marks['hand']}/tape?hero=1",
    ]
    if marks.get("memory"):  # release 0.1 had none
        paths.append(f"/api/v1/companion/players/{PLAYER}/memories")
    return {path: api.get(path) for path in paths}


def record(folder):
    folder.mkdir()
    with tempfile.TemporaryDirectory() as scratch, StandIn() as model:
        env = {"AGL_ANTHROPIC_API_KEY": "test-key", "AGL_ANTHROPIC_BASE_URL": model.url}
        with Deployment(scratch, **env) as site:
            api = HttpApi(site.create_key(), site.serve().url)
            marks = vars(play_everything(api, PLAYER))
            eventually(lambda: api.get("/health")["oldest_job_age_seconds"] is None)
            _write(folder / "answers.json", {"marks": marks, "answers": stored_answers(api, marks)})
            _write(folder / "openapi.json", api.get("/api/schema?format=json"))
            # Not even the hash of a password or key goes into the repository.
            scrub = "User.objects.update(password='!'); ApiKey.objects.all().delete()"
            site.run("shell", "--command", scrub)
            site.run("backup", folder.resolve() / "database.jsonl.gz")


def _write(path, document):
    path.write_text(json.dumps(document, indent=1, ensure_ascii=False) + "\n", "utf-8")


if __name__ == "__main__":
    record(Path(__file__).parent / sys.argv[1])
