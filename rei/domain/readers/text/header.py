"""The first line of a hand: site, number, game, stakes and time."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo
from zoneinfo import ZoneInfo

from rei.domain.hand import MAX_SEATS, HandError, Table
from rei.domain.readers.records import Source
from rei.domain.readers.text.amounts import MONEY, parse_money

HAND_START = re.compile(
    r"(?:(?P<stars>Poker ?Stars(?:\.[a-z]{2,3})?(?: [a-z]{2,10}){0,3}?|Poker[a-z]{2,10})"
    r"|(?:GG)?Poker|(?P<other>Full ?Tilt ?Poker)) {1,2}(?:Hand|Game) ?(?:# ?|(?=\d))"
    r"(?P<number>[a-z0-9_-]{1,40}) ?(?::|- |(?<= )(?= ?(?:Texas )?Hold|No.Limit|Tournament #))",
    re.IGNORECASE,
)

_CLUB_NAME = re.compile(r"\{.*\}")
# A tournament's title is free text, which can name any game. Its own game comes last.
_TOURNAMENT_TITLE = re.compile(r"Tournament #\d+,(.*?) - (?:Match Round|Level)", re.IGNORECASE)
_GAME_WORDS = 5
_NO_LIMIT = r"(?:No[ -]?Limit|\bNL\b)"
_NO_LIMIT_HOLDEM = re.compile(
    rf"Hold.{{0,3}}em[\s(,-]+{_NO_LIMIT}|{_NO_LIMIT}[\s),-]+(?:Texas )?Hold.{{0,3}}em|\bNLHE?\b",
    re.IGNORECASE,
)
# These can stand beside the words above, as in "Mixed NLH/PLO (Omaha Pot Limit)".
_OTHER_GAME = re.compile(
    r"(?:6\+|Swap|Showtime|Split|Unfold) Hold.{0,3}em|Short ?Deck"
    r"|(?:[2-7] Card )?(?:Omaha|Hold.{0,3}em(?! No))(?: Hi/Lo)? (?:Pot |No )?Limit",
    re.IGNORECASE,
)
_GAME = re.compile(
    r"(?:[2-7] Card |(?:Single|Triple) )?"
    r"(?:Omaha|PLO|Stud|Razz|Badugi|Draw|Courchevel|Fusion|Hold.{0,3}em)"
    r"[^(),:]{0,30}?(?= *[(),:]| - |$)",
    re.IGNORECASE,
)
_STAKES = re.compile(rf"[(,] ?({MONEY}) ?/ ?({MONEY})")
# Converters can leave out the brackets, or use a dash. A date has a third part.
_BARE_STAKES = re.compile(rf"[ (\[]({MONEY})(?: ?/ ?|-)({MONEY})(?=[ )\]]|$)")
_CAP = re.compile(rf"({MONEY}) Cap\b", re.IGNORECASE)
_CURRENCY_CODE = re.compile(r"\b([A-Z]{3})\)")
_CURRENCY_SIGNS = {"$": "USD", "€": "EUR", "£": "GBP", "₹": "INR"}
_TIME = re.compile(r"(\d{4})[/-](\d\d?)[/-](\d\d?)[ T-]+(\d\d?):(\d\d):(\d\d)(?: \(?([A-Z]{2,4}))?")
_ZONES: dict[str | None, tzinfo] = {
    **dict.fromkeys(("ET", "EST", "EDT"), ZoneInfo("America/New_York")),
    **dict.fromkeys(("UTC", "GMT", None), UTC),
    **dict.fromkeys(("CET", "CEST"), ZoneInfo("Europe/Paris")),
}


@dataclass(frozen=True, slots=True)
class Header:
    table: Table
    currency: str
    played_at: datetime | None


def site_of(start: re.Match[str]) -> Source:
    return Source.POKERSTARS if start["stars"] else Source.GGPOKER


def read_header(line: str) -> Header:
    """Read what follows the hand's number."""
    line = _CLUB_NAME.sub("", line)
    title = _TOURNAMENT_TITLE.search(line)
    words = " ".join(title[1].split()[-_GAME_WORDS:]) if title else line
    if _OTHER_GAME.search(words) or not _NO_LIMIT_HOLDEM.search(words):
        named = _OTHER_GAME.search(words) or _GAME.search(words)
        game = named[0] if named else "another game"
        raise HandError("unsupported_variant", f"This is {game}; only no-limit hold'em is read.")
    if not (all_stakes := list(_STAKES.finditer(line)) or list(_BARE_STAKES.finditer(line))):
        raise HandError("malformed", "The first line gives no blinds.")
    # A time in brackets is no match, and a tournament's name comes before its level.
    stakes = all_stakes[-1]
    cap, code = _CAP.search(line, stakes.end()), _CURRENCY_CODE.search(line, stakes.end())
    sign = stakes[2][0]
    table = Table(
        max_players=MAX_SEATS,
        sb=parse_money(stakes[1]),
        bb=parse_money(stakes[2]),
        cap=parse_money(cap[1]) if cap else None,
        tournament="tournament #" in line.lower(),
    )
    return Header(
        table=table,
        currency=code[1] if code and not sign.isdigit() else _CURRENCY_SIGNS.get(sign, ""),
        played_at=_played_at(line),
    )


def _played_at(line: str) -> datetime | None:
    """PokerStars adds Eastern time after a local one; GGPoker names no zone."""
    for time in reversed(list(_TIME.finditer(line))):
        if time[7] in _ZONES:
            year, month, day, hour, minute, second = map(int, time.groups()[:6])
            try:
                local = datetime(year, month, day, hour, minute, second, tzinfo=_ZONES[time[7]])
                return local.astimezone(UTC)
            except (ValueError, OverflowError):
                return None
    return None
