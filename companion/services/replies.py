"""Her reply: a template at once, which the model's line replaces if it comes in time."""

from random import SystemRandom
from typing import Any, NamedTuple

from agl.core.models import Game
from companion import resources
from companion.domain import templates
from companion.domain.context import ReplyContext
from companion.domain.languages import language_for
from companion.domain.persona import Persona
from companion.domain.prompts import Prompt, build_prompt
from companion.domain.reading import Speaker
from companion.models import Message
from companion.services import characters
from companion.services.awareness import Awareness
from companion.services.review.corrections import key_of

SAFETY_EMOTION = "worried"

_random = SystemRandom()


class _Spoken(NamedTuple):
    text: str
    emotion: str
    source: Message.Source


def prompt_for(game: Game, context: ReplyContext, persona: Persona) -> Prompt:
    contacts = characters.crisis_contacts(game, context.language)
    return build_prompt(context, persona, resources.wording(), contacts)


def answer(
    message: Message, context: ReplyContext, persona: Persona, awareness: Awareness
) -> Message:
    """The unsaved local reply to an unsaved message. It is provisional if the model was asked."""
    if message.is_crisis:
        spoken = _safety_line(message)
    else:
        template = templates.choose(context, persona.templates, resources.script(), _random)
        spoken = _Spoken(template.text, template.emotion, Message.Source.TEMPLATE)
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
    spoken = _Spoken(text, emotion, Message.Source.LLM)
    if message.is_crisis:
        spoken = _safety_line(message)
    fields = _fields(message, spoken, Awareness(message.game, message.player_id))
    undelivered = Message.objects.filter(reply_to=message, is_provisional=True)
    return undelivered.update(is_provisional=False, **fields) > 0


def _fields(message: Message, spoken: _Spoken, awareness: Awareness) -> dict[str, Any]:
    game, slug = message.game, message.conversation.character
    if spoken.source is Message.Source.TEMPLATE:
        reading = characters.read_template(game, slug, spoken.text)
    else:
        reading = characters.read_line(game, slug, spoken.text, Speaker.CHARACTER)
    return spoken._asdict() | {
        "action": awareness.action_for(spoken.emotion),
        "line_key": key_of(spoken.text),
        "reading": reading.to_dict(),
    }


def _safety_line(message: Message) -> _Spoken:
    language = language_for(message.text, message.current_reading, message.conversation.language)
    contacts = characters.crisis_contacts(message.game, language)
    text = resources.safety_reply(language, contacts, _random)
    return _Spoken(text, SAFETY_EMOTION, Message.Source.SAFETY)
