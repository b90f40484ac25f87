"""Spots a conversation that is going round in circles, and follows it until it comes out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import takewhile
from math import ceil

from companion.domain.intents import Intent
from companion.domain.reading import Polarity, Speaker
from companion.domain.turns import Turn, said_by

WINDOW = 12  # lines, of both speakers
RUN = 3
CALM_LINES = 2
MOST_DAMPING = 0.75
RECOVERABLE_SHARE = 0.5
RECOVERY_STEP = 2
NEW_TOPIC_BELOW = 0.2

_NO_TOPIC = {
    Intent.UNCLEAR,
    Intent.UNSUPPORTED,
    Intent.ACKNOWLEDGEMENT,
    Intent.AGREEMENT,
    Intent.NEVER_MIND,
    Intent.LAUGHTER,
    Intent.CONSENT,
    Intent.REFUSAL,
}
_COMING_BACK = {Intent.GREETING, Intent.HOMECOMING, Intent.HOW_ARE_YOU}


class Criterion(StrEnum):
    REPEATED_PHRASE = "repeated_phrase"
    SUSTAINED_NEGATIVITY = "sustained_negativity"
    FALLING_AFFECTION = "falling_affection"
    REPEATED_FAREWELL = "repeated_farewell"


class Intervention(StrEnum):
    STAY_IN_CONVERSATION = "stay_in_conversation"
    SET_BOUNDARY = "set_boundary"
    SOFTEN_TONE = "soften_tone"
    OFFER_SUPPORT = "offer_support"
    CHANGE_TOPIC = "change_topic"


class LoopOutcome(StrEnum):
    ONGOING = "ongoing"
    TOPIC_CHANGE = "topic_change"
    APOLOGY = "apology"
    CALMED = "calmed"
    PLAYER_LEFT = "player_left"


@dataclass(frozen=True)
class Loop:
    first_position: int
    last_position: int
    criteria: tuple[Criterion, ...]
    severity: float
    intervention: Intervention
    outcome: LoopOutcome = LoopOutcome.ONGOING
    cost: int = 0
    recovered: int = 0

    @property
    def is_ongoing(self) -> bool:
        return self.outcome is LoopOutcome.ONGOING

    @property
    def duration(self) -> int:
        return self.last_position - self.first_position + 1

    @property
    def damping(self) -> float:
        """The share of a further loss that is waived."""
        return MOST_DAMPING * self.severity if self.is_ongoing else 0.0

    @property
    def owed(self) -> int:
        """What recovery has still to return. Only a share, so that a tirade is never free."""
        return ceil(self.cost * RECOVERABLE_SHARE) - self.recovered


@dataclass(frozen=True)
class LoopReport:
    """The API's `loop`. Field names are public."""

    loop_detected: bool = False
    loop_severity: float = 0.0
    repeated_patterns: tuple[str, ...] = ()
    loop_duration: int = 0
    suggested_intervention: str = ""
    affection_recovery_suggestion: int = 0
    outcome: LoopOutcome | None = None  # set on the line that ends a loop

    @classmethod
    def of(cls, loop: Loop | None, *, just_ended: bool) -> "LoopReport":
        if loop is None:
            return cls()
        owed = max(0, loop.owed)
        if not loop.is_ongoing:
            outcome = loop.outcome if just_ended else None
            return cls(affection_recovery_suggestion=owed, outcome=outcome)
        return cls(True, loop.severity, loop.criteria, loop.duration, loop.intervention, owed)


def detect(session: Sequence[Turn]) -> Loop | None:
    """The loop that these lines are in, as of each speaker's latest line."""
    turns = session[-WINDOW:]
    visit = _since_coming_back(turns)
    evidence = {
        Criterion.REPEATED_PHRASE: [t for who in Speaker for t in _repeated_phrase(turns, who)],
        Criterion.SUSTAINED_NEGATIVITY: [t for who in Speaker for t in _sour_run(turns, who)],
        Criterion.FALLING_AFFECTION: _losing_run(turns),
        Criterion.REPEATED_FAREWELL: [t for who in Speaker for t in _false_exits(visit, who)],
    }
    criteria = tuple(criterion for criterion, lines in evidence.items() if lines)
    if not criteria:
        return None
    lines = {turn.position: turn for found in evidence.values() for turn in found}
    first = min(lines)
    return Loop(
        first_position=first,
        last_position=turns[-1].position,
        criteria=criteria,
        severity=round(min(1.0, 0.15 * len(criteria) + 0.1 * len(lines)), 2),
        intervention=_intervention(list(lines.values())),
        cost=-sum(min(0, turn.earned) for turn in turns if turn.position >= first),
    )


def follow(loop: Loop, session: Sequence[Turn]) -> Loop:
    """An ongoing loop after one more line, the last of the session."""
    turn = session[-1]
    loop = replace(loop, last_position=turn.position, cost=loop.cost - min(0, turn.earned))
    if (found := detect(session)) is None:
        return replace(loop, outcome=_way_out(loop, session))
    return replace(
        loop,
        criteria=tuple(c for c in Criterion if c in loop.criteria or c in found.criteria),
        severity=max(loop.severity, found.severity),
        intervention=found.intervention,
    )


def recovery_for(loop: Loop, turns: Sequence[Turn], *, repeats: int) -> int:
    """What the last line wins back. It takes real talk, and no abuse in the last few lines."""
    turn = turns[-1]
    if loop.is_ongoing or not turn.is_players or repeats:
        return 0
    if turn.intent in _NO_TOPIC or turn.intent in (Intent.LEWD, Intent.CRISIS):
        return 0
    lately = said_by(Speaker.PLAYER, turns)[-RUN:]
    if any(line.is_hostile or line.reading.is_abusive for line in lately):
        return 0
    return max(0, min(RECOVERY_STEP, loop.owed))


def _since_coming_back(turns: Sequence[Turn]) -> Sequence[Turn]:
    """A greeting after the player's goodbye starts a new visit: that goodbye was a real one."""
    start, has_left = 0, False
    for index, turn in enumerate(turns):
        if turn.is_players:
            if has_left and turn.intent in _COMING_BACK:
                start = index
            has_left = turn.reading.farewell.is_farewell
    return turns[start:]


def _repeated_phrase(turns: Sequence[Turn], speaker: Speaker) -> list[Turn]:
    lines = said_by(speaker, turns)
    if not lines or not _sounds_negative(lines[-1]):
        return []
    if lines[-1].reading.farewell.is_farewell:
        lines = said_by(speaker, _since_coming_back(turns))
    alike = [line for line in lines if _sounds_negative(line) and line.is_like(lines[-1])]
    return alike if len(alike) >= RUN else []


def _sounds_negative(turn: Turn) -> bool:
    reading = turn.reading
    if turn.is_sour or (reading.farewell.is_farewell and not reading.is_crisis):
        return True
    is_prickly = reading.tsundere.is_tsundere or reading.sentiment.label is Polarity.NEGATIVE
    return is_prickly and not turn.is_players


def _sour_run(turns: Sequence[Turn], speaker: Speaker) -> list[Turn]:
    # Templates that sympathise or rebuke read as negative, but they only mirror the player.
    newest_first = reversed(said_by(speaker, turns))
    run = list(takewhile(lambda turn: turn.is_sour and not turn.is_scripted, newest_first))
    return run if len(run) >= RUN else []


def _losing_run(turns: Sequence[Turn]) -> list[Turn]:
    lines = said_by(Speaker.PLAYER, turns)[-5:]
    losses = [line for line in lines if line.earned < 0]
    is_falling = len(losses) >= RUN and sum(line.earned for line in lines) < 0
    return losses if is_falling and losses[-1] is lines[-1] else []


def _false_exits(turns: Sequence[Turn], speaker: Speaker) -> list[Turn]:
    """Goodbyes after which the talk went on. Answering the player's goodbye is not one."""
    exits: list[Turn] = []
    talked_past = 0
    player_is_leaving = False
    for turn in turns:
        is_farewell = turn.reading.farewell.is_farewell and not turn.reading.is_crisis
        if turn.speaker is speaker and is_farewell and (turn.is_players or not player_is_leaving):
            exits.append(turn)
        if turn.is_players:
            player_is_leaving = is_farewell
            talked_past = talked_past if is_farewell else len(exits)
    if len(exits) < 2:
        return []
    if speaker is Speaker.PLAYER:
        # "Bye. Oh, one more thing. Bye." is how people leave, so it takes more from a player.
        is_recent = any(line is exits[-1] for line in said_by(speaker, turns)[-2:])
        return exits if talked_past >= 2 and is_recent else []
    is_latest = exits[-1] is said_by(speaker, turns)[-1]
    return exits if talked_past and is_latest and not player_is_leaving else []


def _intervention(evidence: Sequence[Turn]) -> Intervention:
    hers, theirs = said_by(Speaker.CHARACTER, evidence), said_by(Speaker.PLAYER, evidence)
    if any(turn.is_hostile and turn.reading.is_abusive for turn in theirs):
        return Intervention.SET_BOUNDARY
    if any(turn.reading.farewell.is_farewell for turn in hers):
        return Intervention.STAY_IN_CONVERSATION
    if any(turn.is_sour for turn in hers):
        return Intervention.SOFTEN_TONE
    if theirs and all(turn.is_sour and not turn.is_hostile for turn in theirs):
        return Intervention.OFFER_SUPPORT
    return Intervention.CHANGE_TOPIC


def _way_out(loop: Loop, session: Sequence[Turn]) -> LoopOutcome:
    turn, lines = session[-1], said_by(Speaker.PLAYER, session)
    if not turn.is_players:
        is_hers = loop.intervention in (Intervention.STAY_IN_CONVERSATION, Intervention.SOFTEN_TONE)
        has_eased = not (turn.is_sour or turn.reading.farewell.is_farewell)
        return LoopOutcome.CALMED if is_hers and has_eased else LoopOutcome.ONGOING
    if turn.is_sour:
        return LoopOutcome.ONGOING
    if turn.reading.farewell.is_farewell:
        return LoopOutcome.PLAYER_LEFT
    if turn.intent is Intent.APOLOGY:
        return LoopOutcome.APOLOGY
    during = [line for line in lines[:-1] if line.position >= loop.first_position]
    if turn.intent not in _NO_TOPIC and all(turn.likeness(t) < NEW_TOPIC_BELOW for t in during):
        return LoopOutcome.TOPIC_CHANGE
    is_calm = not any(line.is_sour for line in lines[-CALM_LINES:])
    return LoopOutcome.CALMED if is_calm else LoopOutcome.ONGOING
