"""Giving a verdict, and taking it back."""

from dataclasses import dataclass
from uuid import UUID

from django.db import transaction
from django.db.models import OuterRef, Subquery, Sum
from django.db.models.functions import Coalesce
from django.utils import timezone

from agl.core import players
from companion.domain.affection import Reason
from companion.domain.reading import Correction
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
    """Record what the reviewer said of the line. To say nothing is to confirm it.

    A verdict covers every alike line, except that one on a crisis covers only the message shown.
    """
    with transaction.atomic():
        item, message = _lock_shown(seen)
        assert item.waiting_since is not None
        is_for_one = _stands_alone(item, message) or bool(said.is_crisis)
        reading = message.current_reading
        said = keeping_crisis(spelled_out(said), message.is_crisis)
        earlier = repairs.verdict_in_force(item, message)
        in_force = earlier.to_correction() if earlier else None
        read_as = Correction.confirming(reading)
        is_right = said.agrees_with(reading) and (
            is_for_one or said.agrees_with(repairs.reread(item, message.text, in_force))
        )
        labels = read_as if is_right else _correction(item, message.text, said, in_force)

        waiting = item.flags.waiting()
        if is_for_one:
            covered = waiting.filter(message=message)
        else:
            covered = waiting.exclude(message__in=waiting.crises().values("message"))
        reasons = set(covered.values_list("reason", flat=True).distinct())
        reasons |= {ReviewReason.CRISIS} if said.is_crisis else set()
        item.revision += 1
        verdict = item.verdicts.create(
            revision=item.revision,
            message=message,
            covers_one_message=is_for_one,
            outcome=Verdict.Outcome.CONFIRMED if is_right else Verdict.Outcome.CORRECTED,
            read_as=read_as.to_dict(),
            labels=labels.to_dict(),
            reasons=[reason for reason in ReviewReason if reason in reasons],
            line_count=covered.values("message").distinct().count(),
            waiting_since=item.waiting_since,
            reviewer=reviewer,
        )
        covered.update(verdict=verdict)
        queue.place(item)
        _start_repairs(item, verdict)
    _repair_first(item, verdict, repair_now)
    return verdict


def undo(
    verdict_id: int, reviewer: str, repair_now: int = repairs.WHILE_THE_REVIEWER_WAITS
) -> Verdict:
    """Withdraw a verdict, reverse its repairs, and put its lines back in the queue."""
    with transaction.atomic():
        found = Verdict.objects.filter(pk=verdict_id).first()
        item = _locked(found.item_id, found.message_id) if found else _locked(None, None)
        verdict = item.verdicts.get(pk=verdict_id)
        if verdict.undone_at:
            raise Refused(f"{verdict.undone_by} has already undone that verdict.")
        rivals = item.verdicts.shared()
        if verdict.covers_one_message:
            rivals = item.verdicts.filter(covers_one_message=True, message=verdict.message_id)
        if later := rivals.standing().filter(pk__gt=verdict.pk).first():
            raise Refused(f"{later.reviewer} has since judged that line again. Undo that first.")
        verdict.undone_by, verdict.undone_at = reviewer, timezone.now()
        verdict.save(update_fields=["undone_by", "undone_at"])
        verdict.flags.update(verdict=None)
        item.revision += 1
        queue.place(item)
        _start_repairs(item, verdict)
    _repair_first(item, verdict, repair_now)
    return verdict


def affection_moved_by(verdict: Verdict) -> int:
    """The ledger's total of repairs to its line since it was given, or since it was undone."""
    lines = verdict.item.alike_messages()
    if verdict.covers_one_message:
        lines = lines.filter(pk=verdict.message_id) if verdict.message_id else lines.none()
    entries = AffectionEntry.objects.filter(
        message__in=lines,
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


def _lock_shown(seen: ShownItem) -> tuple[ReviewItem, Message]:
    item = _locked(seen.item_id, seen.message_id)
    if item.revision != seen.revision:
        raise Refused(_what_happened_to(item))
    shown = item.flags.waiting().filter(message=seen.message_id)
    message = Message.objects.filter(pk__in=shown.values("message")).first()
    if message is None or item.waiting_since is None:
        raise Refused("That line has since been deleted.")
    return item, message


def _stands_alone(item: ReviewItem, message: Message) -> bool:
    """Whether the message is or was a crisis, and so is judged apart from alike lines."""
    is_flagged = message.is_crisis or message.was_flagged_as_crisis
    return is_flagged or item.verdicts.only_for(message).standing().exists()


def _start_repairs(item: ReviewItem, verdict: Verdict) -> None:
    if verdict.is_correction and not verdict.covers_one_message:
        repairs.schedule(item)
    elif verdict.is_correction and verdict.message:
        repairs.apply_verdict(item, verdict.message)


def _repair_first(item: ReviewItem, verdict: Verdict, limit: int) -> None:
    if verdict.is_correction and not verdict.covers_one_message:
        repairs.catch_up(item, limit)


def _locked(item_id: int | None, message_id: UUID | None) -> ReviewItem:
    # The player first, as everywhere: a verdict on one message repairs it in this transaction.
    if message_id:
        speaker = Message.objects.filter(pk=message_id).values("player")
        players.locking().filter(pk__in=speaker).first()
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


def _correction(
    item: ReviewItem, text: str, said: Correction, earlier: Correction | None
) -> Correction:
    """What was said, on top of any earlier correction that can still hold beside it."""
    for labels in [merged(earlier, said), said] if earlier else [said]:
        if labels.agrees_with(repairs.reread(item, text, labels)):
            return labels
    raise ContradictoryAnswers(
        "A crisis line is never tsundere or a farewell. Add “No crisis” if it is none."
        if said.is_crisis
        else "Those answers contradict each other. Abuse, for one, is never tsundere."
    )
