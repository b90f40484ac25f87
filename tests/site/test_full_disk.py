import errno
import shutil
import sys
from datetime import timedelta

import psycopg
import pytest
import time_machine
from django.db import OperationalError, connection
from django.utils import timezone

from agl.core import disk
from agl.site import cli

BATCH = {"events": [{"type": "player.kill", "text": "x" * 400}] * 100}


@pytest.fixture(autouse=True)
def _no_earlier_refusal(monkeypatch):
    monkeypatch.setattr(disk, "_refused_at", None)


def test_health_is_degraded_while_a_disk_is_nearly_full(api, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: (10**11, 10**11 - 4096, 4096))
    health = api.get("/health")
    assert health["status"] == "degraded"
    assert "data folder is full" in health["problems"][0]


def test_a_refused_write_names_the_cause_and_shows_in_health(transactional_db, api):
    def postgres_is_full(execute, sql, *arguments):
        if "INSERT" in sql:
            raise OperationalError from psycopg.errors.DiskFull()
        return execute(sql, *arguments)

    if connection.vendor == "sqlite":
        connection.cursor().execute("VACUUM")
        connection.cursor().execute("PRAGMA max_page_count = 1")  # it can no longer grow
        refusal = api.post("/api/v1/emotion/batch", BATCH, status=503)
        connection.close()
    else:
        with connection.execute_wrapper(postgres_is_full):
            refusal = api.post("/api/v1/emotion/batch", BATCH, status=503)
    assert "disk of the server is full" in refusal["errors"][0]["detail"]
    assert api.get("/health")["status"] == "degraded"
    api.post("/api/v1/emotion/batch", BATCH)
    with time_machine.travel(timezone.now() + timedelta(seconds=31)):
        assert api.get("/health")["status"] == "ok"


def test_a_command_says_that_the_disk_is_full_without_a_traceback(monkeypatch):
    def run(arguments):
        raise OSError(errno.ENOSPC, "No space left on device", "agl.sqlite3.lock")

    monkeypatch.setattr(cli, "_run", run)
    monkeypatch.setattr(sys, "argv", ["agl", "backup", "agl.jsonl.gz"])
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "tests.settings")
    with pytest.raises(SystemExit, match=r"No space left on device: 'agl\.sqlite3\.lock'"):
        cli.main()
