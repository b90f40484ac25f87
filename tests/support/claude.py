"""A stand-in for the Messages API and for chat completions, on loopback."""

import json
import threading
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Reply:
    """`content` is a JSON value, raw text, or a function of the request that gives either.

    With none, the reply is the plainest value that fits the request's schema.
    """

    content: object = None
    status: int = 200
    stop_reason: str = "end_turn"
    input_tokens: int = 200
    output_tokens: int = 50
    #: More fields of the usage, such as the cache's.
    usage: dict = field(default_factory=dict)
    error: dict = field(default_factory=dict)
    delay: float = 0
    seconds_a_byte: float = 0
    headers: dict = field(default_factory=dict)
    raw_body: bytes | None = None
    hang_up: bool = False


def fitting(schema, root=None):
    root = root or schema
    if "$ref" in schema:
        return fitting(root["$defs"][schema["$ref"].rpartition("/")[2]], root)
    if "anyOf" in schema:
        return fitting(schema["anyOf"][0], root)
    if "enum" in schema:
        return schema["enum"][0]
    if "properties" in schema:
        return {name: fitting(item, root) for name, item in schema["properties"].items()}
    plain = {"string": "Noted.", "number": 0.9, "integer": 0, "boolean": False, "array": []}
    return schema.get("const", plain.get(schema.get("type")))


class StandIn:
    """Answers with the queued replies in turn, then with `default`. Records every request."""

    def __init__(self):
        self.default = Reply()
        self.requests = []
        self.headers = []
        self.paths = []
        self._queued = deque()
        self._released = threading.Event()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.stand_in = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.release()
        self._server.shutdown()
        self._server.server_close()

    def queue(self, *replies):
        self._queued.extend(item if isinstance(item, Reply) else Reply(item) for item in replies)

    def release(self):
        """End the delays of the replies that are being held now."""
        released, self._released = self._released, threading.Event()
        released.set()

    def take(self, request, headers):
        released = self._released
        try:
            reply = self._queued.popleft()
        except IndexError:
            reply = self.default
        self.headers.append(headers)
        self.requests.append(request)
        released.wait(reply.delay)
        return reply


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.stand_in.paths.append(self.path)
        reply = self.server.stand_in.take(request, self.headers)
        if reply.hang_up:
            return
        body = reply.raw_body or json.dumps(_message(reply, request)).encode()
        with suppress(ConnectionError):  # the caller may have timed out or been killed
            self.send_response(reply.status)
            headers = {"Content-Type": "application/json", "Content-Length": len(body)}
            for name, value in (headers | reply.headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            step = 1 if reply.seconds_a_byte else len(body)
            for start in range(0, len(body), step):
                self.wfile.write(body[start : start + step])
                time.sleep(reply.seconds_a_byte)

    def log_message(self, *args):
        pass


def _message(reply, request):
    if reply.status != 200:
        error = {"type": "api_error", "message": "Staged failure"} | reply.error
        return {"type": "error", "error": error}
    content = reply.content(request) if callable(reply.content) else reply.content
    if "response_format" in request:
        return _completion(reply, content, request)
    if content is None:
        content = fitting(request["output_config"]["format"]["schema"])
    return {
        "id": "msg_stand_in",
        "type": "message",
        "role": "assistant",
        "model": request["model"],
        "content": [
            {"type": "thinking", "thinking": "", "signature": ""},
            {"type": "text", "text": content if isinstance(content, str) else json.dumps(content)},
        ],
        "stop_reason": reply.stop_reason,
        "stop_sequence": None,
        "usage": {"input_tokens": reply.input_tokens, "output_tokens": reply.output_tokens}
        | reply.usage,
    }


def _completion(reply, content, request):
    if content is None:
        content = fitting(request["response_format"]["json_schema"]["schema"])
    text = content if isinstance(content, str) else json.dumps(content)
    reason = "stop" if reply.stop_reason == "end_turn" else reply.stop_reason
    usage = {"prompt_tokens": reply.input_tokens, "completion_tokens": reply.output_tokens}
    return {
        "choices": [{"message": {"role": "assistant", "content": text}, "finish_reason": reason}],
        "usage": usage | reply.usage,
    }
