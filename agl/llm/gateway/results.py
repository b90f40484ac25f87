"""How a call ended, in the same terms for every service."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.conf import settings

from agl.core.storable import UNSTORABLE_TEXT
from agl.llm.models import MAX_MESSAGE_LENGTH, Outcome, Tokens

MAX_BELIEVABLE_TOKENS = 10_000_000
RETRIED_STATUSES = {408, 409, 429}
# These are about one request's content, and say nothing of the service's health.
BAD_REQUEST_STATUSES = {400, 413, 422}
# The HTTP library's errors, by name, since web processes do not import it.
NOTHING_WAS_SENT = {
    "ConnectError",
    "ConnectTimeout",
    "InvalidURL",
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
    429: re.compile("spend_limit_reached|insufficient_quota"),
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


def answered(outcome: Outcome, text: str, tokens: Tokens | None, request_id: object) -> CallResult:
    detail = "" if tokens else "the reply gave no usage, so it cost its reservation"
    return CallResult(outcome, text, tokens, detail=detail, request_id=_printable(request_id, 100))


def rejected(status: int, headers: Mapping[str, str], body: object, message: object) -> CallResult:
    is_capped = status in SPEND_CAP and bool(SPEND_CAP[status].search(str(body)))
    meaning = "the account has reached its spend cap" if is_capped else STATUS_MEANINGS.get(status)
    try:
        seconds = float(headers.get("retry-after", ""))
    except ValueError:
        seconds = 0
    return CallResult(
        Outcome.ERROR,
        tokens=Tokens(),
        detail=f"{meaning or 'the service failed'} (HTTP {status})",
        service_message=_printable(message or body, MAX_MESSAGE_LENGTH),
        request_id=_printable(headers.get("request-id") or headers.get("x-request-id"), 100),
        is_bad_request=status in BAD_REQUEST_STATUSES and not is_capped,
        may_retry=(status in RETRIED_STATUSES or status >= 500) and not is_capped,
        retry_after_seconds=seconds if math.isfinite(seconds) else 0,
    )


def disconnected(error: BaseException | None, *, timed_out: bool) -> CallResult:
    """`error` is the HTTP library's own."""
    if type(error).__name__ in NOTHING_WAS_SENT:
        detail = "the service could not be reached"
        return CallResult(Outcome.ERROR, tokens=Tokens(), detail=detail, may_retry=True)
    if timed_out:
        return CallResult(Outcome.TIMEOUT, detail="the call timed out", may_retry=True)
    return CallResult(Outcome.LOST, detail="the connection broke during the call", may_retry=True)


def believable_tokens(*counts: Any) -> Tokens | None:
    is_believable = all(isinstance(n, int) and 0 <= n <= MAX_BELIEVABLE_TOKENS for n in counts)
    return Tokens(*counts) if is_believable else None


def _printable(value: object, length: int) -> str:
    """The service's text, fit to store. A proxy's error may quote the key that it was sent."""
    text = str(value or "")
    for key in filter(None, [settings.AGL_ANTHROPIC_API_KEY, settings.AGL_OPENAI_API_KEY]):
        text = text.replace(key, "[the API key]")
    return UNSTORABLE_TEXT.sub("", text[:length])
