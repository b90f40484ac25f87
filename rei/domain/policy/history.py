"""From a spot to its betting line. Where a client left part out, a usual one stands in."""

from dataclasses import replace

from rei.domain.facts import betting
from rei.domain.facts.seating import Position, acts_last, order_of_play, position_of
from rei.domain.facts.spot import Spot
from rei.domain.hand import BOARD_SIZES, MAX_SEATS, ActionType
from rei.domain.money import ZERO, Chips
from rei.domain.policy.line import BettingLine, LineSeat

USUAL_STACK = 100.0  # big blinds
USUAL_OPEN = 2.5
LARGEST_OPEN = 5
_UNSEEN_CHAIRS = range(-1, -1 - MAX_SEATS, -1)


def in_blinds(spot: Spot, amount: Chips | None) -> float:
    return float((amount or ZERO) / spot.table.bb)


def line_seen(spot: Spot) -> BettingLine | None:
    """None unless every action is known."""
    chairs = _order(spot) if spot.saw_every_move else []
    if len(chairs) < 2 or any(move.chair not in chairs for move in spot.moves):
        return None
    big = next((c for c in chairs if position_of(spot, c) is Position.BIG_BLIND), None)
    if big is None:
        big = chairs[0 if len(chairs) == 2 else 1]
    small = chairs[chairs.index(big) - 1] if chairs.index(big) or len(chairs) == 2 else None
    blinds = {small: in_blinds(spot, spot.table.sb), big: 1.0}
    first = spot.moves[0] if spot.moves else None
    posted = [first.faced] if first else [player.bet for player in spot.players]
    line = BettingLine(
        seats=tuple(_seat_at_the_deal(spot, chair, blinds.get(chair, 0)) for chair in chairs),
        small_blind=small,
        big_blind=big,
        pot=in_blinds(spot, first.pot_before if first else spot.pot),
        top=max([1, *(in_blinds(spot, bet) for bet in posted)]),
    )
    for move in spot.moves:
        line = line.dealt(spot.board[: BOARD_SIZES.get(move.street)])
        folds = move.type is ActionType.FOLD
        line = line.after(move.chair, None if folds else in_blinds(spot, move.amount_to))
    active = sum(not seat.folded for seat in line.seats)
    return line.dealt(spot.board) if spot.players_active in (None, active) else None


def line_assumed(spot: Spot, hero: int) -> BettingLine:
    """A raised pot, then this street's bets as they stand. Earlier streets tell nothing."""
    own = spot.player(hero)
    call = in_blinds(spot, betting.to_call(spot, own))
    bet, stack = in_blinds(spot, own.bet), in_blinds(spot, own.stack)
    effective = betting.effective_stack(spot, own)
    reach = bet + (stack if effective is None else in_blinds(spot, effective))
    pot = in_blinds(spot, betting.winnable_pot(spot, own) or spot.pot)
    others = list(_UNSEEN_CHAIRS[: max((spot.players_active or 2) - 1, 1)])
    is_last = acts_last(spot, hero) if spot.board else not 0 < bet <= 1
    chairs = [*others, hero] if is_last else [hero, *others]
    seats = tuple(LineSeat(chair, USUAL_STACK) for chair in chairs)
    line, bettor = BettingLine(seats, None, chairs[0], pot=1.5), others[-1]

    if spot.board:
        line = line.after(chairs[-1], USUAL_OPEN)
        for chair in chairs[:-1]:
            line = line.after(chair, USUAL_OPEN)
        line = replace(line.dealt(spot.board), pot=max(pot - 2 * bet - call, 1))
    line = replace(line, seats=tuple(LineSeat(chair, max(reach, 0.01)) for chair in chairs))
    if bet > line.top:
        line = line.after(hero, bet)
    elif not spot.board and LARGEST_OPEN < bet + call < reach:
        line = line.after(others[0], USUAL_OPEN)
    if call and bet + call > line.top:
        line = line.after(bettor, bet + call)
    seats = tuple(LineSeat(hero, stack, bet) if s.chair == hero else s for s in line.seats)
    return replace(line, seats=seats, pot=pot, top=bet + call)


def _order(spot: Spot) -> list[int]:
    """Chairs in the order of play after the flop."""
    if seated := order_of_play(spot):
        return [player.chair for player in seated]
    # Without seats, the first round of betting shows the order: it ends with the blinds.
    chairs = list(dict.fromkeys(move.chair for move in spot.moves))
    if spot.hero and spot.hero.chair not in chairs:
        chairs.append(spot.hero.chair)
    folds = sum(move.type is ActionType.FOLD for move in spot.moves)
    dealt_in = folds + spot.players_active if spot.players_active else spot.table.max_players
    if not spot.board:
        chairs += _UNSEEN_CHAIRS[: max(dealt_in - len(chairs), 0)]
    return chairs[::-1] if len(chairs) == 2 else chairs[-2:] + chairs[:-2]


def _seat_at_the_deal(spot: Spot, chair: int, blind: float) -> LineSeat:
    player, moves = spot.player(chair), [move for move in spot.moves if move.chair == chair]
    added = in_blinds(spot, sum((move.added or ZERO for move in moves), ZERO))
    # A straddle or a short blind shows in what the player's first chips were added to.
    if moves and moves[0].amount_to and moves[0].added:
        blind = max(in_blinds(spot, moves[0].amount_to - moves[0].added), 0)
    elif not moves and not spot.board and player.bet is not None:
        blind = in_blinds(spot, player.bet)
    elif moves and moves[0].type is ActionType.CHECK and moves[0].faced:
        blind = in_blinds(spot, moves[0].faced)
    if any(move.all_in for move in moves):
        return LineSeat(chair, added, blind)  # Whatever the stack shows now has been returned.
    behind = USUAL_STACK if player.stack is None else in_blinds(spot, player.stack)
    return LineSeat(chair, behind + added, blind)
