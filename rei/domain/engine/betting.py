"""Whose turn it is and what they may do, as pokerkit rules it.

pokerkit is told the bets one at a time and never sees a card, so it cannot invent or leak one.
"""

from typing import Any, cast

import pokerkit

from rei.domain.engine.players import SeatedPlayer
from rei.domain.hand import ActionType, HandAction, HandSpec, Phase, Post, PostType
from rei.domain.money import ZERO, Chips, format_chips
from rei.domain.tape import Legal

_AUTOMATIONS = (
    pokerkit.Automation.ANTE_POSTING,
    pokerkit.Automation.BET_COLLECTION,
    pokerkit.Automation.BLIND_OR_STRADDLE_POSTING,
)
_FACE_DOWN = (pokerkit.Card.UNKNOWN,)


class _Rules(pokerkit.State):
    """pokerkit without the checks that real tables do not make. `Betting` vets each action."""

    def verify_folding(self) -> None:
        """Players do fold when they could check."""

    def verify_completion_betting_or_raising_to(self, amount: int | None = None) -> int:
        return cast(int, amount)


class Betting:
    def __init__(
        self, spec: HandSpec, players: list[SeatedPlayer], posts: tuple[Post, ...]
    ) -> None:
        self._players = players
        self._can_bet = sum(1 for player in players if player.behind)
        self._recorded = spec.result is not None
        self._rules = _start_rules(spec, players, posts)
        for index in range(len(players)):
            self._rules.deal_hole(_FACE_DOWN, index)

    @property
    def is_over(self) -> bool:
        """Nobody can bet again in this hand."""
        return self._can_bet < 2

    @property
    def actor(self) -> SeatedPlayer | None:
        if (index := self._rules.actor_index) is None:
            return None
        player = self._players[index]
        covers_all = self.is_over and all(p.folded or p.bet <= player.bet for p in self._players)
        return None if covers_all else player

    def next_street(self) -> None:
        if not self.is_over:
            self._rules.deal_board(_FACE_DOWN)

    def legal(self, player: SeatedPlayer) -> Legal:
        to_match = self._highest_bet if self.is_over else cast(Chips, max(self._rules.bets))
        call = min(to_match - player.bet, player.behind)
        may_raise = player.behind and not self.is_over
        least = self._rules.min_completion_betting_or_raising_to_amount if may_raise else None
        return Legal(
            check=not call,
            call=call,
            min_raise_to=cast(Chips | None, least),
            max_raise_to=None if least is None else player.all_in_to,
            all_in=least is not None or call == player.behind,
        )

    def take(self, player: SeatedPlayer, action: HandAction, legal: Legal) -> ActionType | None:
        """Play the action and say what it amounts to, or None if it is not legal."""
        is_turn = player is self.actor
        if action.type is ActionType.FOLD:
            player.folded = True
            self._can_bet -= bool(player.behind)
            if is_turn:
                self._rules.fold()
            return ActionType.FOLD

        call_to = player.bet + legal.call
        amount_to = self._amount_meant(player, action, legal)
        if amount_to is None:
            return None
        if amount_to == call_to:
            taken = ActionType.CALL if legal.call else ActionType.CHECK
        else:
            taken = ActionType.RAISE if self._is_opened else ActionType.BET
        if amount_to > call_to:
            self._rules.complete_bet_or_raise_to(cast(int, amount_to))
        elif is_turn:
            self._rules.check_or_call()
        player.bet_to(amount_to)
        self._can_bet -= not player.behind
        return taken

    def describe(self, player: SeatedPlayer, legal: Legal) -> str:
        """The legal actions in words, for an error."""
        options = ["FOLD"]
        options.append(
            f"CALL to {format_chips(player.bet + legal.call)}" if legal.call else "CHECK"
        )
        if legal.min_raise_to is not None:
            sizes = dict.fromkeys(map(format_chips, (legal.min_raise_to, player.all_in_to)))
            options.append(f"{'RAISE' if self._is_opened else 'BET'} to {'-'.join(sizes)}")
        if legal.all_in:
            options.append("ALLIN")
        return f"{player.seat.name} (chair {player.chair}) may {', '.join(options)}."

    @property
    def _highest_bet(self) -> Chips:
        return max(player.bet for player in self._players)

    @property
    def _is_opened(self) -> bool:
        return bool(self._highest_bet or any(self._rules.bets))

    def _amount_meant(self, player: SeatedPlayer, action: HandAction, legal: Legal) -> Chips | None:
        stated, call_to = action.amount_to, player.bet + legal.call
        match action.type:
            case ActionType.CHECK if legal.check and stated in (None, ZERO, player.bet):
                return call_to
            case ActionType.CALL if player.bet < max(self._rules.bets):
                # A short call is written as what counts, as the bet faced, or as a whole stack.
                faced = cast(Chips, max(self._rules.bets))
                ways = (None, call_to, faced, min(faced, player.all_in_to))
                return call_to if stated in ways else None
            case ActionType.ALLIN if stated in (None, player.all_in_to):
                if legal.call == player.behind or self.is_over:
                    return call_to
                return self._raise_to(player, player.all_in_to, legal)
            case ActionType.BET | ActionType.RAISE if stated is not None:
                opens = action.type is ActionType.BET
                if stated > call_to and opens != self._is_opened:
                    return self._raise_to(player, stated, legal)
                if not opens and self._highest_bet < stated == player.all_in_to:
                    return call_to  # all-in above a short big blind, but within a full one
        return None

    def _raise_to(self, player: SeatedPlayer, amount: Chips, legal: Legal) -> Chips | None:
        if amount > player.all_in_to:
            return None
        # Sites differ on who may raise after an all-in, and by how little, so a record is trusted.
        after_all_in = any(p.bet and not p.behind for p in self._players)
        if self._recorded and after_all_in and self._is_opened and not self.is_over:
            return amount
        if legal.min_raise_to is not None:
            return amount if amount >= legal.min_raise_to else None
        # Sites allow a raise that no opponent has the chips to match; the excess comes back.
        if self.is_over:
            return player.bet + legal.call if self._recorded else None
        opponents = (p for p in self._players if p is not player and not p.folded)
        return amount if all(p.all_in_to <= player.bet + legal.call for p in opponents) else None


def _start_rules(spec: HandSpec, players: list[SeatedPlayer], posts: tuple[Post, ...]) -> _Rules:
    by_chair = {player.chair: player for player in players}
    blinds = {player: player.bet for player in players}
    last_blind = None
    for post in posts:
        player = by_chair[post.chair]
        if post.type is PostType.BIG_BLIND and _full_blind_is_owed(spec, by_chair):
            # pokerkit would let the others call a short big blind for less.
            blinds[player] = max(player.bet, spec.table.bb) if not player.behind else player.bet
        if (post.type in (PostType.BIG_BLIND, PostType.STRADDLE) and blinds[player]) or (
            post.type is PostType.SMALL_BLIND and last_blind is None
        ):
            last_blind = player

    # Antes do not affect the betting, but pokerkit wants some forced bet and no empty stack.
    is_plain = any(blinds.values()) and all(blinds[p] + p.behind for p in players)
    token_ante = 0 if is_plain else 1
    stacks: list[Any] = [token_ante + blinds[player] + player.behind for player in players]
    # pokerkit starts the action after the highest positive blind, and swaps them heads-up.
    signed: list[Any] = [blinds[p] if p is last_blind else -blinds[p] for p in players]
    if len(players) == 2:
        signed.reverse()
    min_bet, position = cast(int, spec.table.min_bet or spec.table.bb), pokerkit.Opening.POSITION
    preflop = pokerkit.Street(False, (False,), 0, False, position, min_bet, None)
    postflop = (pokerkit.Street(False, (), 1, False, position, min_bet, None) for _ in range(3))
    return _Rules(
        automations=_AUTOMATIONS,
        deck=pokerkit.Deck.ROYAL_HOLDEM,  # never dealt from, but scanned at each deal, so small
        hand_types=(pokerkit.StandardHighHand,),
        streets=(preflop, *postflop),
        betting_structure=pokerkit.BettingStructure.NO_LIMIT,
        ante_trimming_status=False,
        raw_antes=token_ante,
        raw_blinds_or_straddles=signed,
        bring_in=0,
        raw_starting_stacks=stacks,
        player_count=len(players),
    )


def _full_blind_is_owed(spec: HandSpec, players: dict[int, SeatedPlayer]) -> bool:
    """True by the usual rule, unless the record shows that this table lets players pay less."""
    highest, bb = max(player.bet for player in players.values()), spec.table.bb
    for action in spec.actions:
        amount, player = action.amount_to, players.get(action.chair)
        if action.phase is not Phase.PREFLOP or amount is None or player is None:
            continue
        has_more = amount < player.all_in_to
        if action.type is ActionType.CALL and amount == highest < bb and has_more:
            return False
        if action.type is ActionType.RAISE:
            if amount < 2 * bb and has_more:
                return False
            highest = amount
    return True
