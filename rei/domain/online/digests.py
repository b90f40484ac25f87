"""Stable names for a deal, a live step, and whatever else is paid for or noted once."""

import hashlib
import json

from rei.domain.facts.spot import Spot
from rei.domain.hand import HandSpec
from rei.domain.plain import plain


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(plain(parts), sort_keys=True).encode()).hexdigest()


def deal_of(spec: HandSpec) -> str:
    """Names a hand by what its hero saw as it was dealt, so nothing hidden or later changes it."""
    seats = [(seat.chair, seat.name, seat.stack) for seat in spec.seats]
    own = [seat.hole for seat in spec.seats if seat.is_hero]
    return digest(spec.table, spec.dealer_chair, seats, own)


def step_of(spot: Spot) -> str:
    """What tells a client's context from the others of its hand."""
    hero = spot.hero and (spot.hero.chair, spot.hero.stack, spot.hero.bet, spot.hero.cards)
    return digest(
        spot.mode, spot.event, spot.street, spot.pot, spot.board, spot.to_act, hero, spot.moves
    )
