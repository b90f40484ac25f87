"""A player's subscription, credits and preferences."""

from datetime import datetime
from typing import Annotated, Any, Literal, Self
from uuid import UUID

from pydantic import BeforeValidator, ConfigDict, Field, StringConstraints

from agl.core.api.schemas import CamelRequestSchema, CamelSchema, ExternalId, Lowercase
from rei.domain.narration.bank import Locale
from rei.domain.online.billing import Item
from rei.domain.online.student import MAX_GOALS_LENGTH, Level, Style
from rei.models import Account, CreditEntry
from rei.schemas.narration import AnyLocale
from rei.services.credits import MAX_AMOUNT

_Blank = BeforeValidator(lambda value: value or None)


def _not_a_flag(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("Give a whole number of credits.")
    return value


def _one_text(value: Any) -> Any:
    is_list = isinstance(value, list) and all(isinstance(goal, str) for goal in value)
    return "; ".join(value) if is_list else value


class _FromRow(CamelSchema):
    model_config = ConfigDict(from_attributes=True)


class SubscriptionRequest(CamelRequestSchema):
    plan: Annotated[str, StringConstraints(strip_whitespace=True, max_length=50)]


class PlanPrices(_FromRow):
    key_line: int
    chip: int
    report: int
    branch: int
    branch_action: int = Field(description="Added for each action in a branch.")


class Subscription(CamelSchema):
    plan: str | None
    active: bool
    voice: bool
    period_end: datetime | None = Field(description="When the monthly credits expire.")
    free_key_lines: int = Field(description="Left in this period.")
    balance: int
    prices: PlanPrices | None

    @classmethod
    def of(cls, account: Account) -> Self:
        plan = account.plan
        return cls(
            plan=plan.slug if plan else None,
            active=plan is not None,
            voice=bool(plan and plan.voice),
            period_end=account.period_end,
            free_key_lines=account.free_key_lines,
            balance=account.balance,
            prices=PlanPrices.model_validate(plan.prices) if plan else None,
        )


class PurchaseRequest(CamelRequestSchema):
    amount: Annotated[int, Field(ge=1, le=MAX_AMOUNT), BeforeValidator(_not_a_flag)]
    reference: ExternalId = Field(description="The game's order id. A repeat adds nothing.")


class CreditBalance(_FromRow):
    balance: int
    monthly: int
    purchased: int


class Purchase(CreditBalance):
    amount: int
    reference: str

    @classmethod
    def of(cls, entry: CreditEntry) -> Self:
        return cls(
            balance=entry.balance,
            monthly=entry.monthly_after,
            purchased=entry.purchased_after,
            amount=entry.amount,
            reference=entry.reference,
        )


class CreditChange(_FromRow):
    id: UUID
    created_at: datetime
    reason: Literal["grant", "expiry", "purchase", "spend", "adjustment"]
    item: Annotated[Item | None, _Blank]
    reference: Annotated[str | None, _Blank]
    amount: int
    balance: int = Field(description="Just after this entry.")


class CreditChanges(CamelSchema):
    results: list[CreditChange]
    next: str | None


class PreferencesRequest(CamelRequestSchema):
    goals: Annotated[
        str,
        StringConstraints(strip_whitespace=True, max_length=MAX_GOALS_LENGTH),
        BeforeValidator(_one_text),
    ] = ""
    style: Annotated[Style, Lowercase] = Style.BALANCED
    level: Annotated[Level, Lowercase] = Level.BEGINNER
    language: AnyLocale | None = Field(None, description="For requests that give no `locale`.")


class CoachingPreferences(_FromRow):
    goals: str
    style: Style
    level: Level
    language: Annotated[Locale | None, _Blank]
