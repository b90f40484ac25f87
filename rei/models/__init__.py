from rei.models.hands import Hand
from rei.models.narrations import LiveSession, Narration

__all__ = ["Hand", "LiveSession", "Narration"]
