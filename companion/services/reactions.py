"""A character's part in a game event: it may move her affection, and she may say a line."""

from dataclasses import asdict
from random import SystemRandom

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from agl.core import usage
from agl.core.models import Feature, Game
from agl.llm.submit import submit
from companion import resources, tasks
from companion.domain.context import News, NewsKind
from companion.domain.event_rules import SESSION_END, SESSION_START, GameEvent, ReactionRule
from companion.domain.persona import Persona
from companion.domain.reactions import BIG, Focus, LineChooser, ReactionState, fill, greeting_rules
from companion.domain.reading import Reading, Speaker
from companion.domain.templates import NO_REPEAT_WITHIN
from companion.domain.turns import SESSION_GAP
from companion.models import Conversation, Message, Reaction
from companion.services import adjustments, characters, game_events
from companion.services.awareness import Awareness
from companion.services.memory.keeping import remember_moment
from companion.services.review.corrections import key_of
from companion.services.turns import RECENT_LINES
from emotion.models import Event
from emotion.services.submissions import Submission

_random = SystemRandom()


def stored() -> QuerySet[Reaction]:
    return Reaction.objects.select_related("message")


@transaction.atomic
def react(
    game: Game, sent: Submission, character: str, language: str | None
) -> tuple[Event, Reaction]:
    """Store the event, and react to it once for each character."""
    persona = characters.get_persona(game, character)
    row = game_events.record(game, sent)  # which locks the player
    assert row.player_id
    conversation, _ = Conversation.objects.get_or_create(
        player_id=row.player_id, character=character, defaults={"game": game}
    )
    conversation.game = game
    may_move_affection = game.tokens_move_affection or not sent.is_from_token
    same = stored().filter(conversation=conversation, event=row.pk) if sent.is_repeat else []
    earlier = next(iter(same), None)
    if earlier and (earlier.delta is not None or not may_move_affection):
        return row, earlier

    event = game_events.read(row, conversation, persona.event_rules.fields)
    reaction = earlier or Reaction(game=game, conversation=conversation, event=row.pk)
    if may_move_affection:  # also when a server passes on what a token sent first
        reaction.delta = adjustments.apply_event(conversation, persona.event_rules, event)
    reaction.level = conversation.level
    if not earlier:
        conversation.language = language or conversation.language
        _respond(reaction, event, persona)
    reaction.save()
    conversation.save(
        update_fields=["level", "language", "line_count", "last_remark", "reaction_state"]
    )
    return row, reaction


def rules_for(chooser: LineChooser, persona: Persona, has_met: bool) -> list[ReactionRule]:
    """Those that have a line for the event. A session start also has her greeting and hellos."""
    rules = chooser.rules_with_lines(persona.event_rules.reactions_to(chooser.event))
    if not chooser.event.is_a(SESSION_START):
        return rules
    by_type = [rule for rule in rules if rule.on]
    opening = "" if has_met or any(rule.when for rule in by_type) else persona.greeting
    banks = () if by_type else (persona.templates, resources.script().plain)
    greetings = greeting_rules(opening, banks, chooser.language)
    return [*greetings, *rules] if by_type else greetings


def _respond(reaction: Reaction, event: GameEvent, persona: Persona) -> None:
    conversation = reaction.conversation
    state = ReactionState.from_dict(conversation.reaction_state)
    chooser = LineChooser(event, state, conversation.stage, conversation.language)
    rules = rules_for(chooser, persona, has_met=conversation.line_count > 0)
    reaction.description, reaction.emotion = event.description, event.emotion
    if rules:
        rule = rules[0]
        reaction.priority, reaction.emotion = rule.priority, rule.emotion or event.emotion
        reaction.recaps = {code: fill(text, event.slots) for code, text in rule.recap.items()}
        said = _her_last_lines(conversation) if state.allows(rule, event.at) else None
        if said is not None and (line := chooser.choose(rules, said, _random)):
            state = state.having_said(line, rule, event.at)
            _say(reaction, line.text)
            language = conversation.language
            plain = f"{resources.plain_recap(language)} {line.text}"
            reaction.recaps[language] = reaction.recaps.get(language) or plain
            if moment := rule.moment and fill(rule.moment, event.slots):
                remember_moment(conversation, moment)
            if rule.priority >= BIG and not (event.is_a(SESSION_START) or event.is_a(SESSION_END)):
                _ask_model(reaction, persona)
    focus = Focus(str(reaction.event), event.at, timezone.now().timestamp(), reaction.priority)
    state = state.having_seen(focus, did_speak=reaction.message is not None)
    conversation.reaction_state = state.to_dict()


def _her_last_lines(conversation: Conversation) -> list[str] | None:
    """Those said in chat, or None if she must keep quiet as the player has just been in crisis."""
    recent = conversation.messages.filter(position__gt=conversation.line_count - RECENT_LINES)
    rows = list(
        recent.order_by("position").values_list("text", "reply_to", "is_crisis", "created_at")
    )
    if any(is_crisis and timezone.now() - at < SESSION_GAP for *_, is_crisis, at in rows):
        return None
    return [text for text, reply_to, *_ in rows if reply_to][-NO_REPEAT_WITHIN:]


def _say(reaction: Reaction, text: str) -> None:
    conversation = reaction.conversation
    conversation.line_count += 1
    # So that she does not bring the same event up again at the next small talk.
    conversation.last_remark = asdict(News(NewsKind.TRIUMPH, event_id=str(reaction.event)))
    reaction.message = Message.objects.create(
        game=reaction.game,
        player_id=conversation.player_id,
        conversation=conversation,
        position=conversation.line_count,
        speaker=Speaker.CHARACTER,
        source=Message.Source.TEMPLATE,
        text=text,
        line_key=key_of(text),
        # Left neutral: a groan at a death or a goodbye at the end is no sign of a loop.
        reading=Reading(conversation.language).to_dict(),
        level=conversation.level,
        emotion=reaction.emotion,
        action=Awareness(reaction.game, conversation.player_id).action_for(reaction.emotion),
    )


def _ask_model(reaction: Reaction, persona: Persona) -> None:
    game = reaction.game
    if game.model_writes_reactions:
        ticket = submit(tasks.REACTION, game, tasks.BigMoment(reaction, persona))
        reaction.job, reaction.fallback_reason = ticket.job, ticket.refusal or ""
        reaction.refinement = ticket.job.status if ticket.job else ""
        usage.count(game, Feature.COMPANION, usage.Tally(rule=1))
