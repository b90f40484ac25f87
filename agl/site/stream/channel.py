"""The ASGI messages of one WebSocket."""

from contextlib import suppress
from typing import Any

from pydantic_core import to_json
from rest_framework.exceptions import APIException

from agl.core.api.errors import error_body
from agl.site.stream import frames

#: A close code is this plus the HTTP status that explains it.
CLOSE_CODE_BASE = 4000
MAX_REASON_BYTES = 123


class Channel:
    """Sending on one that is closed does nothing. A client that stops reading holds up `send`."""

    def __init__(self, receive: Any, send: Any) -> None:
        self._receive, self._send = receive, send
        self._is_open = True
        self._is_refused = False

    async def accept(self) -> None:
        await self._receive()  # the client's "connect"
        await self._send_message({"type": "websocket.accept"})

    async def reject(self, error: APIException) -> None:
        """Answer the handshake as HTTP would."""
        start = {"status": error.status_code, "headers": [(b"content-type", b"application/json")]}
        await self._send_message({"type": "websocket.http.response.start", **start})
        body = to_json(error_body(error))
        await self._send_message({"type": "websocket.http.response.body", "body": body})

    async def receive(self) -> bytes | None:
        """None at the end. Frames that the client sent before it closed are still given."""
        message = await self._receive()
        if self._is_refused or message["type"] != "websocket.receive":
            self._is_open = False
            return None
        text = message.get("text")
        return bytes(message["bytes"] if text is None else text.encode())

    async def send(self, text: str) -> None:
        await self._send_message({"type": "websocket.send", "text": text})

    async def close(self, error: APIException, frame_id: frames.FrameId = None) -> None:
        """Say why in a frame too, since some clients hide the close reason."""
        if self._is_refused:
            return
        self._is_refused = True
        await self.send(frames.refusal(frame_id, error))
        reason = str(error.detail).encode()[:MAX_REASON_BYTES].decode(errors="ignore")
        code = CLOSE_CODE_BASE + error.status_code
        await self._send_message({"type": "websocket.close", "code": code, "reason": reason})
        self._is_open = False

    async def _send_message(self, message: dict[str, Any]) -> None:
        if self._is_open:
            with suppress(OSError, RuntimeError):  # the client has just gone
                await self._send(message)
