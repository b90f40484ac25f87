import random
from datetime import UTC, datetime

import pokerkit
import pytest

from rei.domain.narration.bank import Locale
from rei.domain.narration.moments import View
from rei.domain.narration.replay import Replay
from rei.domain.readers import read_hands
from rei.resources import narrator_for
from rei.samples import samples
from tests.rei.hands.builders import nets, read_one, rejection

HEADS_UP = samples()["heads-up-bluff"].text
SPLIT = """variant = 'NT'
antes = [0, 0, 0]
blinds_or_straddles = [1, 2, 0]
min_bet = 2
starting_stacks = [50, 2, 2]
actions = ['d dh p1 ????', 'd dh p2 AsKh', 'd dh p3 ????', 'p3 cc', 'p1 f # too weak',
  'p2 sm -', 'p3 sm AdKc', 'd db 2c7d9h', 'd db Js', 'd db 3c']
"""


def pokerkit_hand(seed):
    rng = random.Random(seed)
    count, trimmed = rng.randint(2, 7), rng.random() < 0.5
    antes = rng.choice([0, 10] if trimmed else [0, {1: 100}])
    blinds = rng.choice([(50, 100), (50, 100, 200)[:count]])
    game = pokerkit.NoLimitTexasHoldem(tuple(pokerkit.Automation), trimmed, antes, blinds, 100)
    random.seed(seed)  # pokerkit shuffles with the shared generator
    state = game([rng.randint(1, rng.choice([150, 600, 9000, 9000])) for _ in range(count)], count)
    while state.status:
        choice = rng.random()
        if choice < 0.25 and state.can_complete_bet_or_raise_to():
            state.complete_bet_or_raise_to()
        elif choice > 0.7 and state.can_fold():
            state.fold()
        else:
            state.check_or_call()
    history = pokerkit.HandHistory.from_game_state(game, state, ante_trimming_status=trimmed)
    return history.dumps(), state.payoffs


def test_hands_that_pokerkit_plays_and_writes_end_the_same_but_for_odd_chips():
    for seed in range(60):
        text, payoffs = pokerkit_hand(seed)
        assert nets(read_one(text).tape) == pytest.approx(payoffs, abs=2), seed


def test_heads_up_the_second_player_has_the_button_and_the_small_blind():
    hand = read_one(HEADS_UP)
    assert [seat.bet for seat in hand.tape.events[0].state.seats] == [20, 10]
    assert (hand.source_id, hand.spec.dealer_chair, nets(hand.tape)) == ("1003", 1, [220, -220])


@pytest.mark.parametrize(
    ("ending", "expected"), [("", [-1, 0.5, 0.5]), ("finishing_stacks = [49, 3, 2]", [-1, 1, 0])]
)
def test_a_split_pot_is_even_unless_the_record_gives_the_odd_chip(ending, expected):
    assert nets(read_one(SPLIT + ending).tape) == expected


def test_what_the_finishing_stacks_lack_is_rake():
    tape = read_one(HEADS_UP.replace("1700", "1680")).tape
    assert (tape.end.rake, tape.total_pot, nets(tape)) == (20, 440, [200, -220])


def test_an_all_in_between_unknown_hands_is_not_split():
    assert read_one(SPLIT.replace("AdKc", "????")).tape.end is None


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ('"NT"', '"PO"', "unsupported_variant"),
        ('"p1 cc", "p2 cbr 50"', '"p2 cbr 50"', "out_of_turn"),
        (', "p2 f"', "", "incomplete_hand"),
        ("db Kc", "db 8c", "duplicate_cards"),
        ("[1700, 1300]", "[1260, 1740]", "result_mismatch"),
        ("[1700, 1300]", "[1800, 1300]", "pot_mismatch"),
        ("1480", "inf", "malformed"),
        ("hand = ", "a." * 300 + "hand = ", "malformed"),
        ("p2 f", "p9 f", "malformed"),
        ("min_bet = 20", "min_bet = ", "malformed"),
    ],
)
def test_a_bad_hand_is_rejected_and_never_mended(old, new, code):
    assert rejection(HEADS_UP.replace(old, new)).code == code


def test_one_broken_table_does_not_cost_the_other_hands():
    hands = list(read_hands(f"[1]\n{SPLIT}\n[2]\n{SPLIT[:-9]}\n[3]\n{SPLIT}"))
    outcomes = [(hand.source_id, getattr(hand, "code", None)) for hand in hands]
    assert outcomes == [("1", None), ("2", "malformed"), ("3", None)]


def phh(actions, stacks="[200, 200]", more="", blinds="[1, 2]", min_bet=2):
    """Heads-up, `p2` has the button and the small blind."""
    return f"""variant = 'NT'
antes = [0, 0]
blinds_or_straddles = {blinds}
min_bet = {min_bet}
starting_stacks = {stacks}
actions = {actions.split(", ")}
{more}"""


@pytest.mark.parametrize(
    ("actions", "winnings", "expected"),
    [
        ("p2 f", [3, 0], [1, -1]),
        ("p2 f", [2, 0], [1, -1]),
        ("p2 cbr 6, p1 f", [0, 8], [-2, 2]),
        ("p2 cbr 6, p1 f", [0, 7.8], [-2, 1.8]),
    ],
)
def test_winnings_may_count_what_nobody_matched(actions, winnings, expected):
    assert nets(read_one(phh(actions, more=f"winnings = {winnings}")).tape) == expected


@pytest.mark.parametrize("stacks", [[198, 194], [200, 200]])
def test_an_unfinished_hand_may_give_the_stacks_where_it_stops(stacks):
    tape = read_one(phh("p2 cbr 6", more=f"finishing_stacks = {stacks}")).tape
    assert (tape.end, tape.total_pot) == (None, 8)


def test_fractions_of_a_cent_are_rounded_and_an_all_in_stays_one():
    actions = (
        "d dh p1 AsAh, d dh p2 KsKh, p2 cbr 4.125, p1 cc, d db 2c7d9h, p1 cbr 6.128, p2 cc, "
        "d db Js, d db 3c"
    )
    tape = read_one(phh(actions, "[10.253, 50]", "finishing_stacks = [20.506, 39.747]")).tape
    assert (nets(tape), tape.end.rake) == ([10.25, -10.25], 0)


def test_a_pot_split_into_half_cents_still_adds_up():
    text = SPLIT.replace("[1, 2, 0]", "[0.01, 2, 0]") + "finishing_stacks = [49.99, 2.005, 2.005]"
    assert sorted(nets(read_one(text).tape)) == [-0.01, 0, 0.01]


def test_blinds_under_a_cent_are_refused_with_what_to_do():
    assert "smaller unit" in rejection(phh("p2 f", blinds="[0.001, 0.002]")).detail


def test_a_bet_may_be_as_small_as_min_bet():
    actions = "p2 cc, p1 cc, d db 2c7d9h, p1 cbr 1, p2 f"
    assert nets(read_one(phh(actions, min_bet=1)).tape) == [2, -2]
    assert rejection(phh(actions)).code == "illegal_action"


@pytest.mark.parametrize(("flop", "known"), [("??????", 0), ("2c??9h", 0), ("2c7d9h", 3)])
def test_unknown_board_cards_are_played_face_down_and_settle_nothing(flop, known):
    actions = (
        f"d dh p1 AsAh, d dh p2 KsKh, p2 cc, p1 cc, d db {flop}, p1 cbr 4, p2 cc, d db ??, "
        "p1 cc, p2 cc, d db 3c, p1 cbr 10, p2 cc"
    )
    assert read_one(phh(actions)).tape.end is None
    tape = read_one(phh(actions, more="finishing_stacks = [184, 216]")).tape
    assert (nets(tape), len(tape.end.state.board)) == ([-16, 16], known)
    replay = Replay.of(tape, 0)
    for step, spot in enumerate(replay.spots):
        for view in View:
            briefing = replay.narrate(narrator_for(Locale.EN), step, view)
            assert briefing.lite.key_line
            assert spot.street not in ("TURN", "RIVER") or briefing.facts.made_hand is None


@pytest.mark.parametrize("shown", ["As", "As??", "??As"])
def test_a_half_shown_hand_is_not_known(shown):
    hand = read_one(phh(f"d dh p1 ????, d dh p2 ????, p2 f, p1 sm {shown}"))
    assert (hand.spec.seats[0].hole, nets(hand.tape)) == ((), [1, -1])


def test_two_halves_make_a_hand():
    hand = read_one(phh("d dh p1 As??, d dh p2 ????, p2 f, p1 sm ??Kd"))
    assert [str(card) for card in hand.spec.seats[0].hole] == ["As", "Kd"]


def test_the_date_and_time_are_read_in_their_zone():
    when = "year = 2024\nmonth = 7\nday = 1\ntime = 20:30:00\ntime_zone = 'Asia/Tokyo'"
    played_at = read_one(phh("p2 f", more=when)).played_at
    assert played_at == datetime(2024, 7, 1, 11, 30, tzinfo=UTC)
