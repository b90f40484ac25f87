"""Each statistic counts a hand only where the player had the chance."""

from decimal import Decimal

import pytest

from rei.domain.review.results import MAX_POINTS, HandResult, winnings_of
from rei.domain.review.seats import summarize_seats
from tests.rei.hands.builders import played

SEATS = [(10_000, "As Ad"), (10_000, "Kh Kd"), (10_000, "7c 2d")]  # button, small blind, big blind
BOARD = "9h 4s 3c Jd 8s"
SHORT = {
    "vpip": "vpip",
    "pfr": "pfr",
    "three_bet": "3bet",
    "fold_to_three_bet": "fold3",
    "continuation_bet": "cbet",
    "fold_to_continuation_bet": "foldc",
    "went_to_showdown": "wtsd",
    "won_at_showdown": "won",
}


def counted(streets, seats=SEATS, **more):
    """For each seat, `+name` where it did the thing and `-name` where it could have."""
    return [
        {"-+"[did] + SHORT[statistic] for statistic, did in seat.outcomes.items()}
        for seat in summarize_seats(played(seats, streets, BOARD, **more))
    ]


@pytest.mark.parametrize(
    ("streets", "expected"),
    [
        ("0 fold, 1 fold", ["-vpip -pfr", "-vpip -pfr", ""]),
        (
            "0 fold, 1 call, 2 check / 1 bet 100, 2 fold",
            ["-vpip -pfr", "+vpip -pfr -wtsd", "-vpip -pfr -wtsd"],
        ),
        (
            "0 raise 300, 1 raise 900, 2 fold, 0 fold",
            ["+vpip +pfr +fold3", "+vpip +pfr +3bet", "-vpip -pfr"],
        ),
        (
            "0 call, 1 raise 400, 2 fold, 0 raise 1200, 1 fold",
            ["+vpip +pfr +3bet", "+vpip +pfr +fold3", "-vpip -pfr -3bet"],
        ),
        (
            "0 raise 300, 1 call, 2 call / 1 check, 2 check, 0 bet 400,"
            " 1 raise 1200, 2 fold, 0 fold",
            ["+vpip +pfr +cbet -wtsd", "+vpip -pfr -3bet -foldc -wtsd", "+vpip -pfr -3bet -wtsd"],
        ),
        (
            "0 raise 300, 1 fold, 2 call / 2 bet 300, 0 fold",
            ["+vpip +pfr -wtsd", "-vpip -pfr -3bet", "+vpip -pfr -3bet -wtsd"],
        ),
        (
            "0 raise 300, 1 call, 2 fold / 1 check, 0 check / 1 check, 0 bet 300, 1 call"
            " / 1 check, 0 check",
            ["+vpip +pfr -cbet +wtsd +won", "+vpip -pfr -3bet +wtsd -won", "-vpip -pfr -3bet"],
        ),
        (
            "0 allin, 1 call, 2 fold",
            ["+vpip +pfr +wtsd +won", "+vpip -pfr +wtsd -won", "-vpip -pfr"],
        ),
        (
            "0 raise 300, 1 fold, 2 call / 2 check",
            ["+vpip +pfr", "-vpip -pfr -3bet", "+vpip -pfr -3bet"],
        ),
    ],
    ids=[
        "walk",
        "limped pot",
        "3-bet",
        "limp and re-raise",
        "raised c-bet",
        "lead into the raiser",
        "checked down",
        "all in",
        "unfinished",
    ],
)
def test_what_each_seat_did_and_could_have_done(streets, expected):
    assert counted(streets) == [set(seat.split()) for seat in expected]


def test_a_straddle_is_neither_a_raise_nor_a_choice():
    seats = counted("1 fold, 2 fold", straddles=[{"chair": 0, "amount": 200}])
    assert seats == [set(), {"-vpip", "-pfr"}, {"-vpip", "-pfr"}]


def test_a_long_graph_is_thinned_and_still_ends_on_the_total():
    results = [HandResult(Decimal("0.1"), 1.0, n % 2 == 0, "USD", False) for n in range(10_001)]
    results += [HandResult(Decimal(-300), -3.0, None, "", True)]
    winnings = winnings_of(results)
    last = winnings.graph[-1]
    assert len(winnings.graph) <= MAX_POINTS + 1
    assert (last.hands, last.net_bb, last.showdown_bb) == (10_002, 9998, 5001)
    assert [(each.currency, each.net) for each in winnings.totals] == [
        ("USD", Decimal("1000.1")),
        (None, -300),
    ]
