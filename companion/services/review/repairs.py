"""Makes each stored use of a line, and its player's affection, follow the verdict in force."""

from django.db import transaction
from django.db.models import Q, QuerySet

from agl.core import jobs, players
from agl.core.models import Job
from companion.domain.reading import Correction, Reading, Speaker
from companion.domain.review import keeping_crisis
from companion.models import Message, ReviewItem, Verdict
from companion.services import affection, characters, crises
from companion.services.review import corrections

JOB_KIND = "companion.repair"
WHILE_THE_REVIEWER_WAITS = 20
PER_JOB = 500


def schedule(item: ReviewItem, from_conversation: int = 0) -> None:
    """In the verdict's own transaction, so that no crash can leave a message unrepaired."""
    payload = {"item": item.pk, "from_conversation": from_conversation}
    jobs.enqueue(Job(game_id=item.game_id, kind=JOB_KIND, payload=payload))


def catch_up(
    item: ReviewItem, limit: int = WHILE_THE_REVIEWER_WAITS, from_conversation: int = 0
) -> None:
    """Repair some messages, first those that staff will see. Many processes may do so at once."""
    due = behind(item, from_conversation)
    judged = due.filter(pk__in=item.verdicts.values("message"))
    back_in_queue = due.filter(pk__in=item.flags.waiting().values("message"))
    for message in list(dict.fromkeys([*judged, *back_in_queue[:limit], *due[:limit]]))[:limit]:
        _repair(item, message)


def behind(item: ReviewItem, from_conversation: int = 0) -> QuerySet[Message]:
    """The alike messages that have yet to follow the verdict in force."""
    messages = _not_following(item)
    return messages.filter(conversation__gte=from_conversation).order_by("conversation", "position")


def reread(item: ReviewItem, text: str, correction: Correction | None) -> Reading:
    persona = characters.find_persona(item.game, item.character)  # she may have been deleted
    adaptation = corrections.adaptation_for(item.game)
    return characters.read_with(persona, text, Speaker(item.speaker), correction, adaptation)


def verdict_in_force(item: ReviewItem, message: Message) -> Verdict | None:
    """The correction of this very message, or else the one of all alike lines."""
    standing = item.verdicts.corrections()
    return standing.only_for(message).first() or standing.shared().first()


def apply_verdict(item: ReviewItem, message: Message) -> None:
    """Make one message follow the verdict in force. The caller holds its player and the item."""
    verdict = verdict_in_force(item, message)
    labels = verdict.to_correction() if verdict else Correction()
    labels = keeping_crisis(labels, message.was_flagged_as_crisis)
    reading = reread(item, message.text, labels)
    is_crisis = reading.is_crisis and message.speaker == Speaker.PLAYER
    is_new_crisis = is_crisis and not message.is_crisis
    Message.objects.filter(pk=message.pk).update(
        corrected_at_revision=verdict.revision if verdict else 0, is_crisis=is_crisis
    )
    if verdict:
        affection.repair(message, reading)
    else:
        was_said_meanwhile = message.reading.get("is_corrected")
        affection.undo_repair(message, reading if was_said_meanwhile else None)
    if is_new_crisis:
        crises.flagged(message)


def _not_following(item: ReviewItem) -> QuerySet[Message]:
    standing = item.verdicts.corrections()
    judged_alone = standing.filter(covers_one_message=True, message__isnull=False)
    messages = item.alike_messages().exclude(pk__in=judged_alone.values("message"))
    if verdict := standing.shared().first():
        return messages.exclude(corrected_at_revision=verdict.revision)
    said_meanwhile = Q(reading__is_corrected=True, corrected_reading__isnull=True)
    return messages.filter(Q(corrected_at_revision__gt=0) | said_meanwhile)


@transaction.atomic
def _repair(item: ReviewItem, message: Message) -> None:
    # The player first, as everywhere; then the item, so that no undo slips in meanwhile.
    players.locking().filter(pk=message.player_id).first()
    ReviewItem.objects.select_for_update(no_key=True).filter(pk=item.pk).first()
    # None if another process was first, or the message is gone.
    if current := _not_following(item).filter(pk=message.pk).first():
        apply_verdict(item, current)


def run_job(job: Job) -> None:
    start = job.payload["from_conversation"]
    for item in ReviewItem.objects.select_related("game").filter(pk=job.payload["item"]):
        catch_up(item, PER_JOB, start)
        if following := behind(item, start).first():
            schedule(item, following.conversation_id)
