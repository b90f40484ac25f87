"""What is put to the model."""

import hashlib
from typing import Any, Literal

from django.conf import settings
from pydantic import BaseModel, ConfigDict, Field
from pydantic_core import to_json

# What the service adds around a request: role markers and the instructions for a JSON reply.
FRAMING_TOKENS = 400


class ChatMessage(BaseModel):
    role: Literal["user", "assistant"]
    content: str


class Question(BaseModel):
    """All that the model sees. It is also the cache key, so an answer depends on nothing else."""

    model_config = ConfigDict(frozen=True)

    #: The start of the system prompt, where many calls share it. The service caches it for five
    #: minutes, if it is long enough and `reply_schema` stays the same.
    cached_prefix: str = ""
    system: str
    messages: list[ChatMessage]
    #: A JSON Schema, usually `Reply.model_json_schema()`. Give its texts and lists bounds.
    #: Claude takes them as hints, and a local server enforces them.
    reply_schema: dict[str, Any]
    max_tokens: int = 256
    model: str = Field(default_factory=lambda: settings.AGL_FAST_MODEL)

    @property
    def digest(self) -> str:
        return hashlib.sha256(self._as_bytes()).hexdigest()

    @property
    def max_input_tokens(self) -> int:
        """An upper bound, since no token is shorter than a byte."""
        return len(self._as_bytes()) + FRAMING_TOKENS

    def _as_bytes(self) -> bytes:
        # An empty prefix is left out, so that the keys of stored answers stay valid.
        unused = None if self.cached_prefix else {"cached_prefix"}
        return self.model_dump_json(exclude=unused).encode()


def data_turn(data: Any) -> ChatMessage:
    """Users' text as JSON values, where it cannot pose as instructions or close a tag."""
    return ChatMessage(role="user", content=to_json(data).decode().replace("<", "\\u003c"))
