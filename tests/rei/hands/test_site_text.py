from datetime import UTC, datetime
from decimal import Decimal

import pytest

from rei.domain.hand import HandError
from rei.domain.readers import ReadHand, read_hands
from rei.samples import samples
from tests.rei.hands.builders import nets_by_name, read_one, rejection
from tests.rei.hands.cardroom import printed_hand

CASH = samples()["river-decision"].text
TOURNAMENT = samples()["side-pot"].text
GG = samples()["run-it-twice"].text
FOLDED_ROUND = """PokerStars Game #5:  Hold'em No Limit (100/200) - 2008/02/03 - 04:05:06 (ET)
Table 'Old' Seat #1 is the button
Seat 1: A (9000 in chips)
Seat 2: B (9000 in chips)
Seat 3: C (9000 in chips)
Seat 4: D (9000 in chips)
D: sits out
B: posts small blind 100
C: posts big blind 200
*** HOLE CARDS ***
A: raises 400 to 600
B: folds [7c 2d]
C: folds
A collected 500 from pot
A: shows [Ah]
*** SUMMARY ***
Total pot 500 | Rake 0
"""


def edited(text, *changes):
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    return text


def test_random_hands_give_each_players_exact_result():
    for seed in range(600):
        printed = printed_hand(seed)
        hand = read_one(printed.text)
        assert (nets_by_name(hand), hand.tape.total_pot) == (printed.nets, printed.total_pot), seed


def test_a_cash_hand_keeps_its_number_currency_time_and_hero():
    hand = read_one(CASH)
    assert (hand.source, hand.source_id, hand.currency) == ("pokerstars", "1001", "USD")
    assert hand.played_at == datetime(2025, 3, 15, 1, 5, tzinfo=UTC)
    assert (hand.spec.hero_chair, hand.tape.end.rake) == (2, 3)


def test_tournament_chips_have_no_currency():
    hand = read_one(TOURNAMENT.replace("Freeroll ", "$10+$1 USD"))
    assert (hand.currency, hand.spec.table.tournament) == ("", True)
    assert not read_one(CASH).spec.table.tournament


def test_a_second_run_keeps_the_order_of_the_first_flop():
    flop = " ".join(map(str, read_one(GG).spec.board[:3]))
    first, _, rest = GG.partition(flop)
    reordered = first + flop + rest.replace(flop, " ".join(reversed(flop.split())))
    assert reordered != GG
    assert read_one(reordered).spec == read_one(GG).spec


@pytest.mark.parametrize(
    ("first_line", "site"),
    [
        ("Full Tilt Poker Game #7: Table Oak - $1/$2 - No Limit Hold'em", "Full Tilt"),
        ("#Game No : 7\n***** 888poker Hand History for Game 7 *****", "888poker"),
        ("***** Hand History for Game 7 *****", "partypoker"),
        ("Winamax Poker - CashGame - HandId: #7-1-2 - Holdem no limit (1€/2€)", "Winamax"),
        ("Ignition Hand #7 TBL#1 HOLDEM No Limit - 2020-01-01 10:00:00", "Ignition"),
        ("Hand #7 - Holdem(No Limit) - $1/$2 - 2020/01/01 10:00:00 UTC", "Winning Poker"),
        ('<?xml version="1.0"?>\n<session sessioncode="7">', "iPoker"),
    ],
)
def test_another_sites_format_is_named_with_the_way_to_convert_it(first_line, site):
    try:
        refusal = rejection(f"{first_line}\nSeat 1: A ($100)\n*** SUMMARY ***\n")
    except HandError as error:
        refusal = error
    assert refusal.code == "unknown_format"
    assert site in refusal.detail
    assert "Open Hand History" in refusal.detail


@pytest.mark.parametrize(
    "change",
    [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n", " \n\n  "),
        ("$", "€"),
        ("$", "₹"),
        ("$", "â‚¬"),
        ("$", ""),
        (".50", ",50"),
        ("Hold'em", "Hold’em"),
        ("PokerStars Hand #1001:", "POKERSTARS GAME #1001:"),
        ("PokerStars Hand #1001:", "PokerStars Home Game #1001: {Omaha (1/2) club}"),
        ("Hold'em No Limit ($0.50/$1.00 USD)", "8-Game (Hold'em No Limit, $0.50/$1.00 USD)"),
        ("PokerStars Hand", "```\nPokerStars Hand"),
        ("($0.50/$1.00 USD)", "($5/$10 USD)"),
        ("6-max", "6-max (Play Money)"),
        ("Hold'em No Limit", "No Limit Texas Hold'em"),
        ("Hold'em No Limit", "Texas Holdem (No-Limit)"),
        ("Hold'em No Limit ($0.50/$1.00 USD)", "NL Hold'em $0.5/$1"),
        ("#1001:", "# 1001 -"),
        ("6-max Seat #4 is the button", "6-Max (Real Money) seat 4 is the Button."),
        (" in chips)", " In Chips )"),
        (" ($", "( $"),
        ("posts small blind $0.50", "Posts the Small Blind of $0.50."),
        (": posts big blind $1", " posts BB [$1]"),
        (": folds", " Folds"),
        ("raises $1.50 to", "Raises To"),
        ("*** HOLE CARDS ***", "** Pre-Flop **"),
        ("*** TURN *** [Qd 9s 4c]", "*** Turn ***"),
        ("[Qd 9s 4c] [2h]", "[4c, Qd, 9s] [2h]"),
        ("Vector collected $94.50 from pot", "Vector: Collected ($94.50)"),
        ("Total pot $97.50 | Rake $3", "Total Pot: $97.50, rake: $3"),
        ("Total pot $97.50 | Rake $3", "Total pot ($97.50)\nRake ($3)"),
        ("$0.50", "$.50"),
        ("$", "$ "),
        ("$", "Rs."),
        ("PokerStars Hand #1001:", "Poker Stars Hand 1001"),
        ("PokerStars Hand #1001:", "PokerMaster Hand #1001_2:"),
        ("($0.50/$1.00 USD)", "[$0.50-$1.00]"),
        ("6-max Seat #4 is the button", "Seat #4 is the dealer, 6-max (Real Money)"),
        ("Seat #4 is the button", "Button: Seat 4"),
        ("Seat 1: Relay ($84.20 in chips)", "Seat 1 - Relay, 84.20$ in chips"),
        ("Seat 1: Relay ($84.20 in chips)", "Seat 1: Relay [$84.20]"),
        ("posts small blind $0.50", "posts $0.50 as the small blind"),
        ("posts big blind", "BigBlind"),
        ("Relay: folds", "Dealt to Relay [?? ??]\nRelay folded"),
        (": calls", " called"),
        ("Total pot $97.50 | Rake $3", "Rake: $3 | Pot: $97.50"),
        ("| Rake $3", "| Rake $2 | Jackpot $1 | Tax $0.30"),
        ("| Rake $3", "| Rake $2 | Jackpot $0.70 | Tax $0.30"),
        ("PokerStars Hand", "Your last hands\n\n*********** # 1 **************\nPokerStars Hand"),
    ],
)
def test_the_way_a_file_is_written_does_not_change_its_hand(change):
    assert read_one(edited(CASH, change)).spec == read_one(CASH).spec


def test_an_old_hand_without_an_uncalled_line_or_a_table_size_is_read():
    assert nets_by_name(read_one(FOLDED_ROUND)) == {"A": 300, "B": -100, "C": -200}


def test_an_absent_player_who_is_all_in_for_the_blind_can_be_folded():
    text = edited(
        FOLDED_ROUND,
        ("C (9000 in chips)", "C (150 in chips) is sitting out"),
        ("big blind 200", "big blind 150 and is all-in"),
        ("collected 500", "collected 400"),
        ("pot 500", "pot 400"),
    )
    assert nets_by_name(read_one(text)) == {"A": 250, "B": -100, "C": -150}


@pytest.mark.parametrize("cap", ["$48.50 cap", "cap"])
def test_a_capped_player_is_all_in_with_chips_behind(cap):
    text = edited(
        CASH,
        ("$1.00 USD", "$1.00 - $48.50 Cap -  USD"),
        ("$35\n", f"$35 and has reached the {cap}\n"),
    )
    hero = read_one(text).tape.events[-2].state.seat(2)
    assert (hero.all_in, hero.stack) == (True, 55)


def test_a_pokerstars_cash_out_replaces_the_pot():
    text = edited(
        CASH,
        (
            "Vector collected $94.50 from pot",
            "Vector cashed out the hand for $80 | Cash Out Fee $0.80",
        ),
    )
    assert nets_by_name(read_one(text))["Vector"] == Decimal("31.50")


def test_ggpoker_cash_outs_adjust_the_result():
    deals = "Hero: Pays Cashout Risk ($5)\nVector: Receives Cashout ($2.5)\n*** FIRST SHOWDOWN"
    nets = nets_by_name(read_one(edited(GG, ("*** FIRST SHOWDOWN", deals))))
    assert (nets["Hero"], nets["Vector"]) == (Decimal("-6.62"), Decimal("0.87"))


def test_chips_that_the_site_drops_into_the_pot_can_be_won():
    text = edited(
        GG,
        ("Relay: posts", "Cash Drop to Pot : total $5\nRelay: posts"),
        ("$84.75", "$89.75"),
        ("$40.38", "$42.88"),
        ("$40.37", "$42.87"),
    )
    assert nets_by_name(read_one(text))["Hero"] == Decimal("0.88")


def test_a_ggpoker_tournament_level_is_read():
    header = "Poker Hand #TM9: Tournament #8, Daily $5 Hold'em No Limit - Level9(200/400(50)) - x"
    hand = read_one(header + "\n" + TOURNAMENT.partition("\n")[2])
    assert (hand.source, hand.spec) == ("ggpoker", read_one(TOURNAMENT).spec)


@pytest.mark.parametrize(
    ("change", "code", "reason"),
    [
        (("Hold'em No Limit", "Omaha Pot Limit"), "unsupported_variant", "Omaha Pot Limit"),
        (("Hold'em No Limit", "Hold'em Limit"), "unsupported_variant", "Hold'em Limit"),
        (("Hold'em No Limit", "6+ Hold'em No Limit"), "unsupported_variant", "6+ Hold'em"),
        (("Hold'em No Limit", "Split Hold'em No Limit"), "unsupported_variant", "Split"),
        (("Hold'em No Limit", "Mixed NLH/PLO (Omaha Pot Limit)"), "unsupported_variant", "Omaha"),
        (("*** HOLE CARDS ***", "Hand cancelled"), "cancelled_hand", "cancelled"),
        (("*** SUMMARY ***", ""), "incomplete_hand", "cut off"),
        (("Total pot $97.50", "Total pot $98.50"), "pot_mismatch", "add up to 97.50"),
        (("collected $94.50", "collected $95.50"), "pot_mismatch", "Winnings of 95.50"),
        (("Vector collected", "Neon collected"), "result_mismatch", "pays Neon 94.50"),
        (("Static: folds\n", ""), "out_of_turn", "Static (chair 1) may FOLD"),
        (("Static: folds", "Ghost: folds"), "unknown_player", "Ghost"),
        (("Jh Th", "Jh Qd"), "duplicate_cards", "Qd"),
        (("bets $8", "bets $8.000"), "malformed", "$8.000"),
        (("Hero: mucks hand", "Hero: buys insurance ($4)"), "malformed", "buys insurance"),
    ],
)
def test_a_bad_hand_is_rejected_with_its_reason(change, code, reason):
    rejected = rejection(edited(CASH, change))
    assert (rejected.source_id, rejected.code) == ("1001", code)
    assert reason in rejected.detail


def test_files_joined_end_to_end_lose_no_hand():
    hands = read_hands(CASH.rstrip() + "\ufeff" + GG.rstrip() + TOURNAMENT)
    assert [hand.source_id for hand in hands if isinstance(hand, ReadHand)] == [
        "1001",
        "HD1004",
        "1002",
    ]


def test_a_hand_whose_first_line_is_damaged_is_reported_and_spares_its_neighbour():
    good, damaged = read_hands(CASH + TOURNAMENT.replace("Hand #", "Hnd "))
    assert (good.spec, damaged.code) == (read_one(CASH).spec, "malformed")
