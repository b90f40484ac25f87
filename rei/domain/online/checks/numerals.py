"""The value of a number in digits, English words or Chinese numerals."""

import re
from collections.abc import Mapping

_PARTS = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?|\.\d+|[a-z]+|\S")
_POINTS = ("point", "点")


def value_of(written: str, numerals: Mapping[str, int]) -> float:
    """`1,250`, `1.2k`, `twelve hundred and fifty`, `一千二百五`, `3万`."""
    parts = _PARTS.findall(written.lower())
    for point in set(_POINTS).intersection(parts):
        whole, decimals = parts[: parts.index(point)], parts[parts.index(point) + 1 :]
        digits = "".join(str(numerals[part]) for part in decimals if part in numerals)
        return _whole(whole, numerals) + float(f"0.{digits}0")
    return _whole(parts, numerals)


def _whole(parts: list[str], numerals: Mapping[str, int]) -> float:
    total = group = units = 0.0
    scale = 0  # of a Chinese unit just read: 二百五 leaves out the 十 of 二百五十
    for part in parts:
        if part[-1].isdecimal():
            units += float(part.replace(",", ""))
        elif (value := numerals.get(part)) is None:
            continue
        elif value >= 10_000 or (value == 1000 and part.isascii()):
            total, group, units = total + (group + units or 1) * value, 0, 0
            scale = 0 if part.isascii() else value
        elif value >= 100 or (value == 10 and not part.isascii()):
            group, units = group + (units or 1) * value, 0
            scale = 0 if part.isascii() else value
        else:
            units, scale = units + value, scale if value else 0
    return total + group + units * (scale / 10 if scale else 1)
