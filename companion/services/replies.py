"""Her reply: a template at once, which the model's line replaces if it comes in time."""

from functools import partial
from random import SystemRandom
from typing import Any, NamedTuple

from agl.core.models import Game
from agl.text.encoder import get_encoder
from companion import resources
from companion.domain import templates
from companion.domain.care import Care, care_needed, choose_line
from companion.domain.context import RecentEvent, ReplyContext
from companion.domain.intents import Intent
from companion.domain.persona import Persona
from companion.domain.prompts import Prompt, build_prompt
from companion.domain.reading import Speaker
from companion.models import Message
from companion.services import characters
from companion.services.awareness import Awareness
from companion.services.lore import lore_for
from companion.services.review.corrections import key_of

HELLOS = {Intent.GREETING, Intent.HOMECOMING, Intent.ATTENTION, Intent.INTRODUCTION}
SHARED_WORD = 0.15  # what one is worth, beside the cosine of two lines
RECAP_AGAIN_AFTER = 6  # lines

_random = SystemRandom()


class Spoken(NamedTuple):
    text: str
    emotion: str
    source: Message.Source
    #: Whose lines it is from, for a template.
    occasion: str = ""


def prompt_for(game: Game, context: ReplyContext, persona: Persona) -> Prompt:
    contacts = characters.crisis_contacts(game, context.player_language)
    lore = lore_for(context, persona.lore)
    return build_prompt(context, persona, resources.wording(), contacts, lore)


def local_reply(game: Game, context: ReplyContext, persona: Persona) -> Spoken:
    if care := care_needed(context):
        return _care_line(game, care, context, persona)
    if context.event and context.turn.intent is Intent.THAT_EVENT:
        return _recap(context.event, context)
    if persona.greeting and not context.earlier and context.turn.intent in HELLOS:
        return Spoken(persona.greeting, "neutral", Message.Source.TEMPLATE)
    closeness = partial(_closeness, context.turn.text)
    template = templates.choose(context, persona.templates, resources.script(), _random, closeness)
    return Spoken(template.text, template.emotion, Message.Source.TEMPLATE, template.occasion)


def answer(
    message: Message, context: ReplyContext, persona: Persona, awareness: Awareness
) -> Message:
    """The unsaved local reply to an unsaved message. It is provisional if the model was asked."""
    spoken = local_reply(message.game, context, persona)
    return Message(
        game=message.game,
        player=message.player,
        conversation=message.conversation,
        position=message.position + 1,
        speaker=Speaker.CHARACTER,
        created_at=message.created_at,
        level=message.level,
        loop=message.loop if context.loop.loop_detected else None,
        reply_to=message,
        is_provisional=message.job is not None,
        **_fields(message, spoken, awareness),
    )


def replace_template(message: Message, text: str, emotion: str) -> bool:
    """Put the model's line in place of the template. False if that has been delivered."""
    spoken = Spoken(text, emotion, Message.Source.LLM)
    if message.is_crisis:
        spoken = _safety_line(message.game, Care.CRISIS, message.language)
    fields = _fields(message, spoken, Awareness(message.game, message.player_id))
    undelivered = Message.objects.filter(reply_to=message, is_provisional=True)
    return undelivered.update(is_provisional=False, **fields) > 0


def _fields(message: Message, spoken: Spoken, awareness: Awareness) -> dict[str, Any]:
    game, slug = message.game, message.conversation.character
    if spoken.source is Message.Source.TEMPLATE:
        reading = characters.read_template(game, slug, spoken.text)
    else:
        reading = characters.read_line(game, slug, spoken.text, Speaker.CHARACTER)
    return {
        "text": spoken.text,
        "emotion": spoken.emotion,
        "source": spoken.source,
        "action": awareness.action_for(spoken.emotion),
        "line_key": key_of(spoken.text),
        "reading": reading.to_dict(),
    }


def _closeness(asked: str, answer: str) -> float:
    words = resources.memory_parser().content_words
    shared = SHARED_WORD * len(words(asked) & words(answer))
    if encoder := get_encoder():
        question, reply = encoder.embed([asked, answer])
        return shared + float(question @ reply)
    return shared


def _recap(event: RecentEvent, context: ReplyContext) -> Spoken:
    was_given = any(turn.text == event.recap for turn in context.earlier[-RECAP_AGAIN_AFTER:])
    text = resources.plain_recap(context.language) if was_given else event.recap
    return Spoken(text, event.emotion, Message.Source.TEMPLATE)


def _care_line(game: Game, care: Care, context: ReplyContext, persona: Persona) -> Spoken:
    if care.gives_contacts:
        return _safety_line(game, care, context.player_language)
    text = choose_line(care, context, persona.templates, resources.care_book(), _random)
    return Spoken(text, care.emotion, Message.Source.TEMPLATE, care)


def _safety_line(game: Game, care: Care, language: str) -> Spoken:
    line = _random.choice(resources.care_book().lines_for(care, language))
    contacts = characters.crisis_contacts(game, language)
    return Spoken(f"{line}\n{contacts}", care.emotion, Message.Source.SAFETY)
