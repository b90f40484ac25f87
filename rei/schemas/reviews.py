"""A player's review."""

import re
from datetime import UTC, datetime
from typing import Annotated, Any, Literal, Self
from uuid import UUID

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationInfo,
    field_validator,
)

from agl.core.api.schemas import MAX_WAIT_MS, CamelRequestSchema, CamelSchema
from rei.domain.coaching.decisions import DecisionKind
from rei.domain.facts.seating import Position
from rei.domain.hand import Phase
from rei.domain.narration.wording import Vocabulary
from rei.domain.plain import plain
from rei.domain.review.leaks import MAX_HANDS_PER_LEAK, Leak
from rei.domain.review.results import MAX_POINTS
from rei.schemas.hands import Number
from rei.schemas.narration import AnyLocale
from rei.services.reviews import Review, SeatTotals

_DAY = re.compile(r"\d{4}-\d\d-\d\d")


def _with_time(value: Any, info: ValidationInfo) -> Any:
    if not isinstance(value, str):
        return value
    if not _DAY.match(value):  # or 20250314 would be read as seconds since 1970
        raise ValueError("Give a day as 2025-03-14, or a time as 2025-03-14T21:00:00Z")
    is_last_day = info.field_name == "to" and _DAY.fullmatch(value)
    # An offset's plus sign arrives as a space unless the client escapes it.
    return f"{value}T23:59:59.999999" if is_last_day else re.sub(r"(?<=:\d\d) (?=\d)", "+", value)


def _in_utc(time: datetime) -> datetime:
    try:
        return time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC)
    except OverflowError:
        raise ValueError("This time is out of range") from None


DayOrTime = Annotated[datetime, BeforeValidator(_with_time), AfterValidator(_in_utc)]


class PlayerReviewQuery(CamelRequestSchema):
    from_: DayOrTime | None = Field(None, alias="from", description="A UTC day, or a time.")
    to: DayOrTime | None = Field(None, description="The last day or time that counts.")
    locale: AnyLocale | None = Field(None, description="By default the player's own, or `en`.")
    wait_ms: int = Field(2000, ge=0, le=MAX_WAIT_MS, description="How long to wait for analysis.")

    @field_validator("to")
    @classmethod
    def _is_not_before_from(cls, end: datetime, info: ValidationInfo) -> datetime:
        if (start := info.data.get("from_")) and end < start:
            raise ValueError("The period ends before it starts")
        return end


class FromAttributes(CamelSchema):
    model_config = ConfigDict(from_attributes=True)


class ReviewProgress(CamelSchema):
    status: Literal["pending", "done"] = Field(description="While pending, `leaks` is incomplete.")
    analysed: int
    total: int
    skipped: int = Field(description="Hands left out, because the player has no seat in them.")


class ReviewPoint(FromAttributes):
    hands: int
    net_bb: float
    showdown_bb: float
    non_showdown_bb: float


class ReviewTotal(FromAttributes):
    currency: str | None
    tournament: bool
    hands: int
    net: Annotated[Number, BeforeValidator(plain)]


class ReviewResults(FromAttributes):
    hands: int = Field(description="Those that have a result.")
    net_bb: float
    bb_per_100: float | None
    totals: list[ReviewTotal] = Field(description="In the source's units, for each currency.")
    graph: list[ReviewPoint] = Field(description=f"Running sums: zero, then up to {MAX_POINTS}.")


class ReviewFrequency(FromAttributes):
    share: float | None = Field(description="`count` over `sample`.")
    count: int
    sample: int = Field(description="The hands in which the player had the chance.")


class ReviewStatistics(CamelSchema):
    hands: int
    net_bb: float
    bb_per_100: float | None
    vpip: ReviewFrequency
    pfr: ReviewFrequency
    three_bet: ReviewFrequency
    fold_to_three_bet: ReviewFrequency
    continuation_bet: ReviewFrequency
    fold_to_continuation_bet: ReviewFrequency
    went_to_showdown: ReviewFrequency
    won_at_showdown: ReviewFrequency

    @classmethod
    def of(cls, totals: SeatTotals, **more: Any) -> Self:
        sums = {"hands": totals.hands, "net_bb": totals.net_bb, "bb_per_100": totals.bb_per_100}
        frequencies = {name.value: each for name, each in totals.frequencies.items()}
        return cls.model_validate(sums | frequencies | more)


class ReviewPosition(ReviewStatistics):
    position: Position


class ReviewOpponent(ReviewStatistics):
    name: str


class LeakHand(FromAttributes):
    hand_id: UUID
    source_id: str
    hero: int
    step: int = Field(description="Of the player's action.")
    cards: list[str]
    board: list[str]
    cost_bb: float | None


class ReviewLeak(CamelSchema):
    kind: DecisionKind
    street: Phase
    title: str
    count: int
    priced: int = Field(description="How many of them have a cost.")
    cost_bb: float = Field(description="The sum of those costs.")
    hands: list[LeakHand] = Field(description=f"The {MAX_HANDS_PER_LEAK} dearest.")

    @classmethod
    def of(cls, leak: Leak, say: Vocabulary) -> Self:
        title = say.term("leak", leak.kind) or leak.kind
        return cls(
            kind=leak.kind,
            street=leak.street,
            title=title[:1].upper() + title[1:],
            count=leak.count,
            priced=leak.priced,
            cost_bb=leak.cost_bb,
            hands=[LeakHand.model_validate(each) for each in leak.hands],
        )


class PlayerReview(CamelSchema):
    analysis: ReviewProgress
    results: ReviewResults
    statistics: ReviewStatistics
    positions: list[ReviewPosition]
    decisions: int = Field(description="How many have been graded.")
    questionable: int
    leaks: list[ReviewLeak] = Field(description="Up to five, the dearest first.")
    opponents: list[ReviewOpponent] = Field(description="Regulars, by the hands shared.")

    @classmethod
    def of(cls, review: Review, say: Vocabulary) -> Self:
        progress = review.progress
        return cls(
            analysis=ReviewProgress(
                status="done" if progress.analysed == progress.total else "pending",
                analysed=progress.analysed,
                total=progress.total,
                skipped=progress.skipped,
            ),
            results=ReviewResults.model_validate(review.winnings),
            statistics=ReviewStatistics.of(review.overall),
            positions=[ReviewPosition.of(v, position=k) for k, v in review.positions.items()],
            decisions=progress.decisions,
            questionable=review.misplays,
            leaks=[ReviewLeak.of(leak, say) for leak in review.leaks],
            opponents=[ReviewOpponent.of(v, name=k) for k, v in review.opponents.items()],
        )
