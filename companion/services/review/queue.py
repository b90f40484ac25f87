"""The queue: what waits, in what order, and who is looking at it."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from django.db.models import (
    Case,
    Count,
    Exists,
    Min,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
    UUIDField,
    When,
)
from django.utils import timezone

from agl.core.models import Game
from companion.domain.review import ReviewReason, most_urgent
from companion.models import Message, ReviewFlag, ReviewItem

HELD_FOR = timedelta(minutes=2)
MOST_COUNTED = 1000
MOST_LINES_SHOWN = 100


@dataclass(frozen=True)
class Scope:
    """The part of the queue that a reviewer has chosen."""

    game: Game | None = None
    character: str = ""
    language: str = ""
    reason: str = ""
    #: The games that the reviewer is limited to, if any.
    among: list[Game] | None = None

    def of_items(self, path: str = "") -> Q:
        """All but the reason, as a condition on items, or on the rows that `path` leads from."""
        chosen: dict[str, object] = {
            "game": self.game,
            "character": self.character,
            "language": self.language,
        }
        chosen |= {"game__in": self.among}
        return Q(**{path + name: value for name, value in chosen.items() if value})


@dataclass(frozen=True)
class ReasonCounts:
    lines: int
    reasons: dict[ReviewReason, int]


def waiting(scope: Scope) -> QuerySet[ReviewItem]:
    """The most urgent first, and the oldest first among those."""
    # The flags have the last word, since retention deletes them without a look at the item.
    flags = ReviewFlag.objects.waiting().filter(item=OuterRef("pk"))
    items = ReviewItem.objects.filter(scope.of_items(), rank__isnull=False)
    if scope.reason:
        flags = flags.filter(reason=scope.reason)
        items = items.filter(rank__lte=ReviewReason(scope.reason).rank)
    return items.filter(Exists(flags)).order_by("rank", "waiting_since", "pk")


def size(scope: Scope) -> int:
    """Stops one past `MOST_COUNTED`."""
    return waiting(scope).values("pk")[: MOST_COUNTED + 1].count()


def size_in_words(scope: Scope) -> str:
    count = size(scope)
    return f"{MOST_COUNTED:,}+" if count > MOST_COUNTED else f"{count:,}"


def crisis_count(among: list[Game] | None = None) -> int:
    """Of waiting messages, in these games or in all. Stops at `MOST_COUNTED`."""
    flags = ReviewFlag.objects.waiting().crises().filter(Scope(among=among).of_items("item__"))
    return flags.values("pk")[:MOST_COUNTED].count()


def next_for(reviewer: str, scope: Scope, skipped: Collection[int]) -> ReviewItem | None:
    """Passes over what a colleague has on screen, until nothing else is left."""
    items = waiting(scope).exclude(pk__in=skipped).select_related("game")
    held = Q(shown_at__gt=timezone.now() - HELD_FOR) & ~Q(shown_to=reviewer)
    return items.exclude(held).first() or items.first()


def hold(item: ReviewItem, reviewer: str) -> str:
    """Note who is looking at an item, unless a colleague is. Returns that colleague's name."""
    now = timezone.now()
    if item.shown_to not in ("", reviewer) and item.shown_at and item.shown_at > now - HELD_FOR:
        return item.shown_to
    ReviewItem.objects.filter(pk=item.pk).update(shown_to=reviewer, shown_at=now)
    return ""


def release(item_id: int, reviewer: str) -> None:
    ReviewItem.objects.filter(pk=item_id, shown_to=reviewer).update(shown_to="", shown_at=None)


def place(item: ReviewItem) -> None:
    """Save a locked item, with the place that its waiting flags give it."""
    since = dict(item.flags.waiting().values_list("reason").annotate(Min("created_at")))
    item.rank = most_urgent(since) if since else None
    item.waiting_since = min(since.values(), default=None)
    item.shown_to, item.shown_at = "", None
    item.save()


def line_ids(item: ReviewItem) -> list[UUID]:
    """The item's waiting messages, the most urgent first."""
    urgency = Case(*(When(reason=reason, then=reason.rank) for reason in ReviewReason))
    flags = item.flags.waiting().order_by(urgency, "message")
    return list(dict.fromkeys(flags.values_list("message", flat=True)[:MOST_LINES_SHOWN]))


def examples(items: Iterable[ReviewItem]) -> dict[int, Message]:
    """One waiting message for each item."""
    flags = ReviewFlag.objects.waiting().filter(item=OuterRef("pk"))
    first = Subquery(flags.order_by("reason", "message").values("message")[:1], UUIDField())
    chosen = ReviewItem.objects.filter(pk__in=[item.pk for item in items])
    ids = dict(chosen.annotate(example=first).values_list("pk", "example"))
    messages = Message.objects.in_bulk(ids.values())
    return {item_id: messages[it] for item_id, it in ids.items() if it in messages}


def tallies(items: Iterable[ReviewItem]) -> dict[int, ReasonCounts]:
    flags = ReviewFlag.objects.waiting().filter(item__in=list(items))
    reasons: dict[int, dict[ReviewReason, int]] = defaultdict(dict)
    counts = flags.values_list("item", "reason").annotate(Count("message"))
    for item_id, reason, count in sorted(counts, key=lambda row: ReviewReason(row[1]).rank):
        reasons[item_id][ReviewReason(reason)] = count
    lines = flags.values_list("item").annotate(Count("message", distinct=True))
    return {item_id: ReasonCounts(count, reasons[item_id]) for item_id, count in lines}
