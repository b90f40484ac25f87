"""The API's requests and responses. Field names are public."""

import re
from datetime import datetime
from typing import Annotated, Literal, Self
from uuid import UUID

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    SkipValidation,
    StringConstraints,
)

from agl.core.api.paging import PageQuery
from agl.core.api.schemas import (
    ExternalId,
    Lowercase,
    Refinement,
    RequestSchema,
    VoiceArousal,
    WaitMs,
    refinement_of,
)
from companion.domain.affection import HIGHEST, LOWEST, Reason, Stage, clamp
from companion.domain.labels import Labels
from companion.domain.languages import LANGUAGES
from companion.domain.loops import LoopReport
from companion.domain.persona import MAX_LINE_LENGTH
from companion.domain.reading import Reading, Speaker
from companion.models import AffectionEntry, Memory, Message, Reaction
from companion.resources import DEFAULT_CHARACTER
from emotion.schemas import EventRequest
from emotion.services.answers import Answer

DEFAULT_WAIT_MS = 8000
MAX_SCENE_LENGTH = 1000
# Zero-width and filler characters, which `str.strip` leaves.
INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200c\u200d\u2060\ufeff\u3164"))


def _not_blank(text: object) -> object:
    if isinstance(text, str) and not text.translate(INVISIBLE).strip():
        raise ValueError(f"The text is empty or blank: send 1 to {MAX_LINE_LENGTH:,} characters")
    return text


Text = Annotated[str, Field(min_length=1, max_length=MAX_LINE_LENGTH), BeforeValidator(_not_blank)]
CharacterSlug = Annotated[str, Field(max_length=50), Lowercase]


class LineRequest(RequestSchema):
    checks_empty = ("text",)

    text: Text
    speaker: Annotated[Speaker, Lowercase] = Speaker.PLAYER
    character: CharacterSlug = DEFAULT_CHARACTER


class MessageRequest(LineRequest):
    player_id: ExternalId | None = Field(None, description="Required, but for a player token.")
    message_id: ExternalId | None = Field(None, description="Makes it safe to send again.")
    scene: str | None = Field(
        None, max_length=MAX_SCENE_LENGTH, description="Where they are, and what is going on."
    )
    reply: bool = Field(True, description="False returns a prompt for your own model instead.")
    voice_arousal: VoiceArousal | None = None
    wait_ms: WaitMs = DEFAULT_WAIT_MS


class MisreadingReport(RequestSchema):
    comment: str = Field("", max_length=MAX_LINE_LENGTH)


class CharacterQuery(RequestSchema):
    character: CharacterSlug = DEFAULT_CHARACTER


class ConversationQuery(PageQuery, CharacterQuery):
    pass


class AffectionRequest(RequestSchema):
    delta: int | None = Field(None, ge=-HIGHEST, le=HIGHEST, description="Or else `level`.")
    level: int | None = Field(None, ge=LOWEST, le=HIGHEST)
    reason: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
    reference: ExternalId = Field(description="A repeat returns the first answer.")
    character: CharacterSlug | None = Field(None, description="Else the query's, or else Mari.")


class CompanionEventRequest(EventRequest):
    character: CharacterSlug = DEFAULT_CHARACTER
    locale: Annotated[str, Field(max_length=35), Lowercase] | None = Field(
        None, description="Such as en or ja-JP. Else she keeps the conversation's language."
    )

    @property
    def language(self) -> str | None:
        code = re.split("[-_]", self.locale or "")[0]
        return code if code in LANGUAGES else None


class MemoryQuery(ConversationQuery):
    query: str = Field("", max_length=MAX_LINE_LENGTH, description="Gives the best matches first.")


class MemoryRequest(RequestSchema):
    checks_empty = ("text",)

    text: Text
    character: CharacterSlug | None = Field(None, description="Else the query's, or else Mari.")


class Reply(BaseModel):
    text: str
    source: Literal["llm", "template", "safety"]
    emotion: str
    action: str


class ReactionLine(Reply):
    priority: int = Field(description="0 to 100. From 70, it may cut in on her last line.")


class AffectionMove(BaseModel):
    level: int
    delta: int
    stage: Stage
    previous_stage: Stage
    stage_changed: bool

    @classmethod
    def to(cls, level: int, delta: int) -> Self:
        stage, previous = Stage.at(level), Stage.at(level - delta)
        return cls(
            level=level,
            delta=delta,
            stage=stage,
            previous_stage=previous,
            stage_changed=stage is not previous,
        )


class AffectionChange(AffectionMove):
    repaired_by: int = Field(description="The part of `delta` that a correction added.")


class CompanionEventAnswer(BaseModel):
    event: SkipValidation[Answer]
    reaction: ReactionLine | None = Field(description="Null when she keeps quiet.")
    affection: AffectionMove
    show_ai_notice: bool = Field(False, description="Tell the player that the character is an AI.")
    refinement: Refinement | None = Field(None, description="Of the model's line, if one is asked.")
    fallback_reason: str | None = None

    @classmethod
    def of(cls, event: Answer, reaction: Reaction) -> Self:
        line = reaction.message
        return cls(
            event=event,
            reaction=line
            and ReactionLine.model_validate(vars(line) | {"priority": reaction.priority}),
            affection=AffectionMove.to(reaction.level, reaction.delta or 0),
            show_ai_notice=line is not None and line.position == 1,
            refinement=refinement_of(reaction.refinement),
            fallback_reason=reaction.fallback_reason or None,
        )


class MessageAnswer(BaseModel):
    id: UUID
    analysis: Reading
    affection: AffectionChange
    loop: LoopReport
    reply: Reply | None
    prompt: str | None
    show_ai_notice: bool = Field(description="Tell the player that the character is an AI.")
    crisis_contacts: str | None = Field(description="Set when the player spoke of self-harm.")
    refinement: Refinement | None
    fallback_reason: str | None = Field(description="Why the model's line was not the reply.")
    model_labels: Labels | None

    @classmethod
    def of(cls, message: Message, crisis_contacts: str | None) -> Self:
        reply = getattr(message, "reply", None)
        before, level = message.level - message.delta, clamp(message.level + message.repaired_by)
        move = AffectionMove.to(level, level - before)
        return cls(
            id=message.pk,
            analysis=message.current_reading,
            affection=AffectionChange(**vars(move), repaired_by=message.repaired_by),
            loop=message.loop_report,
            reply=reply and Reply.model_validate(reply, from_attributes=True),
            prompt=message.prompt or None,
            show_ai_notice=message.position == 1 or message.opens_chat,
            crisis_contacts=crisis_contacts,
            refinement=refinement_of(message.refinement),
            fallback_reason=message.fallback_reason or None,
            model_labels=message.model_labels,
        )


class ReportReceipt(BaseModel):
    id: UUID
    reported_at: datetime


class AffectionHistoryEntry(BaseModel):
    delta: int
    level: int
    stage: Stage
    reason: Reason
    note: str | None = Field(description="The game's own reason, or the event's type.")
    reference: str | None
    message: UUID | None
    created_at: datetime

    @classmethod
    def of(cls, entry: AffectionEntry) -> Self:
        return cls(
            delta=entry.delta,
            level=entry.level,
            stage=Stage.at(entry.level),
            reason=Reason(entry.reason),
            note=(not entry.author and entry.note) or None,  # staff's notes are for staff
            reference=entry.reference or None,
            message=entry.message_id,
            created_at=entry.created_at,
        )


class AffectionAnswer(BaseModel):
    level: int
    stage: Stage
    history: list[AffectionHistoryEntry] = Field(description="Newest first.")
    next: str | None = Field(description="The address of the older entries.")


class HistoryLine(BaseModel):
    id: UUID
    speaker: Speaker
    text: str
    source: Literal["client", "llm", "template", "safety"]
    emotion: str | None
    action: str | None
    message_id: str | None = Field(description="The client's own.")
    reply_to: UUID | None
    event: UUID | None = Field(description="The game event that it is about.")
    created_at: datetime

    @classmethod
    def of(cls, message: Message) -> Self:
        own = {"message_id": message.external_id, "reply_to": message.reply_to_id}
        return cls.model_validate({key: it or None for key, it in (vars(message) | own).items()})


class HistoryPage(BaseModel):
    results: list[HistoryLine] = Field(description="Newest first.")
    next: str | None = Field(description="The address of the older lines.")


class MemoryAnswer(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    id: UUID
    kind: Memory.Kind
    text: str
    message_ids: list[UUID] = Field(description="The player's lines that it came from.")
    created_at: datetime


class MemoryPage(BaseModel):
    results: list[MemoryAnswer]
    next: str | None = Field(description="The address of the older ones. Null with a query.")
