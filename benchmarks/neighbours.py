"""How long another game's events take while one player does their worst, on both databases.

python -m benchmarks.neighbours [NAME...] [--events N] [--seconds N]
"""

import json
import socket
import statistics
import tempfile
import time
from argparse import ArgumentParser
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from itertools import count
from threading import Thread

from benchmarks.stack import ENCODER, resident_megabytes
from benchmarks.stream import open_socket, text_frame
from tests.rei.hands.cardroom import printed_file
from tests.support.claude import Reply, StandIn
from tests.support.deployment import Deployment, HttpApi, call
from tests.support.servers import Postgres, Redis, eventually

ANALYZE = "/api/v1/emotion/analyze"
MODEL_SECONDS = 2
HOARDER = "hoarder"


class Scene:
    """A server with two games. Each method below that has a docstring is one bad neighbour."""

    def __init__(self, site, model, options):
        site.run("migrate")
        key, other_key = site.create_key("noisy"), site.create_key("quiet")
        self.web, self.model, self.options = site.serve(), model, options
        if site.env["REDIS_URL"]:
            site.worker()
        self.noisy, self.quiet = HttpApi(key, self.web.url), HttpApi(other_key, self.web.url)
        self.file = printed_file(200)
        # So that loading the text models and the SDK is not put down to the first neighbour.
        self.quiet.post("/api/v1/companion/messages", {"text": "Hello", "player_id": "bob"})

    def token(self, player_id):
        return self.noisy.post(f"/api/v1/players/{player_id}/token")["token"]

    def at_once(self, times, path, player_id, request):
        token = self.token(player_id)

        def send(number):
            return call("POST", self.web.url + path, token, 600, **request(number)).status_code

        with ThreadPoolExecutor(times) as threads:
            statuses = Counter(threads.map(send, range(times)))
        return ", ".join(f"{number} × {status}" for status, number in sorted(statuses.items()))

    def fill(self):
        batch = {"events": [{"type": "player.kill", "player_id": HOARDER}] * 1000}
        for _ in range(self.options.events // 1000):
            self.noisy.post("/api/v1/emotion/batch", batch)

    def uploads(self):
        """100 uploads of 200 hands at once"""
        return self.at_once(100, "/api/v1/rei/hands", "a", lambda _: {"files": {"file": self.file}})

    def half_bodies(self):
        """48 requests that send half a body"""
        head = f"POST {ANALYZE} HTTP/1.1\r\nHost: localhost\r\nX-API-Key: {self.token('b')}\r\n"
        with ExitStack() as held:
            for _ in range(48):
                client = held.enter_context(socket.create_connection(("127.0.0.1", self.web.port)))
                client.sendall(f'{head}Content-Length: 24\r\n\r\n{{"type": "pl'.encode())
            time.sleep(self.options.seconds)
        return "held open"

    def long_lists(self):
        """20 unknown events, each with 30,000 numbers"""

        def event(number):
            body = {"type": f"game.list{number}", "data": {"samples": [number % 10] * 30_000}}
            return {"data": json.dumps(body, separators=(",", ":"))}

        return self.at_once(20, ANALYZE, "c", event)

    def chats(self):
        """118 chats at once"""

        def line(number):
            return {"json": {"text": f"Guess what happened on day {number}"}}

        calls_before = len(self.model.requests)
        with ThreadPoolExecutor(1) as thread:
            burst = thread.submit(self.at_once, 118, "/api/v1/companion/messages", "d", line)
            time.sleep(MODEL_SECONDS + 1)
            started = time.perf_counter()
            answer = self.quiet.post(ANALYZE, {"type": "game.ace", "wait_ms": 10_000})
            waited = time.perf_counter() - started
        return (
            f"{burst.result()}; {len(self.model.requests) - calls_before} calls of "
            f"{MODEL_SECONDS} s; the other game's {answer['method']} answer took {waited:.1f} s"
        )

    def socket_flood(self):
        """A socket flooded with events"""
        return self._flood("e", reads=True)

    def socket_unread(self):
        """The same, never read"""
        return self._flood("f", reads=False)

    def _flood(self, player_id, *, reads):
        frame = {"id": 1, "op": "emotion.analyze", "body": {"type": "player.kill"}}
        frames, sent = text_frame(json.dumps(frame).encode()) * 100, count(step=100)
        token, deadline = self.token(player_id), time.monotonic() + self.options.seconds
        while time.monotonic() < deadline:  # it connects again whenever it is dropped
            with open_socket(self.web.url, token) as client, suppress(OSError):
                client.settimeout(self.options.seconds)
                if reads:
                    Thread(target=_discard, args=[client], daemon=True).start()
                while time.monotonic() < deadline:
                    client.sendall(frames)
                    next(sent)
        return f"{next(sent):,} frames sent"

    def export(self):
        """Exporting a long history"""
        url = f"{self.web.url}/api/v1/players/{HOARDER}/export"
        response = call("GET", url, self.token(HOARDER), 600, stream=True)
        response.raise_for_status()
        return f"{sum(map(len, response.iter_content(1 << 20))) / 2**20:.0f} MB"

    def erase(self):
        """Erasing it"""
        url = f"{self.web.url}/api/v1/players/{HOARDER}"
        return call("DELETE", url, self.noisy.key, 600).status_code


NEIGHBOURS = [name for name, each in vars(Scene).items() if callable(each) and each.__doc__]


def _discard(client):
    with suppress(OSError):
        while client.recv(1 << 20):
            pass


def measure(scene, neighbour):
    def event_ms():
        started = time.perf_counter()
        scene.quiet.post(ANALYZE, {"type": "player.kill", "player_id": "bob"}, timeout=600)
        return (time.perf_counter() - started) * 1000

    eventually(lambda: scene.quiet.get("/health")["oldest_job_age_seconds"] is None, seconds=300)
    event_ms()
    before, started = resident_megabytes(scene.web)[1], time.perf_counter()
    times, peak = [], before
    with ThreadPoolExecutor(1) as thread:
        outcome = thread.submit(neighbour)
        while not (times and outcome.done()):
            time.sleep(0.05)
            times.append(event_ms())
            peak = max(peak, resident_megabytes(scene.web)[1])
    return [
        *(f"{statistics.median(times):.0f} ms", f"{max(times):.0f} ms", f"{peak - before:.0f} MB"),
        f"{time.perf_counter() - started:.0f} s: {outcome.result()}",
    ]


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(NEIGHBOURS)}; default all")
    parser.add_argument("--events", type=int, default=200_000, help="to export and erase")
    parser.add_argument("--seconds", type=float, default=10, help="of half bodies and floods")
    options = parser.parse_args()
    if unknown := set(options.names) - set(NEIGHBOURS):
        parser.error(f"no such neighbour: {', '.join(unknown)}")
    names = [name for name in NEIGHBOURS if name in (options.names or NEIGHBOURS)]
    print("| Database | Neighbour | Median event | Slowest (target 1 s) | Memory added | Outcome |")
    print("|---|---|---|---|---|---|")
    with Postgres() as postgres, Redis() as redis, StandIn() as model:
        model.default = Reply(delay=MODEL_SECONDS)
        keys = {"AGL_ANTHROPIC_API_KEY": "test-key", "AGL_ANTHROPIC_BASE_URL": model.url}
        shapes = {"SQLite": ("", ""), "Postgres": (postgres.url(), redis.url)}
        for database, (url, broker) in shapes.items():
            with (
                tempfile.TemporaryDirectory() as folder,
                Deployment(folder, DATABASE_URL=url, REDIS_URL=broker, **keys, **ENCODER) as site,
            ):
                scene = Scene(site, model, options)
                if {"export", "erase"} & set(names):
                    scene.fill()
                for neighbour in (getattr(scene, name) for name in names):
                    row = [database, neighbour.__doc__, *measure(scene, neighbour)]
                    print("|", " | ".join(row), "|", flush=True)


if __name__ == "__main__":
    main()
