"""A studio's own site, on another origin than AGL, as the panel's users have."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from django.test.testcases import LiveServerThread

PLAYER = "player-42"


@contextmanager
def agl_server():
    """Unlike `live_server`, it leaves static files to WhiteNoise, whose CORS header matters."""
    thread = LiveServerThread("127.0.0.1", static_handler=lambda application: application)
    thread.daemon = True
    thread.start()
    thread.is_ready.wait()
    try:
        yield f"http://127.0.0.1:{thread.port}"
    finally:
        thread.terminate()


@contextmanager
def studio_site(html, token):
    """Serves one page, and the player's token at /agl-token."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            is_token = self.path == "/agl-token"
            body = json.dumps({"token": token}) if is_token else f"<!doctype html>{html}"
            self.send_response(200)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.end_headers()
            self.wfile.write(body.encode())

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
