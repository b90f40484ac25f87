"""REI's output, laid out for a terminal."""

from rei.terminal.replay import print_replay
from rei.terminal.review import print_review

__all__ = ["print_replay", "print_review"]
