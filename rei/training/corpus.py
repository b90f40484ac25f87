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
TRAINING_HANDS = "hands/pluribus-training"
KEPT_BACK_HANDS = "hands/phh/pluribus"
# Of the flops in the order of their hashes. The first three served to choose the thresholds.
KEPT_BACK_FLOPS = slice(3, 6)
KEPT_BACK_PREFLOP = 4  # one row in this many

Option = tuple[ActionType, float | None]  # with the amount that a bet or raise goes to


@dataclass(frozen=True, slots=True)
class SolverRow:
    spec: HandSpec
    spot: Spot  # the hero is to act
    best: Option
    options: tuple[Option, ...]
    is_kept_back: bool


def solver_rows(corpora: Path) -> Iterator[SolverRow]:
    """Whole flops are kept back, chosen by a hash."""
    rows = [json.loads(line) for line in (corpora / SOLVER).read_text("utf-8").splitlines()]
    flops = {_flop(row) for row in rows} - {""}
    kept_back = sorted(flops, key=_hash)[KEPT_BACK_FLOPS]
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


def played_hands(folder: Path) -> Iterator[ReadHand]:
    for path in sorted(folder.glob("*.phh*")):
        hands = read_hands(path.read_text("utf-8"))
        yield from (hand for hand in hands if isinstance(hand, ReadHand))


def holes_of(hand: ReadHand) -> dict[int, Cards]:
    return {seat.chair: seat.hole for seat in hand.spec.seats}


def _flop(row: dict[str, Any]) -> str:
    return " ".join(row["hand"]["board"].get("flop", ()))


def _option(action: dict[str, Any]) -> Option:
    return ActionType(action["type"]), action.get("amount_to")


def _hash(text: str) -> int:
    return zlib.crc32(text.encode())
