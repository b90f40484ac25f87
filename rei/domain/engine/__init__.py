"""Plays a `HandSpec` into a `Tape`, or says which step breaks the rules."""

from rei.domain.engine.dealer import play

__all__ = ["play"]
