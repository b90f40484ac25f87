"""Corners of tournament play, as the sites print them. Blinds are 50/100 and A has the button."""

import pytest

from rei.domain.hand import HandError
from rei.domain.readers import read_hands
from tests.rei.hands.builders import nets, read_one, rejection

STARS = "PokerStars Hand #1: Tournament #2, $1+$0.10 USD Hold'em No Limit - Level V (50/100)"
GG = "Poker Hand #TM1: Tournament #2, {} - Level5(50/100(12)) - 2023/08/12 20:31:05"
LONG_FORMS = {
    "; ": "\n",
    " sb ": " posts small blind ",
    " bb ": " posts big blind ",
    " ante ": " posts the ante ",
    "!": " and is all-in",
    "DEAL": "*** HOLE CARDS ***",
    "FLOP": "*** FLOP *** [2c 7d 9h]",
    "RUN": "*** TURN *** [2c 7d 9h] [Js]\n*** RIVER *** [2c 7d 9h Js] [3d]\n*** SHOW DOWN ***",
    "aces": "shows [As Ah]",
    "kings": "shows [Ks Kh]",
}
WALK = "A: sb 50; B: bb 100; DEAL; A: folds; B collected 100 from pot"


def history(stacks, play, pot, header=STARS):
    for short, long in LONG_FORMS.items():
        play = play.replace(short, long)
    seats = [f"Seat {n + 1}: {'ABC'[n]} ({stack} in chips)" for n, stack in enumerate(stacks)]
    table = "Table '2 1' 9-max Seat #1 is the button"
    return "\n".join([header, table, *seats, play, "*** SUMMARY ***", f"Total pot {pot} | Rake 0"])


def test_a_raise_to_one_big_blind_over_a_short_one_is_read():
    play = """B: sb 50; C: bb 30!; DEAL; A: raises 50 to 100; B: folds
    Uncalled bet (50) returned to A; FLOP; RUN; A: kings; C: aces
    A collected 40 from side pot; C collected 90 from main pot"""
    assert nets(read_one(history([900, 900, 30], play, 130)).tape) == [-10, -50, 60]


def test_a_side_pot_that_absent_blinds_both_fold_goes_where_the_site_says():
    play = """B: sb 50; C: bb 100; DEAL; A: calls 30!; B: folds; C: folds (disconnect)
    Uncalled bet (50) returned to C; C collected 40 from side pot; A collected 90 from main pot"""
    assert nets(read_one(history([30, 900, 900], play, 130)).tape) == [60, -50, -10]


@pytest.mark.parametrize(("won", "is_read"), [(12, True), (24, True), (60, False)])
def test_a_stack_short_of_the_ante_wins_its_share_or_all_the_antes_but_no_more(won, is_read):
    play = f"""A: ante 4!; B: ante 10; C: ante 10; B: sb 50; C: bb 100; DEAL; B: folds
    Uncalled bet (50) returned to C; FLOP; RUN; A: aces; C: kings
    A collected {won} from main pot; C collected {124 - won} from side pot"""
    text = history([4, 900, 900], play, 124)
    if is_read:
        assert nets(read_one(text).tape) == [won - 4, -60, 64 - won]
    else:
        assert rejection(text).code == "result_mismatch"


def test_a_forced_all_in_with_no_blinds_is_read():
    play = """A: ante 500!; B: ante 400!; DEAL; Uncalled bet (100) returned to A
    FLOP; RUN; A: kings; B: aces; B collected 800 from pot"""
    assert nets(read_one(history([500, 400], play, 800)).tape) == [-400, 400]


@pytest.mark.parametrize("first", ["A: checks; ", ""])
def test_a_button_that_posts_the_small_blind_may_act_first_or_last(first):
    play = f"""A: sb 50; B: bb 100; DEAL; C: calls 100; A: calls 50; B: checks
    FLOP; {first}B: bets 100; C: folds; A: folds; B collected 300 from pot"""
    assert nets(read_one(history([900] * 3, play, 300)).tape) == [-100, 200, -100]


def test_bounties_prizes_and_a_summary_after_the_hand_change_nothing():
    news = """; B wins the $0.25 bounty for eliminating A
    A finished the tournament in 2nd place and received $3.50.
    B wins the tournament and receives $6.00 - congratulations!"""
    summary = "\n\nPokerStars Tournament #2, No Limit Hold'em\nBuy-In: $1/$0.10\n  1: B, $6.00"
    assert nets(read_one(history([900] * 2, WALK + news, 100) + summary).tape) == [-50, 50]
    with pytest.raises(HandError, match="tournament summary"):
        read_hands(summary)


def test_the_game_is_the_one_that_ends_the_title():
    satellite = GG.format("Step to the Short Deck Main, 1/2 Price ($1M GTD) Hold'em No Limit")
    assert read_one(history([900] * 2, WALK, 100, satellite)).spec.table.bb == 100
    omaha = GG.format("NLH Main Event Warm-up Special PLO-5 No Limit")
    assert rejection(history([900] * 2, WALK, 100, omaha)).code == "unsupported_variant"
