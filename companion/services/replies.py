"""Her reply: a template at once, which the model's line replaces if it comes in time."""

from random import SystemRandom
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, Field, StringConstraints

from agl.core import players, usage
from agl.core.models import Feature, Game, Job
from agl.llm import provider
from agl.llm.asking import Ask, ask
from agl.llm.purposes import Fallback, InvalidReply, Purpose, fallback_of, reply_of
from agl.llm.questions import Question, Turn
from companion import resources
from companion.domain import templates
from companion.domain.context import ReplyContext
from companion.domain.labels import AnyCase, Labels
from companion.domain.languages import language_for
from companion.domain.persona import Persona
from companion.domain.prompts import Prompt, build_prompt
from companion.domain.reading import Speaker
from companion.models import Message
from companion.services import affection, characters
from companion.services.awareness import EMOTIONS, Awareness
from companion.services.review import intake
from companion.services.review.corrections import key_of

MAX_TOKENS = 400
MAX_REPLY_LENGTH = 600
SAFETY_EMOTION = "worried"

_random = SystemRandom()


class ModelReply(BaseModel):
    reply: Annotated[
        str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_REPLY_LENGTH)
    ]
    emotion: Annotated[str, AnyCase] = Field(json_schema_extra={"enum": list(EMOTIONS)})
    labels: Labels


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
    """An unsaved reply to an unsaved message, with the model asked for a better one."""
    if message.is_crisis:
        spoken = _safety_line(message)
    else:
        template = templates.choose(context, persona.templates, resources.script(), _random)
        spoken = _Spoken(template.text, template.emotion, Message.Source.TEMPLATE)
        _ask_model(message, context, persona)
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


def _ask_model(message: Message, context: ReplyContext, persona: Persona) -> None:
    if not provider.is_configured():  # `ask` would say the same, after the prompt was built
        message.fallback_reason = Fallback.NO_API_KEY
        return
    prompt = prompt_for(message.game, context, persona)
    question = Question(
        system=f"{prompt.instructions}\n\n{resources.wording()['frame']['labels'].strip()}",
        messages=[Turn(role="user", content=prompt.conversation)],
        reply_schema=_REPLY_SCHEMA,
        max_tokens=MAX_TOKENS,
    )
    ticket = ask(REPLY, message.game, Ask(question, "reply", message.player_id))
    message.job, message.fallback_reason = ticket.job, ticket.refusal or ""
    message.refinement = Job.Status.PENDING.value if ticket.job else ""


def _read(document: Any, job: Job) -> dict[str, Any]:
    written = ModelReply.model_validate(document)
    if written.emotion not in EMOTIONS:
        raise InvalidReply("the emotion is not one of those offered")
    return written.model_dump(mode="json")


def _finish(job: Job) -> None:
    # The player first, as everywhere: the other order could deadlock with their next message.
    players.locking().filter(pk=job.player_id or 0).first()
    message = Message.objects.select_related("game", "conversation").filter(job=job).first()
    if message is None:  # pruned while it waited
        return
    message.refinement, message.fallback_reason = job.status, fallback_of(job) or ""
    if job.is_done and characters.find_persona(message.game, message.conversation.character):
        _use(message, ModelReply.model_validate(reply_of(job)))
    else:
        Message.objects.filter(reply_to=message).update(is_provisional=False)
    message.save(
        update_fields=["refinement", "fallback_reason", "model_labels", "is_crisis", "late_reply"]
    )
    if message.is_crisis:
        affection.refund_crisis(message)
    intake.after_labels(message)
    if job.is_done:
        usage.count(message.game, Feature.COMPANION, usage.Tally(rule=-1, ml=1), on=message.day)


def _use(message: Message, written: ModelReply) -> None:
    message.model_labels = written.labels.model_dump(mode="json")
    message.is_crisis = written.labels.is_crisis
    if message.is_crisis:
        spoken = _safety_line(message)
    else:
        spoken = _Spoken(written.reply, written.emotion, Message.Source.LLM)
    fields = _fields(message, spoken, Awareness(message.game, message.player_id))
    undelivered = Message.objects.filter(reply_to=message, is_provisional=True)
    if not undelivered.update(is_provisional=False, **fields):
        message.late_reply = written.reply


_REPLY_SCHEMA = ModelReply.model_json_schema()
REPLY = Purpose("companion.reply", Feature.COMPANION, read=_read, on_end=_finish)
