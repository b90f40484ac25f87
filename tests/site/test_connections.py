"""Clients that stall, flood or crowd a real server must not hold up the others."""

import asyncio
import json
import resource
import signal
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from agl.site.server import http
from agl.site.server.connections import connection_limit
from benchmarks.stream import open_socket, text_frame
from tests.support.deployment import Deployment, call
from tests.support.servers import eventually, free_port

ANALYZE = "/api/v1/emotion/analyze"
KILL = {"type": "player.kill"}
OPEN_FILES = 256
# A hard limit on files, which the server cannot raise, and short time limits.
CRAMPED_AGL = f"""
import resource
from agl.site import cli
from agl.site.server import connections
resource.setrlimit(resource.RLIMIT_NOFILE, ({OPEN_FILES}, {OPEN_FILES}))
connections.STALL_SECONDS = 2
cli.main()
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    command = [sys.executable, "-c", CRAMPED_AGL]
    folder = tmp_path_factory.mktemp("site")
    with Deployment(folder, command, AGL_WEB_THREADS="4").migrated() as site:
        site.key = site.create_key()
        site.web = site.serve()
        yield site


@pytest.fixture
def connect(site):
    with ExitStack() as stack:

        def connect(sent=b""):
            client = stack.enter_context(socket.create_connection(("127.0.0.1", site.web.port), 60))
            client.sendall(sent)
            return client

        yield connect


def head(site, length):
    lines = [f"POST {ANALYZE} HTTP/1.1", "Host: localhost", f"X-API-Key: {site.key}"]
    return "\r\n".join([*lines, f"Content-Length: {length}", "", ""]).encode()


def is_answered(site):
    return call("POST", site.web.url + ANALYZE, site.key, json=KILL).status_code == 200


def is_closed(client):
    try:
        return client.recv(1) == b""
    except ConnectionError:
        return True


def test_half_sent_bodies_take_no_thread_and_can_still_be_finished(site, connect):
    body = json.dumps(KILL).encode()
    stalled = [connect(head(site, len(body)) + body[:5]) for _ in range(48)]
    assert is_answered(site)
    stalled[0].sendall(body[5:])
    assert stalled[0].recv(100).startswith(b"HTTP/1.1 200")


def test_more_clients_than_there_are_files_are_all_answered(site, connect):
    body = json.dumps(KILL).encode()
    crowd = [connect(head(site, len(body)) + body) for _ in range(OPEN_FILES + 20)]
    assert {client.recv(12) for client in crowd} == {b"HTTP/1.1 200"}
    assert call("GET", f"{site.web.url}/admin/login/").status_code == 200


def test_silence_and_half_sent_headers_are_cut_off(connect):
    assert all(map(is_closed, [connect(), connect(b"GET /health HTTP/1.1\r\nHost: loc")]))


def test_endless_headers_are_cut_off(connect):
    client = connect(b"GET /health HTTP/1.1\r\nCookie: ")
    with pytest.raises(ConnectionError):
        client.sendall(b"x" * 100_000_000)


def test_a_huge_body_is_refused_before_it_is_sent(site, connect):
    assert connect(head(site, 10**10)).recv(100).startswith(b"HTTP/1.1 413")


def test_a_client_that_reads_nothing_is_dropped(site, connect):
    script = "/static/drf_spectacular_sidecar/swagger-ui-dist/swagger-ui-bundle.js"
    client = connect(f"GET {script} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode() * 50)
    assert is_answered(site)

    def is_reset():
        try:
            return not client.send(b"\r\n")
        except ConnectionError:
            return True

    eventually(is_reset)


def test_the_soft_limit_on_files_is_raised(monkeypatch):
    raised = []
    monkeypatch.setattr(resource, "getrlimit", lambda kind: (256, 1000))
    monkeypatch.setattr(resource, "setrlimit", lambda kind, limits: raised.append(limits))
    assert 256 < connection_limit(workers=1) < 500
    assert raised == [(1000, 1000)]


def test_a_body_that_never_arrives_gets_a_408(monkeypatch):
    monkeypatch.setattr(http, "BODY_SECONDS", 0.01)
    scope = {"raw_path": b"/analyze", "query_string": b"", "http_version": "1.1", "headers": []}
    scope |= {"scheme": "http", "server": None, "client": None}
    sent = asyncio.Queue()
    with ThreadPoolExecutor() as thread:  # browser tests leave a loop running in this one
        thread.submit(asyncio.run, http.serve_wsgi(None, scope, asyncio.Queue().get, sent.put))
    assert sent.get_nowait()["status"] == 408
    assert json.loads(sent.get_nowait()["body"])["errors"][0]["code"] == "request_timeout"


@pytest.mark.skipif(sys.platform != "linux", reason="needs a second loopback address")
def test_spawned_processes_keep_the_host_and_stop_cleanly(tmp_path):
    with Deployment(tmp_path).migrated() as site:
        port = free_port()
        web = site.start("serve", "--host", "127.0.0.2", "--port", str(port), "--workers", "2")
        web.wait_until(lambda: "Serving" in web.output)
        assert call("GET", f"http://127.0.0.2:{port}/admin/login/", timeout=90).status_code == 200
        web.popen.send_signal(signal.SIGTERM)
        assert web.popen.wait(60) == 0
        assert "Traceback" not in web.output


def test_a_socket_that_stops_reading_is_dropped_and_holds_up_nobody(site):
    frames = text_frame(json.dumps({"id": 1, "op": "emotion.analyze", "body": KILL}).encode()) * 100
    with open_socket(site.web.url, site.key) as deaf, ThreadPoolExecutor(1) as thread:

        def flood():
            while True:
                deaf.sendall(frames)

        flooding = thread.submit(flood)
        while not flooding.done():
            assert is_answered(site)
        assert isinstance(flooding.exception(), ConnectionError)
