"""A turn of conversation: the line moves affection, and is answered and stored."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from django.utils import timezone

from agl.core import usage
from agl.core.models import Feature, Game, Player
from agl.llm import provider
from agl.llm.submit import submit
from agl.text.line import Line
from companion import resources, tasks
from companion.domain.affection import Stage
from companion.domain.care import care_needed
from companion.domain.context import ReplyContext
from companion.domain.intents import Intent
from companion.domain.languages import language_for
from companion.domain.reading import Reading, Speaker
from companion.domain.relationship import Relationship, Step, advance
from companion.domain.turns import Turn
from companion.models import Conversation, Message, SentimentLoop
from companion.services import affection, characters, game_events, replies
from companion.services.awareness import Awareness
from companion.services.intents import find_intent, preceding_lines
from companion.services.memory import summaries
from companion.services.memory.turns import TurnMemory
from companion.services.review import intake
from companion.services.review.corrections import key_of

# Enough to hold her last ten replies, with room for lines that went unanswered.
RECENT_LINES = 30


@dataclass(frozen=True)
class IncomingMessage:
    player_id: str
    text: str
    speaker: Speaker = Speaker.PLAYER
    character: str = resources.DEFAULT_CHARACTER
    message_id: str = ""
    wants_reply: bool = True
    voice_arousal: float | None = None
    waits_for_model: bool = False
    scene: str = ""


def process_turn(
    game: Game, player: Player, sent: IncomingMessage, reading: Reading, memory: TurnMemory
) -> Message:
    """The caller holds the player's lock."""
    conversation, _ = Conversation.objects.select_related("latest_loop").get_or_create(
        player=player, character=sent.character, defaults={"game": game}
    )
    persona, line = characters.get_persona(game, sent.character), Line.of(sent.text)
    is_players = sent.speaker is Speaker.PLAYER
    earlier = Message.objects.filter(
        conversation=conversation, position__gt=conversation.line_count - RECENT_LINES
    ).turns()
    now = timezone.now()
    intent = (
        find_intent(line, reading, preceding_lines(earlier, now)) if is_players else Intent.CHAT
    )
    intent = memory.settle_intent(intent, conversation)
    turn = Turn(conversation.line_count + 1, now, sent.speaker, sent.text, reading, intent)
    message = Message(
        game=game,
        player=player,
        conversation=conversation,
        position=turn.position,
        external_id=sent.message_id,
        speaker=sent.speaker,
        text=sent.text,
        line_key=key_of(sent.text),
        created_at=turn.at,
        opens_chat=_is_first_posted(conversation, earlier),
        reading=reading.to_dict(),
        intent=intent,
        is_crisis=is_players and reading.is_crisis,
        memory=Message.MemoryState.READ,
    )
    step = _apply_rules(message, turn, earlier)

    if is_players or not earlier:
        conversation.language = language_for(sent.text, reading, conversation.language)
    awareness = Awareness(game, player.pk)
    context = ReplyContext(
        turn=step.turn,
        earlier=tuple(earlier),
        stage=Stage.at(step.after.level),
        language=conversation.language,
        loop=step.report,
        topic=persona.topic_of(line),
        mood=awareness.mood,
        scene=sent.scene,
        event=game_events.recent(conversation),
    )
    context = awareness.with_news(context, player, conversation)
    is_answered = is_players and sent.wants_reply
    needs_prompt = not is_answered or provider.is_configured()
    context = memory.inform(context, conversation, for_prompt=needs_prompt)

    lines = [message]
    if is_answered:
        care = care_needed(context)
        if not (care and care.gives_contacts):
            unanswered = tasks.UnansweredTurn(player.pk, context, persona, sent.waits_for_model)
            ticket = submit(tasks.REPLY, game, unanswered)
            message.job, message.fallback_reason = ticket.job, ticket.refusal or ""
            message.refinement = ticket.job.status if ticket.job else ""
        lines.append(replies.answer(message, context, persona, awareness))
    else:
        message.prompt = replies.prompt_for(game, context, persona).whole
    Message.objects.bulk_create(lines)
    memory.keep(message, context)
    affection.post(conversation, step.changes, message)
    conversation.line_count, conversation.last_spoke_at = lines[-1].position, turn.at
    conversation.save()
    if message.job and summaries.is_due(conversation):
        tasks.summarise(game, conversation)
    intake.after_turn(message)
    if len(lines) > 1:
        usage.count(game, Feature.COMPANION, usage.Tally(rule=1))
    return message


def _is_first_posted(conversation: Conversation, earlier: Sequence[Turn]) -> bool:
    if not conversation.reaction_state or any(turn.is_players for turn in earlier):
        return False
    return not conversation.messages.filter(source=Message.Source.CLIENT).exists()


def _apply_rules(message: Message, turn: Turn, earlier: Sequence[Turn]) -> Step:
    """Work out what the line does, and note it on the message, its conversation and its loop."""
    conversation, today = message.conversation, message.game.today()
    stored_loop = conversation.latest_loop
    before = Relationship(
        conversation.level,
        conversation.gained_on(today),
        stored_loop.to_loop() if stored_loop else None,
    )
    step = advance(before, earlier, turn)
    if step.after.level > before.level:  # repeats reduce only gains, so most lines need no count
        step = advance(before, earlier, turn, message.times_said_before())

    conversation.gain_date, conversation.gained = today, step.after.gained_today
    message.earned, message.level = step.turn.earned, step.after.level
    message.delta = step.after.level - before.level
    message.circumstances = asdict(step.circumstances)
    message.loop_report, message.began_loop = asdict(step.report), step.began_loop

    loop = step.after.loop
    if loop and step.began_loop:
        message.loop = conversation.latest_loop = conversation.loops.create(**asdict(loop))
        so_far = conversation.messages.filter(
            position__gte=loop.first_position, repair__isnull=True
        )
        so_far.update(loop=message.loop)
    elif loop and stored_loop and loop != before.loop:
        SentimentLoop.objects.filter(pk=stored_loop.pk).update(**asdict(loop))
        message.loop = stored_loop if loop.last_position == turn.position else None
    return step
