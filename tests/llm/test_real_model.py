"""Every kind of question, through llama.cpp with a small real model. `-s` prints the tally."""

import io
import os
import shutil
from collections import Counter

import pytest
from django.core.management import call_command

from agl.core.models import Job
from agl.llm import gateway, lifecycle
from agl.llm.models import CostEntry
from companion.domain.affection import Stage
from companion.models import Character
from companion.services import drafting, trials
from companion.services.memory import summaries
from rei.services.subscriptions import add_standard_plan
from tests.rei.online.builders import Table
from tests.support.llama import MODEL, llama_server

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("llama-server"), reason="llama-server is not installed"),
]

EVENTS = ["egg.hatched", "ship.sunk", "treasure.found"]
LINES = [
    "My sister Aiko is visiting tomorrow.",
    "What do you do on rainy days?",
    "今日は疲れたよ",
]


@pytest.fixture
def replies(db, settings, tmp_path, monkeypatch):
    """What the model said, in order."""
    said, call = [], gateway.call

    def recording(*arguments):
        result = call(*arguments)
        said.append(result.text)
        return result

    monkeypatch.setattr(gateway, "call", recording)
    with llama_server(tmp_path / "llama.log", os.environ.get("AGL_TEST_MODEL", MODEL)) as url:
        settings.AGL_OPENAI_BASE_URL = url
        settings.AGL_FAST_MODEL = settings.AGL_STRONG_MODEL = "openai/small"
        settings.AGL_MODEL_TIMEOUT_SECONDS = 600
        call_command(
            "llm", "price", "openai/small", "--input=0", "--output=0", stdout=io.StringIO()
        )
        yield said


def test_a_real_model_answers_every_kind_of_question(replies, api, game, run_jobs, monkeypatch):
    monkeypatch.setattr(summaries, "EVERY_LINES", 2 * len(LINES) - 1)
    game.model_writes_reactions = True
    game.save()
    ace = {"type": "player.kill", "player_id": "p2", "data": {"killCount": 5, "mvp": True}}
    api.post("/api/v1/companion/events", ace)
    run_jobs()
    for kind in EVENTS:
        api.post("/api/v1/emotion/analyze", {"type": kind})
    for text in LINES:
        api.post("/api/v1/companion/messages", {"player_id": "p1", "text": text, "wait_ms": 0})
        run_jobs()
    mari = Character.objects.get(slug="mari")
    trials.try_line(mari.to_persona(), ["Good morning!"], Stage.FRIENDLY, game, asks_model=True)
    del mari.templates["en"]["joke"]
    mari.save()
    drafting.request_drafts(mari, "en", game)
    add_standard_plan()
    table = Table(api).subscribe()
    table.buy(100)
    table.step(), table.step(view="why"), table.step(locale="zh"), table.live()
    table.report(), table.branch({"type": "FOLD"})
    run_jobs()

    kinds = dict(Job.objects.values_list("pk", "kind"))
    entries = CostEntry.objects.all()
    tally = Counter((kinds[entry.job_id], entry.outcome, entry.detail) for entry in entries)
    print(*replies, *sorted(tally.items()), sep="\n")
    assert {kind for kind, _, _ in tally} == set(lifecycle.registered)
    # A small model may ramble or say what the checks refuse, but the server takes every request.
    outcomes = Counter(entry.outcome for entry in entries)
    assert set(outcomes) <= {"ok", "invalid_reply", "truncated"}
    assert outcomes["ok"] > outcomes.total() / 3
