"""Giving a verdict, and taking it back."""

from dataclasses import dataclass
from uuid import UUID

from django.db import transaction
from django.db.models import OuterRef, Subquery, Sum
from django.db.models.functions import Coalesce
from django.utils import timezone

from companion.domain.affection import Reason
from companion.domain.reading import Correction, Reading
from companion.domain.review import ReviewReason, keeping_crisis, merged, spelled_out
from companion.models import AffectionEntry, Message, ReviewFlag, ReviewItem, Verdict
from companion.models.review import VerdictQuerySet
from companion.services.review import queue, repairs


class Refused(Exception):
    """Nothing was changed. The message is for the reviewer."""


class ContradictoryAnswers(Refused):
    """The answers cannot all be true of one line."""


@dataclass(frozen=True)
class ShownItem:
    """What the reviewer had on screen."""

    item_id: int
    revision: int
    message_id: UUID

    def __str__(self) -> str:
        return f"{self.item_id}:{self.revision}:{self.message_id}"

    @classmethod
    def parse(cls, text: str) -> "ShownItem":
        item_id, revision, message_id = text.split(":")
        return cls(int(item_id), int(revision), UUID(message_id))


def give(
    seen: ShownItem,
    said: Correction,
    reviewer: str,
    repair_now: int = repairs.WHILE_THE_REVIEWER_WAITS,
) -> Verdict:
    """Record what the reviewer said of the line. To say nothing is to confirm it."""
    with transaction.atomic():
        item = _locked(seen.item_id)
        if item.revision != seen.revision:
            raise Refused(_what_happened_to(item))
        waiting = item.flags.waiting()
        message = Message.objects.filter(
            pk__in=waiting.filter(message=seen.message_id).values("message")
        ).first()
        if message is None or item.waiting_since is None:
            raise Refused("That line has since been deleted.")

        local = Reading.from_dict(message.corrected_reading or message.reading)
        said = keeping_crisis(spelled_out(said), message.current_reading.is_crisis)
        read_as, is_right = Correction.confirming(local), said.agrees_with(local)
        labels = read_as if is_right else _correction(item, message.text, said)
        reasons = set(waiting.values_list("reason", flat=True).distinct())
        item.revision += 1
        verdict = item.verdicts.create(
            revision=item.revision,
            message=message,
            outcome=Verdict.Outcome.CONFIRMED if is_right else Verdict.Outcome.CORRECTED,
            read_as=read_as.to_dict(),
            labels=labels.to_dict(),
            reasons=[reason for reason in ReviewReason if reason in reasons],
            line_count=waiting.values("message").distinct().count(),
            waiting_since=item.waiting_since,
            reviewer=reviewer,
        )
        waiting.update(verdict=verdict)
        queue.place(item)
        if verdict.is_correction:
            repairs.schedule(item)
    if verdict.is_correction:
        repairs.catch_up(item, repair_now)
    return verdict


def undo(
    verdict_id: int, reviewer: str, repair_now: int = repairs.WHILE_THE_REVIEWER_WAITS
) -> Verdict:
    """Withdraw a verdict, reverse its repairs, and put its lines back in the queue."""
    with transaction.atomic():
        found = Verdict.objects.filter(pk=verdict_id).values_list("item", flat=True).first()
        item = _locked(found)
        verdict = item.verdicts.get(pk=verdict_id)
        if verdict.undone_at:
            raise Refused(f"{verdict.undone_by} has already undone that verdict.")
        if later := item.verdicts.standing().filter(pk__gt=verdict.pk).first():
            raise Refused(f"{later.reviewer} has since judged that line again. Undo that first.")
        verdict.undone_by, verdict.undone_at = reviewer, timezone.now()
        verdict.save(update_fields=["undone_by", "undone_at"])
        verdict.flags.update(verdict=None)
        item.revision += 1
        queue.place(item)
        if verdict.is_correction:
            repairs.schedule(item)
    if verdict.is_correction:
        repairs.catch_up(item, repair_now)
    return verdict


def affection_moved_by(verdict: Verdict) -> int:
    """The ledger's total of repairs to its line since it was given, or since it was undone."""
    entries = AffectionEntry.objects.filter(
        message__in=verdict.item.alike_messages(),
        reason__in=[Reason.CORRECTION, Reason.CORRECTION_UNDONE],
        created_at__gte=verdict.undone_at or verdict.created_at,
    )
    return int(entries.aggregate(total=Sum("delta", default=0))["total"])


def within(scope: queue.Scope) -> VerdictQuerySet:
    """Each has `text`: the line that was judged, or one like it, or None once all are deleted."""
    verdicts = Verdict.objects.filter(scope.of_items("item__"))
    if scope.reason:
        verdicts = verdicts.filter(reasons__icontains=scope.reason)  # SQLite has no JSON "contains"
    alike = ReviewFlag.objects.filter(item=OuterRef("item")).values("message__text")[:1]
    return verdicts.select_related("item__game").annotate(
        text=Coalesce("message__text", Subquery(alike))
    )


def _locked(item_id: int | None) -> ReviewItem:
    item = ReviewItem.objects.select_for_update(no_key=True).filter(pk=item_id or 0).first()
    if item is None:
        raise Refused("That line has since been deleted.")
    return item


def _what_happened_to(item: ReviewItem) -> str:
    if item.rank is None and (latest := item.verdicts.standing().first()):
        return (
            f"{latest.reviewer} has already {latest.outcome} that line, so yours was not applied."
        )
    return "That line changed while you were looking at it, so your verdict was not applied."


def _correction(item: ReviewItem, text: str, said: Correction) -> Correction:
    """What was said, on top of any earlier correction that can still hold beside it."""
    earlier = item.verdicts.corrections().first()
    for labels in [merged(earlier.to_correction(), said), said] if earlier else [said]:
        if labels.agrees_with(repairs.reread(item, text, labels)):
            return labels
    raise ContradictoryAnswers(
        "A crisis line is never tsundere or a farewell. Add “No crisis” if it is none."
        if said.is_crisis
        else "Those answers contradict each other. Abuse, for one, is never tsundere."
    )
