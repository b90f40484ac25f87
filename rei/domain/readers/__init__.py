"""Reads hand histories, telling the format from the content."""

import re
from collections.abc import Iterator

from rei.domain.hand import HandError
from rei.domain.readers.ohh import is_ohh, read_ohh
from rei.domain.readers.other_sites import other_site_error
from rei.domain.readers.phh import is_phh, read_phh
from rei.domain.readers.records import ReadHand, Rejection, Source
from rei.domain.readers.spec_json import is_spec_json, read_spec_json
from rei.domain.readers.text import is_site_text, read_site_text

__all__ = ["ReadHand", "Rejection", "Source", "read_hands"]

_LINE_END = re.compile(r"\r+\n?")
_CODE_FENCE = re.compile(r"^```[a-z]*$", re.MULTILINE)  # around a hand pasted from a chat
_TOURNAMENT_SUMMARY = re.compile(r"^(?:PokerStars )?Tournament #\d+, .*\nBuy-in:", re.I | re.M)
_INVISIBLE = re.compile("[\0\x1a\u200b\ufeff]")


def read_hands(text: str) -> Iterator[ReadHand | Rejection]:
    """Every hand in the text, played through the engine, or the reason why it could not be.

    Raises `HandError` if the text is in no known format.
    """
    text = _INVISIBLE.sub("", _LINE_END.sub("\n", text)).replace("\xa0", " ")
    text = _CODE_FENCE.sub("", text)
    if is_ohh(text):
        return read_ohh(text)
    if is_spec_json(text):
        return read_spec_json(text)
    if is_phh(text):
        return read_phh(text)
    if is_site_text(text):
        return read_site_text(text)
    raise other_site_error(text) or HandError("unknown_format", _why_unread(text))


def _why_unread(text: str) -> str:
    if not text.strip():
        return "The file is empty."
    if _TOURNAMENT_SUMMARY.search(text):
        return "This is a tournament summary, which holds no hands. Send the hand history."
    return (
        "No hand was found. Send PHH, a HandSpec, or PokerStars or GGPoker text in English. "
        "For another site, convert its history to Open Hand History (.ohh)."
    )
