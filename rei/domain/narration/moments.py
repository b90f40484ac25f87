"""What a spot is about, and how the panel should present it."""

from enum import StrEnum

from rei.domain.facts.betting import BetSize
from rei.domain.facts.holding import Strength
from rei.domain.facts.sheet import Analysis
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


class Moment(StrEnum):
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
    EventType.HAND_START: Moment.START,
    EventType.HOLE_CARDS: Moment.CARDS,
    EventType.CONNECT: Moment.CONNECTION,
    EventType.DISCONNECT: Moment.CONNECTION,
    EventType.SNAPSHOT: Moment.CONNECTION,
    EventType.WIN_BY_FOLD: Moment.UNCONTESTED,
    EventType.HAND_END: Moment.END,
}
_TAGS = {
    Moment.DECISION: StatusTag.ANALYZING,
    Moment.THREAT: StatusTag.RISK_CHECK,
    Moment.END: StatusTag.HAND_LOGGED,
    Moment.SHOWDOWN: StatusTag.SHOWDOWN,
    Moment.UNCONTESTED: StatusTag.HAND_LOGGED,
    Moment.STREET: StatusTag.BOARD_SCAN,
    Moment.CARDS: StatusTag.ANALYZING,
    Moment.START: StatusTag.NEW_HAND,
    Moment.CONNECTION: StatusTag.SYNCING,
    Moment.OWN_MOVE: StatusTag.LOCKED_IN,
    Moment.MOVE: StatusTag.ANALYZING,
    Moment.REFUND: StatusTag.SYNCING,
    Moment.WAITING: StatusTag.WAITING_OPPONENT,
    View.WHY: StatusTag.ANALYZING,
    View.NEXT: StatusTag.ANALYZING,
    View.RISK: StatusTag.RISK_CHECK,
    View.VILLAIN: StatusTag.PROFILING,
}


def moment_of(analysis: Analysis) -> Moment:
    """A decision or a threat comes first, then a new street, and atmosphere last."""
    spot, wager, move = analysis.spot, analysis.wager, analysis.spot.last_move
    if spot.is_hero_turn and spot.event is not EventType.DISCONNECT:
        return Moment.DECISION
    if analysis.facts.net is not None:
        return Moment.END
    if spot.event in _BY_EVENT:
        return _BY_EVENT[spot.event]
    if spot.is_over:
        return Moment.SHOWDOWN
    if move and spot.hero and move.chair == spot.hero.chair:
        return Moment.OWN_MOVE
    if move:
        theirs = wager and (wager.chair == move.chair or (move.all_in and wager.amount_to is None))
        heavy = theirs and wager and wager.size in _HEAVY
        exposed = spot.contender and not spot.contender.all_in and analysis.facts.to_call != 0
        return Moment.THREAT if heavy and exposed else Moment.MOVE
    if spot.event in (EventType.BOARD, EventType.PHASE_CHANGE):
        return Moment.START if spot.street is Phase.PREFLOP else Moment.STREET
    return Moment.REFUND if spot.refund else Moment.WAITING


def status_tag(analysis: Analysis, scene: Moment | View) -> StatusTag:
    facts = analysis.facts
    if scene is Moment.CONNECTION and analysis.spot.event is EventType.DISCONNECT:
        return StatusTag.OFFLINE
    if scene is Moment.DECISION:
        if facts.facing_bet and facts.bet_size_bucket in _HEAVY:
            return StatusTag.RISK_CHECK
        strong = facts.hand_strength in (Strength.STRONG, Strength.MONSTER)
        if strong or facts.starting_hand is StartingHand.PREMIUM:
            return StatusTag.VALUE_LINE
    return _TAGS[scene]


def highlights(analysis: Analysis, scene: Moment | View) -> tuple[str, ...]:
    """Up to three of `pot`, `board` and `chair:N`."""
    spot, facts = analysis.spot, analysis.facts
    if scene is Moment.CONNECTION:
        return ()
    if scene is View.VILLAIN:
        chairs = [facts.villain_chair]
    elif spot.outcome:
        chairs = [*spot.outcome.winners]
    elif scene in (Moment.START, Moment.CARDS):
        chairs = [spot.hero.chair if spot.hero else None]
    else:
        actor = spot.last_move.chair if spot.last_move else spot.to_act
        chairs = [spot.refund[0] if spot.refund else actor, facts.bettor_chair]
    targets = [f"chair:{chair}" for chair in dict.fromkeys(chairs) if chair is not None]
    if scene is Moment.STREET:
        targets = ["board"]
    elif spot.board and scene in (Moment.SHOWDOWN, View.WHY, View.RISK):
        targets.append("board")
    if scene is not View.VILLAIN and (facts.facing_bet or spot.outcome or not targets):
        targets.append("pot")
    return tuple(targets[:3])
