"""The facts that `POST /narrate` works out from a context."""

import pytest

from tests.rei.narration.builders import ADVICE, NARRATE, acted, context

HEADS_UP = {"maxPlayers": 2, "sb": 1, "bb": 2, "ante": 0}
SHOVE = {"stack": 18, "bet": 2, "pot": 202, "street": "PREFLOP"}
SEATS = [
    {"chair": 0, "stack": 1000, "bet": 0},
    {"chair": 1, "name": "Vex", "stack": 500, "bet": 100},
    {"chair": 2, "name": "Mo", "stack": 9000, "bet": 0, "folded": True},
]


@pytest.fixture
def narrate(api):
    return lambda **fields: api.post(NARRATE, context(**fields))


def test_a_bare_context_gives_the_price_and_leaves_the_rest_out(narrate):
    answer = narrate()
    assert answer["facts"] == {
        "street": "FLOP",
        "pot": 300,
        "bigBlind": 2,
        "isHeroTurn": True,
        "playersActive": 2,
        "isMultiway": False,
        "stack": 1000,
        "spr": 3.3333,
        "sprBucket": "medium",
        "facingBet": True,
        "toCall": 100,
        "winnablePot": 300,
        "potOdds": 0.25,
        "betSize": 100,
        "betToPot": 0.5,
        "betSizeBucket": "medium",
    }
    assert "25%" in answer["keyLine"]
    assert (answer["speak"], answer["tier"], answer["nameplate"]) == (True, "lite", "REI")
    assert answer["downgradeReason"] is None


@pytest.mark.parametrize(
    "how",
    [
        {"call": 198},
        {"call": 18, "event": acted(1, "ALLIN", 200)},
        {"call": None, "event": acted(1, "ALLIN", 200)},
        {"call": 18, "table": HEADS_UP},
        {"call": 18, "seats": [{"chair": 1, "stack": 0, "bet": 200}]},
        {"call": 198, "derived": {"playersActive": 2, "potOdds": 0.08, "spr": 99}},
    ],
)
def test_a_short_stack_facing_a_shove_is_priced_on_what_it_can_win(narrate, how):
    answer = narrate(**SHOVE, **how)
    assert (answer["facts"]["potOdds"], answer["facts"]["toCall"]) == (0.45, 18)
    assert answer["facts"]["betSizeBucket"] == "shove"
    assert "45%" in answer["keyLine"]


def test_a_price_that_cannot_be_known_is_left_out(narrate):
    answer = narrate(**SHOVE, call=18, derived={"playersActive": 3, "potOdds": 0.08})
    assert "potOdds" not in answer["facts"]
    assert "%" not in answer["keyLine"]


def test_a_big_blind_who_sees_only_the_call_is_told_what_the_price_assumes(narrate):
    facts = narrate(**SHOVE, call=18)["facts"]
    assert facts["potOdds"] == 0.45
    assert "folded" in facts["potOddsAssumption"]


def test_a_shove_seen_in_the_last_request_prices_this_one(narrate):
    table = {"stack": 50, "pot": 600, "playerId": "ann"}
    assert "potOdds" not in narrate(**table, call=50, handId="unseen")["facts"]
    narrate(**table, call=None, event=acted(1, "ALLIN", 500))
    assert narrate(**table, call=50)["facts"]["potOdds"] == 0.25


def test_each_bet_counts_only_up_to_the_heros_stack(narrate):
    seats = [{"chair": 1, "stack": 0, "bet": 500}, {"chair": 2, "stack": 900, "bet": 500}]
    facts = narrate(stack=50, call=50, pot=1150, seats=seats)["facts"]
    assert (facts["winnablePot"], facts["potOdds"]) == (250, round(50 / 300, 4))


def test_seats_give_the_effective_stack_and_position_and_overrule_the_client(narrate):
    table = {"maxPlayers": 6, "sb": 1, "bb": 2, "dealerChair": 0}
    facts = narrate(seats=SEATS, table=table, derived={"playersActive": 5})["facts"]
    assert (facts["effectiveStack"], facts["spr"]) == (600, 2)
    assert (facts["position"], facts["inPosition"], facts["isMultiway"]) == ("BTN", True, False)


def test_cards_give_the_hand_its_outs_and_equity_with_the_assumption(narrate):
    facts = narrate(cards="Ah kh", board=["9h", "4h", "2c"])["facts"]
    assert (facts["madeHand"], facts["draws"], facts["outs"]) == ("high_card", ["flush_draw"], 9)
    assert facts["equity"] == pytest.approx(0.72, abs=0.03)
    assert "1 random hand" in facts["equityAssumption"]


def test_cards_beyond_the_street_are_not_looked_at(narrate):
    early = narrate(cards="Ah Kh", board="9h 4h 2c 3h 7d") | {"id": None}
    assert early == narrate(cards="Ah Kh", board="9h 4h 2c") | {"id": None}


@pytest.mark.parametrize("view", ["key", "why", "next", "risk", "villain"])
@pytest.mark.parametrize("marked", [{"public": True}, {"flags": {"public": True}}])
def test_a_public_context_reads_as_if_it_had_no_cards(narrate, view, marked):
    table = {"board": "9h 4h 2c", "view": view}
    hidden = narrate(cards="Ah Kh", **table, **marked) | {"id": None}
    assert hidden == narrate(**table) | {"id": None}


@pytest.mark.parametrize("locale", ["en", "zh-CN"])
def test_only_a_replay_leans_toward_an_action(narrate, locale):
    spot = {"cards": "9s 9d", "board": "9h 4h 2c", "view": "next", "locale": locale}
    assert ADVICE.search(narrate(**spot, mode="replay")["keyLine"])
    assert not ADVICE.search(narrate(**spot)["keyLine"])


@pytest.mark.parametrize(
    ("event", "more", "moment", "tag"),
    [
        ("connect", {}, "connection", "SYNCING"),
        ("disconnect", {}, "connection", "OFFLINE"),
        ("snapshot", {}, "connection", "SYNCING"),
        ("handStart", {"street": "PREFLOP"}, "start", "NEW_HAND"),
        ("hole_cards", {"street": "preflop"}, "cards", "ANALYZING"),
        ("actionPrompt", {}, "waiting", "WAITING_OPPONENT"),
        (acted(1, "BET", 200), {}, "threat", "RISK_CHECK"),
        (acted(1, "BET", 50), {}, "move", "ANALYZING"),
        (acted(0, "CHECK"), {}, "own_move", "LOCKED_IN"),
        ("actionResult", {}, "waiting", "WAITING_OPPONENT"),
        ("board", {}, "street", "BOARD_SCAN"),
        ("phaseChange", {"street": "TURN"}, "street", "BOARD_SCAN"),
        ("potUpdate", {}, "waiting", "WAITING_OPPONENT"),
        ("showdown", {"street": "SHOWDOWN"}, "showdown", "SHOWDOWN"),
        ("winByFold", {}, "uncontested", "HAND_LOGGED"),
        ("handEnd", {}, "end", "HAND_LOGGED"),
    ],
)
def test_every_trigger_has_a_line(narrate, event, more, moment, tag):
    answer = narrate(call=None, event=event, locale="zh", **more)
    assert (answer["speak"], answer["moment"], answer["statusTag"]) == (True, moment, tag)
    assert answer["keyLine"].endswith(("。", "？"))


@pytest.mark.parametrize(
    ("fields", "attr", "code"),
    [
        ({"cards": "Ah Ah"}, "hero.cards", "duplicate_cards"),
        ({"cards": "Ah Kh", "board": "Ah 4h 2c"}, "hero.cards", "duplicate_cards"),
        ({"cards": "Ah"}, "hero.cards", "invalid_cards"),
        ({"board": "Ah 4h"}, "board", "invalid_cards"),
        ({"stack": -1}, "hero.stack", "invalid_amount"),
        ({"pot": 50, "seats": SEATS}, "pot.total", "invalid_pot"),
        ({"seats": SEATS + SEATS}, "seats", "duplicate_chair"),
        ({"event": "dance"}, "lastEvent.type", "enum"),
        ({"locale": "fr"}, "locale", "enum"),
    ],
)
def test_a_context_that_cannot_be_true_is_refused_with_the_cause(api, fields, attr, code):
    [error] = api.post(NARRATE, context(**fields), status=400)["errors"]
    assert (error["attr"], error["code"]) == (attr, code)
