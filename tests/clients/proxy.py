"""A network between a client and AGL, which loses an answer at the worst moment."""

import select
import socket
import threading
import time
from contextlib import suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer

NO_SOCKETS = b"HTTP/1.1 400 Bad Request\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"
SLOW_DOWN = (
    b"HTTP/1.1 429 Too Many Requests\r\nRetry-After: 2\r\n"
    b"Content-Length: 0\r\nConnection: close\r\n\r\n"
)
LIMITED_POST = 3
LOST_ANSWER = 20


class Proxy(ThreadingTCPServer):
    """Refuses one POST with a 429. Later it drops an event's answer and calls `on_lost`."""

    daemon_threads = True

    def __init__(self, port, on_lost, *, allows_sockets):
        super().__init__(("127.0.0.1", 0), Relay)
        self.port, self.on_lost, self.allows_sockets = port, on_lost, allows_sockets
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.post_times, self.answers = [], 0
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def refusal_of(self, sent):
        if sent.startswith(b"GET /api/v1/stream") and not self.allows_sockets:
            return NO_SOCKETS
        if sent.startswith(b"POST /"):
            self.post_times.append(time.monotonic())
            if len(self.post_times) == LIMITED_POST and not self.allows_sockets:
                return SLOW_DOWN
        return None

    def loses(self, received):
        before, self.answers = self.answers, self.answers + received.count(b'"latency_ms"')
        if is_lost := before < LOST_ANSWER <= self.answers:
            threading.Thread(target=self.on_lost).start()
        return is_lost


class Relay(BaseRequestHandler):
    def handle(self):
        client, proxy = self.request, self.server
        with suppress(OSError), socket.create_connection(("127.0.0.1", proxy.port)) as server:
            while True:
                source = select.select([client, server], [], [])[0][0]
                data = source.recv(65536)
                if not data or (source is server and proxy.loses(data)):
                    return
                if source is client and (refusal := proxy.refusal_of(data)):
                    client.sendall(refusal)
                    client.shutdown(socket.SHUT_WR)
                    client.recv(65536)  # closing with a body unread would reset the connection
                    return
                (server if source is client else client).sendall(data)
