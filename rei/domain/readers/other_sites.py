"""Recognises the sites whose own format is not read, so that the refusal can say what to do."""

import re

from rei.domain.hand import HandError

# What each site's export starts with.
_SIGNS = {
    "Full Tilt": r"Full ?Tilt ?Poker",
    "888poker": r"(?:888(?:poker|\.\w+)|Pacific|Cassava|LuckyAce)[\w. ]{0,20} Hand History",
    "partypoker": r"\*{5} Hand History for Game",
    "Winamax": r"Winamax Poker - ",
    "iPoker": r"<session sessioncode=|<game gamecode=|^GAME #\d+:? (?:Version|Texas)",
    "Ignition": r"Ignition Hand #",
    "Bovada": r"Bovada Hand #",
    "Bodog": r"Bodog(?:\.\w+)?(?: UK)? Hand #",
    "Winning Poker Network": r"^Game started at: |^(?:Game )?Hand #\d+ - .{0,40}Holdem ?\(",
    "Unibet": r"Unibet Hand #|^Game #\d+: Table .{0,40} - \S+/\S+ - No Limit",
    "Poker Now": r"^entry,at,order|-- starting hand #\d",
    "Ongame": r"\*{5} History for hand ",
    "Absolute Poker": r"^Stage #\w+: ",
    "Merge": r"<description type=\"Holdem",
    "Microgaming": r"<Game hhversion=",
    "Boss Media": r"<HISTORY ID=",
}
_PATTERNS = {site: re.compile(sign, re.I | re.M) for site, sign in _SIGNS.items()}
_SEARCHED_LENGTH = 5_000


def other_site_error(text: str) -> HandError | None:
    """The refusal for a text that starts in another site's format."""
    for site, pattern in _PATTERNS.items():
        if pattern.search(text, 0, _SEARCHED_LENGTH):
            detail = (
                f"This hand history is in {site}'s own format, which is not read. "
                "Convert it to Open Hand History (.ohh) and send that."
            )
            return HandError("unknown_format", detail)
    return None
