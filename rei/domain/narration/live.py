"""Live narration: high signal, low spam."""

from dataclasses import replace

from rei.domain.coaching.decisions import Decision, key_decision
from rei.domain.facts.reads import villain_of
from rei.domain.facts.sheet import SpotAnalysis
from rei.domain.facts.spot import Spot
from rei.domain.hand import Phase
from rei.domain.money import Chips
from rei.domain.narration.memory import NarratorMemory, Stamp
from rei.domain.narration.moments import MomentKind, View, moment_of
from rei.domain.narration.narrator import Briefing, Narrator, Silence, Temper
from rei.domain.tape import EventType

MIN_INTERVAL_MS = 1500
LINES_PER_HAND = 6
FILLER_PER_HAND = 2  # small talk stops once this many lines have been spoken
PAUSE_INTERVAL_MS = 10 * 60 * 1000
RECENT_LINES = 10

_FILLER = (MomentKind.MOVE, MomentKind.OWN_MOVE, MomentKind.WAITING, MomentKind.REFUND)
# Lines kept back for the decisions that the hero may still have to make: one a street.
_RESERVED = {Phase.PREFLOP: 4, Phase.FLOP: 3, Phase.TURN: 2, Phase.RIVER: 1}


def narrate_live(
    narrator: Narrator,
    memory: NarratorMemory,
    spot: Spot,
    view: View,
    now: Stamp,
    *,
    frustrated: bool = False,
) -> tuple[NarratorMemory, Briefing]:
    """The line for an observed spot, and the memory of having said it."""
    analysis, villain = narrator.assess(spot), villain_of(spot)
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

    hand = memory.hand
    decision = _signature(analysis) if moment is MomentKind.DECISION else None
    is_new_decision = decision is not None and decision not in hand.decisions
    # A new decision waits only for another of its own hand, and may use the lines kept for it.
    takes_over = is_new_decision and memory.deciding_in != hand.number
    if not (takes_over or _has_passed(memory.last_line, now, MIN_INTERVAL_MS)):
        return memory, replace(briefing, silence=Silence.TOO_SOON)
    if hand.spoken >= (LINES_PER_HAND if is_new_decision else _allowance(spot, moment)):
        return memory, replace(briefing, silence=Silence.HAND_LIMIT)
    if decision and is_new_decision:
        hand = replace(hand, decisions=(*hand.decisions, decision))
    return replace(
        memory.with_hand(replace(hand, spoken=hand.spoken + 1)),
        recent_lines=(*memory.recent_lines, briefing.lite.key_line)[-RECENT_LINES:],
        last_line=now,
        deciding_in=hand.number if decision else None,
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


def _signature(analysis: SpotAnalysis) -> str:
    facts = analysis.facts
    return f"{facts.street} {facts.pot:.2f} {facts.to_call or 0:.2f}"


def _allowance(spot: Spot, moment: MomentKind) -> int:
    """The count at which this kind of line stops, leaving room for what matters more."""
    if moment in _FILLER:
        return FILLER_PER_HAND
    if moment is MomentKind.END:
        return LINES_PER_HAND
    hero = spot.contender
    decisions_ahead = _RESERVED[spot.street] if hero and not (hero.all_in or spot.is_over) else 0
    # A threat may borrow one of those; the last line is always kept for the result.
    return LINES_PER_HAND - max(decisions_ahead - (moment is MomentKind.THREAT), 1)


def _has_passed(since: Stamp | None, now: Stamp, interval_ms: int) -> bool:
    """By either clock: requests can bunch up on the way, and a client's clock can be reset."""
    if since is None or now.server_ms - since.server_ms >= interval_ms:
        return True
    if now.client_ms is None or since.client_ms is None:
        return False
    return now.client_ms - since.client_ms >= interval_ms
