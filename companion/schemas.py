"""The API's requests and responses. Field names are public."""

from datetime import datetime
from typing import Annotated, Literal, Self
from uuid import UUID

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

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
from companion.domain.affection import Reason, Stage, clamp
from companion.domain.labels import Labels
from companion.domain.loops import LoopReport
from companion.domain.persona import MAX_LINE_LENGTH
from companion.domain.reading import Reading, Speaker
from companion.models import AffectionEntry, Memory, Message
from companion.resources import DEFAULT_CHARACTER

DEFAULT_WAIT_MS = 8000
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
    reply: bool = Field(True, description="False returns a prompt for your own model instead.")
    voice_arousal: VoiceArousal | None = None
    wait_ms: WaitMs = DEFAULT_WAIT_MS


class MisreadingReport(RequestSchema):
    comment: str = Field("", max_length=MAX_LINE_LENGTH)


class AffectionQuery(PageQuery):
    character: CharacterSlug = DEFAULT_CHARACTER


class MemoryQuery(PageQuery):
    character: CharacterSlug = DEFAULT_CHARACTER
    query: str = Field("", max_length=MAX_LINE_LENGTH, description="Gives the best matches first.")


class MemoryRequest(RequestSchema):
    checks_empty = ("text",)

    text: Text
    character: CharacterSlug | None = Field(None, description="Else the query's, or else Mari.")


class AffectionChange(BaseModel):
    level: int
    delta: int
    stage: Stage
    previous_stage: Stage
    stage_changed: bool
    repaired_by: int = Field(description="The part of `delta` that a correction added.")


class Reply(BaseModel):
    text: str
    source: Literal["llm", "template", "safety"]
    emotion: str
    action: str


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
        stage, previous = Stage.at(level), Stage.at(before)
        return cls(
            id=message.pk,
            analysis=message.current_reading,
            affection=AffectionChange(
                level=level,
                delta=level - before,
                stage=stage,
                previous_stage=previous,
                stage_changed=stage is not previous,
                repaired_by=message.repaired_by,
            ),
            loop=message.loop_report,
            reply=reply and Reply.model_validate(reply, from_attributes=True),
            prompt=message.prompt or None,
            show_ai_notice=message.position == 1,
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
    message: UUID | None
    created_at: datetime

    @classmethod
    def of(cls, entry: AffectionEntry) -> Self:
        return cls(
            delta=entry.delta,
            level=entry.level,
            stage=Stage.at(entry.level),
            reason=Reason(entry.reason),
            message=entry.message_id,
            created_at=entry.created_at,
        )


class AffectionAnswer(BaseModel):
    level: int
    stage: Stage
    history: list[AffectionHistoryEntry] = Field(description="Newest first.")
    next: str | None = Field(description="The address of the older entries.")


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
