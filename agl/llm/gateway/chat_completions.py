"""Calls a server that speaks OpenAI's chat completions: llama.cpp, Ollama, vLLM or a hosted one."""

import asyncio
import json
import re
from functools import cache
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from django.conf import settings
from pydantic import AliasPath, BaseModel, Field, ValidationError

from agl.llm.gateway import results
from agl.llm.gateway.results import CallResult
from agl.llm.models import ClaudeModel, Outcome, Thinking, Tokens
from agl.llm.questions import Question

if TYPE_CHECKING:
    import httpx2

PREFIX = "openai/"
OUTCOMES = {"length": Outcome.TRUNCATED, "content_filter": Outcome.REFUSED}
# For a text with no bound of its own, in which a small model may run on until it is cut short.
DEFAULT_TEXT_LENGTH = 300
# A reasoning model's thoughts, on a server that leaves them in the reply.
THOUGHTS = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)


class Completion(BaseModel):
    content: str | None = Field(validation_alias=AliasPath("choices", 0, "message", "content"))
    refusal: Any = Field(None, validation_alias=AliasPath("choices", 0, "message", "refusal"))
    finish_reason: Any = Field(None, validation_alias=AliasPath("choices", 0, "finish_reason"))
    prompt_tokens: Any = Field(None, validation_alias=AliasPath("usage", "prompt_tokens"))
    output_tokens: Any = Field(None, validation_alias=AliasPath("usage", "completion_tokens"))
    cached_tokens: Any = Field(
        None, validation_alias=AliasPath("usage", "prompt_tokens_details", "cached_tokens")
    )


def endpoint() -> str:
    """The base URL may be the server's root, its `/v1`, or the route itself."""
    url = urlsplit(settings.AGL_OPENAI_BASE_URL)
    base = url.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
    return str(url._replace(path=f"{base}/chat/completions").geturl())


async def ask(question: Question, model: ClaudeModel, timeout_seconds: float) -> CallResult:
    import httpx2  # noqa: PLC0415

    key = settings.AGL_OPENAI_API_KEY
    options: dict[str, Any] = {
        "headers": {"Authorization": f"Bearer {key}".encode()} if key else {},
        "timeout": httpx2.Timeout(timeout_seconds, connect=timeout_seconds / 2),
    }
    body = _request(question, model)
    try:
        async with asyncio.timeout(timeout_seconds):
            response = await _client().post(endpoint(), json=body, **options)
            # OpenAI's newer models take only the new name, which Ollama ignores.
            if response.status_code == 400 and "max_completion_tokens" in response.text:
                body["max_completion_tokens"] = body.pop("max_tokens")
                response = await _client().post(endpoint(), json=body, **options)
    except (httpx2.HTTPError, httpx2.InvalidURL, TimeoutError) as error:
        timed_out = isinstance(error, httpx2.TimeoutException | TimeoutError)
        return results.disconnected(error, timed_out=timed_out)
    if not response.is_success:
        status, headers = response.status_code, response.headers
        return results.rejected(status, headers, response.text, _error_message(response))
    return _read(response, model)


@cache
def _client() -> "httpx2.AsyncClient":
    import httpx2  # noqa: PLC0415

    return httpx2.AsyncClient(limits=httpx2.Limits(max_connections=None))


def _request(question: Question, model: ClaudeModel) -> dict[str, Any]:
    schema = _strict(question.reply_schema)
    # Local servers enforce the schema without showing it to the model.
    shape = f"Reply with only a JSON object of this schema: {json.dumps(question.reply_schema)}"
    system = "\n\n".join(filter(None, [question.cached_prefix, question.system, shape]))
    body = {
        "model": model.name.removeprefix(PREFIX),
        "messages": [{"role": "system", "content": system}, *question.model_dump()["messages"]],
        "max_tokens": question.max_tokens,
        "response_format": {
            "type": "json_schema",
            "json_schema": {"name": "reply", "strict": True, "schema": schema},
        },
    }
    if effort := "none" if model.thinking == Thinking.DISABLED else model.effort:
        body["reasoning_effort"] = effort
    return body


def _strict(schema: dict[str, Any]) -> dict[str, Any]:
    """Strict mode wants every property required, no others allowed, and no defaults."""
    strict = {key: value for key, value in schema.items() if key != "default"}
    for key in strict.keys() & {"properties", "$defs"}:
        strict[key] = {name: _strict(each) for name, each in strict[key].items()}
    if "items" in strict:
        strict["items"] = _strict(strict["items"])
    if "anyOf" in strict:
        strict["anyOf"] = [_strict(each) for each in strict["anyOf"]]
    if strict.get("type") == "string" and "enum" not in strict:
        strict.setdefault("maxLength", DEFAULT_TEXT_LENGTH)
    if "properties" in strict:
        strict |= {"required": list(strict["properties"]), "additionalProperties": False}
    return strict


def _read(response: "httpx2.Response", model: ClaudeModel) -> CallResult:
    try:
        reply = Completion.model_validate_json(response.content)
    except ValidationError:
        return CallResult(Outcome.ERROR, detail="the answer was not a chat completion")
    outcome = OUTCOMES.get(str(reply.finish_reason), Outcome.OK)
    return results.answered(
        Outcome.REFUSED if reply.refusal else outcome,
        THOUGHTS.sub("", reply.content or ""),
        _tokens(reply, model),
        response.headers.get("x-request-id"),
    )


def _tokens(reply: Completion, model: ClaudeModel) -> Tokens | None:
    # Services' discounts differ, so cached tokens cost the full price unless the row names one.
    cached = 0 if model.cache_read_price is None else reply.cached_tokens or 0
    tokens = results.believable_tokens(reply.prompt_tokens, reply.output_tokens, 0, cached)
    return tokens and tokens._replace(input_tokens=max(tokens.input_tokens - cached, 0))


def _error_message(response: "httpx2.Response") -> object:
    try:
        error = response.json()["error"]
        return error if isinstance(error, str) else error["message"]
    except (ValueError, LookupError, TypeError):
        return None
