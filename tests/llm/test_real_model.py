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
from rei.services.subscriptions import add_standard_plan
from tests.rei.online.builders import Table
from tests.support.llama import MODEL, llama_server

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("llama-server"), reason="llama-server is not installed"),
]

EVENTS = ["egg.hatched", "ship.sunk", "treasure.found", "base.destroyed", "friend.joined"]
LINES = [
    "I finally beat the last boss!",
    "My sister Aiko is visiting tomorrow.",
    "What do you do on rainy days?",
    "You're useless.",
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


def test_a_real_model_answers_every_kind_of_question(replies, api, run_jobs):
    for kind in EVENTS:
        api.post("/api/v1/emotion/analyze", {"type": kind})
    for text in LINES:
        api.post("/api/v1/companion/messages", {"player_id": "p1", "text": text, "wait_ms": 0})
        run_jobs()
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
    # A small model may say what the checks refuse, but always in the shape that was asked for.
    assert {outcome for _, outcome, _ in tally} <= {"ok", "invalid_reply"}
    assert not [detail for _, _, detail in tally if "schema" in detail or "malformed" in detail]
