"""What arrives for review. Each call comes last in a transaction that holds the player."""

from collections.abc import Iterator
from datetime import timedelta
from random import SystemRandom

from django.conf import settings
from django.utils import timezone

from agl.text.language import LineLanguage
from companion.domain.labels import Labels
from companion.domain.reading import Reading
from companion.domain.review import ReviewReason, most_urgent
from companion.models import Message, ReviewFlag, ReviewItem

MOST_SAMPLES_WAITING = 50
MAIL_GAP = timedelta(hours=1)

_random = SystemRandom()


def after_turn(message: Message) -> None:
    flagged = {message: list(_reasons_at_first_sight(message))}
    if message.began_loop and message.loop:
        first_lines = message.conversation.messages.filter(position=message.loop.first_position)
        for line in first_lines:
            flagged.setdefault(line, []).append(ReviewReason.LOOP)
    # In one order, so that two turns cannot each hold an item that the other needs.
    for line in sorted(flagged, key=lambda line: (line.speaker, line.line_key)):
        _flag(line, flagged[line])


def after_labels(message: Message) -> None:
    if not message.model_labels:
        return
    reading, reasons = Reading.from_dict(message.reading), []
    if message.is_crisis:
        reasons.append(ReviewReason.CRISIS)
    if _was_read(reading) and Labels.model_validate(message.model_labels).disagreements(reading):
        reasons.append(ReviewReason.DISAGREEMENT)
    _flag(message, reasons)


def after_report(message: Message) -> None:
    _flag(message, [ReviewReason.REPORT])


def _reasons_at_first_sight(message: Message) -> Iterator[ReviewReason]:
    reading = Reading.from_dict(message.reading)
    if message.is_crisis:
        yield ReviewReason.CRISIS
    if reading.is_doubtful and _was_read(reading):
        yield ReviewReason.LOW_CONFIDENCE
    if _is_drawn(message.game_id):
        yield ReviewReason.SAMPLE


def _was_read(reading: Reading) -> bool:
    return reading.language != LineLanguage.UNSUPPORTED


def _is_drawn(game_id: int) -> bool:
    """The draw never sees the line, which is what keeps the sample unbiased."""
    if _random.random() >= settings.AGL_REVIEW_SAMPLE_RATE:
        return False
    waiting = ReviewFlag.objects.waiting().filter(reason=ReviewReason.SAMPLE, item__game=game_id)
    return waiting[:MOST_SAMPLES_WAITING].count() < MOST_SAMPLES_WAITING


def _flag(message: Message, reasons: list[ReviewReason]) -> None:
    if reasons:
        known = set(message.flags.values_list("reason", flat=True))
        reasons = [reason for reason in reasons if reason not in known]
    if not reasons:
        return
    item, _ = ReviewItem.objects.select_for_update(no_key=True).get_or_create(
        game_id=message.game_id,
        character=message.conversation.character,
        speaker=message.speaker,
        line_key=message.line_key,
        defaults={"language": message.reading["language"]},
    )
    is_judged = item.revision > 0 and item.verdicts.shared().standing().exists()
    unsettled = [it for it in reasons if not (is_judged and it.is_settled_by_a_verdict)]
    if unsettled:
        _join_queue(item, unsettled)
        ReviewFlag.objects.bulk_create(
            ReviewFlag(item=item, message=message, reason=it, needs_mail=_needs_mail(message, it))
            for it in unsettled
        )


def _needs_mail(message: Message, reason: ReviewReason) -> bool:
    """One mail an hour for a player, so that nobody can flood staff."""
    if reason is not ReviewReason.CRISIS:
        return False
    recent = ReviewFlag.objects.waiting().crises().filter(created_at__gt=timezone.now() - MAIL_GAP)
    return not recent.filter(message__player=message.player_id).exists()


def _join_queue(item: ReviewItem, reasons: list[ReviewReason]) -> None:
    rank = most_urgent(reasons)
    # Retention may have taken all that it was waiting with, and left its place behind.
    if item.rank is None or not item.flags.waiting().exists():
        item.waiting_since = timezone.now()
    else:
        rank = min(rank, item.rank)
    if ReviewReason.CRISIS in reasons:
        item.revision += 1  # an open page may show this message without its crisis flag
    item.rank = rank
    item.save(update_fields=["rank", "waiting_since", "revision"])
