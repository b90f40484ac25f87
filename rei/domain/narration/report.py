"""The deep report: a whole hand, street by street and decision by decision."""

from dataclasses import dataclass, replace

from rei.domain.coaching.decisions import Decision, Grade, key_decision
from rei.domain.facts.sheet import Facts
from rei.domain.facts.spot import Spot
from rei.domain.hand import Phase
from rei.domain.money import Chips
from rei.domain.narration.moments import StatusTag
from rei.domain.narration.narrator import Briefing, Narrator, Remark
from rei.domain.narration.replay import Replay
from rei.domain.narration.signals import signals_of
from rei.domain.narration.slots import slots_of
from rei.domain.tape import EventType


@dataclass(frozen=True, slots=True)
class StreetSummary:
    street: Phase
    step: int
    pot: Chips  # as the street began
    summary: str


@dataclass(frozen=True, slots=True)
class DecisionReview:
    step: int
    decision: Decision
    facts: Facts  # as they stood before the action
    lite: Remark
    reason: str  # for the recommendation that it is graded by


@dataclass(frozen=True, slots=True)
class HandReport:
    briefing: Briefing
    streets: tuple[StreetSummary, ...]
    reviews: tuple[DecisionReview, ...]


def report_on(narrator: Narrator, replay: Replay) -> HandReport:
    last = len(replay.spots) - 1
    decisions = replay.decisions(narrator.policy)
    key, end = key_decision(decisions), narrator.assess(replay.spots[last])
    doubts = sum(decision.grade is Grade.QUESTIONABLE for decision in decisions)
    signals = {**signals_of(end, key), "doubts": doubts}
    slots = {
        **slots_of(end, key, narrator.say),
        "decisions": narrator.say.count("decisions", len(decisions)),
        "doubts": str(doubts),
    }
    key_line, details = narrator.compose("report", end.spot, signals, slots)
    closing = narrator.narrate(end, decision=key)
    briefing = replace(
        closing,
        facts=replace(closing.facts, key_step=key.step if key else None),
        lite=replace(
            closing.lite, status_tag=StatusTag.HAND_LOGGED, key_line=key_line, details=details
        ),
    )
    streets = [
        _street(narrator, spot, step)
        for step, spot in enumerate(replay.spots)
        if spot.event in (EventType.HOLE_CARDS, EventType.BOARD)
    ]
    reviews = [
        DecisionReview(
            each.step,
            each,
            each.before.facts,
            narrator.narrate(narrator.assess(replay.spots[each.step]), decision=each).lite,
            narrator.reason_for(each.before) if each.recommendation else "",
        )
        for each in decisions
        if each.before and each.step
    ]
    return HandReport(briefing, tuple(streets), tuple(reviews))


def _street(narrator: Narrator, spot: Spot, step: int) -> StreetSummary:
    analysis = narrator.assess(spot)
    signals, slots = signals_of(analysis, None), slots_of(analysis, None, narrator.say)
    summary, _ = narrator.compose("report_street", spot, signals, slots)
    return StreetSummary(spot.street, step, spot.pot, summary)
