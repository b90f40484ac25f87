"""Steps, branches and reports of a stored hand."""

from typing import Annotated, Self
from uuid import UUID

from pydantic import Field, RootModel

from agl.core.api.schemas import CamelRequestSchema, CamelSchema, Uppercase
from rei.domain.coaching.decisions import DecisionKind, Grade
from rei.domain.coaching.ranges import range_grid
from rei.domain.facts.spot import Spot
from rei.domain.hand import ActionType, Phase
from rei.domain.money import as_number
from rei.domain.narration.branch import Branch, BranchChoice, BranchStop
from rei.domain.narration.narrator import Briefing
from rei.domain.narration.report import DecisionReview, HandReport
from rei.domain.plain import plain, plain_figures
from rei.domain.policy.model import Policy
from rei.domain.readers.fields import Amount
from rei.schemas.facts import KnownFacts
from rei.schemas.hands import HeroQuery, Number, ReplayTape
from rei.schemas.narration import Advice, NarrationOptions, NarrationResponse, ViewOptions

MAX_FOLLOWING_ACTIONS = 24


class ReportRequest(NarrationOptions, HeroQuery):
    pass


class StepQuery(ViewOptions, HeroQuery):
    pass


class BranchAction(CamelRequestSchema):
    type: Annotated[ActionType, Uppercase]
    amount_to: Amount | None = None
    chair: int | None = Field(None, description="Whoever is to act, by default.")
    phase: Annotated[Phase, Uppercase] | None = None

    def to_choice(self) -> BranchChoice:
        return BranchChoice(self.type, self.amount_to or None, self.chair, self.phase)


class BranchRequest(ReportRequest):
    step: int = Field(ge=0, description="The step of the action to replace, or of its prompt.")
    action: BranchAction
    actions: list[BranchAction] = Field(
        [], max_length=MAX_FOLLOWING_ACTIONS, description="What happens next. Nothing is assumed."
    )
    deal: bool = Field(False, description="End on the next card, if the real hand dealt it.")

    def to_choices(self) -> list[BranchChoice]:
        return [action.to_choice() for action in (self.action, *self.actions)]


class BranchStepRequest(BranchRequest, ViewOptions):
    at: int | None = Field(None, ge=0, description="A step of its tape. The last by default.")


class StepNarration(NarrationResponse):
    step: int


class BranchLine(CamelSchema):
    """The table just after an action."""

    action_type: ActionType
    amount_to: Number | None = None
    all_in: bool
    pot: Number
    stack: Number = Field(description="Of the player who acted.")
    price: float | None = Field(None, description="The pot odds that they had.")
    price_offered: float | None = Field(None, description="The next player's, after a bet.")
    folds_needed: float | None = Field(None, description="For a pure bluff to break even.")


class BranchNarration(StepNarration):
    label: str
    depth: int = Field(description="How many actions were supplied.")
    stop: BranchStop = Field(description="Why the tape ends where it does.")
    real: BranchLine
    branch: BranchLine
    tape: ReplayTape = Field(description="The hand as it would have gone, up to the next card.")
    steps: list[StepNarration] = Field(description="Each step of that tape from `step` on.")

    @classmethod
    def of_branch(cls, branch: Branch, log_id: UUID | None) -> Self:
        return cls.of(
            branch.briefing,
            id=log_id,
            step=branch.step,
            label=branch.label,
            depth=branch.depth,
            stop=branch.stop,
            real=plain_figures(branch.real),
            branch=plain_figures(branch.alternative),
            tape=plain(branch.tape),
            steps=[_step(each, step) for step, each in enumerate(branch.steps, branch.step)],
        )


def _step(briefing: Briefing, step: int) -> StepNarration:
    return StepNarration.of(briefing, step=step)


class ReportStreet(CamelSchema):
    street: Phase
    step: int
    pot: Number = Field(description="As the street began.")
    summary: str


class ReportDecision(CamelSchema):
    step: int
    street: Phase
    action_type: ActionType
    amount_to: Number | None
    verdict: DecisionKind
    grade: Grade
    cost: float | None = Field(description="Of a mistake, in big blinds, if it can be worked out.")
    key_line: str
    details: list[str]
    facts: KnownFacts = Field(description="As they stood before the action.")
    recommendation: Advice | None = Field(description="What the action is graded by.")

    @classmethod
    def of(cls, review: DecisionReview) -> Self:
        decision, move = review.decision, review.decision.move
        return cls(
            step=review.step,
            street=move.street,
            action_type=move.type,
            amount_to=None if move.amount_to is None else as_number(move.amount_to),
            verdict=decision.verdict,
            grade=decision.grade,
            cost=decision.cost,
            key_line=review.lite.key_line,
            details=list(review.lite.details),
            facts=plain_figures(review.facts),
            recommendation=Advice.of(decision.recommendation, review.reason),
        )


class ReportNarration(NarrationResponse):
    key_step: int | None = Field(description="The step of the decision that mattered.")
    streets: list[ReportStreet]
    decisions: list[ReportDecision]

    @classmethod
    def of_report(cls, report: HandReport, log_id: UUID | None) -> Self:
        return cls.of(
            report.briefing,
            id=log_id,
            key_step=report.briefing.facts.key_step,
            streets=plain(report.streets),
            decisions=[ReportDecision.of(review) for review in report.reviews],
        )


class PolledNarration(
    RootModel[NarrationResponse | StepNarration | BranchNarration | ReportNarration]
):
    """Whichever shape the first response had."""


class RangesQuery(HeroQuery):
    public: bool = Field(False, description="Others can see it: the hero's cards block nothing.")


class OpponentRange(CamelSchema):
    chair: int
    name: str | None
    grid: list[list[float]] = Field(
        description="13 rows of 13, aces first, suited above the diagonal. The likeliest is 1."
    )


class OpponentRanges(CamelSchema):
    ranges: list[OpponentRange] = Field(description="Empty once the betting is over.")

    @classmethod
    def of(cls, spot: Spot, policy: Policy) -> Self:
        grids = ((other, range_grid(policy, spot, other.chair)) for other in spot.others or ())
        return cls(
            ranges=[
                OpponentRange(chair=other.chair, name=other.name, grid=plain(grid))
                for other, grid in grids
                if grid
            ]
        )
