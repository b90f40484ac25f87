"""Brings each of an item's messages, and its player's affection, into line with the verdicts."""

from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from agl.core import jobs, players
from agl.core.models import Job
from companion.domain.reading import Correction, Reading, Speaker
from companion.domain.review import keeping_crisis
from companion.models import Message, ReviewFlag, ReviewItem, Verdict
from companion.reader import read
from companion.services import affection, characters
from companion.services.review import lessons

JOB_KIND = "companion.repair"
WHILE_THE_REVIEWER_WAITS = 20
PER_JOB = 500


def schedule(item: ReviewItem) -> None:
    """In the verdict's own transaction, so that no crash can leave a message unrepaired."""
    jobs.enqueue(Job(game_id=item.game_id, kind=JOB_KIND, payload={"item": item.pk}))


def catch_up(item: ReviewItem, limit: int = WHILE_THE_REVIEWER_WAITS) -> None:
    """Repair some messages. Any number of processes may do so at once."""
    for message in Message.objects.filter(pk__in=_behind(item, limit)).order_by("pk"):
        _repair(item, message)


def reread(item: ReviewItem, text: str, correction: Correction | None) -> Reading:
    persona = characters.find_persona(item.game, item.character)  # she may have been deleted
    return read(
        text,
        Speaker(item.speaker),
        persona.profile if persona else None,
        names=persona.names if persona else (),
        correction=correction,
        adaptation=lessons.adaptation_for(item.game),
    )


def _behind(item: ReviewItem, limit: int) -> list[UUID]:
    flags = _flags_behind(item, item.verdicts.corrections().first())
    return list(flags.order_by("pk").values_list("message", flat=True)[:limit])


def _flags_behind(item: ReviewItem, verdict: Verdict | None) -> QuerySet[ReviewFlag]:
    return item.flags.exclude(repaired_to=verdict.revision if verdict else 0)


@transaction.atomic
def _repair(item: ReviewItem, message: Message) -> None:
    # The player first, as everywhere; then the item, so that no undo slips in meanwhile.
    players.locking().filter(pk=message.player_id).first()
    ReviewItem.objects.select_for_update(no_key=True).filter(pk=item.pk).first()
    verdict = item.verdicts.corrections().first()
    flags = _flags_behind(item, verdict).filter(message=message)
    if not flags.update(repaired_to=verdict.revision if verdict else 0):
        return  # another process was first, or the message is gone
    if verdict:
        correction = keeping_crisis(verdict.to_correction(), message.is_crisis)
        affection.repair(message, reread(item, message.text, correction))
    else:
        affection.undo_repair(message)


def _run(job: Job) -> None:
    for item in ReviewItem.objects.select_related("game").filter(pk=job.payload["item"]):
        catch_up(item, PER_JOB)
        if _behind(item, 1):
            schedule(item)


jobs.kinds[JOB_KIND] = jobs.Kind(_run)
