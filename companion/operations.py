"""What a running game asks of the companion, for the routes and the socket alike."""

from functools import partial

from agl.core.api.errors import invalid
from agl.core.api.operations import Operation, PendingJob, Result
from agl.core.keys import Caller
from agl.core.models import Job
from companion.domain.reading import Speaker
from companion.models import Message
from companion.schemas import MessageAnswer, MessageRequest
from companion.services import messages
from companion.services.turns import IncomingMessage


def send_message(caller: Caller, body: MessageRequest) -> Result:
    player_id = caller.player_or_own(body.player_id)
    if player_id is None:
        raise invalid("player_id", "This field is required.", "required")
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
