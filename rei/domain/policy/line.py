"""The betting of a hand, in big blinds, as the turns that the policy is asked about."""

from dataclasses import dataclass, replace
from enum import IntEnum
from math import log, log2
from typing import NamedTuple, Self

from rei.domain.cards import Cards

# A bet or raise, as a share of the pot after a call, is small, medium or large up to these.
SIZE_BOUNDS = (0.45, 0.85, 1.6)
# With no more big blinds than this, going all in before the flop is an ordinary raise.
SHOVING_STACK = 25
# Training saw few bets of more pots than this.
LARGEST_LEARNED = 2.5


class Choice(IntEnum):
    """The network's outputs."""

    FOLD = 0
    CALL = 1  # or check
    SMALL = 2
    MEDIUM = 3
    LARGE = 4
    HUGE = 5


RAISES = (Choice.SMALL, Choice.MEDIUM, Choice.LARGE, Choice.HUGE)


class TurnFeatures(NamedTuple):
    """What everyone can see of a decision. Each field is an input of the network."""

    owes: bool
    can_raise: bool
    price: float
    in_position: bool
    opponents: int
    yet_to_act: int
    is_last_to_act: bool
    unraised: bool
    raised_once: bool
    raised_twice: bool
    raises: int
    callers: int  # since the last raise
    has_acted: bool
    has_raised: bool
    is_small_blind: bool
    is_big_blind: bool
    seat: int  # players who act later before the flop
    raiser_seat: int  # the same for whoever raised last before the flop
    log_wager: float  # the bet to match: in big blinds before the flop, then in pots
    # Before the flop, the rest stay zero: all that was learned there is 100 big blinds deep.
    log_spr: float = 0
    stack_share: float = 0  # of the effective stack, that a call takes
    preflop_raises: int = 0
    raised_preflop: bool = False
    led_last_street: bool = False
    called_last_street: bool = False
    last_street_raises: int = 0
    own_bets: int = 0  # on earlier streets after the flop
    rival_bets: int = 0


class BettingTurn(NamedTuple):
    chair: int
    board: Cards
    rivals: tuple[int, ...]  # before the flop, only those who have chosen to play
    features: TurnFeatures
    choices: tuple[Choice, ...] = ()  # what the player did; several if the size says nothing
    excess: float = 0  # how many times a bet doubles the largest learned size


@dataclass(frozen=True, slots=True)
class LineSeat:
    chair: int
    stack: float
    bet: float = 0
    folded: bool = False
    earlier: float = 0  # put in on the streets before


@dataclass(frozen=True, slots=True)
class BettingLine:
    seats: tuple[LineSeat, ...]  # in the order of play after the flop
    small_blind: int | None  # chairs
    big_blind: int
    pot: float
    top: float = 1  # the bet to match
    board: Cards = ()
    turns: tuple[BettingTurn, ...] = ()

    def seat(self, chair: int) -> LineSeat:
        return next(seat for seat in self.seats if seat.chair == chair)

    def opponents(self, chair: int) -> list[LineSeat]:
        """Those still in the hand, clockwise from this chair."""
        place = self.seats.index(self.seat(chair))
        return [seat for seat in self.seats[place + 1 :] + self.seats[:place] if not seat.folded]

    def rivals(self, chair: int) -> tuple[int, ...]:
        acted = {turn.chair for turn in self.turns}
        seats = self.opponents(chair)
        return tuple(s.chair for s in seats if self.board or s.chair in acted or not s.stack)

    def to_call(self, chair: int) -> float:
        seat = self.seat(chair)
        return min(max(self.top - seat.bet, 0), seat.stack)

    def reach(self, chair: int) -> float:
        """The largest bet on this street that the player can make and have called."""
        seat = self.seat(chair)
        deepest = max((other.stack + other.bet for other in self.opponents(chair)), default=0)
        return min(seat.stack + seat.bet, max(deepest, self.top))

    def depth(self, chair: int) -> float:
        """The effective stack as the hand began."""
        return self.seat(chair).earlier + self.reach(chair)

    def behind_after_call(self, chair: int) -> float:
        return max(self.reach(chair) - self.seat(chair).bet - self.to_call(chair), 0)

    def call_closes_betting(self, chair: int) -> bool:
        is_last_bet = len(self.board) == 5 or self.behind_after_call(chair) < 1e-6
        return self.to_call(chair) > 0 and is_last_bet and not self.yet_to_act(chair)

    def pot_after_call(self, chair: int) -> float:
        """Without what others have bet beyond the player's stack."""
        call = self.to_call(chair)
        matched = self.seat(chair).bet + call
        return max(self.pot + call - sum(max(s.bet - matched, 0) for s in self.seats), call, 0.01)

    def size_of(self, chair: int, amount_to: float) -> float:
        return (min(amount_to, self.reach(chair)) - self.top) / self.pot_after_call(chair)

    def yet_to_act(self, chair: int) -> list[LineSeat]:
        """Those who would still have a turn on this street after a check or a call."""
        acted = {turn.chair for turn in self._on(len(self.board))}
        seats = self.opponents(chair)
        return [s for s in seats if s.stack and (s.chair not in acted or s.bet < self.top)]

    def dealt(self, board: Cards) -> Self:
        if board == self.board:
            return self
        seats = tuple(replace(seat, bet=0, earlier=seat.earlier + seat.bet) for seat in self.seats)
        return replace(self, seats=seats, top=0, board=board)

    def after(self, chair: int, amount_to: float | None) -> Self:
        """None folds, and an amount up to the bet to match checks or calls."""
        seat, top = self.seat(chair), self.top
        choices: tuple[Choice, ...] = (Choice.FOLD,)
        moved, excess = replace(seat, folded=True), 0.0
        if amount_to is not None:
            amount_to = min(max(amount_to, top), seat.bet + seat.stack)
            stack = round(seat.bet + seat.stack - amount_to, 6)
            moved, top = replace(seat, stack=stack, bet=amount_to), max(top, amount_to)
            choices = self._choices(chair, amount_to)
            if choices == (Choice.HUGE,):
                excess = max(log2(self.size_of(chair, amount_to) / LARGEST_LEARNED), 0)
        return replace(
            self,
            seats=tuple(moved if each is seat else each for each in self.seats),
            pot=self.pot + moved.bet - seat.bet,
            top=top,
            turns=(*self.turns, self.turn_of(chair)._replace(choices=choices, excess=excess)),
        )

    def turn_of(self, chair: int) -> BettingTurn:
        seat, call, street = self.seat(chair), self.to_call(chair), self._on(len(self.board))
        opponents, pot = self.opponents(chair), self.pot_after_call(chair)
        raisers, openers = _raisers(street), _raisers(self._on(0))
        since = max((place for place, turn in enumerate(street) if _raises(turn)), default=0)
        later = self.seats[self.seats.index(seat) + 1 :]
        waiting = len(self.yet_to_act(chair))
        features = TurnFeatures(
            owes=call > 0,
            can_raise=self.reach(chair) > self.top + 1e-6,
            price=round(call / pot, 3),
            in_position=not any(each in opponents for each in later),
            opponents=len(opponents),
            yet_to_act=waiting,
            is_last_to_act=not waiting,
            unraised=not raisers,
            raised_once=len(raisers) == 1,
            raised_twice=len(raisers) == 2,
            raises=len(raisers),
            callers=sum(turn.choices == (Choice.CALL,) for turn in street[since:]),
            has_acted=any(turn.chair == chair for turn in street),
            has_raised=chair in raisers,
            is_small_blind=chair == self.small_blind,
            is_big_blind=chair == self.big_blind,
            seat=self._seats_after(chair),
            raiser_seat=self._seats_after(openers[-1]) if openers else 0,
            log_wager=round(log(1 + self.top / (pot if self.board else 1)), 2),
        )
        if self.board:
            behind = max(self.reach(chair) - seat.bet, call, 0.01)
            leaders = _raisers(self._on(len(self.board) - 1 if len(self.board) > 3 else 0))
            earlier = _raisers([t for t in self.turns if 0 < len(t.board) < len(self.board)])
            features = features._replace(
                log_spr=log(0.2 + (behind - call) / pot),
                stack_share=call / behind,
                preflop_raises=len(openers),
                raised_preflop=openers[-1:] == [chair],
                led_last_street=leaders[-1:] == [chair],
                called_last_street=bool(leaders) and leaders[-1] != chair,
                last_street_raises=len(leaders),
                own_bets=earlier.count(chair),
                rival_bets=len(earlier) - earlier.count(chair),
            )
        return BettingTurn(chair, self.board, self.rivals(chair), features)

    def _choices(self, chair: int, amount_to: float) -> tuple[Choice, ...]:
        size, reach = self.size_of(chair, amount_to), self.reach(chair)
        if size <= 1e-6:
            return (Choice.CALL,)
        if not self.board and reach <= min(amount_to + 1e-6, SHOVING_STACK):
            # A short stack also shoves the hands that a deep one would limp with.
            return (*RAISES, Choice.CALL) if self.top <= 1 else RAISES
        return (RAISES[sum(size > bound for bound in SIZE_BOUNDS)],)

    def _on(self, board_size: int) -> list[BettingTurn]:
        return [turn for turn in self.turns if len(turn.board) == board_size]

    def _seats_after(self, chair: int) -> int:
        chairs = [seat.chair for seat in self.seats]
        return (chairs.index(self.big_blind) - chairs.index(chair)) % len(chairs)


def _raises(turn: BettingTurn) -> bool:
    return turn.choices[0] in RAISES


def _raisers(turns: list[BettingTurn]) -> list[int]:
    return [turn.chair for turn in turns if _raises(turn)]
