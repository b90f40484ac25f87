import json
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from django.db import connections
from django.test import Client

from agl.core import keys


class Api:
    """Calls the API as a game does. Each call checks the status and returns the JSON."""

    def __init__(self, key):
        self.key = key
        self.client = Client(headers={"X-API-Key": key} if key else {})

    @classmethod
    def for_game(cls, game):
        return cls(keys.create_key(game))

    def as_player(self, player_id):
        return Api(self.post(f"/api/v1/players/{player_id}/token")["token"])

    def get(self, path, query=None, status=200):
        return self._checked(self.client.get(path, query), status)

    def post(self, path, body=None, status=200):
        return self._send("POST", path, body, status)

    def put(self, path, body=None, status=200):
        return self._send("PUT", path, body, status)

    def delete(self, path, status=204):
        return self._send("DELETE", path, None, status)

    def _send(self, method, path, body, status):
        raw = body if isinstance(body, bytes) else b"" if body is None else json.dumps(body)
        return self._checked(self.client.generic(method, path, raw, "application/json"), status)

    def _checked(self, response, status):
        content = response.getvalue()
        assert response.status_code == status, content.decode()
        return json.loads(content) if content else None


def at_once(function, arguments):
    """Call `function` on each argument, in threads that start together."""
    arguments = list(arguments)
    start = Barrier(len(arguments))

    def run(argument):
        start.wait()
        try:
            return function(argument)
        finally:
            connections.close_all()

    with ThreadPoolExecutor(len(arguments)) as threads:
        return list(threads.map(run, arguments))
