"""What every narration route takes and gives."""

import re
from typing import Annotated, Any, Literal, Self
from uuid import UUID

from pydantic import BeforeValidator, Field

from agl.core.api.schemas import (
    CamelRequestSchema,
    CamelSchema,
    ExternalId,
    Lowercase,
    Refinement,
    WaitMs,
)
from rei.domain.coaching.advice import Basis, Caveat, Recommendation
from rei.domain.hand import ActionType
from rei.domain.narration.bank import Locale
from rei.domain.narration.moments import MomentKind, StatusTag, View
from rei.domain.narration.narrator import Briefing, Silence, Tier
from rei.domain.online.faults import DowngradeReason
from rei.domain.plain import plain, plain_figures
from rei.schemas.facts import KnownFacts
from rei.schemas.hands import Number


def _language(value: Any) -> Any:
    """Browsers say `zh-CN` or `en_US`."""
    return re.split("[-_]", value.strip().lower())[0] if isinstance(value, str) else value


AnyLocale = Annotated[Locale, BeforeValidator(_language)]


class PollQuery(CamelRequestSchema):
    wait_ms: WaitMs = 0
    collect: bool = Field(True, description="If false, an unpaid Online answer is only `ready`.")


class NarrationOptions(PollQuery):
    player_id: ExternalId | None = Field(None, description="A player token's own by default.")
    locale: AnyLocale | None = Field(None, description="By default the player's own, or `en`.")
    tier: Annotated[Tier, Lowercase] = Tier.LITE
    public: bool = Field(False, description="Others can see the text: no hole cards are used.")


class ViewOptions(NarrationOptions):
    view: Annotated[View, Lowercase] = Field(View.KEY, description="The key line, or a chip.")


class Charge(CamelSchema):
    charged: int = Field(description="For this narration, once, however often it is polled.")
    balance: int


class Advice(CamelSchema):
    type: ActionType = Field(description="Legal here. Never `ALLIN`: see `allIn`.")
    amount_to: Number | None = Field(description="The total on this street, if chips go in.")
    all_in: bool
    mix: dict[ActionType, float] = Field(description="Each legal action's share. They sum to 1.")
    reason: str
    basis: Basis = Field(description="What settles it.")
    confidence: Literal["high", "low"]
    caveat: Caveat | None = Field(description="Why confidence is low.")

    @classmethod
    def of(cls, best: Recommendation | None, reason: str) -> Self | None:
        if best is None:
            return None
        return cls(
            type=best.type,
            amount_to=plain(best.amount_to),
            all_in=best.all_in,
            mix=best.mix,
            reason=reason,
            basis=best.basis,
            confidence="low" if best.caveat else "high",
            caveat=best.caveat,
        )


class NarrationResponse(CamelSchema):
    id: UUID | None = Field(None, description="Its entry in the log. Null if it is not spoken.")
    speak: bool = Field(description="False if the line is throttled: keep showing the last one.")
    silence_reason: Silence | None
    status_tag: StatusTag
    key_line: str
    details: list[str]
    highlights: list[str] = Field(description="Up to three of `pot`, `board` and `chair:N`.")
    tier: Tier
    nameplate: str
    downgrade_reason: DowngradeReason | None = Field(None, description="Why it is not Online.")
    refinement: Refinement | None = Field(None, description="While pending, poll by `id`.")
    ready: bool = Field(False, description="The Online answer is there to be collected.")
    credits: Charge | None = None
    voice: bool = Field(False, description="Online was asked for, and the plan includes voice.")
    confidence: float | None = Field(None, description="The model's own, from 0 to 1.")
    analysis: list[str] = Field([], description="The paragraphs of an Online report or branch.")
    moment: MomentKind
    view: View
    locale: Locale
    facts: KnownFacts
    recommendation: Advice | None = Field(None, description="At the hero's turn in a replay.")

    @classmethod
    def of(cls, briefing: Briefing, **more: Any) -> Self:
        lite = briefing.lite
        return cls(
            speak=briefing.silence is None,
            silence_reason=briefing.silence,
            status_tag=lite.status_tag,
            key_line=lite.key_line,
            details=list(lite.details),
            highlights=list(lite.highlights),
            tier=Tier.LITE,
            nameplate="REI",
            moment=briefing.moment,
            view=briefing.view,
            locale=briefing.locale,
            facts=plain_figures(briefing.facts),
            recommendation=Advice.of(briefing.recommendation, briefing.reason),
            **more,
        )
