"""What the coach knows of the player."""

from dataclasses import dataclass
from enum import StrEnum

from rei.domain.coaching.decisions import DecisionKind

MAX_GOALS_LENGTH = 300


class Style(StrEnum):
    BALANCED = "balanced"
    DIRECT = "direct"
    GENTLE = "gentle"
    TECHNICAL = "technical"


class Level(StrEnum):
    BEGINNER = "beginner"
    INTERMEDIATE = "intermediate"
    ADVANCED = "advanced"


@dataclass(frozen=True, slots=True)
class Student:
    goals: str = ""
    style: Style = Style.BALANCED
    level: Level = Level.BEGINNER
    mistakes: tuple[DecisionKind, ...] = ()  # from other hands, the latest first
