"""Live narration: high signal, low spam."""

from dataclasses import replace

from rei.domain.facts.decisions import Decision, key_decision
from rei.domain.facts.reads import villain_of
from rei.domain.facts.sheet import Analysis, analyse
from rei.domain.facts.spot import Spot
from rei.domain.hand import Phase
from rei.domain.money import Chips
from rei.domain.narration.memory import Memory, Stamp
from rei.domain.narration.moments import Moment, View, moment_of
from rei.domain.narration.narrator import Briefing, Narrator, Silence, Temper
from rei.domain.tape import EventType

MIN_INTERVAL_MS = 1500
LINES_PER_HAND = 6
FILLER_PER_HAND = 2  # small talk stops once this many lines have been spoken
PAUSE_INTERVAL_MS = 10 * 60 * 1000
RECENT_LINES = 10

_FILLER = (Moment.MOVE, Moment.OWN_MOVE, Moment.WAITING, Moment.REFUND)
# Lines kept back for the decisions that the hero may still have to make.
_RESERVED = {Phase.PREFLOP: 3, Phase.FLOP: 3, Phase.TURN: 2, Phase.RIVER: 1}


def narrate_live(
    narrator: Narrator,
    memory: Memory,
    spot: Spot,
    view: View,
    now: Stamp,
    *,
    frustrated: bool = False,
) -> tuple[Memory, Briefing]:
    """The line for an observed spot, and the memory of having said it."""
    analysis, villain = analyse(spot), villain_of(spot)
    moment, temper = moment_of(analysis), Temper.CALM
    if frustrated and view is View.KEY and is_between_hands(spot):
        due = _has_passed(memory.last_pause, now, PAUSE_INTERVAL_MS)
        temper = Temper.NEEDS_PAUSE if due else Temper.FRUSTRATED
    own = [Decision(move) for move in spot.moves if spot.hero and move.chair == spot.hero.chair]
    briefing = narrator.narrate(
        analysis,
        view,
        decision=key_decision(own) if spot.is_over else None,
        read=None if villain is None else memory.read_of(spot, villain),
        temper=temper,
        recent=memory.recent_lines,
        salt=f"{memory.hand.hand_id} {memory.hand.number} {spot.pot:.2f}",
    )
    if view is not View.KEY:
        return memory, briefing

    decision = _new_decision(memory, analysis) if moment is Moment.DECISION else None
    if silence := _silence(memory, spot, moment, now, is_new_decision=decision is not None):
        return memory, replace(briefing, silence=silence)
    hand = memory.hand
    decisions = (*hand.decisions, decision) if decision else hand.decisions
    return replace(
        memory.with_hand(replace(hand, spoken=hand.spoken + 1, decisions=decisions)),
        recent_lines=(*memory.recent_lines, briefing.lite.key_line)[-RECENT_LINES:],
        last_line=now,
        last_decision=now if decision else memory.last_decision,
        last_pause=now if temper is Temper.NEEDS_PAUSE else memory.last_pause,
    ), briefing


def is_between_hands(spot: Spot) -> bool:
    has_result = spot.outcome is not None and spot.outcome.net is not None
    at_an_edge = spot.event in (EventType.HAND_START, EventType.HAND_END)
    return (has_result or at_an_edge) and not spot.is_hero_turn


def felt_result(spot: Spot) -> Chips | None:
    """The hero's net, unless it is nothing or a folded blind, which nobody feels as a loss."""
    net = spot.outcome.net if spot.outcome else None
    if not net or spot.hero is None:
        return None
    folded_blind = spot.hero.folded and 0 < -net <= spot.table.bb + spot.table.ante
    return None if folded_blind else net


def _new_decision(memory: Memory, analysis: Analysis) -> str | None:
    facts = analysis.facts
    decision = f"{facts.street} {facts.pot:.2f} {facts.to_call or 0:.2f}"
    return None if decision in memory.hand.decisions else decision


def _silence(
    memory: Memory, spot: Spot, moment: Moment, now: Stamp, *, is_new_decision: bool
) -> Silence | None:
    hand = memory.hand
    if is_new_decision:
        # A decision gives way only to other decisions.
        last, spoken, limit = memory.last_decision, len(hand.decisions), LINES_PER_HAND
    else:
        limit = FILLER_PER_HAND if moment in _FILLER else LINES_PER_HAND - _reserved(spot)
        last, spoken = memory.last_line, hand.spoken
    if not _has_passed(last, now, MIN_INTERVAL_MS):
        return Silence.TOO_SOON
    return Silence.HAND_LIMIT if spoken >= limit else None


def _reserved(spot: Spot) -> int:
    hero = spot.contender
    return _RESERVED[spot.street] if hero and not (hero.all_in or spot.is_over) else 0


def _has_passed(since: Stamp | None, now: Stamp, interval_ms: int) -> bool:
    """By either clock: requests can bunch up on the way, and a client's clock can be reset."""
    if since is None or now.server_ms - since.server_ms >= interval_ms:
        return True
    if now.client_ms is None or since.client_ms is None:
        return False
    return now.client_ms - since.client_ms >= interval_ms
