"""A turn of conversation: the line is read, stored, weighed and answered."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from agl.core import jobs, players, usage
from agl.core.models import Feature, Game, Job, Player
from agl.text.line import Line
from companion import content
from companion.domain.affection import WORN_OUT_AFTER, Stage
from companion.domain.intents import Intent, intent_of, language_for
from companion.domain.reading import Reading, Speaker
from companion.domain.relationship import Relationship, Step, advance
from companion.domain.scene import News, Scene
from companion.domain.templates import invites_remark
from companion.domain.turns import Turn
from companion.models import Conversation, Message, SentimentLoop
from companion.reader import line_key
from companion.services import affection, awareness, characters, replies
from companion.services.review import intake

# Enough to hold her last ten replies, with room for lines that went unanswered.
RECENT_LINES = 30


@dataclass(frozen=True)
class Sent:
    player_id: str
    text: str
    speaker: Speaker = Speaker.PLAYER
    character: str = content.DEFAULT_CHARACTER
    message_id: str = ""
    wants_reply: bool = True


def posted() -> QuerySet[Message]:
    """The lines that clients sent, each with its reply."""
    lines = Message.objects.filter(source=Message.Source.CLIENT)
    return lines.select_related("game", "conversation", "reply")


def send(game: Game, sent: Sent, wait_ms: int) -> Message:
    reading = characters.read_line(game, sent.character, sent.text, sent.speaker)
    with transaction.atomic():
        player = players.lock(game, sent.player_id)
        message = _sent_before(player, sent) or _take_turn(game, player, sent, reading)
    if message.job_id and _is_undelivered(message):
        jobs.wait([message.job_id], wait_ms)
    return deliver(message)


def deliver(message: Message) -> Message:
    """Fix the reply for good, since the player is about to see it."""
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
    if not message.is_crisis:
        return None
    language = language_for(message.text, message.current_reading, message.conversation.language)
    return characters.crisis_contacts(message.game, language)


def _is_undelivered(message: Message) -> bool:
    return message.refinement == Job.Status.PENDING and message.reply.is_provisional


def _sent_before(player: Player, sent: Sent) -> Message | None:
    if not sent.message_id:
        return None
    # The exclusion repeats the index's condition, without which SQLite will not use it.
    named = posted().filter(player=player, external_id=sent.message_id).exclude(external_id="")
    return next(iter(named), None)


def _take_turn(game: Game, player: Player, sent: Sent, reading: Reading) -> Message:
    conversation, _ = Conversation.objects.get_or_create(
        player=player, character=sent.character, defaults={"game": game}
    )
    persona, line = characters.get_persona(game, sent.character), Line.of(sent.text)
    is_players = sent.speaker is Speaker.PLAYER
    intent = intent_of(line, reading, content.cues()) if is_players else Intent.CHAT
    turn = Turn(
        conversation.line_count + 1, timezone.now(), sent.speaker, sent.text, reading, intent
    )
    message = Message(
        game=game,
        player=player,
        conversation=conversation,
        position=turn.position,
        external_id=sent.message_id,
        speaker=sent.speaker,
        text=sent.text,
        line_key=line_key(sent.text),
        created_at=turn.at,
        reading=reading.to_dict(),
        intent=intent,
        is_crisis=is_players and reading.is_crisis,
    )
    earlier = _recent_turns(conversation)
    step = _weigh(message, turn, earlier)

    conversation.line_count, conversation.last_spoke_at = turn.position, turn.at
    if is_players or not earlier:
        conversation.language = language_for(sent.text, reading, conversation.language)
    scene = _set_scene(message, step, earlier, persona.topic_of(line))

    is_answered = is_players and sent.wants_reply
    if is_answered:
        lines = [message, replies.answer(message, scene, persona)]
        conversation.line_count += 1
    else:
        lines = [message]
        message.prompt = replies.prompt_for(game, scene, persona).whole
    Message.objects.bulk_create(lines)
    affection.post(conversation, message, step.changes)
    conversation.save()
    intake.after_turn(message)
    if is_answered:
        usage.count(game, Feature.COMPANION, usage.Tally(rule=1))
    return message


def _recent_turns(conversation: Conversation) -> list[Turn]:
    recent = conversation.messages.filter(position__gt=conversation.line_count - RECENT_LINES)
    return [message.to_turn() for message in recent.only(*Message.TURN_FIELDS).order_by("position")]


def _weigh(message: Message, turn: Turn, earlier: Sequence[Turn]) -> Step:
    """Work out what the line does, and note it on the message, its conversation and its loop."""
    conversation, today = message.conversation, message.game.today()
    stored_loop = conversation.loops.order_by("-pk").first()
    before = Relationship(
        conversation.level,
        conversation.gained_on(today),
        stored_loop.to_loop() if stored_loop else None,
    )
    alike = conversation.messages.filter(line_key=message.line_key, speaker=turn.speaker)
    step = advance(before, earlier, turn, times_said=alike[:WORN_OUT_AFTER].count())

    conversation.gain_date, conversation.gained = today, step.after.gained_today
    message.earned, message.level = step.turn.earned, step.after.level
    message.delta = step.after.level - before.level
    message.circumstances = asdict(step.circumstances)
    message.loop_report, message.began_loop = asdict(step.report), step.began_loop

    loop = step.after.loop
    if loop and step.began_loop:
        message.loop = conversation.loops.create(**asdict(loop))
        so_far = conversation.messages.filter(
            position__gte=loop.first_position, repair__isnull=True
        )
        so_far.update(loop=message.loop)
    elif loop and stored_loop and loop != before.loop:
        SentimentLoop.objects.filter(pk=stored_loop.pk).update(**asdict(loop))
        message.loop = stored_loop if loop.last_position == turn.position else None
    return step


def _set_scene(message: Message, step: Step, earlier: Sequence[Turn], topic: str | None) -> Scene:
    """What she has to go on. Game news that she will now remark on is noted as used."""
    conversation = message.conversation
    remarked = News(**conversation.last_remark) if conversation.last_remark else None
    mood, news = awareness.look(message.game, message.player, remarked)
    scene = Scene(
        turn=step.turn,
        earlier=tuple(earlier),
        stage=Stage.at(step.after.level),
        language=conversation.language,
        loop=step.report,
        topic=topic,
        mood=mood,
        news=news if step.turn.is_players else None,
    )
    if news and invites_remark(scene):
        conversation.last_remark = asdict(news)
    return scene
