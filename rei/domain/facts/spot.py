"""One moment of a hand as one viewer sees it. `None` always means "not known"."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Self

from rei.domain.cards import Cards
from rei.domain.hand import ActionType, Phase, Table
from rei.domain.money import ZERO, Chips
from rei.domain.tape import EventType

ENDINGS = (EventType.SHOWDOWN, EventType.WIN_BY_FOLD, EventType.HAND_END)


class Mode(StrEnum):
    LIVE = "live"
    REPLAY = "replay"


@dataclass(frozen=True, slots=True)
class SpotPlayer:
    chair: int
    name: str | None = None
    stack: Chips | None = None  # still behind, and within the table's cap
    bet: Chips | None = None  # on this street
    folded: bool = False
    cards: Cards = ()
    beyond_cap: Chips = ZERO  # the rest of the stack, which cannot be bet in this hand

    @property
    def whole_stack(self) -> Chips | None:
        return None if self.stack is None else self.stack + self.beyond_cap

    @property
    def all_in(self) -> bool:
        return self.stack == 0 and not self.folded

    @property
    def reach(self) -> Chips | None:
        """The most that this player's bet can come to on this street."""
        return None if self.stack is None or self.bet is None else self.stack + self.bet


@dataclass(frozen=True, slots=True)
class Move:
    street: Phase
    chair: int
    type: ActionType  # ALLIN only where it cannot be told from a call, bet or raise
    amount_to: Chips | None = None
    all_in: bool = False
    added: Chips | None = None
    faced: Chips | None = None  # the bet to match before this move
    pot_before: Chips | None = None
    price: float | None = None  # the pot odds that the player had

    @property
    def is_aggressive(self) -> bool:
        return self.type in (ActionType.BET, ActionType.RAISE)


@dataclass(frozen=True, slots=True)
class HandOutcome:
    net: Chips | None = None  # the hero's
    winners: tuple[int, ...] = ()
    total_pot: Chips | None = None
    cashed_out: bool = False  # the hero settled an all-in with the site


@dataclass(frozen=True, slots=True)
class Spot:
    mode: Mode
    event: EventType
    street: Phase
    table: Table
    pot: Chips  # with the bets of this street
    hero: SpotPlayer | None = None  # None: a spectator
    others: tuple[SpotPlayer, ...] | None = None  # everyone else who was dealt in
    stated_active: int | None = None  # the client's count, used only without `others`
    stated_multiway: bool | None = None
    dealer_chair: int | None = None
    big_blind_chair: int | None = None
    board: Cards = ()
    reruns: tuple[Cards, ...] = ()  # the further boards dealt to this all-in
    to_act: int | None = None
    stated_call: Chips | None = None  # from the client's legal actions; may exceed the stack
    min_raise_to: Chips | None = None
    may_raise: bool = True  # False where the rules are known to forbid it
    moves: tuple[Move, ...] = ()  # when the event is an action, that is the last of them
    saw_every_move: bool = False
    refund: tuple[int, Chips] | None = None  # an uncalled bet: whose, and how much
    outcome: HandOutcome | None = None

    @property
    def players(self) -> tuple[SpotPlayer, ...]:
        """Everyone known to be at the table, which is all of them only with `others`."""
        return (*([self.hero] if self.hero else []), *(self.others or ()))

    def player(self, chair: int) -> SpotPlayer:
        return next((player for player in self.players if player.chair == chair), SpotPlayer(chair))

    def rivals_of(self, chair: int) -> tuple[SpotPlayer, ...]:
        return tuple(p for p in self.players if p.chair != chair and not p.folded)

    @property
    def contender(self) -> SpotPlayer | None:
        """The hero, while still in the hand."""
        return self.hero if self.hero and not self.hero.folded else None

    @property
    def players_active(self) -> int | None:
        if self.others is not None:
            return sum(not player.folded for player in self.players)
        if self.stated_active is None and self.contender and not self.is_over:
            return 2 if self.table.max_players == 2 or self.stated_multiway is False else None
        return self.stated_active

    @property
    def runs(self) -> int:
        return 1 + len(self.reruns)

    @property
    def is_over(self) -> bool:
        return self.event in ENDINGS or self.street is Phase.SHOWDOWN

    @property
    def is_hero_turn(self) -> bool:
        hero = self.contender
        return bool(hero and hero.chair == self.to_act and not hero.all_in and not self.is_over)

    @property
    def last_move(self) -> Move | None:
        """The action that this moment is about, if it is about one."""
        return self.moves[-1] if self.moves and self.event is EventType.ACTION_RESULT else None

    @property
    def street_moves(self) -> tuple[Move, ...]:
        return tuple(move for move in self.moves if move.street is self.street)

    @property
    def opening_bet(self) -> Chips:
        return self.table.bb if self.street is Phase.PREFLOP else ZERO

    def in_public(self) -> Self:
        """Without anyone's hole cards, so that nothing worked out later can betray them."""
        return replace(
            self,
            hero=self.hero and replace(self.hero, cards=()),
            others=self.others and tuple(replace(other, cards=()) for other in self.others),
        )
