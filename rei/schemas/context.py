"""`ReiContext`: what a game client says about its table."""

from dataclasses import replace
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from agl.core.api.schemas import CamelRequestSchema, ExternalId, Lowercase, Uppercase
from agl.core.names import normalize_key
from rei.domain.facts.spot import HandOutcome, Mode, Move, Spot, SpotPlayer
from rei.domain.hand import BOARD_SIZES, MAX_SEATS, ActionType, HandError, Phase, Table
from rei.domain.money import ZERO, format_chips
from rei.domain.readers.fields import Amount, CardList, Name, SignedAmount
from rei.domain.tape import EventType
from rei.schemas.narration import ViewOptions

_EVENT_TYPES = {normalize_key(event): event for event in EventType}
# Nobody has cards yet, so having none does not mean having folded.
_BEFORE_THE_DEAL = (EventType.HAND_START, EventType.CONNECT, EventType.SNAPSHOT)


def _event_type(value: Any) -> Any:
    return _EVENT_TYPES.get(normalize_key(value), value) if isinstance(value, str) else value


#: Clients write "nobody" as -1 or as a chair beyond the table.
AnyChair = Annotated[int, Field(ge=-1, le=65_535)]


def _seated(chair: int | None) -> int | None:
    return chair if chair is not None and 0 <= chair <= MAX_SEATS else None


class ContextTable(CamelRequestSchema):
    max_players: int = Field(MAX_SEATS, ge=2, le=MAX_SEATS)
    sb: Amount
    bb: Amount
    ante: Amount = ZERO
    dealer_chair: AnyChair | None = Field(None, description="Gives positions, with `seats`.")


class ContextHero(CamelRequestSchema):
    chair: AnyChair = Field(description="-1 for a spectator.")
    stack: Amount = Field(description="Still behind, without `bet`.")
    bet: Amount = Field(ZERO, description="On this street.")
    has_cards: bool = True
    cards: CardList = ()


class ContextSeat(CamelRequestSchema):
    chair: int = Field(ge=0, le=MAX_SEATS)
    name: Name | None = None
    stack: Amount | None = None
    bet: Amount | None = None
    folded: bool = False
    has_cards: bool = True
    all_in: bool = False
    shown: CardList = Field((), description="Cards that lie face up for the whole table.")


class ContextPot(CamelRequestSchema):
    total: Amount = Field(description="With the bets of this street.")


class ContextLegal(CamelRequestSchema):
    check: bool = False
    call: Amount | None = Field(None, description="What a call adds, capped at the stack or not.")
    min_raise_to: Amount | None = None


class ContextAction(CamelRequestSchema):
    action_chair: AnyChair | None = None
    is_hero_turn: bool | None = None
    legal: ContextLegal | None = None


class ContextEvent(CamelRequestSchema):
    type: Annotated[EventType, BeforeValidator(_event_type)]
    actor_chair: AnyChair | None = None
    action_type: Annotated[ActionType, Uppercase] | None = None
    amount_to: Amount | None = None


class ContextDerived(CamelRequestSchema):
    """`spr` and `potOdds` are accepted and worked out again."""

    players_active: int | None = Field(None, ge=0, le=MAX_SEATS)
    is_multiway: bool | None = None


class ContextFlags(CamelRequestSchema):
    online_available: bool = True
    credits_available: bool = True
    public: bool = False


class ContextResult(CamelRequestSchema):
    net: SignedAmount | None = Field(None, description="What the hero won, or lost if negative.")
    winner_chairs: list[int] = Field([], max_length=MAX_SEATS)


class ReiContext(ViewOptions):
    mode: Annotated[Mode, Lowercase] = Mode.LIVE
    now_ms: float | None = Field(None, ge=0, le=2**53, description="The client's clock.")
    hand_id: ExternalId | None = None
    table: ContextTable
    hero: ContextHero
    street: Annotated[Phase, Uppercase]
    pot: ContextPot
    action: ContextAction = ContextAction()
    last_event: ContextEvent
    derived: ContextDerived = ContextDerived()
    flags: ContextFlags = ContextFlags()
    board: CardList = ()
    seats: list[ContextSeat] = Field([], max_length=MAX_SEATS, description="Everyone dealt in.")
    result: ContextResult | None = Field(None, description="Given when the hand ends.")

    def to_spot(self) -> Spot:
        """Raises `HandError` where the context contradicts itself."""
        self._check_cards()
        table, move, hero = self.table, self._move(), self._hero()
        to_act = self._to_act(hero)
        legal = self.action.legal if hero and to_act == hero.chair else None
        active = self.derived.players_active
        spot = Spot(
            mode=self.mode,
            event=self.last_event.type,
            street=self.street,
            table=Table(table.max_players, table.sb, table.bb, table.ante),
            pot=self.pot.total,
            hero=hero,
            others=self._others() or None,
            stated_active=min(active, table.max_players) if active else None,
            stated_multiway=self.derived.is_multiway,
            dealer_chair=_seated(table.dealer_chair),
            board=self.board[: BOARD_SIZES.get(self.street)],
            to_act=to_act,
            stated_call=(ZERO if legal.check else legal.call) if legal else None,
            min_raise_to=legal.min_raise_to if legal else None,
            may_raise=legal is None or legal.min_raise_to != 0,
            moves=(move,) if move else (),
        )
        self._check_pot(spot)
        spot = replace(spot, outcome=self._outcome()) if spot.is_over else spot
        return spot.in_public() if self.public or self.flags.public else spot

    def _is_out(self, chair: int, has_cards: bool) -> bool:
        event = self.last_event
        if event.action_type is ActionType.FOLD and event.actor_chair == chair:
            return True
        dealt = self.street is not Phase.PREFLOP or event.type not in _BEFORE_THE_DEAL
        return dealt and not has_cards

    def _hero(self) -> SpotPlayer | None:
        hero = self.hero
        if _seated(hero.chair) is None:
            return None
        is_out = self._is_out(hero.chair, hero.has_cards or bool(hero.cards))
        folded = is_out or any(seat.folded for seat in self.seats if seat.chair == hero.chair)
        playing = self.action.is_hero_turn or not folded
        return SpotPlayer(hero.chair, None, hero.stack, hero.bet, not playing, hero.cards)

    def _others(self) -> tuple[SpotPlayer, ...]:
        # A client that gives bets at all leaves them out only where they are zero.
        no_bet = ZERO if any(seat.bet is not None for seat in self.seats) else None
        return tuple(
            SpotPlayer(
                chair=seat.chair,
                name=seat.name,
                stack=ZERO if seat.all_in else seat.stack,
                bet=no_bet if seat.bet is None else seat.bet,
                folded=seat.folded or self._is_out(seat.chair, seat.has_cards),
                cards=seat.shown,
            )
            for seat in self.seats
            if seat.chair != self.hero.chair
        )

    def _to_act(self, hero: SpotPlayer | None) -> int | None:
        chair, is_hero_turn = _seated(self.action.action_chair), self.action.is_hero_turn
        if hero and is_hero_turn:
            return hero.chair
        return None if hero and is_hero_turn is False and chair == hero.chair else chair

    def _move(self) -> Move | None:
        event, chair = self.last_event, _seated(self.last_event.actor_chair)
        if event.action_type is None or chair is None:
            return None
        if event.type not in (EventType.ACTION_RESULT, EventType.ACTION_PROMPT):
            return None
        moves_chips = event.action_type not in (ActionType.CHECK, ActionType.FOLD)
        amount = (event.amount_to or None) if moves_chips else None
        all_in = event.action_type is ActionType.ALLIN
        return Move(self.street, chair, event.action_type, amount, all_in)

    def _outcome(self) -> HandOutcome:
        result, event = self.result or ContextResult(), self.last_event
        winners = result.winner_chairs
        if not winners and event.type is EventType.WIN_BY_FOLD and event.actor_chair is not None:
            winners = [event.actor_chair]
        seated = tuple(chair for chair in dict.fromkeys(winners) if _seated(chair) is not None)
        return HandOutcome(result.net, seated, self.pot.total or None)

    def _check_cards(self) -> None:
        if len(self.board) not in BOARD_SIZES.values():
            raise HandError("invalid_cards", "A board has three, four or five cards.", "board")
        hands = {"hero.cards": self.hero.cards} | {
            f"seats.{place}.shown": seat.shown
            for place, seat in enumerate(self.seats)
            if seat.chair != self.hero.chair
        }
        seen = set()
        for attr, cards in {"board": self.board, **hands}.items():
            if attr in hands and len(cards) not in (0, 2):
                raise HandError("invalid_cards", "A hand is two cards, or none.", attr)
            for card in cards:
                if card in seen:
                    raise HandError("duplicate_cards", f"{card} appears twice.", attr)
                seen.add(card)

    def _check_pot(self, spot: Spot) -> None:
        if len({seat.chair for seat in self.seats}) < len(self.seats):
            raise HandError("duplicate_chair", "Two seats have the same chair.", "seats")
        if len(spot.players) > MAX_SEATS:
            raise HandError("invalid_chair", f"A table seats {MAX_SEATS} at most.", "seats")
        bets = sum((player.bet or ZERO for player in spot.players), ZERO)
        if spot.others and bets > spot.pot and not spot.is_over:
            detail = f"The pot must include this street's bets, which are {format_chips(bets)}."
            raise HandError("invalid_pot", detail, "pot.total")
