"""Sends events over the socket. It does little work of its own, since it shares the two cores."""

import json
import socket
import struct
import time
import uuid
from collections import deque
from statistics import median, quantiles
from urllib.parse import urlsplit

from benchmarks.loads import Result

ANSWERED = b'"status":200,'
HANDSHAKE = (
    "GET /api/v1/stream HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\n"
    "Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nX-API-Key: {key}\r\n\r\n"
)


def open_socket(url, key):
    client = socket.create_connection(("127.0.0.1", urlsplit(url).port), timeout=30)
    client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    client.sendall(HANDSHAKE.format(key=key).encode())
    assert client.recv(4096).startswith(b"HTTP/1.1 101")
    return client


def text_frame(payload):
    """With a mask of zeros, which leaves the payload as it is."""
    if len(payload) < 126:
        return struct.pack("!BBI", 0x81, 0x80 | len(payload), 0) + payload
    return struct.pack("!BBHI", 0x81, 0xFE, len(payload), 0) + payload


def drive(load, url, key, seconds, in_flight):
    """As `loads.drive`, with the same bodies and the same 100 players."""
    run = uuid.uuid4().hex[:6]
    templates = [
        json.dumps({"id": 0, "op": "emotion.analyze", "body": body})
        .replace("@P@", "%d")
        .replace("@N@", f"{run}%d")
        .encode()
        for body in load.bodies
    ]
    sent, sent_at, latencies, tail = 0, deque(), [], b""
    with open_socket(url, key) as client:
        started = time.perf_counter()
        while (is_sending := time.perf_counter() < started + seconds) or sent_at:
            if is_sending and (room := in_flight - len(sent_at)):
                numbers, sent = range(sent, sent + room), sent + room
                frames = [text_frame(templates[n % len(templates)] % (n % 100, n)) for n in numbers]
                sent_at.extend([time.perf_counter()] * room)
                client.sendall(b"".join(frames))
            received = tail + client.recv(1 << 20)
            if received == tail or b'"errors"' in received:
                raise RuntimeError(f"A frame was refused: {received[-300:]}")
            now, tail = time.perf_counter(), received[1 - len(ANSWERED) :]
            latencies += [now - sent_at.popleft() for _ in range(received.count(ANSWERED))]
    p99 = quantiles(latencies, n=100)[-1]
    return Result(sent / (now - started), median(latencies) * 1000, p99 * 1000)
