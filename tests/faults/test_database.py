"""Postgres stopped, frozen or merely slow."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from tests.support.deployment import call
from tests.support.servers import eventually

pytestmark = pytest.mark.slow

ANALYZE = "/api/v1/emotion/analyze"
KILL = {"type": "player.kill"}


@contextmanager
def frozen(site, postgres):
    first = int(Path(postgres.folder, "postmaster.pid").read_text().split()[0])
    pids = [first, *(pid for (pid,) in site.rows("SELECT pid FROM pg_stat_activity"))]

    def send(number):
        for pid in pids:
            with suppress(ProcessLookupError):
                os.kill(pid, number)

    send(signal.SIGSTOP)
    try:
        yield
    finally:
        send(signal.SIGCONT)


def test_with_the_database_down_the_answer_is_503_until_it_is_back(site, postgres):
    site.env["AGL_METRICS_TOKEN"] = "scraper"
    web = site.serve()
    site.post(web, ANALYZE, KILL)
    postgres.stop()
    try:
        for _ in range(3):
            refused = call("POST", web.url + ANALYZE, site.key, 5, json=KILL)
            assert refused.status_code == 503
            assert refused.json()["errors"][0]["code"] == "database_unavailable"
        statuses = [
            call("GET", f"{web.url}/health/{probe}").status_code for probe in ("live", "ready")
        ]
        assert statuses == [200, 503]
        signed_in = {"Cookie": f"sessionid={'a' * 32}"}
        assert call("GET", f"{web.url}/admin/", headers=signed_in).status_code == 503
        metrics = call("GET", f"{web.url}/metrics", headers={"Authorization": "Bearer scraper"})
        assert "agl_database_up 0.0" in metrics.text
        assert f'count{{method="POST",route="{ANALYZE}",status="503"}} 3.0' in metrics.text
    finally:
        postgres.start()
    eventually(lambda: call("GET", f"{web.url}/health/ready").ok)
    site.post(web, ANALYZE, KILL)
    assert site.count("emotion_event") == 2


def test_with_the_database_frozen_the_answer_is_503_until_it_thaws(site, postgres):
    web = site.serve()
    site.worker()
    site.post(web, ANALYZE, KILL)
    with frozen(site, postgres):  # until these return, so a request that waited would time out
        for _ in range(2):
            assert call("POST", web.url + ANALYZE, site.key, 15, json=KILL).status_code == 503
        assert call("GET", f"{web.url}/health/ready", timeout=15).status_code == 503
    eventually(lambda: call("GET", f"{web.url}/health/ready").ok)
    site.post(web, ANALYZE, {"type": "game.ace"})
    eventually(lambda: site.count("emotion_event WHERE method = 'ml'"))


def test_a_slow_query_is_waited_for(site):
    web = site.serve()
    with ThreadPoolExecutor() as threads:
        threads.submit(site.rows, "BEGIN; LOCK emotion_event; SELECT pg_sleep(4); COMMIT")
        eventually(lambda: site.count("pg_stat_activity WHERE wait_event = 'PgSleep'"))
        site.post(web, ANALYZE, KILL)
    assert site.count("emotion_event") == 1
