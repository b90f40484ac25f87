"""A game's end of the socket."""

import json
from itertools import count

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect


class Stream:
    def __init__(self, web, key=None, path="/api/v1/stream", **options):
        self._connection = connect(
            f"ws://127.0.0.1:{web.port}{path}",
            additional_headers={"X-API-Key": key} if key else {},
            proxy=None,
            max_queue=None,
            **options,
        )
        self._ids = count(1)

    def __enter__(self):
        self.socket = self._connection.__enter__()
        return self

    def __exit__(self, *error):
        self._connection.__exit__(*error)

    def send(self, op, body, id=None):
        id = next(self._ids) if id is None else id
        self.socket.send(json.dumps({"id": id, "op": op, "body": body}))
        return id

    def receive(self):
        return json.loads(self.socket.recv(timeout=60))

    def ask(self, op, body, status=200):
        id = self.send(op, body)
        frame = self.receive()
        assert (frame["id"], frame.get("status")) == (id, status), frame
        return frame["body"]

    def closing(self):
        """The error code in the last frame, and the close code and reason."""
        last = self.receive()
        with pytest.raises(ConnectionClosed) as closed:
            self.receive()
        return last["body"]["errors"][0]["code"], closed.value.rcvd.code, closed.value.rcvd.reason
