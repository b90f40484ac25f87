"""A game's design as text files: all that a designer sets, and nothing of its players."""
