"""Throttling, memory and mood over a run of `POST /narrate` calls."""

from datetime import timedelta
from itertools import count

import pytest
import time_machine
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from agl.core import retention
from emotion.models import Event
from rei.models import LiveSession, Narration
from tests.rei.narration.builders import NARRATE, acted, context
from tests.support.api import Api, at_once


@pytest.fixture
def clock():
    with time_machine.travel(timezone.now(), tick=False) as traveller:
        yield traveller


@pytest.fixture
def say(api, clock):
    """Each call comes two seconds after the last by the client's clock, unless it says when."""
    ticks = count(0, 2000)

    def narrate(**fields):
        defaults = {"playerId": "ann", "handId": "h1", "call": None, "nowMs": next(ticks)}
        return api.post(NARRATE, context(**defaults | fields))

    return narrate


def test_lines_are_a_second_and_a_half_apart(say):
    answers = [say(event="board", nowMs=now) for now in (0, 1499, 1500)]
    assert [answer["speak"] for answer in answers] == [True, False, True]
    assert answers[1]["silenceReason"] == "too_soon"


def test_the_servers_clock_serves_when_the_clients_stands_still(say, clock):
    assert [say(event="board", nowMs=5)["speak"] for _ in range(2)] == [True, False]
    clock.shift(1.5)
    assert say(event="board", nowMs=5)["speak"]


def test_players_and_games_do_not_throttle_each_other(say, other_api):
    assert say(event="board", nowMs=0)["speak"]
    assert say(event="board", nowMs=0, playerId="bob")["speak"]
    assert other_api.post(NARRATE, context(call=None, event="board", playerId="ann"))["speak"]


def test_a_hand_gets_six_lines_with_room_kept_for_the_heros_decisions(say):
    chatter = [say(event="board")["speak"] for _ in range(10)]
    decisions = [say(call=100, street=street)["speak"] for street in ("FLOP", "TURN", "RIVER")]
    assert (sum(chatter), decisions) == (3, [True] * 3)
    assert say(event="showdown", street="SHOWDOWN")["silenceReason"] == "hand_limit"
    assert say(event="handStart", street="PREFLOP", handId="h2")["speak"]


def test_a_threat_and_the_result_outrank_other_lines(say):
    assert [say(event="board")["speak"] for _ in range(4)] == [True, True, True, False]
    assert say(event=acted(1, "ALLIN", 250))["speak"]
    endings = [say(event=event, street="SHOWDOWN") for event in ("showdown", "showdown", "handEnd")]
    assert [answer["speak"] for answer in endings] == [True, False, True]


def test_decisions_too_stop_at_six_but_keep_their_facts(say):
    answers = [say(call=100, pot=300 + n) for n in range(7)]
    assert [answer["speak"] for answer in answers] == [True] * 6 + [False]
    assert (answers[6]["silenceReason"], answers[6]["facts"]["pot"]) == ("hand_limit", 306)


def test_two_decisions_of_one_hand_are_a_second_and_a_half_apart(say):
    answers = [say(call=100, pot=300 + now, nowMs=now) for now in (0, 1499, 1500)]
    assert [answer["speak"] for answer in answers] == [True, False, True]
    assert say(call=100, handId="another table", nowMs=1500)["speak"]


def test_no_amount_of_small_talk_costs_the_hero_a_decision_on_any_street(say):
    for street in ("PREFLOP", "FLOP", "TURN", "RIVER"):
        for event in ("potUpdate", "phaseChange", acted(1, "CHECK")) * 2:
            say(event=event, street=street)
        assert say(call=100, street=street)["speak"]
    assert Narration.objects.count() == 6


def test_a_seat_that_is_not_known_is_not_described(say):
    say(event="handStart", street="PREFLOP", pot=3)
    answer = say(event=acted(1, "RAISE", 6), street="PREFLOP", pot=9)
    assert not any(word in answer["keyLine"] for word in ("early", "late", "seat"))


def test_a_decision_speaks_straight_after_another_line_but_only_once(say):
    assert say(event="board", nowMs=0)["speak"]
    assert [say(call=100, nowMs=now)["speak"] for now in (10, 20)] == [True, False]


def test_without_hand_ids_a_hand_start_resets_the_count(say):
    assert not [say(event="board", handId=None) for _ in range(6)][-1]["speak"]
    assert say(event="handStart", street="PREFLOP", handId=None)["speak"]


def test_a_second_table_does_not_reset_the_first(say):
    spoken = [say(event="board", handId=hand)["speak"] for _ in range(8) for hand in "ab"]
    assert sum(spoken) == 6


def test_chips_are_never_throttled_and_use_up_nothing(say):
    assert all(say(call=100, view="why", nowMs=0)["speak"] for _ in range(8))
    assert say(event="board", nowMs=0)["speak"]


def test_the_same_event_is_worded_afresh(say):
    lines = [say(event="handStart", street="PREFLOP", handId=n)["keyLine"] for n in range(10)]
    assert len(set(lines)) == 10


@pytest.mark.django_db(transaction=True)
def test_of_many_requests_at_once_one_speaks_to_a_new_player_or_a_known_one(api, clock):
    body = context(call=None, event="board", playerId="ann", handId="h1")
    for _ in range(3):
        answers = at_once(lambda _: Api(api.key).post(NARRATE, body), range(8))
        assert sum(answer["speak"] for answer in answers) == 1
        clock.shift(2)


def test_a_known_players_memory_and_language_take_one_query(say, api):
    api.put("/api/v1/rei/players/ann/preferences", {"language": "zh"})
    assert say(event="board")["locale"] == "zh"
    with CaptureQueriesContext(connection) as queries:
        assert say(call=100)["locale"] == "zh"
    assert sum(query["sql"].startswith("SELECT") for query in queries) == 1


def test_a_hand_followed_from_the_deal_is_told_by_its_plays(say):
    say(event="handStart", street="PREFLOP", pot=3)
    say(event=acted(0, "RAISE", 6), street="PREFLOP", pot=8, bet=6)
    say(event=acted(1, "CALL", 6), street="PREFLOP", pot=12, bet=6)
    say(event=acted(1, "CHECK"), pot=12)
    say(event=acted(0, "BET", 8), pot=20, bet=8)
    assert "check-raises to 30" in say(event=acted(1, "RAISE", 30), pot=50, bet=8)["keyLine"]
    say(event=acted(0, "CALL", 30), pot=72, bet=30)
    assert "flop call of 22" in say(event="handEnd", pot=72, result={"net": 36})["keyLine"]


def test_the_villain_chip_counts_each_seen_action_once(say):
    assert "0 actions" in say(view="villain")["keyLine"]
    for hand in range(7):
        for event in [acted(1, "BET", 50)] * 2 + [acted(1, "RAISE", 200), acted(0, "FOLD")]:
            say(event=event, handId=hand)
    answer = say(view="villain", handId=6)
    assert (answer["facts"]["villainSample"], answer["facts"]["villainRead"]["hands"]) == (14, 7)
    assert "aggressive, over 14 actions" in answer["keyLine"]


@pytest.mark.parametrize("hand_id", ["h1", None])
def test_a_result_becomes_one_emotion_event(say, hand_id):
    for event in ("showdown", "handEnd", "handEnd"):
        say(event=event, street="SHOWDOWN", result={"net": 80}, handId=hand_id, nowMs=0)
    assert list(Event.objects.values_list("type", "player__external_id")) == [
        ("player.handwon", "ann")
    ]


def test_no_result_a_replay_and_a_folded_blind_are_not_felt(say):
    say(event="handEnd")
    say(event="handEnd", result={"net": -80}, mode="replay", handId="h2")
    folded = {"chair": 0, "stack": 998, "hasCards": False}
    say(event="handEnd", result={"net": -2}, hero=folded, handId="h3")
    assert not Event.objects.exists()


def test_a_run_of_losses_brings_the_suggestion_of_a_pause(say):
    answers = [say(event="handEnd", result={"net": -120}, handId=hand) for hand in range(4)]
    assert [answer["statusTag"] == "COOL_DOWN" for answer in answers] == [False, False, True, False]
    assert "break" in answers[2]["keyLine"] or "pause" in answers[2]["keyLine"]
    assert "break" in answers[3]["details"][0]
    assert say(call=100, handId=5)["moment"] == "decision"


def test_a_token_speaks_for_its_own_player_alone(api):
    ann = api.as_player("ann")
    ann.post(NARRATE, context())
    ann.post(NARRATE, context(playerId="bob"), status=403)
    assert Narration.objects.get().player.external_id == "ann"


def test_spoken_lines_are_shown_in_the_admin_as_text(say, admin_client):
    seats = [{"chair": 1, "name": "<b>Vex</b>", "stack": 500, "bet": 200}]
    spoken = say(event=acted(1, "BET", 200), seats=seats, nowMs=0)
    assert say(event="board", nowMs=0)["id"] is None
    assert Narration.objects.get().key_line == spoken["keyLine"]
    for page in ("", f"{spoken['id']}/change/"):
        assert "&lt;b&gt;Vex" in admin_client.get(f"/admin/rei/narration/{page}").text


def test_narrations_are_exported_and_erased_with_the_player(say, api):
    line = say(call=100)["keyLine"]
    exported = api.get("/api/v1/players/ann/export")["rei"]
    assert exported["narrations"][0]["key_line"] == line
    assert exported["live_session"]["recent_lines"] == [line]
    api.delete("/api/v1/players/ann")
    assert not Narration.objects.exists()
    assert not LiveSession.objects.exists()


def test_retention_prunes_old_narrations_and_idle_sessions(say, game, clock):
    game.retention_days = 7
    game.save()
    say(call=100)
    clock.shift(timedelta(days=8))
    say(call=100, playerId="bob")
    retention.prune()
    for model in (Narration, LiveSession):
        assert model.objects.get().player.external_id == "bob"
