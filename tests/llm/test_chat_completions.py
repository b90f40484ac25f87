import io
import json

import pytest
from django.core.management import CommandError, call_command

from agl.core.models import Feature
from agl.llm import budgets
from agl.llm.models import ClaudeModel, CostEntry
from tests.support.claude import Reply
from tests.support.servers import free_port

MODEL = "openai/acme/small:3b"


def llm(*arguments):
    out = io.StringIO()
    call_command("llm", *arguments, stdout=out)
    return out.getvalue()


@pytest.fixture
def server(db, claude, settings):
    """The stand-in as a studio's own server, with no Claude key."""
    settings.AGL_ANTHROPIC_API_KEY = ""
    settings.AGL_OPENAI_BASE_URL = f"{claude.url}/v1"
    settings.AGL_FAST_MODEL = settings.AGL_STRONG_MODEL = MODEL
    llm("price", MODEL, "--input", "1", "--output", "4")
    return claude


def test_an_openai_model_goes_through_the_same_ledger(server, ask, api):
    event = ask()
    assert (event.method, event.cost) == ("ml", 400_000)
    assert CostEntry.objects.values_list("model", "outcome").get() == (MODEL, "ok")
    assert api.get("/health")["status"] == "ok"
    request = server.requests[0]
    assert request["model"] == "acme/small:3b"
    assert [message["role"] for message in request["messages"]] == ["system", "user"]
    schema = request["response_format"]["json_schema"]["schema"]
    assert (schema["required"], schema["additionalProperties"]) == (
        list(schema["properties"]),
        False,
    )
    assert schema["properties"]["explanation"]["maxLength"] == 300


def test_only_its_own_key_is_sent(server, ask, settings, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "stray")
    settings.AGL_ANTHROPIC_API_KEY = "for-claude"
    ask()
    settings.AGL_OPENAI_API_KEY = "own-key"
    ask()
    assert [headers["Authorization"] for headers in server.headers] == [None, "Bearer own-key"]
    assert "for-claude" not in "".join(map(str, server.headers))


@pytest.mark.parametrize(
    ("given", "path"),
    [
        ("", "/v1/chat/completions"),
        ("/", "/v1/chat/completions"),
        ("/v1/", "/v1/chat/completions"),
        ("/v1/chat/completions", "/v1/chat/completions"),
        ("/api/v3?version=2", "/api/v3/chat/completions?version=2"),
    ],
)
def test_the_base_url_is_taken_as_people_write_it(server, ask, settings, given, path):
    settings.AGL_OPENAI_BASE_URL = server.url + given
    ask()
    assert server.paths == [path]


def test_a_free_model_costs_nothing_and_a_budget_of_zero_stops_it(server, ask, game, admin_client):
    assert "$0.00 in and $0.00 out" in llm("price", MODEL, "--input", "0", "--output", "0")
    event = ask(player_id="p1")
    assert (event.method, event.cost) == ("ml", 0)
    assert admin_client.get("/admin/budget/").status_code == 200
    call_command("audit", stdout=io.StringIO())
    budgets.set_budget(game, Feature.EMOTION, daily_limit=0)
    assert ask().fallback_reason == "budget"


def test_cached_tokens_are_cheaper_only_where_the_price_row_says_so(server, ask):
    server.default = Reply(usage={"prompt_tokens_details": {"cached_tokens": 100}})
    assert ask().cost == 400_000
    ClaudeModel.objects.update(cache_read_price=500_000_000)
    assert ask().cost == 350_000


@pytest.mark.parametrize(
    ("reply", "outcome", "reason"),
    [
        (Reply(stop_reason="length"), "truncated", "invalid_reply"),
        (Reply(stop_reason="content_filter"), "refused", "invalid_reply"),
        (Reply("Sure! Happy."), "invalid_reply", "invalid_reply"),
        (Reply(raw_body=b"<html>It works</html>"), "error", "provider"),
        (Reply(raw_body=b'{"choices": []}'), "error", "provider"),
        (Reply(status=404), "error", "provider"),
        (Reply(hang_up=True), "lost", "provider"),
        (Reply(seconds_a_byte=0.05), "timeout", "provider"),
    ],
)
def test_the_local_answer_stands_after_a_failure(server, ask, settings, reply, outcome, reason):
    settings.AGL_MODEL_TIMEOUT_SECONDS = 0.3 if reply.seconds_a_byte else 10
    server.default = reply
    event = ask()
    assert (event.method, event.fallback_reason) == ("rule", reason)
    assert CostEntry.objects.earliest("pk").outcome == outcome


def test_a_reply_without_usage_costs_its_reservation(server, ask):
    server.default = Reply(usage={"prompt_tokens": None})
    assert ask().cost > 1_000_000


def test_thoughts_before_the_reply_are_dropped(server):
    server.default = Reply(f"<think>{{a plan}}</think>\n{json.dumps({'greeting': 'Hi'})}")
    assert MODEL in llm("check")


def test_a_service_that_wants_the_newer_token_limit_gets_it(server, ask):
    server.queue(Reply(status=400, error={"message": "Use 'max_completion_tokens' instead."}))
    assert ask().method == "ml"
    assert server.requests[1]["max_completion_tokens"] == server.requests[0]["max_tokens"]
    assert "max_tokens" not in server.requests[1]


def test_a_model_whose_service_is_not_set_is_named(server, ask, api, settings):
    settings.AGL_FAST_MODEL = "claude-haiku-5-5"
    assert ask().fallback_reason == "no_api_key"
    assert "AGL_ANTHROPIC_API_KEY is not set" in str(api.get("/health"))


def test_llm_check_names_what_is_wrong(server, settings):
    def complaint(*arguments):
        with pytest.raises(CommandError) as raised:
            llm("check", *arguments)
        return str(raised.value)

    assert "agl llm price openai/other --input 0" in complaint("--model", "openai/other")
    assert "starts with openai/" in complaint("--model", "llama3")
    server.default = Reply("Hello there!")
    assert "not in the JSON" in complaint()
    settings.AGL_OPENAI_API_KEY = "own-key"
    server.default = Reply(status=401, error={"message": "own-key is wrong"})
    assert "The service said: [the API key] is wrong" in complaint()
    address = f"127.0.0.1:{free_port()}"
    settings.AGL_OPENAI_BASE_URL = f"http://name:secret@{address}"
    assert f"not be reached.\nAddress: http://{address}/v1/chat/completions" in complaint()
    settings.AGL_OPENAI_BASE_URL = ""
    assert "Set AGL_OPENAI_BASE_URL" in complaint()
