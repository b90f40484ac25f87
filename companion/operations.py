"""What a running game asks of the companion, for the routes and the socket alike."""

from functools import partial

from agl.core.api.errors import invalid
from agl.core.api.operations import Operation, PendingJob, Result
from agl.core.keys import Caller
from agl.core.models import Job
from companion.domain.reading import Speaker
from companion.models import Message, Reaction
from companion.schemas import (
    CompanionEventAnswer,
    CompanionEventRequest,
    MessageAnswer,
    MessageRequest,
)
from companion.services import messages, reactions
from companion.services.turns import IncomingMessage
from emotion import operations as emotion
from emotion.models import Event
from emotion.services.answers import answer_of
from emotion.services.rulebooks import rulebook_of


def send_message(caller: Caller, body: MessageRequest) -> Result:
    player_id = _required_player(caller, body.player_id)
    if body.speaker is Speaker.CHARACTER:
        caller.require_server("speak as a character")
    sent = IncomingMessage(
        player_id,
        body.text,
        body.speaker,
        body.character,
        body.message_id or "",
        body.reply,
        body.voice_arousal,
        waits_for_model=body.wait_ms > 0,
        scene=(body.scene or "").strip(),
    )
    message, job_id = messages.send(caller.game, sent)
    if job_id and body.wait_ms:
        # No body yet, since giving one would make the template reply final.
        return Result(None, PendingJob(job_id, partial(_poll, message), body.wait_ms))
    return deliver(message)


MESSAGE = Operation("companion.message", MessageRequest, send_message)


def deliver(message: Message) -> Result:
    message = messages.deliver(message)
    answer = MessageAnswer.of(message, messages.crisis_contacts_for(message))
    if message.job_id and message.refinement == Job.Status.PENDING:
        return Result(answer, PendingJob(message.job_id, partial(_poll, message)))
    return Result(answer)


def _poll(message: Message) -> Result:
    return deliver(messages.posted().filter(pk=message.pk).first() or message)  # or it was erased


def send_event(caller: Caller, body: CompanionEventRequest) -> Result:
    _required_player(caller, body.player_id)
    sent = emotion.accept(caller, body, rulebook_of(caller.game))
    event, reaction = reactions.react(caller.game, sent, body.character, body.language)
    return event_result(event, reaction, body.wait_ms or 0)


EVENT = Operation("companion.event", CompanionEventRequest, send_event)


def event_result(event: Event, reaction: Reaction, wait_ms: int = 0) -> Result:
    """If the model is asked about both, her line is the one that is waited for."""
    answer = CompanionEventAnswer.of(answer_of(vars(event)), reaction)
    for row in (reaction, event):
        if row.job_id and row.refinement == Job.Status.PENDING:
            poll = partial(_poll_event, event, reaction, answer)
            return Result(answer, PendingJob(row.job_id, poll, wait_ms))
    return Result(answer)


def _poll_event(event: Event, reaction: Reaction, if_erased: CompanionEventAnswer) -> Result:
    event_now = Event.objects.filter(pk=event.pk).first()
    reaction_now = reactions.stored().filter(pk=reaction.pk).first()
    return (
        event_result(event_now, reaction_now) if event_now and reaction_now else Result(if_erased)
    )


def _required_player(caller: Caller, requested: str | None) -> str:
    player_id = caller.player_or_own(requested)
    if player_id is None:
        raise invalid("player_id", "This field is required.", "required")
    return player_id
