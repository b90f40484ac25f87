"""The policy: how likely each action is with each hand, and so what each player may hold."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property, lru_cache
from io import BytesIO
from typing import Self

import numpy as np

from rei.domain.cards import Cards
from rei.domain.facts import combos
from rei.domain.facts.combos import Floats
from rei.domain.policy.features import ANY_HAND, Inputs, postflop_inputs, preflop_inputs
from rei.domain.policy.line import BettingTurn, Choice
from rei.domain.policy.network import Network
from rei.domain.policy.showdown import TINY, equity_against, preflop_equities, standings_by_river

# People stray from the policy, so no action rules a hand out: this share of a range survives it.
STRAY = 0.02
# Each doubling of a huge bet keeps at least this share of its bluffs.
WEAKEST = 0.35

Ranges = Mapping[int, Floats]  # by chair; a player who has not acted is left out


@dataclass(frozen=True, eq=False)
class Policy:
    matchups: Floats  # equity before the flop, cell against cell
    preflop: Network | None = None  # None until it is trained: then no action narrows a range
    postflop: Network | None = None

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        with np.load(BytesIO(content), allow_pickle=False) as arrays:
            networks = (
                Network(*(arrays[f"{street}_{part.name}"] for part in fields(Network)))
                for street in ("preflop", "postflop")
            )
            return cls(arrays["matchups"].astype(np.float32), *networks)

    def to_bytes(self) -> bytes:
        """An .npz file."""
        arrays = {
            f"{street}_{part.name}": getattr(network, part.name)
            for street, network in (("preflop", self.preflop), ("postflop", self.postflop))
            for part in fields(Network)
        }
        file = BytesIO()
        np.savez_compressed(file, matchups=self.matchups.astype(np.float16), **arrays)
        return file.getvalue()

    @cached_property
    def version(self) -> str:
        """Changes with the weights."""
        layers = (network.last.tobytes() for network in (self.preflop, self.postflop) if network)
        return hashlib.sha256(b"".join(layers)).hexdigest()[:12]

    def ranges(self, turns: tuple[BettingTurn, ...]) -> Ranges:
        """What everyone can infer from these turns. Each range sums to 1."""
        ranges: Ranges = {}
        played = _without_folds(turns)
        for count in range(1, len(played) + 1):  # in order, so that the cache never recurses far
            ranges = _ranges(self, played[:count])
        return ranges

    def chances(self, turns: tuple[BettingTurn, ...], turn: BettingTurn) -> Floats:
        """For each combo, the chance of each `Choice` at `turn`, which follows `turns`."""
        self.ranges(turns)
        return _chances(self, _without_folds(turns), turn._replace(choices=(), excess=0))

    def inputs(self, ranges: Ranges, turn: BettingTurn) -> Inputs:
        own = ranges.get(turn.chair, ANY_HAND)
        rivals = [ranges.get(chair, ANY_HAND) for chair in turn.rivals]
        if turn.board:
            return postflop_inputs(turn, own, rivals)
        return preflop_inputs(turn, own, rivals, self.matchups)

    def equity(self, hole: Cards, board: Cards, ranges: list[Floats]) -> float:
        if board:
            return equity_against(hole, board, ranges)
        return float(preflop_equities(self.matchups, ranges)[combos.CELLS[combos.index_of(hole)]])


def _without_folds(turns: tuple[BettingTurn, ...]) -> tuple[BettingTurn, ...]:
    return tuple(turn for turn in turns if turn.choices != (Choice.FOLD,))


@lru_cache(maxsize=2048)
def _ranges(policy: Policy, turns: tuple[BettingTurn, ...]) -> Ranges:
    """Bayes' rule: each combo's weight is multiplied by its chance of the last action."""
    if not turns:
        return {}
    earlier, turn = turns[:-1], turns[-1]
    ranges = _ranges(policy, earlier)
    chances = _chances(policy, earlier, turn._replace(choices=(), excess=0))
    before = ranges.get(turn.chair, ANY_HAND) * combos.without(turn.board)
    after = before * chances[:, list(turn.choices)].sum(axis=1)
    if turn.excess:
        # Past the sizes that were learned, a larger bet is taken to mean a stronger hand.
        after = after * _strengths(policy, turn.board).clip(WEAKEST) ** turn.excess
    weights = after / (after.sum() + TINY**2) + STRAY * before / before.sum()
    return {**ranges, turn.chair: weights / weights.sum()}


def _strengths(policy: Policy, board: Cards) -> Floats:
    """Each combo's equity against any hand."""
    if not board:
        return np.asarray(preflop_equities(policy.matchups, [ANY_HAND])[combos.CELLS])
    river = standings_by_river(board)
    return river.mean(river.share_beaten(ANY_HAND))


@lru_cache(maxsize=256)
def _chances(policy: Policy, turns: tuple[BettingTurn, ...], turn: BettingTurn) -> Floats:
    network = policy.postflop if turn.board else policy.preflop
    if network is None:
        return np.full((combos.COUNT, len(Choice)), 1 / len(Choice))
    chances = network.chances(*policy.inputs(_ranges(policy, turns), turn), turn.features)
    return chances if turn.board else chances[combos.CELLS]
