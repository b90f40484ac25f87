"""An operator's slips. tests/faults/test_backups.py moves real data between the databases."""

import gzip
import os

import pytest
from django.core.management import CommandError, call_command


@pytest.fixture
def backup(game, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "umask", lambda mask: None)  # it would outlast the test
    path = tmp_path / "agl.jsonl.gz"
    call_command("backup", path)
    return path


def test_a_backup_replaces_another_backup_and_no_other_file(backup, tmp_path):
    call_command("backup", backup)
    database = tmp_path / "agl.sqlite3"
    database.write_bytes(b"SQLite format 3\0")
    for path in (database, tmp_path):
        with pytest.raises(CommandError, match="is not a backup"):
            call_command("backup", path)
    assert database.read_bytes() == b"SQLite format 3\0"
    assert set(tmp_path.iterdir()) == {backup, database}


def test_an_unused_database_does_not_replace_the_last_good_backup(backup, game):
    good = backup.read_bytes()
    game.delete()
    with pytest.raises(CommandError, match="Check DATABASE_URL"):
        call_command("backup", backup)
    assert backup.read_bytes() == good


@pytest.mark.parametrize(
    "content", [b"", b"SQLite format 3\0\xff", gzip.compress(b"[1]\n", mtime=0)]
)
def test_restore_refuses_what_is_not_a_backup(db, tmp_path, content):
    (tmp_path / "file").write_bytes(content)
    with pytest.raises(CommandError, match="not a file made by `agl backup`"):
        call_command("restore", tmp_path / "file")
