"""A character's memory of a player. Whatever writes here holds the player's lock."""

from companion.services.memory.forgetting import forget, forget_crisis
from companion.services.memory.keeping import remember_moment

__all__ = ["forget", "forget_crisis", "remember_moment"]
