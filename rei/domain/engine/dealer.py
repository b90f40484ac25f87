"""Runs a hand from the blinds to the payout, writing the tape as it goes."""

from dataclasses import replace
from typing import Any

from rei.domain.cards import Cards
from rei.domain.engine.betting import Betting
from rei.domain.engine.checks import check_deal
from rei.domain.engine.players import SeatedPlayer, seat_players
from rei.domain.engine.pots import gather_pots, settle
from rei.domain.hand import BOARD_SIZES, ActionType, HandAction, HandError, HandSpec, Phase
from rei.domain.money import ZERO, format_chips
from rei.domain.tape import (
    ActionPrompt,
    ActionResult,
    Board,
    HandEnd,
    HandEvent,
    HandStart,
    HoleCards,
    Legal,
    Pot,
    PotUpdate,
    Showdown,
    TableState,
    Tape,
    WinByFold,
)

_PASSIVE_ACTIONS = (ActionType.CHECK, ActionType.CALL, ActionType.FOLD)


def play(spec: HandSpec) -> Tape:
    """The tape with every known card on it. Raises `HandError` at the first illegal step."""
    check_deal(spec)
    dealer = _Dealer(spec)
    dealer.run()
    tape = Tape(spec.table, spec.dealer_chair, spec.hero_chair, tuple(dealer.events))
    if spec.result is not None and tape.end is None:
        detail = "The record gives a result, but stops before the hand is decided."
        raise HandError("incomplete_hand", detail, "result")
    return tape


class _Dealer:
    def __init__(self, spec: HandSpec) -> None:
        self.spec = spec
        self.players, self.posts = seat_players(spec)
        self.betting = Betting(spec, self.players, self.posts)
        self.events: list[HandEvent] = []
        self.phase = Phase.PREFLOP
        self.board: Cards = ()
        self.extra_boards: tuple[Cards, ...] = ()
        self.pots: tuple[Pot, ...] = ()
        self.action_index = 0
        self.seats = {p.chair: p.state() for p in sorted(self.players, key=lambda p: p.chair)}

    @property
    def live(self) -> list[SeatedPlayer]:
        return [player for player in self.players if not player.folded]

    @property
    def next_action(self) -> HandAction | None:
        actions = self.spec.actions
        return actions[self.action_index] if self.action_index < len(actions) else None

    def run(self) -> None:
        self._start()
        for phase, size in BOARD_SIZES.items():
            if phase is not Phase.PREFLOP and not self._deal(phase, size):
                return
            if not self._bet():
                return
            self._gather_bets()
            if self.betting.is_over or phase is Phase.RIVER:
                break
        if self.next_action:
            raise self._error("no_action_expected", "The betting is over; nobody can act.")
        if self.spec.extra_boards and (len(self.live) == 1 or self.phase is Phase.RIVER):
            detail = "Only an all-in before the river can be run more than once."
            raise HandError("invalid_cards", detail, "extra_boards")
        if len(self.live) == 1:
            self._emit(WinByFold, chair=self.live[0].chair)
        elif self._run_out():
            self._show_down()
        else:
            return
        self._pay()

    def _start(self) -> None:
        posts = tuple(post for post in self.posts if post.amount)
        undealt = self._state().seen_by(None)
        self.events.append(HandStart(0, undealt, posts))
        self._emit(HoleCards)

    def _deal(self, phase: Phase, size: int) -> bool:
        """Turn the next street, if the record has it."""
        if len(self.spec.board) + self.spec.unknown_board_cards < size:
            if (action := self.next_action) is None:
                return False
            if action.phase is self.phase:
                detail = f"The {self.phase} betting is over; the {phase} comes next."
                raise self._error("phase_mismatch", detail)
            raise self._error("missing_board", f"The {phase} comes next, but the board lacks it.")
        cards = self.spec.board[len(self.board) : size]
        self.phase, self.board = phase, self.spec.board[:size]
        self.betting.next_street()
        self._emit(Board, cards=cards)
        return True

    def _bet(self) -> bool:
        """Play one betting round. False if the record stops inside it."""
        acted: set[SeatedPlayer] = set()
        while player := self._unasked_actor(acted) or self.betting.actor:
            if not self._act(player):
                return False
            acted.add(player)
        return True

    def _unasked_actor(self, acted: set[SeatedPlayer]) -> SeatedPlayer | None:
        """The player of the next action, if they have nothing to decide but sites ask anyway."""
        action, live = self.next_action, {player.chair: player for player in self.live}
        if action is None or action.phase is not self.phase or len(live) < 2:
            return None
        if (player := live.get(action.chair)) is None or player in acted:
            return None
        if player.behind:
            # A blind that already covers every all-in.
            is_asked = action.type in _PASSIVE_ACTIONS and self.betting.actor is None
        else:
            # An absent player, all-in for a blind or ante, whose hand the site folds.
            is_forced = self.phase is Phase.PREFLOP and self.spec.result is not None
            is_asked = is_forced and action.type is ActionType.FOLD
        return player if is_asked else None

    def _act(self, player: SeatedPlayer) -> bool:
        legal = self.betting.legal(player)
        prompt = self._state(player.chair, legal)
        self.events.append(ActionPrompt(len(self.events), prompt, player.chair, self.action_index))
        if (action := self.next_action) is None:
            return False

        bet_before = player.bet
        in_turn = action.phase is self.phase and action.chair == player.chair
        taken = self.betting.take(player, action, legal) if in_turn else None
        if taken is None:
            raise self._refusal(action, player, legal)
        self.seats[player.chair] = player.state()
        self._emit(
            ActionResult,
            chair=player.chair,
            action_index=self.action_index,
            action_type=taken,
            amount=player.bet - bet_before,
            amount_to=player.bet,
            all_in=not player.behind,
        )
        self.action_index += 1
        return True

    def _gather_bets(self) -> None:
        second, top = sorted(self.players, key=lambda player: player.stake)[-2:]
        returned = top.stake - second.stake
        top.committed -= returned
        for player in self.players:
            if player.bet or player is top:
                player.bet = ZERO
                self.seats[player.chair] = player.state()
        self.pots = gather_pots(self.players, self.spec.table.house_chips)
        if returned:
            self._emit(PotUpdate, chair=top.chair, returned=returned)

    def _run_out(self) -> bool:
        """Deal what is left of each board. False if the record lacks some of it."""
        shared, dealt = self.board, BOARD_SIZES[self.phase]
        for phase, size in BOARD_SIZES.items():
            if size > dealt and not self._deal(phase, size):
                return False
        for run, board in enumerate(self.spec.extra_boards, 1):
            cards = board[len(shared) :]
            if board[: len(shared)] != shared or set(cards) & set(self.board):
                detail = "Runs share the cards dealt before the all-in, and no others."
                raise HandError("invalid_cards", detail, "extra_boards")
            self.extra_boards += (board,)
            self._emit(Board, cards=cards, run=run)
        return True

    def _show_down(self) -> None:
        self.phase = Phase.SHOWDOWN
        for player in self.live:
            player.shown = bool(player.seat.hole) and not player.seat.mucks
            self.seats[player.chair] = player.state()
        self._emit(
            Showdown,
            shown=tuple(player.chair for player in self.live if player.shown),
            mucked=tuple(player.chair for player in self.live if player.seat.mucks),
        )

    def _pay(self) -> None:
        results = settle(self.spec, self.players, self.pots)
        if results is None:
            return
        before = self._state()
        seats = tuple(
            replace(seat, stack=seat.stack + result.won + result.cash_out)
            for seat, result in zip(before.seats, results, strict=True)
        )
        rake = self.spec.result.rake if self.spec.result else ZERO
        after = replace(before, seats=seats, pot=ZERO, pots=())
        self.events.append(HandEnd(len(self.events), after, before.pot, rake, results))

    def _state(self, action_chair: int | None = None, legal: Legal | None = None) -> TableState:
        return TableState(
            phase=self.phase,
            seats=tuple(self.seats.values()),
            pot=sum((player.committed for player in self.players), self.spec.table.house_chips),
            pots=self.pots,
            board=self.board,
            extra_boards=self.extra_boards,
            action_chair=action_chair,
            legal=legal,
        )

    def _emit(self, kind: type[HandEvent], **fields: Any) -> None:
        self.events.append(kind(len(self.events), self._state(), **fields))

    def _refusal(self, action: HandAction, player: SeatedPlayer, legal: Legal) -> HandError:
        if action.phase is not self.phase:
            code, fault = (
                "phase_mismatch",
                f"The hand is at the {self.phase}, not the {action.phase}",
            )
        elif action.chair != player.chair:
            code, fault = "out_of_turn", f"It is not the turn of chair {action.chair}"
        else:
            size = "" if action.amount_to is None else f" to {format_chips(action.amount_to)}"
            code, fault = "illegal_action", f"{action.type}{size} is not legal here"
        return self._error(code, f"{fault}. {self.betting.describe(player, legal)}")

    def _error(self, code: str, detail: str) -> HandError:
        return HandError(code, detail, f"actions.{self.action_index}")
