"""The wording of each line of a hand.

Converters copy PokerStars loosely, so letter case, articles, brackets and colons are all free.
"""

import re

from rei.domain.hand import PostType
from rei.domain.readers.text.amounts import MONEY

_AMOUNT = rf"(?:of )?[(\[]? ?({MONEY})(?: (?:USD|EUR|GBP|chips))? ?[)\]]?"
_ALL_IN = r",? (?:and )?(?:is |go |goes )?[(\[]?all.?in[)\]]?|,? and has reached the .{0,20}cap"
_PAID = rf":? ?{_AMOUNT}(?:{_ALL_IN}){{0,2}}"
_POSTS = r"post(?:s|ed) (?:the |an? )?"
_CARDS = r"\[([^\[\]]*)\]"

POST_TYPES = {
    "ante": PostType.ANTE,
    "small blind": PostType.SMALL_BLIND,
    "sb": PostType.SMALL_BLIND,
    "big blind": PostType.BIG_BLIND,
    "bb": PostType.BIG_BLIND,
    "missed big blind": PostType.EXTRA_BLIND,
    "missing big blind": PostType.EXTRA_BLIND,
    "missed blind": PostType.DEAD,
    "missed small blind": PostType.DEAD,
    "missing small blind": PostType.DEAD,
    "dead blind": PostType.DEAD,
    "dead small blind": PostType.DEAD,
}


def _line(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


TABLE_SIZE = _line(r"(\d\d?)[ -]?max\b")
BUTTON = _line(
    r"(?:Seat ?#? ?(\d\d?) is (?:the )?(?:button|dealer)"
    r"|(?:button|dealer)(?: is|:) (?:in |at )?seat ?#? ?(\d\d?))(?:,? \d\d?-max| \([\w ]*\))*\.?$"
)
_SEATED = r"Seat ?#?(\d\d?) ?[:-] ?(.+)"
_STACK = rf"({MONEY})(?: (?:USD|EUR|GBP))?(?: (?:in )?chips)?"
SEAT = _line(rf"{_SEATED}\( ?{_STACK}(?:, [^()]*)? ?\)(.*)")
SEAT_WITHOUT_PARENTHESES = _line(rf"{_SEATED}(?<![,:])[,:]? \[?{_STACK}\]?( is sitting out|)")
MARKER = _line(r"\*{2,3} ?(?:(FIRST|SECOND|THIRD) )?([A-Z -]{4,12}?) ?\*{2,3}:?(.*)")
DEALT = _line(rf"Dealt to (.+){_CARDS}")
RETURNED = _line(rf"Uncalled bet:? {_AMOUNT} returned to (.+)")
HOUSE_CHIPS = _line(rf"Cash Drop to Pot ?: total {_AMOUNT}")
STRANGER = _line(r"(.+): (?:folds|checks|(?:posts|calls|bets|raises) [^\":]*)")
UNKNOWN_ACTION = _line(r" ?: (?:posts |calls |bets |raises |[^\"]*[$€£]\d)[^\"]*")

# These follow a player's name.
FOLD = _line(rf"fold(?:s|ed)?(?: {_CARDS})?")
CHECK = _line(r"check(?:s|ed)?")
_POST_TYPE = f"({'|'.join(POST_TYPES).replace(' ', '[ -]?')})"
POST = _line(rf"(?:{_POSTS})?{_POST_TYPE}{_PAID}")
AMOUNT_FIRST_POST = _line(rf"{_POSTS}{_AMOUNT} (?:as )?(?:the |an? )?{_POST_TYPE}(?:{_ALL_IN})?")
BOTH_BLINDS = _line(rf"{_POSTS}small (?:blind )?(?:&|and|\+) big blinds?{_PAID}")
STRADDLE = _line(rf"(?:{_POSTS})?straddles?{_PAID}")
CALL = _line(rf"call(?:s|ed)?{_PAID}")
BET = _line(rf"(?:bets?|Bet & Muck){_PAID}")
RAISE = _line(rf"raise[sd]? (?:{MONEY} )?to{_PAID}")
SHOW = _line(rf"show(?:s|ed) {_CARDS}.*")
WIN = _line(rf"collect(?:s|ed) {_AMOUNT}(?: from (?:the )?(?:main |side )?pot(?:[- ]?\d+)?)?")
SIT_OUT = _line(r"(?:sits|is sitting) out|will be allowed to play after the button")
POT_SOLD = _line(rf"cashed out the hand for {_AMOUNT}(?: \|.*)?")
CASH_OUT = _line(rf"(Receives Cashout|Pays Cashout Risk) {_AMOUNT}")

TOTAL_POT = _line(rf"(?:Rake\W{{1,3}}{MONEY}\W{{1,4}})?(?:Total )?pot ?:? ?{_AMOUNT}")
FEE = _line(rf"(?:\| ?([A-Z][A-Z ]{{0,19}}?)|\b(Rake|Jackpot)) ?[: ] ?{_AMOUNT}")
SUMMARY_SEAT = _line(r"Seat ?#?(\d\d?) ?: ?(.*)")
SUMMARY_CARDS = _line(rf"(showed|mucked) {_CARDS}")
SUMMARY_WIN = _line(rf"(?:won|collected) {_AMOUNT}")
