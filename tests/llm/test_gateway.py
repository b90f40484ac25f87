import io
import json
from datetime import timedelta

import pytest
import time_machine
from django.core.management import CommandError, call_command
from django.utils import timezone

from agl.core import jobs
from agl.core.models import Job
from agl.llm import budgets, gateway
from agl.llm.models import BudgetDay, ClaudeModel, CostEntry, Reservation
from agl.llm.questions import Question, data_turn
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


@pytest.mark.parametrize("status", [400, 401, 402, 404])
def test_lasting_failures_are_not_retried_and_cost_nothing(ask, claude, status):
    claude.default = Reply(status=status)
    assert ask().fallback_reason == "provider"
    assert CostEntry.objects.get().cost == 0


@pytest.mark.parametrize(
    "reply",
    [
        Reply(raw_body=b"<html>Sign in</html>", headers={"Content-Type": "text/html"}),
        Reply(raw_body=b"{not json"),
        Reply(raw_body=b'{"content": 3}'),
    ],
)
def test_a_200_that_is_no_message_costs_its_reservation(ask, claude, reply):
    claude.default = reply
    assert ask().fallback_reason == "provider"
    assert CostEntry.objects.get().cost == BudgetDay.objects.get().ever_reserved > 0


@pytest.mark.parametrize("count", [None, -1, "many", 10**12])
def test_a_reply_without_usage_is_used_and_costs_its_reservation(ask, claude, count):
    claude.default = Reply(input_tokens=count)
    event = ask()
    assert (event.method, event.cost) == ("ml", BudgetDay.objects.get().ever_reserved)


def test_cache_tokens_are_priced(ask, claude):
    cached = {"cache_creation_input_tokens": 1000, "cache_read_input_tokens": 2000}
    claude.default = Reply(usage=cached)
    assert ask().cost == 45_000 + 125_000 + 20_000
    entry = CostEntry.objects.get()
    assert (entry.cache_write_tokens, entry.cache_read_tokens) == (1000, 2000)
    ClaudeModel.objects.update(cache_read_price=5_000_000)
    assert ask().cost == 45_000 + 125_000 + 10_000


def test_a_cached_prefix_is_marked_and_reserved_at_the_price_of_a_write(db, claude):
    model = ClaudeModel.objects.get(name="claude-haiku-5-5")
    turn = {"messages": [data_turn("Hi")], "reply_schema": {"type": "string"}}
    question = Question(cached_prefix="a" * 4000, system="Today", **turn)
    gateway.call(question, model, 5)
    assert claude.requests[0]["system"] == [
        {"type": "text", "text": "a" * 4000, "cache_control": {"type": "ephemeral"}},
        {"type": "text", "text": "Today"},
    ]
    plain = Question(system="Today", **turn)
    with_prefix, without = (budgets.worst_case(q, model, timezone.now()) for q in (question, plain))
    assert with_prefix.amount - without.amount >= 4000 * 125
    assert question.digest != plain.digest


@pytest.mark.parametrize(
    "wrapping", ["```json\n%s\n```", "```\n%s\n```", "Here it is:\r\n```JSON\r\n%s```\nDone.", "%s"]
)
def test_json_inside_a_code_fence_is_used(ask, claude, wrapping):
    reply = {"emotion": "neutral", "intensity": 0.5, "confidence": 1.0, "explanation": "```a```"}
    claude.default = Reply(wrapping % json.dumps(reply))
    assert ask().reasoning == "```a```"


def test_a_price_row_sets_thinking_and_effort(ask, claude, settings):
    settings.AGL_FAST_MODEL = "claude-sonnet-5-5"
    ask()
    ClaudeModel.objects.update(thinking="adaptive", effort="")
    ask()
    sent = [(each.get("thinking"), each["output_config"].get("effort")) for each in claude.requests]
    assert sent == [(None, "low"), ({"type": "adaptive"}, None)]


def test_staff_see_the_services_own_error_and_the_public_does_not(ask, api, claude, admin_client):
    error = {"message": "<b>test-key</b> is\0 not for this workspace"}
    claude.default = Reply(status=403, error=error, headers={"request-id": "req_42"})
    for _ in range(5):
        ask()
    entry = f"/admin/llm/costentry/{CostEntry.objects.first().pk}/change/"
    for page in (admin_client.get(path).text for path in ("/admin/budget/", entry)):
        assert "&lt;b&gt;[the API key]&lt;/b&gt; is not for this workspace" in page
        assert "req_42" in page
    assert "workspace" not in str(api.get("/health"))
    with pytest.raises(CommandError, match=r"this workspace\nRequest id: req_42"):
        call_command("llm", "check")


@pytest.mark.parametrize(
    "reply",
    [
        Reply(status=429, error={"details": {"error_code": "enforced_spend_limit_reached"}}),
        Reply(status=400, error={"message": "You have reached your specified API usage limits."}),
    ],
)
def test_a_spend_cap_is_named_and_not_retried(ask, api, claude, reply):
    claude.default = reply
    assert (ask().fallback_reason, len(claude.requests)) == ("provider", 1)
    for _ in range(4):
        ask()
    assert "reached its spend cap" in api.get("/health")["problems"][0]


@pytest.mark.parametrize("status", [400, 413, 422])
def test_requests_that_the_service_rejects_pause_nothing(ask, api, claude, run_jobs, status):
    claude.queue(*[Reply(status=status)] * 8)
    api.post("/api/v1/emotion/batch", {"events": [{"type": f"game.odd{n}"} for n in range(8)]})
    run_jobs()
    assert (api.get("/health")["status"], ask().method) == ("ok", "ml")


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        (Reply(delay=60), "timeout"),
        (Reply(seconds_a_byte=0.1), "timeout"),
        (Reply(hang_up=True), "lost"),
    ],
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
