"""Tournament hands whose blinds, antes or raises are all-in for less, as PokerStars prints them."""

import pytest

from tests.rei.hands.builders import nets_by_name, read_one

HEADER = """PokerStars Hand #7: Tournament #3, $1+$0.10 USD Hold'em No Limit - Level V (50/100)
Table '3 1' 9-max Seat #1 is the button"""
SHOWDOWN = """*** FLOP *** [2c 7d 9h]
*** TURN *** [2c 7d 9h] [Js]
*** RIVER *** [2c 7d 9h Js] [3s]
*** SHOW DOWN ***"""
HOLES = {"A": "Ks Kh", "B": "Qs Qh", "C": "As Ah", "D": "Ts Th"}


def history(stacks, play, winnings):
    """A is on the button, and whoever has not folded shows down."""
    lines = play.replace("!", " and is all-in").replace("deal", "*** HOLE CARDS ***").split(", ")
    return "\n".join(
        [
            HEADER,
            *(f"Seat {n}: {name} ({stacks[name]} in chips)" for n, name in enumerate(stacks, 1)),
            *lines,
            SHOWDOWN,
            *(f"{name}: shows [{HOLES[name]}]" for name in stacks if f"{name}: folds" not in lines),
            *(f"{name} collected {won} from pot" for name, won in winnings.items()),
            f"*** SUMMARY ***\nTotal pot {sum(winnings.values())} | Rake 0",
        ]
    )


@pytest.mark.parametrize(
    "small_blind",
    [
        "B: calls 10",
        "B: calls 20!, Uncalled bet (10) returned to B",
        "B: raises 10 to 70!, Uncalled bet (10) returned to B",
    ],
)
def test_a_short_small_blind_covers_a_shorter_big_blind_however_it_is_written(small_blind):
    play = f"B: posts small blind 50, C: posts big blind 60!, deal, A: folds, {small_blind}"
    hand = read_one(history({"A": 3000, "B": 70, "C": 60}, play, {"C": 120}))
    assert nets_by_name(hand) == {"A": 0, "B": -60, "C": 60}


@pytest.mark.parametrize(
    "calls",
    [
        "D: calls 80!, A: calls 100, B: folds, Uncalled bet (20) returned to A",
        "D: raises 30 to 80!, A: calls 100, B: folds, Uncalled bet (20) returned to A",
        "D: raises 30 to 80!, A: calls 80, B: folds",
    ],
)
def test_an_all_in_between_a_short_big_blind_and_a_full_one_can_be_called(calls):
    play = f"B: posts small blind 50, C: posts big blind 30!, deal, {calls}"
    hand = read_one(history({"A": 3000, "B": 3000, "C": 30, "D": 80}, play, {"A": 120, "C": 120}))
    assert nets_by_name(hand) == {"A": 40, "B": -50, "C": 90, "D": -80}


def test_a_recorded_raise_over_a_short_all_in_is_trusted():
    play = (
        "B: posts small blind 50, C: posts big blind 100, deal, D: raises 200 to 300, A: calls 300"
        ", B: folds, C: raises 100 to 400!, D: raises 600 to 1000, A: folds"
        ", Uncalled bet (600) returned to D"
    )
    hand = read_one(history({"A": 3000, "B": 3000, "C": 400, "D": 3000}, play, {"C": 1150}))
    assert nets_by_name(hand) == {"A": -300, "B": -50, "C": 750, "D": -400}


def test_a_big_blind_who_is_all_in_for_the_ante_wins_only_the_antes():
    play = (
        "A: posts the ante 10, B: posts the ante 10, C: posts the ante 10!"
        ", B: posts small blind 50, deal, A: calls 100, B: folds, Uncalled bet (50) returned to A"
    )
    hand = read_one(history({"A": 3000, "B": 3000, "C": 10}, play, {"A": 100, "C": 30}))
    assert nets_by_name(hand) == {"A": 40, "B": -60, "C": 20}
