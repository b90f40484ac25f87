"""The affection ledger: posting to it, repairing it and auditing it.

Every change to a conversation holds its player's row, so changes queue and none is lost.
"""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace

from django.db import transaction
from django.db.models import F, Sum

from agl.core import players
from agl.text.line import Line
from companion.domain.affection import START, AffectionDelta, Circumstances, Reason
from companion.domain.reading import Reading, Speaker
from companion.domain.relationship import Relationship, Repair, repair_for
from companion.models import AffectionEntry, Conversation, Message
from companion.services.intents import find_intent


def post(conversation: Conversation, changes: Iterable[AffectionDelta], message: Message) -> None:
    """Write the entries and move the level. The caller holds the lock, and saves the level."""
    entries = []
    for change in changes:
        conversation.level += change.amount
        entries.append(
            AffectionEntry(
                conversation=conversation,
                message=message,
                delta=change.amount,
                level=conversation.level,
                reason=change.reason,
            )
        )
    AffectionEntry.objects.bulk_create(entries)


def repair(message: Message, corrected: Reading) -> int:
    """Record the right reading, and make up the affection that the wrong one cost or gave.

    Returns the amount posted. The same reading again posts nothing; another replaces the first.
    """
    return _reread(message, corrected, Reason.CORRECTION)


def undo_repair(message: Message, uncorrected: Reading | None = None) -> int:
    """Go back to the stored reading, or to `uncorrected` if that one followed the correction."""
    return _reread(message, uncorrected, Reason.CORRECTION_UNDONE)


def refund_crisis(message: Message) -> int:
    """Return what a line cost before the model saw that it was about self-harm."""
    return 0 if message.corrected_reading else _reread(message, None, Reason.CRISIS_REFUND)


def audit() -> Iterator[str]:
    whole = Conversation.objects.exclude(player__in=players.being_erased())
    balances = whole.annotate(posted=START + Sum("entries__delta", default=0))
    for pk, level, posted in balances.exclude(level=F("posted")).values_list(
        "pk", "level", "posted"
    ):
        yield f"Conversation {pk} has affection {level}, but its ledger comes to {posted}."


@transaction.atomic
def _reread(message: Message, corrected: Reading | None, reason: Reason) -> int:
    players.locking().get(pk=message.player_id)
    message.refresh_from_db(
        from_queryset=Message.objects.select_related("game", "conversation", "loop")
    )
    corrected_reading = corrected.to_dict() if corrected else None
    if corrected and corrected_reading == message.corrected_reading:
        return 0
    conversation, loop = message.conversation, message.loop

    now = Relationship(
        conversation.level, conversation.gained_on(message.day), loop.to_loop() if loop else None
    )
    if message.repair:
        now = now.with_repair(Repair(**message.repair).reversed)
    message.corrected_reading, message.repair = corrected_reading, None
    if message.speaker == Speaker.PLAYER and (corrected or message.is_crisis):
        change = _repair_for(message, now)
        now, message.repair = now.with_repair(change), asdict(change)
    message.save(update_fields=["corrected_reading", "repair"])

    if loop and now.loop:
        loop.cost, loop.recovered = now.loop.cost, now.loop.recovered
        loop.save(update_fields=["cost", "recovered"])
    if message.day == conversation.gain_date:
        conversation.gained = now.gained_today
    if amount := now.level - conversation.level:
        post(conversation, [AffectionDelta(amount, reason)], message)
    conversation.save(update_fields=["level", "gained"])
    return amount


def _repair_for(message: Message, now: Relationship) -> Repair:
    turn = message.to_turn()
    intent = find_intent(Line.of(turn.text), turn.reading)
    then = Circumstances(**message.circumstances)
    then = replace(then, repeats=max(then.repeats, message.times_said_before()))
    return repair_for(replace(turn, intent=intent), then, now)
