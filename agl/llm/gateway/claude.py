"""Calls Claude. The only module that imports the SDK."""

import asyncio
import json
from functools import cache
from typing import TYPE_CHECKING, Any

from django.conf import settings

from agl.llm.gateway import results
from agl.llm.gateway.results import CallResult
from agl.llm.models import ClaudeModel, Outcome
from agl.llm.questions import Question

if TYPE_CHECKING:
    import anthropic


async def ask(question: Question, model: ClaudeModel, timeout_seconds: float) -> CallResult:
    import anthropic  # noqa: PLC0415

    schema = anthropic.transform_schema(question.reply_schema)
    output_config: Any = {"format": {"type": "json_schema", "schema": schema}}
    if model.effort:
        output_config["effort"] = model.effort
    thinking: Any = {"type": model.thinking} if model.thinking else anthropic.omit
    try:
        async with asyncio.timeout(timeout_seconds):
            # Not `messages.parse`, which raises on a bad reply and loses the usage that was billed.
            message = await client().messages.create(
                model=question.model,
                max_tokens=question.max_tokens,
                system=_system(question),
                messages=question.model_dump()["messages"],
                output_config=output_config,
                thinking=thinking,
                # Connecting gives up before the deadline, so that such a call is known to be free.
                timeout=anthropic.Timeout(timeout_seconds, connect=timeout_seconds / 2),
            )
    except anthropic.APIStatusError as error:
        return results.rejected(
            error.status_code, error.response.headers, error.body, error.api_message
        )
    except (anthropic.APIConnectionError, TimeoutError) as error:
        timed_out = isinstance(error, anthropic.APITimeoutError | TimeoutError)
        return results.disconnected(error.__cause__, timed_out=timed_out)
    except (json.JSONDecodeError, UnicodeDecodeError):
        message = None
    return _read(message)


def client() -> "anthropic.AsyncAnthropic":
    return _client(settings.AGL_ANTHROPIC_API_KEY, settings.AGL_ANTHROPIC_BASE_URL)


@cache
def _client(api_key: str, base_url: str) -> "anthropic.AsyncAnthropic":
    import anthropic  # noqa: PLC0415

    # With both given, the SDK takes no credentials or address from the environment or the disk.
    # It does add ANTHROPIC_CUSTOM_HEADERS, so the two that carry credentials are pinned.
    credentials: dict[str, Any] = {"X-Api-Key": api_key, "Authorization": anthropic.omit}
    return anthropic.AsyncAnthropic(
        api_key=api_key, base_url=base_url, default_headers=credentials, max_retries=0
    )


def _system(question: Question) -> Any:
    if not question.cached_prefix:
        return question.system
    prefix = {
        "type": "text",
        "text": question.cached_prefix,
        "cache_control": {"type": "ephemeral"},
    }
    # The service rejects a blank block.
    return [prefix, {"type": "text", "text": question.system}] if question.system else [prefix]


def _read(message: Any) -> CallResult:
    # The SDK validates nothing: a proxy's HTML page arrives here as a string.
    usage = getattr(message, "usage", None)
    tokens = results.believable_tokens(
        getattr(usage, "input_tokens", None),
        getattr(usage, "output_tokens", None),
        getattr(usage, "cache_creation_input_tokens", None) or 0,
        getattr(usage, "cache_read_input_tokens", None) or 0,
    )
    blocks = getattr(message, "content", None)
    if not isinstance(blocks, list):
        detail = "the answer was not a Messages API reply"
        return CallResult(Outcome.ERROR, tokens=tokens, detail=detail)
    outcomes = {"end_turn": Outcome.OK, "refusal": Outcome.REFUSED}
    return results.answered(
        outcomes.get(str(message.stop_reason), Outcome.TRUNCATED),
        "".join(str(block.text) for block in blocks if getattr(block, "type", "") == "text"),
        tokens,
        getattr(message, "_request_id", None),
    )
