"""Where a player sits in the order of play."""

from enum import StrEnum

from rei.domain.facts.spot import Spot, SpotPlayer


class Position(StrEnum):
    SMALL_BLIND = "SB"
    BIG_BLIND = "BB"
    UNDER_THE_GUN = "UTG"
    MIDDLE = "MP"
    HIJACK = "HJ"
    CUTOFF = "CO"
    BUTTON = "BTN"


_FROM_THE_BUTTON = (Position.BUTTON, Position.CUTOFF, Position.HIJACK)


def order_of_play(spot: Spot) -> list[SpotPlayer] | None:
    """Everyone dealt in, as they act after the flop."""
    button = spot.dealer_chair
    if button is None or spot.others is None:
        return None
    return sorted(spot.players, key=lambda player: (player.chair <= button, player.chair))


def position_of(spot: Spot, chair: int) -> Position | None:
    chairs = [player.chair for player in order_of_play(spot) or ()]
    if chair not in chairs:
        if chair == spot.dealer_chair:
            return Position.BUTTON
        heads_up = spot.dealer_chair is not None and spot.table.max_players == 2
        return Position.BIG_BLIND if heads_up else None
    if spot.big_blind_chair in chairs:
        big_blind = chairs.index(spot.big_blind_chair)
    else:
        big_blind = 0 if len(chairs) == 2 else 1
    place = chairs.index(chair)
    behind = len(chairs) - 1 - place
    if place <= big_blind:
        return Position.BIG_BLIND if place == big_blind else Position.SMALL_BLIND
    if place == big_blind + 1 and behind > 1:
        return Position.UNDER_THE_GUN
    return _FROM_THE_BUTTON[behind] if behind < len(_FROM_THE_BUTTON) else Position.MIDDLE


def acts_last(spot: Spot, chair: int) -> bool | None:
    """Whether the player has position on everyone who can still bet."""
    order = order_of_play(spot)
    if order is None:
        position = position_of(spot, chair)
        return None if position is None else position is Position.BUTTON
    chairs = [player.chair for player in order if not (player.folded or player.all_in)]
    return chairs[-1] == chair if chair in chairs and len(chairs) > 1 else None
