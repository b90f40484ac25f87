"""The companion's model tasks, jobs and periodic tasks."""

from dataclasses import replace
from datetime import timedelta
from typing import Annotated, Any, NamedTuple

from celery import shared_task
from django.utils import timezone
from pydantic import BaseModel, Field, StringConstraints

from agl.core import jobs, players
from agl.core.background import every
from agl.core.models import Feature, Game, Job
from agl.llm.lifecycle import register
from agl.llm.model_tasks import Fallback, InvalidReply, ModelRequest, ModelTask, Replacement
from agl.llm.questions import ChatMessage, Question, data_turn
from agl.llm.submit import submit
from companion import resources
from companion.domain.care import Care, care_needed, fitting_emotion
from companion.domain.context import ReplyContext
from companion.domain.labels import AnyCase, Labels
from companion.domain.memory.briefing import SUMMARY_SIZE
from companion.domain.memory.model_facts import ModelFact
from companion.domain.persona import Persona
from companion.models import Conversation, Message, Reaction
from companion.services import characters, crises, drafting, late_reactions, replies
from companion.services.awareness import EMOTIONS
from companion.services.memory import summaries
from companion.services.memory.keeping import keep_model_facts
from companion.services.review import intake, repairs, retraining

MAX_TOKENS = 500
MAX_REACTION_TOKENS = 150
REACTION_STALE_AFTER = timedelta(seconds=30)
MAX_REPLY_LENGTH = 600
MAX_REACTION_LENGTH = 200
MAX_FACTS = 4
#: A job that had no queue is always run, so that a short wait still gets its labels.
PROMPT_START = timedelta(seconds=2)


class ModelLine(BaseModel):
    reply: Annotated[
        str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_REPLY_LENGTH)
    ]
    emotion: Annotated[str, AnyCase] = Field(json_schema_extra={"enum": list(EMOTIONS)})

    def check(self) -> None:
        if "{" in self.reply:  # a small model may echo the schema, or a card's macros
            raise InvalidReply("the line holds JSON or a placeholder")
        if self.emotion not in EMOTIONS:
            raise InvalidReply("the emotion is not one of those offered")


class ModelReply(ModelLine):
    labels: Labels
    facts: list[ModelFact] = Field([], json_schema_extra={"maxItems": MAX_FACTS})


REPLY_SCHEMA = ModelReply.model_json_schema()


class UnansweredTurn(NamedTuple):
    player_pk: int | None
    context: ReplyContext
    persona: Persona
    is_awaited: bool = False


class WriteReply(ModelTask[UnansweredTurn]):
    name = "companion.reply"
    feature = Feature.COMPANION

    def build(self, game: Game, turn: UnansweredTurn) -> ModelRequest:
        prompt = replies.prompt_for(game, turn.context, turn.persona)
        question = Question(
            cached_prefix=f"{prompt.character}\n\n{resources.wording()['frame']['labels'].strip()}",
            system=prompt.instructions,
            messages=[ChatMessage(role="user", content=prompt.conversation)],
            reply_schema=REPLY_SCHEMA,
            max_tokens=MAX_TOKENS,
        )
        context = {"is_awaited": turn.is_awaited, "care": care_needed(turn.context)}
        return ModelRequest(question, "reply", turn.player_pk, context)

    def is_wanted(self, job: Job) -> bool:
        """A request that never waited asked for the labels alone, and can still poll for them."""
        is_prompt = timezone.now() - job.created_at < PROMPT_START
        if is_prompt or not job.payload["context"].get("is_awaited"):
            return True
        return Message.objects.filter(reply_to__job=job, is_provisional=True).exists()

    def check(self, job: Job, document: Any) -> dict[str, Any]:
        written = ModelReply.model_validate(document)
        written.check()
        if care := job.payload.get("context", {}).get("care"):
            written.emotion = fitting_emotion(written.emotion, Care(care))
        return written.model_dump(mode="json")

    def apply(self, job: Job, reply: Any) -> list[Replacement]:
        message = _lock_message(job)
        if message is None:
            return []
        if characters.find_persona(message.game, message.conversation.character):
            written = ModelReply.model_validate(reply)
            message.model_labels = written.labels.model_dump(mode="json")
            message.is_crisis |= written.labels.is_crisis  # staff may have marked it meanwhile
            if not replies.replace_template(message, written.reply, written.emotion):
                message.late_reply = written.reply
            keep_model_facts(message, written.facts)
        _finish(message, job)
        return [Replacement(message.created_at)]

    def fail(self, job: Job, reason: Fallback) -> None:
        if message := _lock_message(job):
            message.fallback_reason = reason
            _finish(message, job)


class TryReply(WriteReply):
    """For the editor's chat, which reads the reply from the job."""

    name = "companion.trial"

    def build(self, game: Game, turn: UnansweredTurn) -> ModelRequest:
        return replace(super().build(game, turn), subject="editor's chat")

    def apply(self, job: Job, reply: Any) -> list[Replacement]:
        return []

    def fail(self, job: Job, reason: Fallback) -> None:
        pass


class BigMoment(NamedTuple):
    reaction: Reaction
    persona: Persona


class ModelReaction(ModelLine):
    reply: str = Field(json_schema_extra={"maxLength": MAX_REACTION_LENGTH})


class WriteReaction(ModelTask[BigMoment]):
    name = "companion.reaction"
    feature = Feature.COMPANION

    def build(self, game: Game, moment: BigMoment) -> ModelRequest:
        prompt = late_reactions.prompt_for(*moment)
        question = Question(
            cached_prefix=prompt.character,
            system=prompt.instructions,
            messages=[ChatMessage(role="user", content=prompt.conversation)],
            reply_schema=ModelReaction.model_json_schema(),
            max_tokens=MAX_REACTION_TOKENS,
        )
        return ModelRequest(question, "reaction", moment.reaction.conversation.player_id)

    def is_wanted(self, job: Job) -> bool:
        return timezone.now() - job.created_at < REACTION_STALE_AFTER

    def check(self, job: Job, document: Any) -> dict[str, Any]:
        written = ModelLine.model_validate(document)
        written.check()
        return written.model_dump()

    def apply(self, job: Job, reply: Any) -> list[Replacement]:
        reaction = late_reactions.replace_line(job, reply["reply"], reply["emotion"])
        return [Replacement(reaction.created_at)] if reaction else []

    def fail(self, job: Job, reason: Fallback) -> None:
        Reaction.objects.filter(job=job).update(refinement=job.status, fallback_reason=reason)


class ModelSummary(BaseModel):
    summary: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)] = Field(
        json_schema_extra={"maxLength": SUMMARY_SIZE}
    )


class WriteSummary(ModelTask[Conversation]):
    name = "companion.summary"
    feature = Feature.COMPANION

    def build(self, game: Game, conversation: Conversation) -> ModelRequest:
        question = Question(
            system=resources.wording()["frame"]["summary"].strip(),
            messages=[data_turn(summaries.material(conversation))],
            reply_schema=ModelSummary.model_json_schema(),
            max_tokens=MAX_TOKENS,
        )
        context = {"after": summaries.first_position(conversation)}
        return ModelRequest(question, "summary", conversation.player_id, context)

    def check(self, job: Job, document: Any) -> str:
        return ModelSummary.model_validate(document).summary[:SUMMARY_SIZE]

    def apply(self, job: Job, reply: Any) -> list[Replacement]:
        players.locking().filter(pk=job.player_id or 0).first()
        # There is none if something that the job read has since been forgotten.
        for conversation in Conversation.objects.filter(summary_job=job):
            summaries.store(conversation, reply, job.payload["context"]["after"])
        return []

    def fail(self, job: Job, reason: Fallback) -> None:
        """The last summary stands, and recall still finds the lines that this one would cover."""


REPLY = register(WriteReply())
TRIAL = register(TryReply())
register(drafting.DRAFT)
REACTION = register(WriteReaction())
SUMMARY = register(WriteSummary())
jobs.kinds[repairs.JOB_KIND] = jobs.Kind(repairs.run_job)
jobs.kinds[retraining.JOB_KIND] = jobs.Kind(retraining.run_job, retraining.end_job)


def summarise(game: Game, conversation: Conversation) -> None:
    if job := submit(SUMMARY, game, conversation).job:
        summaries.begin(conversation, job)


@every(seconds=10)
@shared_task
def mail_crises() -> None:
    crises.send_due_mail()


def _lock_message(job: Job) -> Message | None:
    """None if it was pruned while it waited."""
    # The player first, as everywhere: the other order could deadlock with their next message.
    players.locking().filter(pk=job.player_id or 0).first()
    return Message.objects.select_related("game", "conversation").filter(job=job).first()


def _finish(message: Message, job: Job) -> None:
    Message.objects.filter(reply_to=message).update(is_provisional=False)
    message.refinement = job.status
    message.save(
        update_fields=["refinement", "fallback_reason", "model_labels", "is_crisis", "late_reply"]
    )
    if message.is_crisis:
        crises.flagged(message)
    intake.after_labels(message)
