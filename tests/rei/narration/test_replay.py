import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rei.domain.cards import DECK
from rei.domain.engine import play
from rei.domain.facts.sheet import analyse
from rei.domain.narration.moments import View
from rei.domain.narration.replay import Replay
from rei.domain.narration.report import report_on
from rei.domain.readers.spec_json import spec_from_json
from rei.domain.tape import ActionPrompt
from tests.rei.hands.builders import hand_json, read_one
from tests.rei.hands.cardroom import printed_hand
from tests.rei.narration.builders import EN, ZH, assert_well_formed, replay_of, text_of

RIVER_CALL = "0 raise 300, 1 call / 1 check, 0 check / 1 check, 0 check / 1 bet 1200, 0 call"


def with_other_hidden_cards(spec, state, hero, seed):
    """The same hand, with all that the viewer has not seen by `state` dealt afresh."""
    seen = {*state.board, *(card for seat in state.seen_by(hero).seats for card in seat.cards)}
    unseen = [card for card in DECK if card not in seen]
    random.Random(seed).shuffle(unseen)

    def redealt(cards):
        return tuple(card if card in seen else unseen.pop() for card in cards)

    seats = tuple(replace(seat, hole=redealt(seat.hole)) for seat in spec.seats)
    return replace(spec, seats=seats, board=redealt(spec.board))


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(0, 10_000), st.data())
def test_hidden_and_later_cards_change_nothing(seed, data):
    spec = read_one(printed_hand(seed).text).spec
    spec = spec.with_actions(spec.actions)
    tape = play(spec)
    hero = data.draw(st.sampled_from([None, *(seat.chair for seat in spec.seats)]))
    step = data.draw(st.integers(0, len(tape.events) - 1))
    other = play(with_other_hidden_cards(spec, tape.events[step].state, hero, seed))
    for view in View:
        told = Replay.of(tape, hero).narrate(EN, step, view)
        assert Replay.of(other, hero).narrate(EN, step, view) == told


def test_a_step_reads_the_same_if_the_record_stops_there():
    seats, board = [(5000, "As Kd"), (5000, "Qs Qd")], "Ah 7c 2d 9s 3h"
    whole, part = (
        replay_of(seats, RIVER_CALL, board),
        replay_of(seats, "0 raise 300, 1 call", board),
    )
    for step in range(len(part.spots)):
        assert part.narrate(EN, step) == whole.narrate(EN, step)


def test_in_public_the_heros_own_cards_change_nothing():
    def narrated(hole):
        hand = hand_json([(5000, hole), (5000, "Qs Qd")], RIVER_CALL, "Ah 7c 2d 9s 3h")
        replay = Replay.of(play(spec_from_json(hand)), 0, public=True)
        before_the_result = range(len(replay.spots) - 1)
        return [replay.narrate(ZH, step, view) for step in before_the_result for view in View]

    assert narrated("As Ad") == narrated("8c 6c")


@pytest.mark.parametrize("seed", range(16))
def test_any_hand_is_narrated_from_any_seat_within_the_limits(seed):
    tape = read_one(printed_hand(seed).text).tape
    chairs = [None, *(seat.chair for seat in tape.events[0].state.seats)]
    replay, narrator = Replay.of(tape, chairs[seed % len(chairs)]), (EN, ZH)[seed % 2]
    for step in range(len(replay.spots)):
        for view in (View.KEY, list(View)[1 + step % 4]):
            assert_well_formed(replay.narrate(narrator, step, view).lite)
    assert_well_formed(report_on(narrator, replay).briefing.lite)


@pytest.mark.parametrize("seed", range(16))
def test_the_price_counts_only_chips_that_the_player_can_win(seed):
    tape = read_one(printed_hand(seed).text).tape
    for event in tape.events:
        if isinstance(event, ActionPrompt) and (call := event.state.legal.call):
            own = event.state.seat(event.chair)
            beyond = sum(max(seat.bet - own.bet - call, 0) for seat in event.state.seats)
            spot = Replay.of(tape, event.chair, public=True).spots[event.seq]
            expected = call / (event.state.pot - beyond + call)
            assert analyse(spot).facts.pot_odds == pytest.approx(float(expected))


def test_long_names_and_large_amounts_still_fit():
    hand = hand_json(
        [(487_654_321_098.76, "Ah Kh"), (387_654_321_098.76, "Qs Qd")],
        "0 raise 33333333333.33, 1 raise 111111111111.11, 0 call / 1 check, 0 bet 222222222222.22,"
        "1 allin, 0 call",
        "9h 4h 2c 7d Js",
        table={"sb": 5_555_555_555.55, "bb": 11_111_111_111.11},
    )
    for seat in hand["seats"]:
        seat["name"] += " the Extremely Long-Winded\nof 很长很长的名字" * 2
    tape = play(spec_from_json(hand))
    for replay in (Replay.of(tape, 0), Replay.of(tape, None)):
        for step in range(len(replay.spots)):
            for view in View:
                assert_well_formed(replay.narrate(EN, step, view).lite)


def test_a_spectator_is_never_addressed_as_a_player():
    replay = replay_of([(5000, "As Kd"), (5000, "Qs Qd")], RIVER_CALL, "Ah 7c 2d 9s 3h", hero=None)
    for step in range(len(replay.spots)):
        for view in View:
            assert "你" not in text_of(replay.narrate(ZH, step, view).lite)


@pytest.mark.parametrize("villain", ["Qs Qd", "7s 7d"])
def test_the_decision_that_mattered_is_the_same_win_or_lose(villain):
    replay = replay_of([(5000, "As Kd"), (5000, villain)], RIVER_CALL, "Ah 7c 2d 9s 3h")
    end = replay.narrate(EN, len(replay.spots) - 1)
    assert "river call of 1,200" in end.lite.key_line
    assert end.decision.verdict == "value_call"
    assert replay.spots[end.facts.key_step].last_move.amount_to == 1200


@pytest.mark.parametrize(
    ("hole", "flop", "verdict"),
    [
        ("Ah Kh", "1 bet 100, 0 call", "draw_call"),
        ("Ah Kh", "1 bet 900, 0 call", "implied_call"),
        ("Ah Kh", "1 bet 100, 0 fold", "priced_in_fold"),
        ("Ah Kh", "1 allin, 0 call", "all_in_call"),
        ("7s 6d", "1 allin, 0 call", "overpriced_call"),
        ("7s 6d", "1 bet 600, 0 fold", "easy_fold"),
        ("7s 6d", "1 check, 0 bet 300", "bluff"),
        ("7s 6d", "1 check, 0 fold", "free_fold"),
        ("Ah Kh", "1 check, 0 bet 300", "semi_bluff"),
        ("Js Jd", "1 check, 0 bet 300", "value_bet"),
        ("Js Jd", "1 bet 300, 0 fold", "tight_fold"),
        (None, "1 bet 300, 0 call", "unknown"),
    ],
)
def test_a_decision_is_judged_by_hand_and_price(hole, flop, verdict):
    replay = replay_of([(5000, hole), 5000], f"0 raise 300, 1 call / {flop}", "Jh 4h 2c")
    assert replay.decisions(EN.policy)[-1].verdict == verdict


def test_positions_follow_the_button():
    def positions(players):
        replays = [replay_of([5000] * players, hero=chair) for chair in range(players)]
        return [analyse(replay.spots[0]).facts.position for replay in replays]

    assert positions(6) == ["BTN", "SB", "BB", "UTG", "HJ", "CO"]
    assert positions(2) == ["BTN", "BB"]


def test_the_villain_chip_counts_only_the_actions_so_far():
    replay = replay_of([(5000, "As Kd"), 5000], RIVER_CALL, "Ah 7c 2d 9s 3h")
    early, late = (replay.narrate(EN, step, View.VILLAIN) for step in (2, len(replay.spots) - 1))
    assert (early.facts.villain_sample, late.facts.villain_sample) == (0, 4)
    assert "4 actions" in late.lite.key_line


def told_of(replay):
    return " ".join(text_of(replay.narrate(EN, step).lite) for step in range(len(replay.spots)))


def test_the_first_to_act_at_a_short_table_is_not_told_that_others_folded():
    told = text_of(replay_of([(5000, "Ks Kh"), 5000, 5000]).narrate(EN, 2).lite)
    assert "first to" in told or "open the action" in told


def test_a_limp_is_not_priced_like_a_call():
    told = text_of(replay_of([(5000, "Ks Kh"), 5000, 5000], "0 call").narrate(EN, 3).lite)
    assert "limp" in told or "call the blind" in told
    assert "%" not in told


def test_calling_an_all_in_blind_is_priced_and_no_raise_is_mentioned():
    told = replay_of([(3000, "Ks Kh"), 80]).narrate(EN, 2).lite.key_line
    assert "19%" in told
    assert "raise" not in told


def test_folds_cannot_win_a_pot_that_an_all_in_player_contests():
    streets = "0 allin, 1 call, 2 call / 1 bet 400"
    replay = replay_of([300, 5000, (5000, "Ks Kh")], streets, "2c 7d 9h", hero=2)
    assert "needs folds" not in told_of(replay)
