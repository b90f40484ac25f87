import random

import pokerkit
import pytest

from rei.domain.readers import read_hands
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
