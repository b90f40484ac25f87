from emotion.models.events import Event, Feedback, Method, PlayerState, VoiceProfile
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
    "VoiceProfile",
]
