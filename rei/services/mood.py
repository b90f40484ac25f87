"""REI's only use of the emotion app: it reports results, and reads the player's mood."""

import hashlib
from dataclasses import replace

from agl.core.models import Game, Player
from emotion.services import feelings
from rei.domain.facts.spot import Spot
from rei.domain.money import as_number
from rei.domain.narration.live import felt_result, is_between_hands
from rei.domain.narration.memory import NarratorMemory


def report_result(game: Game, player: Player, memory: NarratorMemory, spot: Spot) -> NarratorMemory:
    """Turn a hand's result into an emotion event, once."""
    net, hand = felt_result(spot), memory.hand
    if net is None or hand.reported:
        return memory
    data = {"net": as_number(net)}
    if spot.table.bb:
        data["big_blinds"] = round(float(abs(net) / spot.table.bb), 2)
    # The id still stops a repeat once the hand has left the memory.
    digest = hashlib.sha256(f"{player.pk} {hand.hand_id}".encode()).hexdigest()
    event_id = "" if hand.hand_id is None else f"rei:{digest[:32]}"
    event_type = "player.handwon" if net > 0 else "player.handlost"
    feelings.send_event(game, player.external_id, event_type, event_id, data)
    return memory.with_hand(replace(hand, reported=True))


def is_frustrated(game: Game, player: Player, spot: Spot) -> bool:
    """Looked up only between hands: a pause is no use in the middle of one."""
    return is_between_hands(spot) and feelings.feelings_of(game, player).needs_a_pause
