"""How each seat played one hand, as poker trackers count it."""

from collections import Counter
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from itertools import pairwise

from rei.domain.facts.seating import Position, position_of
from rei.domain.hand import ActionType, Phase
from rei.domain.money import Chips
from rei.domain.narration.replay import Replay
from rei.domain.tape import ActionResult, Board, Showdown, Tape


class Statistic(StrEnum):
    VPIP = auto()
    PFR = auto()
    THREE_BET = auto()
    FOLD_TO_THREE_BET = auto()
    CONTINUATION_BET = auto()
    FOLD_TO_CONTINUATION_BET = auto()
    WENT_TO_SHOWDOWN = auto()
    WON_AT_SHOWDOWN = auto()


#: Whether a player did each thing. One that they had no chance to do is left out.
Outcomes = dict[Statistic, bool]


@dataclass(frozen=True, slots=True)
class SeatSummary:
    chair: int
    name: str
    position: Position | None
    net: Chips | None  # None if the hand has no result
    outcomes: Outcomes
    actions: Counter[ActionType]


def summarize_seats(tape: Tape) -> list[SeatSummary]:
    """Uses no hole card, so any viewer may be told all of it."""
    [deal] = Replay.of(replace(tape, events=tape.events[:1]), None).spots
    outcomes: dict[int, Outcomes] = {player.chair: {} for player in deal.players}
    _count_betting(tape, outcomes)
    _count_showdown(tape, outcomes)
    nets = {result.chair: result.net for result in tape.end.results} if tape.end else {}
    actions = [event for event in tape.events if isinstance(event, ActionResult)]
    return [
        SeatSummary(
            seat.chair,
            seat.name,
            position_of(deal, seat.chair),
            nets.get(seat.chair),
            outcomes[seat.chair],
            Counter(action.action_type for action in actions if action.chair == seat.chair),
        )
        for seat in tape.events[0].state.seats
    ]


def _count_betting(tape: Tape, outcomes: dict[int, Outcomes]) -> None:
    raisers: list[int] = []
    flop_bettors: list[int] = []
    for prompt, action in pairwise(tape.events):
        if not (isinstance(action, ActionResult) and (legal := prompt.state.legal)):
            continue
        own, folds = outcomes[action.chair], action.action_type is ActionType.FOLD
        bets = action.action_type in (ActionType.BET, ActionType.RAISE)
        if prompt.state.phase is Phase.PREFLOP:
            own[Statistic.VPIP] = own.get(Statistic.VPIP, False) or bool(action.amount)
            own[Statistic.PFR] = own.get(Statistic.PFR, False) or bets
            if len(raisers) == 1 and legal.min_raise_to is not None:
                own[Statistic.THREE_BET] = bets
            if len(raisers) == 2 and raisers[0] == action.chair:
                own[Statistic.FOLD_TO_THREE_BET] = folds
            raisers += [action.chair] * bets
        elif prompt.state.phase is Phase.FLOP and raisers:
            if not flop_bettors and action.chair == raisers[-1]:
                own[Statistic.CONTINUATION_BET] = bets
            if flop_bettors == raisers[-1:]:
                own[Statistic.FOLD_TO_CONTINUATION_BET] = folds
            flop_bettors += [action.chair] * bets


def _count_showdown(tape: Tape, outcomes: dict[int, Outcomes]) -> None:
    flop = next((event for event in tape.events if isinstance(event, Board)), None)
    if flop is None or tape.end is None:
        return
    has_showdown = any(isinstance(event, Showdown) for event in tape.events)
    folded = {
        event.chair
        for event in tape.events
        if isinstance(event, ActionResult) and event.action_type is ActionType.FOLD
    }
    for result in tape.end.results:
        if not flop.state.seat(result.chair).folded:
            went = has_showdown and result.chair not in folded
            outcomes[result.chair][Statistic.WENT_TO_SHOWDOWN] = went
            if went:
                outcomes[result.chair][Statistic.WON_AT_SHOWDOWN] = result.won > 0
