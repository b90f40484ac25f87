"""Prices, stacks and bet sizes. Each function gives None where the spot does not settle it."""

from dataclasses import dataclass
from enum import StrEnum

from rei.domain.facts.spot import Move, Spot, SpotPlayer
from rei.domain.hand import ActionType, Phase
from rei.domain.money import ZERO, Chips
from rei.domain.tape import EventType

# Up to the first figure a bet is small, and from the second it is large.
POT_FRACTIONS = (0.4, 0.75)
BIG_BLINDS = (3, 8)


class BetSize(StrEnum):
    SMALL = "small"
    MEDIUM = "medium"
    LARGE = "large"
    SHOVE = "shove"


@dataclass(frozen=True, slots=True)
class Wager:
    """The bet or raise that stands on this street."""

    chair: int | None
    amount_to: Chips | None
    pot_fraction: float | None  # a raise counts what it adds, against the pot after a call
    size: BetSize | None


def to_call(spot: Spot, player: SpotPlayer) -> Chips | None:
    if player.folded or player.stack is None or player.bet is None or spot.is_over:
        return None
    if player is spot.hero and spot.stated_call is not None:
        return min(spot.stated_call, player.stack)
    top = _top_bet(spot)
    return None if top is None else min(max(top - player.bet, ZERO), player.stack)


def winnable_pot(spot: Spot, player: SpotPlayer) -> Chips | None:
    """The pot, less whatever others have bet beyond the player's reach."""
    reach, call = player.reach, to_call(spot, player)
    if reach is None or player.bet is None:
        return None
    if not call or call != player.stack:
        return spot.pot
    excess = _bets_beyond(spot, player, reach)
    return None if excess is None or excess >= spot.pot else spot.pot - excess


def pot_odds(spot: Spot, player: SpotPlayer) -> float | None:
    call, pot = to_call(spot, player), winnable_pot(spot, player)
    return float(call / (pot + call)) if call and pot else None


def price_assumption(spot: Spot) -> str | None:
    """The one price that is given without being certain: dead chips would lower it a little."""
    guessed = not _is_top_bet_known(spot) and _is_blind_against_one(spot)
    if guessed and spot.table.max_players > 2:
        return "no chips from players who have folded"
    return None


def effective_stack(spot: Spot, player: SpotPlayer) -> Chips | None:
    """The most that the player can still lose in this hand."""
    if player.folded or player.stack is None or player.bet is None or spot.is_over:
        return None
    if player.stack == to_call(spot, player):
        return player.stack
    if spot.others is None:
        shove = _last_wager(spot)
        if shove and shove.all_in and shove.chair != player.chair and spot.players_active == 2:
            return to_call(spot, player)
        return None
    reaches = [rival.reach for rival in spot.rivals_of(player.chair)]
    known = [reach for reach in reaches if reach is not None]
    if not known or len(known) < len(reaches):
        return None
    return min(player.stack, max(max(known) - player.bet, ZERO))


def standing_wager(spot: Spot) -> Wager | None:
    move, top, hero = _last_wager(spot), _top_bet(spot), spot.contender
    call = to_call(spot, hero) if hero else None
    if spot.is_over or spot.refund or (move is None and spot.saw_every_move):
        return None
    if top is None and spot.last_move and spot.last_move.type is ActionType.ALLIN:
        return Wager(None, None, None, BetSize.SHOVE)  # It may have been a call for less.
    if move is None and (top is None or top <= spot.opening_bet):
        return None
    chair = move.chair if move else _sole_top_bettor(spot)
    puts_hero_all_in = bool(hero and call and call == hero.stack)
    if move is None and puts_hero_all_in and not _is_top_bet_known(spot):
        return Wager(chair, None, None, BetSize.SHOVE)
    fraction = _pot_fraction(spot, move)
    if puts_hero_all_in or (move and move.all_in) or _is_all_in(spot, chair):
        size: BetSize | None = BetSize.SHOVE
    elif spot.street is Phase.PREFLOP:
        size = _bucket(float(top / spot.table.bb), BIG_BLINDS) if top and spot.table.bb else None
    elif fraction is not None:
        size = _bucket(fraction, POT_FRACTIONS)
    elif call and spot.pot > call:
        # Who else has put chips in is not known, so the bet is sized by what it asks of the hero.
        size = _bucket(float(call / (spot.pot - call)), POT_FRACTIONS)
    else:
        size = None
    return Wager(chair, top, fraction, size)


def folds_needed(spot: Spot, move: Move) -> float | None:
    """How often a bet must win at once to break even, if it never wins when called."""
    if not (move.is_aggressive and move.added and move.amount_to and move.pot_before):
        return None
    deepest = max((r.reach or move.amount_to for r in spot.rivals_of(move.chair)), default=None)
    risk = move.added - max(move.amount_to - (deepest or move.amount_to), ZERO)
    return float(risk / (risk + move.pot_before)) if risk > 0 else None


def _bucket(value: float, bounds: tuple[float, float]) -> BetSize:
    if value <= bounds[0]:
        return BetSize.SMALL
    return BetSize.MEDIUM if value < bounds[1] else BetSize.LARGE


def _is_all_in(spot: Spot, chair: int | None) -> bool:
    return chair is not None and spot.player(chair).all_in


def _seat_bets(spot: Spot) -> list[Chips] | None:
    bets = [player.bet for player in spot.players if player.bet is not None]
    return bets if spot.others is not None and len(bets) == len(spot.players) else None


def _top_bet(spot: Spot) -> Chips | None:
    """The highest bet on this street, or at least as much of it as the hero can call."""
    hero = spot.hero
    seen = _seat_bets(spot) or _announced_bets(spot)
    if hero and hero.bet is not None and spot.stated_call is not None:
        asked = hero.bet + spot.stated_call
        return max([asked, *seen]) if spot.stated_call == hero.stack else asked
    if not seen:
        return None
    # A big blind who is short does not lower the price for the others.
    can_bet = sum(not (player.folded or player.all_in) for player in spot.players)
    own = hero.bet if hero and hero.bet else ZERO
    return max([*seen, own, spot.opening_bet if can_bet > 1 else ZERO])


def _announced_bets(spot: Spot) -> list[Chips]:
    """This street's amounts, if the highest bet is surely among them."""
    moves = [move for move in spot.street_moves if move.amount_to]
    amounts = [move.amount_to or ZERO for move in moves]
    gathered = spot.event is EventType.POT_UPDATE
    if not moves or gathered or max(amounts) < spot.opening_bet:
        return []
    # An all-in may be a call for less than a bet that was not seen.
    heads_up = spot.contender and spot.players_active == 2
    if spot.saw_every_move or heads_up or not all(move.all_in for move in moves):
        return amounts
    return amounts if 2 * max(amounts) >= spot.pot else []


def _is_top_bet_known(spot: Spot) -> bool:
    """A call capped at the hero's stack does not say how large the bet behind it is."""
    if spot.hero is None or spot.stated_call != spot.hero.stack or _seat_bets(spot):
        return True
    return _top_bet(spot) in _announced_bets(spot)


def _last_wager(spot: Spot) -> Move | None:
    top = _top_bet(spot)
    for move in spot.street_moves:
        matched = [other for other in spot.rivals_of(move.chair) if (other.bet or 0) >= (top or 0)]
        raises = move.is_aggressive or (move.type is ActionType.ALLIN and not matched)
        if raises and move.amount_to == top and (top or ZERO) > spot.opening_bet:
            return move
    return None


def _sole_top_bettor(spot: Spot) -> int | None:
    top = _top_bet(spot)
    chairs = [player.chair for player in spot.players if player.bet == top]
    return chairs[0] if len(chairs) == 1 and spot.others else None


def _bets_beyond(spot: Spot, player: SpotPlayer, reach: Chips) -> Chips | None:
    top, own = _top_bet(spot), player.bet or ZERO
    bets = _seat_bets(spot)
    if bets is None and spot.saw_every_move and reach >= spot.opening_bet:
        bets = list({move.chair: move.amount_to or ZERO for move in spot.street_moves}.values())
    if bets and max(bets) == top:
        return sum((max(bet - reach, ZERO) for bet in bets), ZERO)
    if not _is_top_bet_known(spot):
        if _is_blind_against_one(spot):
            return max(spot.pot - own - 2 * spot.table.ante - reach, ZERO)
        return ZERO if spot.pot - own <= reach else None
    if top is None or top <= reach:
        return ZERO
    last = spot.street_moves[-1] if spot.street_moves else None
    alone_above = (
        spot.players_active == 2
        or (last is not None and last.type is ActionType.BET)
        or spot.pot - top - own <= reach
    )
    return top - reach if alone_above else None


def _is_blind_against_one(spot: Spot) -> bool:
    """Then all that the hero has not posted is one opponent's bet, but for folded blinds."""
    yet_to_act = spot.players_active == 2 and spot.hero and spot.hero.bet == spot.table.bb
    return spot.street is Phase.PREFLOP and bool(spot.table.max_players == 2 or yet_to_act)


def _pot_fraction(spot: Spot, move: Move | None) -> float | None:
    if move and move.amount_to and move.added and move.pot_before and move.faced is not None:
        extra = move.amount_to - move.faced
        return float(extra / (move.pot_before + move.added - extra))
    top, bets, hero = _top_bet(spot), _seat_bets(spot), spot.contender
    if top is None:
        return None
    lower = [bet for bet in bets or () if 0 < bet < top]
    if any(player.all_in and player.bet in lower for player in spot.players):
        return None  # That all-in may have been the bet before this one, or a call of this one.
    unraised = not lower and not spot.opening_bet and hero and hero.bet == 0 and not hero.all_in
    if bets and (bets.count(top) == 1 or unraised):
        extra = top - max([spot.opening_bet, *lower])
        before = spot.pot - extra * bets.count(top)
    elif move and move.type is ActionType.BET and move is spot.street_moves[-1]:
        extra, before = top, spot.pot - top
    elif hero and hero.bet is not None and hero.bet < top and spot.players_active == 2:
        extra = top - max(hero.bet, spot.opening_bet)
        before = spot.pot - extra
    else:
        return None
    return float(extra / before) if before > 0 and extra > 0 else None
