"""What an opponent has been seen to do. Counts only: the sample is always stated."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

from rei.domain.facts.spot import Move, Spot
from rei.domain.hand import ActionType

FAIR_HANDS = 20


@dataclass(frozen=True, slots=True)
class Read:
    hands: int = 0
    bets: int = 0  # with raises and all-ins
    calls: int = 0
    checks: int = 0
    folds: int = 0
    # From stored hands only: those with a choice before the flop, and those played and raised.
    dealt: int = 0
    entered: int = 0
    raised: int = 0

    @property
    def actions(self) -> int:
        return self.bets + self.calls + self.checks + self.folds

    @property
    def preflop_shares(self) -> tuple[float, float] | None:
        """VPIP and PFR, once there are enough hands to quote them."""
        if self.dealt < FAIR_HANDS:
            return None
        return self.entered / self.dealt, self.raised / self.dealt

    def after(self, move: Move, *, new_hand: bool) -> Self:
        passive = {ActionType.CALL: "calls", ActionType.CHECK: "checks", ActionType.FOLD: "folds"}
        count = passive.get(move.type, "bets")
        return replace(self, hands=self.hands + new_hand, **{count: getattr(self, count) + 1})


def read_from(moves: Iterable[Move], chair: int, earlier: Read | None = None) -> Read:
    """The read that one hand gives, on top of any from earlier hands."""
    read = earlier or Read()
    for count, move in enumerate(move for move in moves if move.chair == chair):
        read = read.after(move, new_hand=count == 0)
    return read


def villain_of(spot: Spot) -> int | None:
    """The opponent to watch: the latest aggressor still in, else the latest to act."""
    hero = spot.hero.chair if spot.hero else None
    theirs = [move for move in reversed(spot.moves) if move.chair != hero]
    out = {move.chair for move in theirs if move.type is ActionType.FOLD}
    out |= {player.chair for player in spot.players if player.folded}
    live = [move for move in theirs if move.chair not in out]
    candidates = [
        *(move.chair for move in live if move.is_aggressive or move.all_in),
        *(move.chair for move in live),
        *(p.chair for p in sorted(spot.others or (), key=lambda p: -(p.bet or 0)) if not p.folded),
        *(move.chair for move in theirs),
        *([spot.to_act] if spot.to_act != hero else []),
    ]
    return next(iter(candidates), None)
