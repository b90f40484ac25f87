"""The name that players give an action, which depends on what came before it."""

from enum import StrEnum

from rei.domain.facts.seating import Position, position_of
from rei.domain.facts.spot import Move, Spot
from rei.domain.hand import ActionType, Phase

_STREET_BEFORE = {Phase.FLOP: Phase.PREFLOP, Phase.TURN: Phase.FLOP, Phase.RIVER: Phase.TURN}
_LATE = (Position.CUTOFF, Position.BUTTON, Position.SMALL_BLIND)


class Play(StrEnum):
    OPEN = "open"
    EARLY_OPEN = "early_open"
    LATE_OPEN = "late_open"
    ISOLATE = "isolate"
    THREE_BET = "three_bet"
    SQUEEZE = "squeeze"
    FOUR_BET = "four_bet"
    LIMP = "limp"
    COMPLETE = "complete"
    FLAT = "flat"
    DEFEND = "defend"
    CALL_RERAISE = "call_reraise"
    OPEN_FOLD = "open_fold"
    BACK_DOWN = "back_down"  # folds after raising on the same street
    CONTINUATION = "continuation"
    BARREL = "barrel"
    TRIPLE_BARREL = "triple_barrel"
    LEAD = "lead"  # bets into the last street's aggressor
    STAB = "stab"  # bets once that aggressor has checked
    PROBE = "probe"  # bets after a street that nobody bet
    CHECK_RAISE = "check_raise"
    SLOW_DOWN = "slow_down"
    CHECK_THROUGH = "check_through"
    CALL_AGAIN = "call_again"


def aggressor_before(spot: Spot) -> int | None:
    """Who made the last bet or raise of the previous street."""
    street = _STREET_BEFORE.get(spot.street)
    chairs = [move.chair for move in spot.moves if move.street is street and move.is_aggressive]
    return chairs[-1] if chairs and spot.saw_every_move else None


def play_of(spot: Spot, move: Move) -> Play | None:
    """None for an ordinary action, and wherever part of the hand was missed."""
    if not spot.saw_every_move or move not in spot.street_moves:
        return None
    earlier = spot.street_moves[: spot.street_moves.index(move)]
    if move.type is ActionType.FOLD and any(
        m.chair == move.chair and m.is_aggressive for m in earlier
    ):
        return Play.BACK_DOWN
    if spot.street is Phase.PREFLOP:
        return _before_the_flop(move, earlier, position_of(spot, move.chair))
    return _after_the_flop(spot, move, earlier)


def _before_the_flop(move: Move, earlier: tuple[Move, ...], seat: Position | None) -> Play | None:
    raises = sum(other.is_aggressive for other in earlier)
    entered = [other for other in earlier if other.type is not ActionType.FOLD]
    callers = bool(entered) and entered[-1].type is ActionType.CALL
    if move.is_aggressive:
        first_in = Play.LATE_OPEN if seat in _LATE else Play.EARLY_OPEN if seat else Play.OPEN
        return {
            0: Play.ISOLATE if callers else first_in,
            1: Play.SQUEEZE if callers else Play.THREE_BET,
            2: Play.FOUR_BET,
        }.get(raises)
    if move.type is ActionType.CALL:
        return {
            0: Play.COMPLETE if seat is Position.SMALL_BLIND else Play.LIMP,
            1: Play.DEFEND if seat is Position.BIG_BLIND else Play.FLAT,
        }.get(raises, Play.CALL_RERAISE)
    return Play.OPEN_FOLD if move.type is ActionType.FOLD and not entered else None


def _able_to_bet(spot: Spot) -> int:
    all_in = {move.chair for move in spot.moves if move.all_in}
    all_in |= {player.chair for player in spot.players if player.all_in}
    return (spot.players_active or 0) - len(all_in)


def _after_the_flop(spot: Spot, move: Move, earlier: tuple[Move, ...]) -> Play | None:
    aggressor = aggressor_before(spot)
    checked = {other.chair for other in earlier if other.type is ActionType.CHECK}
    own = {(other.street, other.type) for other in spot.moves if other.chair == move.chair}
    match move.type:
        case ActionType.RAISE if move.chair in checked:
            return Play.CHECK_RAISE
        case ActionType.BET if move.chair == aggressor:
            if spot.street is Phase.FLOP:
                return Play.CONTINUATION
            thrice = all((street, ActionType.BET) in own for street in _STREET_BEFORE)
            return Play.TRIPLE_BARREL if thrice else Play.BARREL
        case ActionType.BET if aggressor is None:
            return None if spot.street is Phase.FLOP else Play.PROBE
        case ActionType.BET if aggressor in checked:
            return Play.STAB
        case ActionType.BET if spot.others and aggressor is not None:
            return None if spot.player(aggressor).all_in else Play.LEAD
        case ActionType.CHECK if len(checked) + 1 == _able_to_bet(spot):
            return Play.CHECK_THROUGH
        case ActionType.CHECK if move.chair == aggressor:
            return Play.SLOW_DOWN
        case ActionType.CALL if spot.street is not Phase.FLOP:
            called_before = (_STREET_BEFORE.get(spot.street), ActionType.CALL) in own
            return Play.CALL_AGAIN if called_before else None
    return None
