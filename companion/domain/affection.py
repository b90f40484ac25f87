"""How a player's line moves a character's affection."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from companion.domain.intents import Intent, clear_polarity
from companion.domain.reading import Polarity, Target
from companion.domain.turns import Turn

LOWEST, START, HIGHEST = 0, 25, 100
MOST_IN_A_TURN = 10
MOST_IN_A_DAY = 15
WORN_OUT_AFTER = 4  # earlier uses of a line, so the fifth earns nothing
SMOOTHING = 0.35  # the share of a change that comes from the lines before
SMOOTHED_OVER = 3

_FOR_HER = {Intent.THANKS, Intent.AFFECTION, Intent.PROMISE, Intent.CONCERN, Intent.GIFT}
_WORTHLESS = {Intent.UNCLEAR, Intent.LAUGHTER, Intent.JOKE, Intent.LEWD}


class Stage(StrEnum):
    HOSTILE = "hostile"
    DISTANT = "distant"
    CAUTIOUS = "cautious"
    FRIENDLY = "friendly"
    WARM = "warm"
    CLOSE = "close"

    @classmethod
    def at(cls, level: int) -> "Stage":
        return next(stage for stage, top in _STAGE_TOPS.items() if level <= top)


_STAGE_TOPS = dict(zip(Stage, (10, 25, 45, 65, 85, HIGHEST), strict=True))


class Reason(StrEnum):
    KIND_WORDS = "kind_words"
    SHARED_JOY = "shared_joy"
    TSUNDERE = "tsundere"
    HARSH_WORDS = "harsh_words"
    ABUSE = "abuse"
    THREAT = "threat"
    LOOP_RECOVERY = "loop_recovery"
    CRISIS_REFUND = "crisis_refund"
    CORRECTION = "correction"
    CORRECTION_UNDONE = "correction_undone"
    GAME = "game"
    GAME_EVENT = "game_event"
    STAFF = "staff"


@dataclass(frozen=True)
class AffectionDelta:
    amount: int
    reason: Reason


@dataclass(frozen=True)
class Circumstances:
    """All that a change depends on besides the line, kept so that it can be worked out again."""

    level: int = START
    momentum: float = 0.0
    repeats: int = 0
    damping: float = 0.0
    allowance: int = MOST_IN_A_DAY

    @property
    def room_to_gain(self) -> int:
        return max(0, min(MOST_IN_A_TURN, self.allowance, HIGHEST - self.level))


def clamp(level: int) -> int:
    return max(LOWEST, min(HIGHEST, level))


def change_for(turn: Turn, circumstances: Circumstances) -> AffectionDelta | None:
    """What the line earns or costs. History softens a change but never reverses it."""
    if (pull := _pull(turn)) is None:
        return None
    smoothed = (1 - SMOOTHING) * pull.amount + SMOOTHING * circumstances.momentum
    if pull.amount > 0:
        freshness = max(0.0, 1 - circumstances.repeats / WORN_OUT_AFTER)
        amount = min(round(max(1.0, smoothed) * freshness), circumstances.room_to_gain)
    else:
        loss = max(1, round(-smoothed * (1 - circumstances.damping)))
        amount = -min(loss, MOST_IN_A_TURN, circumstances.level - LOWEST)
    return AffectionDelta(amount, pull.reason) if amount else None


def momentum_of(earlier: Sequence[Turn]) -> float:
    """The mean pull of the player's last few lines."""
    pulls = [_pull(turn) for turn in earlier if turn.is_players][-SMOOTHED_OVER:]
    return sum(pull.amount for pull in pulls if pull) / SMOOTHED_OVER


def _pull(turn: Turn) -> AffectionDelta | None:
    """What the line would be worth by itself."""
    reading = turn.reading
    if not turn.is_players or reading.is_crisis or reading.is_doubtful:
        return None
    if turn.is_hostile:
        return _cost(turn)
    if reading.is_abusive or reading.is_threat or turn.intent in _WORTHLESS:
        return None
    if reading.tsundere.is_tsundere:
        return AffectionDelta(
            max(1, min(3, reading.tsundere.affection_adjustment)), Reason.TSUNDERE
        )
    if clear_polarity(reading) is not Polarity.POSITIVE:
        return None
    if reading.target is Target.CHARACTER or turn.intent in _FOR_HER:
        return AffectionDelta(
            2 + round(4 * abs(reading.adjusted_sentiment.score)), Reason.KIND_WORDS
        )
    return AffectionDelta(2, Reason.SHARED_JOY)


def _cost(turn: Turn) -> AffectionDelta | None:
    reading = turn.reading
    if reading.is_threat:
        return AffectionDelta(-MOST_IN_A_TURN, Reason.THREAT)
    if reading.is_abusive:
        return AffectionDelta(-5 - round(4 * reading.intensity), Reason.ABUSE)
    if reading.farewell.is_farewell:
        return None
    return AffectionDelta(-2 - round(3 * abs(reading.adjusted_sentiment.score)), Reason.HARSH_WORDS)
