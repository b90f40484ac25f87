from emotion.models.events import Event, Feedback, Method, PlayerState
from emotion.models.rules import EventRule, GameEmotion, GameMultiplier, GameProfile

__all__ = [
    "Event",
    "EventRule",
    "Feedback",
    "GameEmotion",
    "GameMultiplier",
    "GameProfile",
    "Method",
    "PlayerState",
]
