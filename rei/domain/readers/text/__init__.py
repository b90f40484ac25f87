"""Hand histories as PokerStars, GGPoker and converters write them, in English."""

import re
from collections.abc import Iterator

from rei.domain.engine import play
from rei.domain.hand import HandError
from rei.domain.readers.assemble import assemble
from rei.domain.readers.other_sites import other_site_error
from rei.domain.readers.records import ReadHand, Rejection, check_length
from rei.domain.readers.text.header import HAND_START, read_header, site_of
from rei.domain.readers.text.transcript import Transcript

# No real line is this long, and the patterns stay fast on lines that are not.
_MAX_LINE_LENGTH = 500


def is_site_text(text: str) -> bool:
    return HAND_START.search(text) is not None


def read_site_text(text: str) -> Iterator[ReadHand | Rejection]:
    starts = _hand_starts(text)
    start = next(starts, None)
    yield from _headless_hands(text[: start.start() if start else None], expected=0)
    while start:
        following = next(starts, None)
        body = text[start.end() : following.start() if following else None]
        try:
            yield _read_hand(start, body)
        except HandError as error:
            yield Rejection.of(start["number"], error)
        yield from _headless_hands(body, expected=1)
        start = following


def _headless_hands(text: str, expected: int) -> Iterator[Rejection]:
    for _ in range(text.count("\n*** SUMMARY ***") - expected):
        yield Rejection("", "malformed", "A hand's first line is missing, or is not in English.")


def _hand_starts(text: str) -> Iterator[re.Match[str]]:
    """Files joined end to end can start a hand mid-line. One quoted in chat is no start."""
    for start in HAND_START.finditer(text):
        before = text[max(start.start() - _MAX_LINE_LENGTH, 0) : start.start()]
        if ' said, "' not in before.rpartition("\n")[2]:
            yield start


def _read_hand(start: re.Match[str], body: str) -> ReadHand:
    if start["other"] and (error := other_site_error(start[0])):
        raise error
    check_length(body.rstrip())
    first, *lines = (line.strip()[:_MAX_LINE_LENGTH] for line in body.split("\n"))
    if "Hand cancelled" in lines:
        raise HandError("cancelled_hand", "The site cancelled this hand.")
    header = read_header(first)
    transcript = Transcript(header.table)
    for line in filter(None, lines):
        try:
            transcript.read(line)
        except ValueError as error:
            raise HandError("malformed", f"Cannot read the line {line!r:.100}: {error}") from error
    spec = assemble(transcript)
    tape = play(spec)
    return ReadHand(site_of(start), start["number"], spec, tape, header.currency, header.played_at)
