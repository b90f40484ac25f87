"""What a spot is about, and how the panel should present it."""

from enum import StrEnum

from rei.domain.facts.betting import BetSize
from rei.domain.facts.holding import Strength
from rei.domain.facts.sheet import SpotAnalysis
from rei.domain.facts.starting import StartingHand
from rei.domain.hand import Phase
from rei.domain.tape import EventType

_HEAVY = (BetSize.LARGE, BetSize.SHOVE)


class View(StrEnum):
    KEY = "key"
    WHY = "why"
    NEXT = "next"
    RISK = "risk"
    VILLAIN = "villain"


class MomentKind(StrEnum):
    DECISION = "decision"
    THREAT = "threat"
    END = "end"
    SHOWDOWN = "showdown"
    UNCONTESTED = "uncontested"
    STREET = "street"
    CARDS = "cards"
    START = "start"
    CONNECTION = "connection"
    OWN_MOVE = "own_move"
    MOVE = "move"
    REFUND = "refund"
    WAITING = "waiting"


class StatusTag(StrEnum):
    SYNCING = "SYNCING"
    OFFLINE = "OFFLINE"
    NEW_HAND = "NEW_HAND"
    ANALYZING = "ANALYZING"
    RISK_CHECK = "RISK_CHECK"
    VALUE_LINE = "VALUE_LINE"
    LOCKED_IN = "LOCKED_IN"
    WAITING_OPPONENT = "WAITING_OPPONENT"
    BOARD_SCAN = "BOARD_SCAN"
    SHOWDOWN = "SHOWDOWN"
    HAND_LOGGED = "HAND_LOGGED"
    PROFILING = "PROFILING"
    WHAT_IF = "WHAT_IF"
    COOL_DOWN = "COOL_DOWN"


_BY_EVENT = {
    EventType.HAND_START: MomentKind.START,
    EventType.HOLE_CARDS: MomentKind.CARDS,
    EventType.CONNECT: MomentKind.CONNECTION,
    EventType.DISCONNECT: MomentKind.CONNECTION,
    EventType.SNAPSHOT: MomentKind.CONNECTION,
    EventType.WIN_BY_FOLD: MomentKind.UNCONTESTED,
    EventType.HAND_END: MomentKind.END,
}
_TAGS = {
    MomentKind.DECISION: StatusTag.ANALYZING,
    MomentKind.THREAT: StatusTag.RISK_CHECK,
    MomentKind.END: StatusTag.HAND_LOGGED,
    MomentKind.SHOWDOWN: StatusTag.SHOWDOWN,
    MomentKind.UNCONTESTED: StatusTag.HAND_LOGGED,
    MomentKind.STREET: StatusTag.BOARD_SCAN,
    MomentKind.CARDS: StatusTag.ANALYZING,
    MomentKind.START: StatusTag.NEW_HAND,
    MomentKind.CONNECTION: StatusTag.SYNCING,
    MomentKind.OWN_MOVE: StatusTag.LOCKED_IN,
    MomentKind.MOVE: StatusTag.ANALYZING,
    MomentKind.REFUND: StatusTag.SYNCING,
    MomentKind.WAITING: StatusTag.WAITING_OPPONENT,
    View.WHY: StatusTag.ANALYZING,
    View.NEXT: StatusTag.ANALYZING,
    View.RISK: StatusTag.RISK_CHECK,
    View.VILLAIN: StatusTag.PROFILING,
}


def moment_of(analysis: SpotAnalysis) -> MomentKind:
    """A decision or a threat comes first, then a new street, and atmosphere last."""
    spot, wager, move = analysis.spot, analysis.wager, analysis.spot.last_move
    if spot.is_hero_turn and spot.event is not EventType.DISCONNECT:
        return MomentKind.DECISION
    if analysis.facts.net is not None:
        return MomentKind.END
    if spot.event in _BY_EVENT:
        return _BY_EVENT[spot.event]
    if spot.is_over:
        return MomentKind.SHOWDOWN
    if move and spot.hero and move.chair == spot.hero.chair:
        return MomentKind.OWN_MOVE
    if move:
        theirs = wager and (wager.chair == move.chair or (move.all_in and wager.amount_to is None))
        heavy = theirs and wager and wager.size in _HEAVY
        exposed = spot.contender and not spot.contender.all_in and analysis.facts.to_call != 0
        return MomentKind.THREAT if heavy and exposed else MomentKind.MOVE
    if spot.event in (EventType.BOARD, EventType.PHASE_CHANGE):
        return MomentKind.START if spot.street is Phase.PREFLOP else MomentKind.STREET
    return MomentKind.REFUND if spot.refund else MomentKind.WAITING


def status_tag(analysis: SpotAnalysis, scene: MomentKind | View) -> StatusTag:
    facts = analysis.facts
    if scene is MomentKind.CONNECTION and analysis.spot.event is EventType.DISCONNECT:
        return StatusTag.OFFLINE
    if scene is MomentKind.DECISION:
        if facts.facing_bet and facts.bet_size_bucket in _HEAVY:
            return StatusTag.RISK_CHECK
        strong = facts.hand_strength in (Strength.STRONG, Strength.MONSTER)
        if strong or facts.starting_hand is StartingHand.PREMIUM:
            return StatusTag.VALUE_LINE
    return _TAGS[scene]


def highlights(analysis: SpotAnalysis, scene: MomentKind | View) -> tuple[str, ...]:
    """Up to three of `pot`, `board` and `chair:N`."""
    spot, facts = analysis.spot, analysis.facts
    if scene is MomentKind.CONNECTION:
        return ()
    if scene is View.VILLAIN:
        chairs = [facts.villain_chair]
    elif spot.outcome:
        chairs = [*spot.outcome.winners]
    elif scene in (MomentKind.START, MomentKind.CARDS):
        chairs = [spot.hero.chair if spot.hero else None]
    else:
        actor = spot.last_move.chair if spot.last_move else spot.to_act
        chairs = [spot.refund[0] if spot.refund else actor, facts.bettor_chair]
    targets = [f"chair:{chair}" for chair in dict.fromkeys(chairs) if chair is not None]
    if scene is MomentKind.STREET:
        targets = ["board"]
    elif spot.board and scene in (MomentKind.SHOWDOWN, View.WHY, View.RISK):
        targets.append("board")
    if scene is not View.VILLAIN and (facts.facing_bet or spot.outcome or not targets):
        targets.append("pot")
    return tuple(targets[:3])
