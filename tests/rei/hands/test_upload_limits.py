from contextlib import ExitStack
from datetime import timedelta

import time_machine
from django.utils import timezone

from agl.core.keys import Caller
from rei.models import Hand
from rei.services import hands, uploads
from tests.rei.hands.test_api import CASH, HANDS, TOURNAMENT, fault, spec, upload


def padded(text, kilobytes):
    return text + "\n" * (kilobytes * 1024)


def test_an_upload_counts_against_the_rate_limit_by_its_size(api, settings):
    settings.AGL_PLAYER_REQUESTS_PER_MINUTE = 8
    ann = api.as_player("ann")
    upload(ann, padded(CASH, 350))
    upload(ann, padded(CASH, 350), status=429)


def test_a_token_can_store_only_so_much_in_a_day(api, settings):
    settings.AGL_PLAYER_UPLOAD_MB_PER_DAY = 1
    ann = api.as_player("ann")
    upload(ann, padded(CASH, 600))
    refusal = upload(ann, padded(TOURNAMENT, 600), status=429)
    assert fault(refusal) == (None, "storage_limit")
    assert "1 MB" in refusal["errors"][0]["detail"]
    assert Hand.objects.count() == 1

    ann.post(HANDS, spec())  # the refused upload used none of the allowance
    upload(api.as_player("bob"), padded(CASH, 600))
    upload(api, padded(CASH, 1200), playerId="ann")
    with time_machine.travel(timezone.now() + timedelta(hours=25)):
        upload(api.as_player("ann"), padded(TOURNAMENT, 600))


def test_a_player_with_many_uploads_under_way_is_refused_and_others_are_not(api, game):
    ann, file = api.as_player("ann"), padded(CASH, 10)
    with ExitStack() as under_way:
        for _ in range(uploads.MAX_AT_ONCE_PER_PLAYER):
            under_way.enter_context(uploads.admit(Caller(game, player_id="ann"), len(file)))
        assert fault(upload(ann, file, status=429)) == (None, "too_many_uploads")
        upload(api.as_player("bob"), file)
        ann.post(HANDS, spec())
    upload(ann, file)


def test_the_connection_is_given_back_before_each_batch_is_parsed(game, monkeypatch):
    calls = []

    def reading():
        for hand in hands.read_file((CASH + TOURNAMENT).encode()):
            calls.append("parse")
            yield hand

    monkeypatch.setattr(hands, "BATCH_SIZE", 1)
    monkeypatch.setattr(hands, "release_connection", lambda: calls.append("release"))
    hands.store(game, None, reading())
    assert calls == ["release", "parse", "release", "parse", "release"]
