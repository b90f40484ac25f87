"""The Reviewer group, and review's part in erasing, exporting and pruning."""

from datetime import datetime
from typing import Any

from django.db.models import F, QuerySet

from agl.core.models import Game, Player
from agl.core.seeding import add_group
from companion.models import ReviewFlag, ReviewItem
from companion.services.review import queue

REVIEWER_GROUP = "Reviewer"
FLAGS_ERASED_AT_ONCE = 50


def add_reviewer_group() -> None:
    add_group(REVIEWER_GROUP, "companion.review_lines")


def export(player: Player) -> dict[str, Any]:
    flags = ReviewFlag.objects.filter(message__player=player)
    fields = {"outcome": F("verdict__outcome"), "judged_at": F("verdict__created_at")}
    rows = flags.values("message", "reason", "created_at", **fields, labels=F("verdict__labels"))
    return {"flags": rows}


def erase(player: Player) -> bool:
    """Take the player's lines out of the queue. A line that was never judged leaves no trace."""
    theirs = ReviewFlag.objects.filter(message__player=player)
    batch = dict(theirs.values_list("pk", "item")[:FLAGS_ERASED_AT_ONCE])
    items = ReviewItem.objects.filter(pk__in=batch.values())
    in_order = items.order_by("character", "speaker", "line_key")  # as a turn takes them
    locked = list(in_order.select_for_update())
    ReviewFlag.objects.filter(pk__in=batch).delete()
    for item in locked:
        queue.place(item)
    _empty(items).delete()
    return len(batch) == FLAGS_ERASED_AT_ONCE


def emptied_items(game: Game, cutoff: datetime) -> QuerySet[ReviewItem]:
    return _empty(ReviewItem.objects.filter(game=game, waiting_since__lt=cutoff))


def _empty(items: QuerySet[ReviewItem]) -> QuerySet[ReviewItem]:
    return items.filter(flags=None, verdicts=None)
