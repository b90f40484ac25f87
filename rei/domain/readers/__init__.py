"""Reads hand histories, telling the format from the content."""

from collections.abc import Iterator

from rei.domain.readers.phh import read_phh
from rei.domain.readers.records import ReadHand, Rejection, Source

__all__ = ["ReadHand", "Rejection", "Source", "read_hands"]


def read_hands(text: str) -> Iterator[ReadHand | Rejection]:
    """Every hand in the text, played through the engine, or the reason why it could not be."""
    return read_phh(text)
