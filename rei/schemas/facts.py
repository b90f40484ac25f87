"""`facts`, as the API gives them. Each key is a field of `rei.domain.facts.sheet.Facts`."""

from typing import Annotated, Literal

from pydantic import Field
from typing_extensions import TypedDict

from rei.domain.facts.betting import BetSize
from rei.domain.facts.holding import Draw, Made, Strength
from rei.domain.facts.ranking import Category
from rei.domain.facts.seating import Position
from rei.domain.facts.starting import StartingHand
from rei.domain.facts.texture import BoardChange, Wetness
from rei.domain.hand import Phase
from rei.schemas.hands import Number

Share = Annotated[float, Field(description="From 0 to 1.")]


class ActionCounts(TypedDict):
    hands: int
    bets: int
    calls: int
    checks: int
    folds: int


class _AlwaysKnown(TypedDict):
    street: Phase
    pot: Number
    bigBlind: Number
    isHeroTurn: bool


class KnownFacts(_AlwaysKnown, total=False):
    """A fact that the request does not settle is left out."""

    playersActive: int
    isMultiway: bool
    position: Position
    inPosition: bool

    stack: Number
    effectiveStack: Annotated[Number, Field(description="The most that the hero can still lose.")]
    spr: float
    sprBucket: Literal["low", "medium", "high"]
    facingBet: bool
    toCall: Number
    winnablePot: Number
    potOdds: Share
    potOddsAssumption: str
    bettorChair: int
    betSize: Number
    betToPot: float
    betSizeBucket: BetSize

    board: list[str]
    boardTexture: Wetness
    boardPaired: bool
    flushPossible: bool
    straightPossible: bool
    boardChange: BoardChange

    heroCards: list[str]
    startingHand: StartingHand
    madeHand: Category
    madeHandDetail: Made
    handStrength: Strength
    handsBeaten: Share
    isNuts: bool
    draws: list[Draw]
    outs: int
    hitNextCard: Share
    hitByRiver: Share
    equity: Annotated[float, Field(description="Against shown cards, or else random hands.")]
    equityAssumption: str
    rangeEquity: Annotated[float, Field(description="Against the opponents' likely hands.")]

    net: Number
    villainChair: int
    villainRead: ActionCounts
    villainSample: int
    villainRange: Annotated[
        list[list[float]],
        Field(description="13 by 13, aces first, suited above the diagonal. The likeliest is 1."),
    ]
    keyStep: int
