"""Makes each stored use of a line, and its player's affection, follow the verdict in force."""

from django.db import transaction
from django.db.models import QuerySet

from agl.core import jobs, players
from agl.core.models import Job
from companion.domain.reading import Correction, Reading, Speaker
from companion.domain.review import keeping_crisis
from companion.models import Message, ReviewItem, Verdict
from companion.services import affection, characters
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
    """Repair some messages, the judged one first. Any number of processes may do so at once."""
    due = behind(item, from_conversation)
    judged = due.filter(pk__in=item.verdicts.values("message"))
    for message in list(dict.fromkeys([*judged, *due[:limit]]))[:limit]:
        _repair(item, message)


def behind(item: ReviewItem, from_conversation: int = 0) -> QuerySet[Message]:
    """The alike messages that have yet to follow the verdict in force."""
    messages = _not_following(item, item.verdicts.corrections().first())
    return messages.filter(conversation__gte=from_conversation).order_by("conversation", "position")


def reread(item: ReviewItem, text: str, correction: Correction | None) -> Reading:
    persona = characters.find_persona(item.game, item.character)  # she may have been deleted
    adaptation = corrections.adaptation_for(item.game)
    return characters.read_with(persona, text, Speaker(item.speaker), correction, adaptation)


def _not_following(item: ReviewItem, verdict: Verdict | None) -> QuerySet[Message]:
    return item.alike_messages().exclude(corrected_at_revision=verdict.revision if verdict else 0)


@transaction.atomic
def _repair(item: ReviewItem, message: Message) -> None:
    # The player first, as everywhere; then the item, so that no undo slips in meanwhile.
    players.locking().filter(pk=message.player_id).first()
    ReviewItem.objects.select_for_update(no_key=True).filter(pk=item.pk).first()
    verdict = item.verdicts.corrections().first()
    this = _not_following(item, verdict).filter(pk=message.pk)
    if not this.update(corrected_at_revision=verdict.revision if verdict else 0):
        return  # another process was first, or the message is gone
    if verdict:
        correction = keeping_crisis(verdict.to_correction(), message.is_crisis)
        affection.repair(message, reread(item, message.text, correction))
    else:
        affection.undo_repair(message)


def run_job(job: Job) -> None:
    start = job.payload["from_conversation"]
    for item in ReviewItem.objects.select_related("game").filter(pk=job.payload["item"]):
        catch_up(item, PER_JOB, start)
        if following := behind(item, start).first():
            schedule(item, following.conversation_id)
