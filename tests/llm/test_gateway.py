import io
from datetime import timedelta

import pytest
import time_machine
from django.core.management import CommandError, call_command
from django.utils import timezone

from agl.core import jobs
from agl.core.models import Job
from agl.llm.models import ClaudeModel, CostEntry, Reservation
from tests.support.claude import Reply
from tests.support.servers import free_port


def outcomes():
    return list(CostEntry.objects.order_by("pk").values_list("outcome", flat=True))


def test_a_call_is_a_ledger_entry(ask, claude, game):
    ask(player_id="p1")
    entry = CostEntry.objects.get()
    assert (entry.game, entry.feature, entry.player.external_id) == (game, "emotion", "p1")
    assert (entry.model, entry.input_tokens, entry.output_tokens) == ("claude-haiku-5-5", 200, 50)
    assert (entry.cost, entry.outcome, entry.subject) == (45_000, "ok", "game.novel000")
    assert entry.latency_ms is not None
    assert claude.requests[0]["thinking"] == {"type": "disabled"}


def test_a_key_or_address_left_in_the_shell_is_never_used(ask, claude, settings, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "stray")
    monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", "stray")
    monkeypatch.setenv("ANTHROPIC_BASE_URL", f"{claude.url}/stray")
    monkeypatch.setenv("ANTHROPIC_CUSTOM_HEADERS", "X-Api-Key: stray\nAuthorization: Bearer stray")
    ask()
    assert claude.headers[0]["X-Api-Key"] == "test-key"
    assert "stray" not in str(claude.headers[0])
    settings.AGL_ANTHROPIC_API_KEY = ""
    assert ask().fallback_reason == "no_api_key"


def test_the_model_is_a_setting_and_is_never_called_without_a_price(ask, api, claude, settings):
    settings.AGL_FAST_MODEL = "claude-haiku-4-5"
    assert ask().cost == 450_000
    assert "thinking" not in claude.requests[0]
    ClaudeModel.objects.update(output_price=None)
    assert ask().fallback_reason == "provider"
    assert len(claude.requests) == 1
    assert "claude-haiku-4-5 has no price" in api.get("/health")["problems"][0]


@pytest.mark.parametrize("status", [429, 500, 503, 529])
def test_passing_failures_are_retried(ask, claude, status):
    claude.queue(Reply(status=status), Reply(status=status))
    assert (ask().cost, outcomes()) == (45_000, ["error", "error", "ok"])


def test_retries_back_off_and_stop_at_the_cap(api, claude, run_jobs):
    claude.queue(
        Reply(status=529), Reply(status=529), Reply(status=429, headers={"Retry-After": 9999})
    )
    claude.default = Reply(status=500)
    api.post("/api/v1/emotion/analyze", {"type": "game.ace"})
    job, delays = Job.objects.get(), []
    with time_machine.travel(job.due_at, tick=False) as clock:
        while job.is_pending:
            clock.move_to(job.due_at)
            jobs.run(str(job.pk))
            jobs.run(str(job.pk))  # too early, so it does nothing
            job.refresh_from_db()
            delays.append((job.due_at - timezone.now()).total_seconds())
    assert delays[0] < delays[1] < delays[2] == 30
    assert (job.failure, len(claude.requests)) == ("provider", 4)


@pytest.mark.parametrize(
    "reply",
    [
        *(Reply(status=status) for status in (400, 401, 402, 404)),
        Reply(raw_body=b"<html>Sign in</html>", headers={"Content-Type": "text/html"}),
        Reply(raw_body=b"{not json"),
        Reply(raw_body=b'{"content": 3}'),
    ],
)
def test_lasting_failures_are_not_retried_and_cost_nothing(ask, claude, reply):
    claude.default = reply
    assert ask().fallback_reason == "provider"
    assert CostEntry.objects.get().cost == 0


@pytest.mark.parametrize(
    ("reply", "outcome"), [(Reply(delay=60), "timeout"), (Reply(hang_up=True), "lost")]
)
def test_a_call_with_an_unknown_outcome_keeps_its_reservation(
    ask, claude, settings, reply, outcome
):
    settings.AGL_MODEL_TIMEOUT_SECONDS = 1
    claude.queue(reply)
    event = ask()
    unknown, answered = CostEntry.objects.order_by("pk")
    assert (unknown.outcome, event.cost) == (outcome, unknown.cost + answered.cost)
    assert unknown.cost > answered.cost
    assert not Reservation.objects.exists()


@pytest.mark.parametrize("scheme", ["http://", ""])
def test_a_service_that_cannot_be_reached_costs_nothing(ask, settings, scheme):
    settings.AGL_ANTHROPIC_BASE_URL = f"{scheme}127.0.0.1:{free_port()}"
    assert ask().fallback_reason == "provider"
    assert list(CostEntry.objects.values_list("cost", flat=True)) == [0] * 4


def test_repeated_failures_pause_calls_and_say_why(ask, api, claude, admin_client):
    claude.default = Reply(status=401)
    with time_machine.travel(timezone.now(), tick=False) as clock:
        assert {ask().fallback_reason for _ in range(8)} == {"provider"}
        assert len(claude.requests) == 5
        health = api.get("/health")
        assert health["status"] == "degraded"
        assert "the API key was rejected (HTTP 401)" in health["problems"][0]
        assert "the API key was rejected" in admin_client.get("/admin/").text

        claude.default = Reply()
        clock.shift(timedelta(seconds=31))
        assert (ask().method, api.get("/health")["status"]) == ("ml", "ok")


def test_llm_check_reports_model_latency_and_cost(db, claude):
    out = io.StringIO()
    call_command("llm", "check", stdout=out)
    assert all(part in out.getvalue() for part in ["claude-haiku-5-5", " ms", "$0.000045"])
    assert outcomes() == ["ok"]
    claude.default = Reply(status=401)
    with pytest.raises(CommandError, match="key was rejected"):
        call_command("llm", "check")


def test_llm_check_needs_a_key(db):
    with pytest.raises(CommandError, match="AGL_ANTHROPIC_API_KEY"):
        call_command("llm", "check")
