"""What a client does with a message: send it, fetch it and report it."""

from datetime import datetime
from uuid import UUID

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from agl.core import players
from agl.core.models import Game, Job, Player
from agl.llm import provider
from companion.models import Conversation, Message
from companion.services import awareness, characters, lore, turns
from companion.services.memory.turns import TurnMemory
from companion.services.review import intake
from companion.services.turns import IncomingMessage


def posted() -> QuerySet[Message]:
    """The lines that clients sent, each with its reply."""
    lines = Message.objects.filter(source=Message.Source.CLIENT)
    return lines.select_related("game", "conversation", "reply")


def history(conversation: Conversation) -> QuerySet[Message]:
    """Every line that the player has sent or been given, with the id of any event behind it."""
    return conversation.messages.filter(is_provisional=False).annotate(event=F("reaction__event"))


def send(game: Game, sent: IncomingMessage) -> tuple[Message, UUID | None]:
    """Commit a turn. Also returns the id of the job that may yet replace its template reply."""
    reading = characters.read_line(game, sent.character, sent.text, sent.speaker)
    reading = awareness.with_voice(reading, sent.voice_arousal)
    memory = TurnMemory(game, sent.player_id, sent.character, sent.speaker, sent.text)
    if provider.is_configured() or not sent.wants_reply:
        lore.prepare(characters.get_persona(game, sent.character).lore)
    with transaction.atomic():
        player = players.lock(game, sent.player_id)
        message = _sent_before(player, sent)
        message = message or turns.process_turn(game, player, sent, reading, memory)
    return message, message.job_id if _is_undelivered(message) else None


def deliver(message: Message) -> Message:
    """The message as it stands now. Its reply is final from here on, as the player will see it."""
    if not _is_undelivered(message):
        return message
    # The model's line goes in by the same condition, so whichever comes first stands.
    Message.objects.filter(reply_to=message, is_provisional=True).update(is_provisional=False)
    return posted().filter(pk=message.pk).first() or message  # unless erased meanwhile


@transaction.atomic
def report(message: Message, comment: str) -> datetime:
    players.locking().filter(pk=message.player_id).first()
    message.reported_at = message.reported_at or timezone.now()
    message.report_comment = comment or message.report_comment
    stored = Message.objects.filter(pk=message.pk)
    if stored.update(reported_at=message.reported_at, report_comment=message.report_comment):
        intake.after_report(message)
    return message.reported_at


def crisis_contacts_for(message: Message) -> str | None:
    return characters.crisis_contacts(message.game, message.language) if message.is_crisis else None


def _is_undelivered(message: Message) -> bool:
    return message.refinement == Job.Status.PENDING and message.reply.is_provisional


def _sent_before(player: Player, sent: IncomingMessage) -> Message | None:
    if not sent.message_id:
        return None
    # The exclusion repeats the index's condition, without which SQLite will not use it.
    named = posted().filter(player=player, external_id=sent.message_id).exclude(external_id="")
    return next(iter(named), None)
