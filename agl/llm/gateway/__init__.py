"""One HTTP call to a model: to a chat-completions server if it is named `openai/…`, else Claude."""

import asyncio
import threading
import time
from dataclasses import replace

from django.conf import settings

from agl.llm.gateway import chat_completions, claude
from agl.llm.gateway.results import CallResult
from agl.llm.models import ClaudeModel
from agl.llm.questions import Question


def missing_setting(model_name: str) -> str | None:
    """The setting without which this model cannot be called."""
    is_claude = not model_name.startswith(chat_completions.PREFIX)
    needed = "AGL_ANTHROPIC_API_KEY" if is_claude else "AGL_OPENAI_BASE_URL"
    return None if getattr(settings, needed) else needed


def load_sdk() -> None:
    """Importing the SDK takes seconds, so only processes that run jobs do it."""
    if settings.AGL_ANTHROPIC_API_KEY:
        claude.client().messages  # noqa: B018


def call(question: Question, model: ClaudeModel, timeout_seconds: float) -> CallResult:
    """Ask once. The job retries, so that each attempt is reserved and recorded."""
    started = time.monotonic()
    ask = chat_completions.ask if model.name.startswith(chat_completions.PREFIX) else claude.ask
    # Async only so that it can be cancelled: an HTTP client's time-out applies to each read.
    attempt = ask(question, model, timeout_seconds)
    result = asyncio.run_coroutine_threadsafe(attempt, _EVENT_LOOP.get()).result()
    return replace(result, latency_ms=round((time.monotonic() - started) * 1000))


class _EventLoopThread:
    """Started on first use. A client's connections belong to one loop, so calls share it."""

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
