"""The solver's decisions and the Pluribus hands, and which of them are kept back."""

import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rei.domain.cards import Cards
from rei.domain.engine import play
from rei.domain.facts.spot import Spot
from rei.domain.hand import ActionType, HandError, HandSpec
from rei.domain.narration.replay import Replay
from rei.domain.readers import ReadHand, read_hands
from rei.domain.readers.spec_json import spec_from_json

SOLVER = "solver/pokerbench.jsonl"
PLURIBUS = "hands/pluribus-training"
KEPT_BACK_FLOPS = 3
KEPT_BACK_PREFLOP = 4  # one row in this many
KEPT_BACK_HANDS = 8

Option = tuple[ActionType, float | None]  # with the amount that a bet or raise goes to


@dataclass(frozen=True, slots=True)
class SolverRow:
    spec: HandSpec
    spot: Spot  # the hero is to act
    best: Option
    options: tuple[Option, ...]
    is_kept_back: bool


@dataclass(frozen=True, slots=True)
class PlayedHand:
    hand: ReadHand
    is_kept_back: bool

    @property
    def holes(self) -> dict[int, Cards]:
        return {seat.chair: seat.hole for seat in self.hand.spec.seats}


def solver_rows(corpora: Path) -> Iterator[SolverRow]:
    """Whole flops are kept back, chosen by a hash."""
    rows = [json.loads(line) for line in (corpora / SOLVER).read_text("utf-8").splitlines()]
    flops = {_flop(row) for row in rows} - {""}
    kept_back = sorted(flops, key=_hash)[:KEPT_BACK_FLOPS]
    for row in rows:
        try:
            spec = spec_from_json(row["hand"])
            spot = Replay.of(play(spec), row["hero"]).spots[-1]
        except HandError:
            continue  # About one row in a hundred has a size that rounding made illegal.
        by_row = _hash(json.dumps(row["hand"])) % KEPT_BACK_PREFLOP == 0
        is_kept_back = _flop(row) in kept_back if spot.board else by_row
        if spot.is_hero_turn:
            options = tuple(map(_option, row["options"]))
            yield SolverRow(spec, spot, _option(row["best"]), options, is_kept_back)


def played_hands(corpora: Path) -> Iterator[PlayedHand]:
    """The same cards were dealt at several tables, so hands are kept back by their deal."""
    for path in sorted((corpora / PLURIBUS).glob("*.phhs")):
        for hand in read_hands(path.read_text("utf-8")):
            if isinstance(hand, ReadHand):
                deal = " ".join(sorted(str(card) for s in hand.spec.seats for card in s.hole))
                yield PlayedHand(hand, _hash(deal) % KEPT_BACK_HANDS == 0)


def _flop(row: dict[str, Any]) -> str:
    return " ".join(row["hand"]["board"].get("flop", ()))


def _option(action: dict[str, Any]) -> Option:
    return ActionType(action["type"]), action.get("amount_to")


def _hash(text: str) -> int:
    return zlib.crc32(text.encode())
