"""One HTTP call to Claude. The only module that imports the SDK."""

import json
import math
import time
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, Any

from django.conf import settings

from agl.llm.models import Outcome
from agl.llm.questions import Question

if TYPE_CHECKING:
    import anthropic

MAX_BELIEVABLE_TOKENS = 10_000_000
RETRIED_STATUSES = {408, 409, 429}
# The HTTP library's errors, by name, since only the SDK may be relied on to import it.
NOTHING_WAS_SENT = {
    "ConnectError",
    "ConnectTimeout",
    "LocalProtocolError",
    "PoolTimeout",
    "ProxyError",
    "UnsupportedProtocol",
}
STATUS_MEANINGS = {
    400: "the service rejected the request",
    401: "the API key was rejected",
    402: "the account has a billing problem",
    403: "the API key may not use this model",
    404: "the model or the base URL does not exist",
    429: "the account is rate-limited",
    529: "the service is overloaded",
}


@dataclass(frozen=True)
class CallResult:
    outcome: Outcome
    text: str = ""
    input_tokens: int = 0
    output_tokens: int = 0
    latency_ms: int | None = None
    detail: str = ""
    may_retry: bool = False
    retry_after_seconds: float = 0


def load_sdk() -> None:
    """Importing the SDK takes seconds, so only processes that run jobs do it."""
    _client(settings.AGL_ANTHROPIC_API_KEY, settings.AGL_ANTHROPIC_BASE_URL).messages  # noqa: B018


def call(question: Question, *, disable_thinking: bool, timeout_seconds: float) -> CallResult:
    """Ask once. Retrying is the job's business, so that each attempt is reserved and recorded."""
    import anthropic  # noqa: PLC0415

    client = _client(settings.AGL_ANTHROPIC_API_KEY, settings.AGL_ANTHROPIC_BASE_URL)
    schema = anthropic.transform_schema(question.reply_schema)
    started = time.monotonic()
    try:
        # Not `messages.parse`, which raises on a bad reply and loses the usage that was billed.
        message = client.messages.create(
            model=question.model,
            max_tokens=question.max_tokens,
            system=question.system,
            messages=question.model_dump()["messages"],
            output_config={"format": {"type": "json_schema", "schema": schema}},
            thinking={"type": "disabled"} if disable_thinking else anthropic.omit,
            timeout=timeout_seconds,
        )
        result = _read(message)
    except anthropic.APIStatusError as error:
        result = _rejected(error.status_code, error.response.headers.get("retry-after", ""))
    except anthropic.APIConnectionError as error:
        result = _disconnected(error, timed_out=isinstance(error, anthropic.APITimeoutError))
    except (json.JSONDecodeError, UnicodeDecodeError):
        result = _read(None)
    return replace(result, latency_ms=round((time.monotonic() - started) * 1000))


@cache
def _client(api_key: str, base_url: str) -> "anthropic.Anthropic":
    import anthropic  # noqa: PLC0415

    # With both given, the SDK takes no credentials or address from the environment or the disk.
    # It does add ANTHROPIC_CUSTOM_HEADERS, so the two that carry credentials are pinned.
    credentials: dict[str, Any] = {"X-Api-Key": api_key, "Authorization": anthropic.omit}
    return anthropic.Anthropic(
        api_key=api_key, base_url=base_url, default_headers=credentials, max_retries=0
    )


def _read(message: Any) -> CallResult:
    # The SDK validates nothing: a proxy's HTML page arrives here as a string.
    usage = getattr(message, "usage", None)
    tokens: list[Any] = [getattr(usage, name, None) for name in ("input_tokens", "output_tokens")]
    if not all(isinstance(n, int) and 0 <= n <= MAX_BELIEVABLE_TOKENS for n in tokens):
        return CallResult(Outcome.ERROR, detail="the answer was not a Messages API reply")
    blocks = message.content if isinstance(message.content, list) else []
    text = "".join(str(block.text) for block in blocks if getattr(block, "type", "") == "text")
    outcome = {"end_turn": Outcome.OK, "refusal": Outcome.REFUSED}.get(
        str(message.stop_reason), Outcome.TRUNCATED
    )
    return CallResult(outcome, text, input_tokens=tokens[0], output_tokens=tokens[1])


def _rejected(status: int, retry_after: str) -> CallResult:
    try:
        seconds = float(retry_after)
    except ValueError:
        seconds = 0
    return CallResult(
        Outcome.ERROR,
        detail=f"{STATUS_MEANINGS.get(status, 'the service failed')} (HTTP {status})",
        may_retry=status in RETRIED_STATUSES or status >= 500,
        retry_after_seconds=seconds if math.isfinite(seconds) else 0,
    )


def _disconnected(error: Exception, *, timed_out: bool) -> CallResult:
    if type(error.__cause__).__name__ in NOTHING_WAS_SENT:
        return CallResult(Outcome.ERROR, detail="the service could not be reached", may_retry=True)
    if timed_out:
        return CallResult(Outcome.TIMEOUT, detail="the call timed out", may_retry=True)
    return CallResult(Outcome.LOST, detail="the connection broke during the call", may_retry=True)
