"""Subscription periods, and what each kind of answer costs."""

from calendar import monthrange
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum


class Item(StrEnum):
    KEY_LINE = "key_line"
    CHIP = "chip"
    REPORT = "report"
    BRANCH = "branch"

    @property
    def is_deep(self) -> bool:
        return self in (Item.REPORT, Item.BRANCH)


@dataclass(frozen=True, slots=True)
class Prices:
    key_line: int
    chip: int
    report: int
    branch: int
    branch_action: int

    def of(self, item: Item, depth: int = 0) -> int:
        """`depth` is how many actions a branch plays."""
        price: int = getattr(self, item.value)
        return price + depth * self.branch_action


def period_end(anchor: datetime, now: datetime) -> datetime:
    """The next monthly anniversary. Counted from the anchor, so the 31st survives February."""
    months = (now.year - anchor.year) * 12 + now.month - anchor.month
    end = _months_after(anchor, months)
    return end if end > now else _months_after(anchor, months + 1)


def _months_after(start: datetime, months: int) -> datetime:
    year, month = divmod(start.year * 12 + start.month - 1 + months, 12)
    day = min(start.day, monthrange(year, month + 1)[1])
    return start.replace(year=year, month=month + 1, day=day)
