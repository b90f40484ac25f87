import json
from datetime import UTC, datetime

import pytest

from rei.domain.hand import PostType
from rei.domain.readers import read_hands
from rei.domain.tape import ActionResult, Board, HandStart, PotUpdate
from rei.samples import samples
from tests.rei.hands.builders import nets_by_name, read_one, rejection
from tests.rei.hands.cardroom import printed_hand

POSTS = {
    PostType.ANTE: "Post Ante",
    PostType.SMALL_BLIND: "Post SB",
    PostType.BIG_BLIND: "Post BB",
    PostType.STRADDLE: "Straddle",
    PostType.EXTRA_BLIND: "Post Extra Blind",
    PostType.DEAD: "Post Dead",
}


def as_ohh(hand, *, with_uncalled=False):
    """A hand that was read from text, written again by the standard."""
    spec, end = hand.spec, hand.tape.end
    rounds = [{"street": "Preflop", "cards": "", "actions": []}]
    won = {result.chair: result.won for result in end.results}

    def act(chair, action, **more):
        rounds[-1]["actions"].append({"player_id": chair, "action": action, **more})

    for event in hand.tape.events:
        match event:
            case HandStart():
                for post in event.posts:
                    act(post.chair, POSTS[post.type], amount=post.amount)
                for seat in spec.seats:
                    act(seat.chair, "Dealt Cards", cards=[str(card) for card in seat.hole])
            case ActionResult():
                act(event.chair, event.action_type.title(), amount=event.amount)
            case PotUpdate() if with_uncalled:
                won[event.chair] += event.returned
            case Board():
                cards = [str(card) for card in event.cards]
                rounds.append({"street": event.state.phase.title(), "cards": cards, "actions": []})
    for seat in end.state.seats:
        if seat.shown:
            act(seat.chair, "Shows Cards")
    wins = [{"player_id": chair, "win_amount": amount} for chair, amount in won.items() if amount]
    fields = {
        "game_number": hand.source_id,
        "start_date_utc": "2025-03-02T10:00:00",
        "game_type": "Holdem",
        "bet_limit": {"bet_type": "NL", "bet_cap": 0},
        "currency": "EUR",
        "table_size": spec.table.max_players,
        "dealer_seat": spec.dealer_chair + 1,
        "small_blind_amount": spec.table.sb,
        "big_blind_amount": spec.table.bb,
        "hero_player_id": spec.hero_chair,
        "players": [
            {"id": s.chair, "seat": s.chair + 1, "name": s.name, "starting_stack": s.stack}
            for s in spec.seats
        ],
        "rounds": rounds,
        "pots": [{"amount": sum(won.values()) + end.rake, "rake": end.rake, "player_wins": wins}],
    }
    return json.dumps({"ohh": fields}, default=float)


ORIGINAL = read_one(samples()["river-decision"].text)
CASH = as_ohh(ORIGINAL)


def test_random_hands_give_each_players_exact_result():
    for seed in range(150):
        printed = printed_hand(seed)
        original = read_one(printed.text)
        if not original.spec.extra_boards:
            hand = read_one(as_ohh(original))
            assert (nets_by_name(hand), hand.tape.total_pot) == (printed.nets, printed.total_pot)


def test_a_hand_keeps_its_number_currency_time_and_hero():
    hand = read_one(CASH)
    assert (hand.source, hand.source_id, hand.currency) == ("ohh", "1001", "EUR")
    assert hand.played_at == datetime(2025, 3, 2, 10, tzinfo=UTC)
    assert hand.spec == ORIGINAL.spec


def test_a_street_that_comes_again_is_another_run():
    original = read_one(samples()["run-it-twice"].text)
    record = json.loads(as_ohh(original))
    rounds = record["ohh"]["rounds"]
    again = rounds.pop()
    turn, river = again["cards"]
    rounds += [{"street": "Turn", "cards": [turn]}, again | {"cards": [river]}]
    hand = read_one(json.dumps(record))
    assert hand.spec.extra_boards == original.spec.extra_boards
    assert nets_by_name(hand) == nets_by_name(original)


def test_a_pot_may_count_the_uncalled_bet():
    original = read_one(samples()["heads-up-bluff"].text)
    hand = read_one(as_ohh(original, with_uncalled=True))
    assert (nets_by_name(hand), hand.tape.total_pot) == (nets_by_name(original), 440)


@pytest.mark.parametrize(
    "change",
    [
        ("Post SB", "post_sb"),
        ("Dealt Cards", "DealtCards"),
        ('"Preflop"', '"Pre-Flop"'),
        ('"starting_stack"', '"StartingStack"'),
        ('"table_size": 6', '"table_size": "6"'),
        ('"cards": []', '"cards": ["??", "??"]'),
        ('"cards": []', '"cards": null'),
        ("Holdem", "Hold'em"),
    ],
)
def test_spacing_and_case_do_not_change_the_hand(change):
    assert change[0] in CASH
    assert read_one(CASH.replace(*change)).spec == ORIGINAL.spec


@pytest.mark.parametrize(
    ("change", "code", "reason"),
    [
        (("Holdem", "Omaha"), "unsupported_variant", "no-limit Omaha"),
        (('"NL"', '"FL"'), "unsupported_variant", "fixed-limit Holdem"),
        (('"rake": 3.0', '"rake": 4.0'), "pot_mismatch", "rake of 4"),
        (('"Check"', '"Dance"'), "malformed", "dance"),
        (('"id": 5', '"id": 9'), "unknown_player", "Player 5"),
        (('"pots"', '"other"'), "incomplete_hand", "cut off"),
        (('"dealer_seat"', '"other"'), "malformed", "dealer_seat"),
    ],
)
def test_a_bad_hand_is_rejected_with_its_reason(change, code, reason):
    rejected = rejection(CASH.replace(*change))
    assert (rejected.source_id, rejected.code) == ("1001", code)
    assert reason in rejected.detail


@pytest.mark.parametrize("layout", ["{}\n\n{}\n\n{}", "{}{}{}", "[{}, {}, {}]"])
def test_one_broken_object_does_not_cost_the_other_hands(layout):
    hands = read_hands(layout.format(CASH, CASH[:-40], CASH))
    assert [getattr(hand, "code", None) for hand in hands] == [None, "malformed", None]
