import pytest
from django.db import IntegrityError, connection, transaction

from agl.core.models import Game, Player
from agl.site.database.sqlite3.base import _writing
from tests.support.api import at_once

pytestmark = pytest.mark.skipif(connection.vendor != "sqlite", reason="SQLite only")


def test_writers_of_one_process_never_meet_sqlites_own_lock(transactional_db, game):
    def write(number):
        connection.cursor().execute("PRAGMA busy_timeout = 0")  # so that meeting it is an error
        with transaction.atomic():
            Player.objects.create(game=game, external_id=number)
        Game.objects.update(name=number)

    at_once(write, range(12))
    assert Player.objects.count() == 12


def test_a_write_that_fails_lets_the_next_writer_in(transactional_db, game):
    with pytest.raises(IntegrityError):
        Game.objects.create(slug=game.slug)
    with pytest.raises(IntegrityError), transaction.atomic():  # at the commit
        Player.objects.create(game_id=0, external_id="p1")
    assert _writing.acquire(timeout=2)
    _writing.release()
