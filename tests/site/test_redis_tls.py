"""`rediss://` against a real Redis with a self-signed certificate for 127.0.0.1."""

import shutil
import subprocess

import pytest
from kombu import Connection
from kombu.exceptions import OperationalError

from agl.site import environment
from tests.support.servers import Redis

pytestmark = pytest.mark.skipif(
    not (shutil.which("redis-server") and shutil.which("openssl")), reason="needs Redis and openssl"
)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    pem = tmp_path_factory.mktemp("tls") / "redis.pem"
    request = "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=test"
    names = ["-addext", "subjectAltName=IP:127.0.0.1"]
    files = ["-keyout", pem, "-out", pem]
    subprocess.run([*request.split(), *names, *files], check=True, capture_output=True)
    with Redis(pem) as redis:
        redis.pem = pem
        yield redis


@pytest.fixture
def connect(server, monkeypatch):
    def connect_(query, host="127.0.0.1"):
        monkeypatch.setenv("REDIS_URL", server.url.replace("127.0.0.1", host) + query)
        with Connection(environment.read_redis_url("REDIS_URL")) as broker:
            return broker.ensure_connection(max_retries=0).connected

    return connect_


def test_an_unknown_certificate_is_refused(connect):
    with pytest.raises(OperationalError, match="CERTIFICATE_VERIFY_FAILED"):
        connect("")


def test_a_named_authority_is_trusted_for_its_own_host_only(connect, server):
    assert connect(f"?ssl_ca_certs={server.pem}")
    with pytest.raises(OperationalError, match="Hostname mismatch"):
        connect(f"?ssl_ca_certs={server.pem}", host="localhost")


@pytest.mark.parametrize("spelling", ["none", "CERT_NONE"])
def test_verification_can_be_turned_off(connect, spelling):
    assert connect(f"?ssl_cert_reqs={spelling}")
