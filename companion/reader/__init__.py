"""Reads a line with the shipped models. Nothing in this package needs Django."""

from companion.domain.reading.adaptation import Adaptation
from companion.reader.pipeline import line_key, read, warm_up
from companion.reader.resources import default_profile

__all__ = ["Adaptation", "default_profile", "line_key", "read", "warm_up"]
