"""Money as the sites print it: `1500`, `$1,234.50`, `€0,25`."""

import re
from decimal import Decimal

from rei.domain.hand import HandError
from rei.domain.money import MAX_CHIPS, Chips

# Any currency sign, even one that a wrong encoding has turned into three odd characters.
MONEY = r"(?:[$€£¥] |[^\s\d()\[\]/|+-]{0,3})[0-9](?:[0-9.,]{0,20}[0-9])?(?: ?€|\$)?"

# A point can come first, as in `$.50`, but not the one that ends `Rs.`.
_DIGITS = re.compile(r"(?:(?<![A-Za-z])\.)?[0-9][0-9.,]*")
_POINT_STYLE = re.compile(r"(?:[0-9]+|(?=\.)|[0-9]{1,3}(?:,[0-9]{2,3})*,[0-9]{3})(?:\.[0-9]{1,2})?")
_COMMA_STYLE = re.compile(r"(?:[0-9]+|[0-9]{1,3}(?:\.[0-9]{3})+),[0-9]{1,2}")


def parse_money(text: str) -> Chips:
    digits = "".join(_DIGITS.findall(text))
    if _POINT_STYLE.fullmatch(digits):
        amount = Decimal(digits.replace(",", ""))
    elif _COMMA_STYLE.fullmatch(digits):
        amount = Decimal(digits.replace(".", "").replace(",", "."))
    else:
        raise HandError("malformed", f"{text} is not a clear amount; write it as 1234.50.")
    if amount > MAX_CHIPS:
        raise HandError("malformed", f"{text} is too large an amount.")
    return amount
