"""Short ways to write hands in tests."""

from rei.domain.engine import play
from rei.domain.readers import ReadHand, Rejection, read_hands
from rei.domain.readers.spec_json import spec_from_json

PHASES = ["PREFLOP", "FLOP", "TURN", "RIVER"]


def hand_json(seats, streets="", board="", *, table=None, **more):
    """Seats are stacks or (stack, cards), button first. Streets read `0 call, 1 check / ...`."""
    actions = []
    for phase, street in zip(PHASES, streets.split("/"), strict=False):
        for chair, kind, *amount in (
            action.split() for action in street.split(",") if action.strip()
        ):
            size = {"amount_to": float(amount[0])} if amount else {}
            actions.append({"phase": phase, "chair": int(chair), "type": kind, **size})
    seats = [seat if isinstance(seat, tuple) else (seat, None) for seat in seats]
    cards = board.split()
    return {
        "table": {"max_players": 6, "sb": 50, "bb": 100, **(table or {})},
        "dealer_chair": 0,
        "seats": [
            {"chair": chair, "name": "ABCDEF"[chair], "stack": stack, "hole": hole}
            for chair, (stack, hole) in enumerate(seats)
        ],
        "board": {"flop": cards[:3], "turn": cards[3:4], "river": cards[4:]},
        "actions": actions,
        **more,
    }


def played(*args, **kwargs):
    return play(spec_from_json(hand_json(*args, **kwargs)))


def nets(tape):
    return [float(result.net) for result in tape.end.results]


def nets_by_name(hand):
    return {hand.tape.end.state.seat(r.chair).name: r.net for r in hand.tape.end.results}


def read_one(text):
    [hand] = read_hands(text)
    assert isinstance(hand, ReadHand), hand
    return hand


def rejection(text):
    [hand] = read_hands(text)
    assert isinstance(hand, Rejection)
    return hand
