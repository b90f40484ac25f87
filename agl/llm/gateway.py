"""One HTTP call to Claude. The only module that imports the SDK."""

import asyncio
import json
import math
import re
import threading
import time
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, Any

from django.conf import settings

from agl.core.storable import UNSTORABLE_TEXT
from agl.llm.models import MAX_MESSAGE_LENGTH, ClaudeModel, Outcome, Tokens
from agl.llm.questions import Question

if TYPE_CHECKING:
    import anthropic

MAX_BELIEVABLE_TOKENS = 10_000_000
RETRIED_STATUSES = {408, 409, 429}
# These are about one request's content, and say nothing of the service's health.
BAD_REQUEST_STATUSES = {400, 413, 422}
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
    413: "the request was too large",
    422: "the service rejected the request",
    429: "the account is rate-limited",
    529: "the service is overloaded",
}
# A tier's cap is a 429 with a code. A limit that the account set is a 400 with only a message.
SPEND_CAP = {
    400: re.compile(r"(spend|usage)[ _]limit|credit balance", re.IGNORECASE),
    429: re.compile("spend_limit_reached"),
}


@dataclass(frozen=True)
class CallResult:
    outcome: Outcome
    text: str = ""
    #: None if the service may have billed the call without saying how much.
    tokens: Tokens | None = None
    latency_ms: int | None = None
    #: In our words, and safe to show to anyone.
    detail: str = ""
    #: In the service's words, for staff only.
    service_message: str = ""
    request_id: str = ""
    is_bad_request: bool = False
    may_retry: bool = False
    retry_after_seconds: float = 0


def load_sdk() -> None:
    """Importing the SDK takes seconds, so only processes that run jobs do it."""
    _client(settings.AGL_ANTHROPIC_API_KEY, settings.AGL_ANTHROPIC_BASE_URL).messages  # noqa: B018


def call(question: Question, model: ClaudeModel, timeout_seconds: float) -> CallResult:
    """Ask once. The job retries, so that each attempt is reserved and recorded."""
    started = time.monotonic()
    attempt = _attempt(question, model, timeout_seconds)
    result = asyncio.run_coroutine_threadsafe(attempt, _EVENT_LOOP.get()).result()
    return replace(result, latency_ms=round((time.monotonic() - started) * 1000))


class _EventLoopThread:
    """Started on first use. The client's connections belong to one loop, so calls share it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._loop: asyncio.AbstractEventLoop | None = None

    def get(self) -> asyncio.AbstractEventLoop:
        with self._lock:
            if self._loop is None:
                self._loop = asyncio.new_event_loop()
                threading.Thread(target=self._loop.run_forever, name="gateway", daemon=True).start()
            return self._loop


_EVENT_LOOP = _EventLoopThread()


async def _attempt(question: Question, model: ClaudeModel, timeout_seconds: float) -> CallResult:
    """Async only so that it can be cancelled: the SDK's time-out applies to each read."""
    import anthropic  # noqa: PLC0415

    client = _client(settings.AGL_ANTHROPIC_API_KEY, settings.AGL_ANTHROPIC_BASE_URL)
    schema = anthropic.transform_schema(question.reply_schema)
    output_config: Any = {"format": {"type": "json_schema", "schema": schema}}
    if model.effort:
        output_config["effort"] = model.effort
    thinking: Any = {"type": model.thinking} if model.thinking else anthropic.omit
    try:
        async with asyncio.timeout(timeout_seconds):
            # Not `messages.parse`, which raises on a bad reply and loses the usage that was billed.
            message = await client.messages.create(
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
        return _rejected(error)
    except (anthropic.APIConnectionError, TimeoutError) as error:
        timed_out = isinstance(error, anthropic.APITimeoutError | TimeoutError)
        return _disconnected(error, timed_out=timed_out)
    except (json.JSONDecodeError, UnicodeDecodeError):
        message = None
    return _read(message)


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
    tokens = _tokens(getattr(message, "usage", None))
    blocks = getattr(message, "content", None)
    if not isinstance(blocks, list):
        detail = "the answer was not a Messages API reply"
        return CallResult(Outcome.ERROR, tokens=tokens, detail=detail)
    outcomes = {"end_turn": Outcome.OK, "refusal": Outcome.REFUSED}
    return CallResult(
        outcomes.get(str(message.stop_reason), Outcome.TRUNCATED),
        "".join(str(block.text) for block in blocks if getattr(block, "type", "") == "text"),
        tokens,
        detail="" if tokens else "the reply gave no usage, so it cost its reservation",
        request_id=_printable(getattr(message, "_request_id", None), 100),
    )


def _tokens(usage: Any) -> Tokens | None:
    counts: list[Any] = [
        getattr(usage, "input_tokens", None),
        getattr(usage, "output_tokens", None),
        getattr(usage, "cache_creation_input_tokens", None) or 0,
        getattr(usage, "cache_read_input_tokens", None) or 0,
    ]
    is_believable = all(isinstance(n, int) and 0 <= n <= MAX_BELIEVABLE_TOKENS for n in counts)
    return Tokens(*counts) if is_believable else None


def _rejected(error: "anthropic.APIStatusError") -> CallResult:
    status = error.status_code
    is_capped = status in SPEND_CAP and bool(SPEND_CAP[status].search(str(error.body)))
    meaning = "the account has reached its spend cap" if is_capped else STATUS_MEANINGS.get(status)
    try:
        seconds = float(error.response.headers.get("retry-after", ""))
    except ValueError:
        seconds = 0
    return CallResult(
        Outcome.ERROR,
        tokens=Tokens(),
        detail=f"{meaning or 'the service failed'} (HTTP {status})",
        service_message=_printable(error.api_message or error.body, MAX_MESSAGE_LENGTH),
        request_id=_printable(error.request_id, 100),
        is_bad_request=status in BAD_REQUEST_STATUSES and not is_capped,
        may_retry=(status in RETRIED_STATUSES or status >= 500) and not is_capped,
        retry_after_seconds=seconds if math.isfinite(seconds) else 0,
    )


def _disconnected(error: Exception, *, timed_out: bool) -> CallResult:
    if type(error.__cause__).__name__ in NOTHING_WAS_SENT:
        detail = "the service could not be reached"
        return CallResult(Outcome.ERROR, tokens=Tokens(), detail=detail, may_retry=True)
    if timed_out:
        return CallResult(Outcome.TIMEOUT, detail="the call timed out", may_retry=True)
    return CallResult(Outcome.LOST, detail="the connection broke during the call", may_retry=True)


def _printable(value: object, length: int) -> str:
    """The service's text, fit to store. A proxy's error may quote the key that it was sent."""
    text = str(value or "").replace(settings.AGL_ANTHROPIC_API_KEY, "[the API key]")
    return UNSTORABLE_TEXT.sub("", text[:length])
