"""A tape, step by step, as one viewer saw it. No step looks at a later event."""

from dataclasses import dataclass, replace
from typing import Self

from rei.domain import tape as events
from rei.domain.coaching.assessment import assess
from rei.domain.coaching.decisions import Decision, judge, key_decision
from rei.domain.facts import betting
from rei.domain.facts.reads import Read
from rei.domain.facts.spot import HandOutcome, Mode, Move, Spot, SpotPlayer
from rei.domain.hand import PostType
from rei.domain.money import ZERO, Chips
from rei.domain.narration.moments import View
from rei.domain.narration.narrator import Briefing, Narrator
from rei.domain.policy.model import Policy
from rei.domain.tape import EventType, HandEvent, Tape


@dataclass(frozen=True, slots=True)
class Replay:
    tape: Tape
    spots: tuple[Spot, ...]  # one for each event
    public: bool

    @classmethod
    def of(cls, tape: Tape, hero_chair: int | None, *, public: bool = False) -> Self:
        seen = tape.seen_by(hero_chair)
        spots: list[Spot] = []
        for event in seen.events:
            spot = _spot(seen, event, spots[-1] if spots else None)
            spots.append(spot.in_public() if public else spot)
        return cls(seen, tuple(spots), public)

    def decision_at(self, policy: Policy, step: int) -> Decision | None:
        """The hero's action at this step, with the prompt that it answered."""
        move = self.spots[step].last_move
        if move is None or move.chair != self.tape.hero_chair:
            return None
        return judge(policy, assess(self.spots[step - 1], policy), move, step)

    def decisions(self, policy: Policy) -> list[Decision]:
        """Every decision of the hero's, graded."""
        return [each for step in range(len(self.spots)) if (each := self.decision_at(policy, step))]

    def narrate(
        self, narrator: Narrator, step: int, view: View = View.KEY, *, read: Read | None = None
    ) -> Briefing:
        spot = self.spots[step]
        if spot.is_over:
            decision = key_decision(self.decisions(narrator.policy))
        else:
            decision = self.decision_at(narrator.policy, step)
        return narrator.narrate(narrator.assess(spot), view, decision=decision, read=read)


def _spot(tape: Tape, event: HandEvent, before: Spot | None) -> Spot:
    state = event.state
    cap = None if isinstance(event, events.HandEnd) else tape.table.cap
    players = [_player(seat, cap) for seat in state.seats]
    legal = state.legal if state.action_chair == tape.hero_chair else None
    spot = Spot(
        mode=Mode.REPLAY,
        event=event.type,
        street=state.phase,
        table=tape.table,
        pot=state.pot,
        hero=next((player for player in players if player.chair == tape.hero_chair), None),
        others=tuple(player for player in players if player.chair != tape.hero_chair),
        dealer_chair=tape.dealer_chair,
        big_blind_chair=before.big_blind_chair if before else None,
        board=state.board,
        reruns=state.extra_boards,
        to_act=state.action_chair,
        stated_call=legal.call if legal else None,
        min_raise_to=legal.min_raise_to if legal else None,
        may_raise=legal is None or legal.min_raise_to is not None,
        moves=before.moves if before else (),
        saw_every_move=True,
    )
    match event:
        case events.HandStart():
            blinds = (post.chair for post in event.posts if post.type is PostType.BIG_BLIND)
            return replace(spot, big_blind_chair=next(blinds, None))
        case events.ActionResult() if before and before.event is EventType.ACTION_PROMPT:
            return replace(spot, moves=(*spot.moves, _move(event, before)))
        case events.PotUpdate():
            return replace(spot, refund=(event.chair, event.returned))
        case events.Board() if event.run:
            return replace(spot, board=state.extra_boards[event.run - 1])
        case events.WinByFold():
            return replace(spot, outcome=HandOutcome(winners=(event.chair,), total_pot=state.pot))
        case events.HandEnd():
            return replace(spot, outcome=_outcome(event, tape.hero_chair))
    return spot


def _player(seat: events.SeatState, cap: Chips | None) -> SpotPlayer:
    playable = seat.stack if cap is None else min(seat.stack, cap - seat.committed)
    beyond = seat.stack - playable
    return SpotPlayer(seat.chair, seat.name, playable, seat.bet, seat.folded, seat.cards, beyond)


def _move(event: events.ActionResult, prompt: Spot) -> Move:
    return Move(
        street=prompt.street,
        chair=event.chair,
        type=event.action_type,
        amount_to=event.amount_to if event.amount else None,
        all_in=event.all_in,
        added=event.amount,
        faced=max(prompt.opening_bet, *(player.bet or ZERO for player in prompt.players)),
        pot_before=prompt.pot,
        price=betting.pot_odds(prompt, prompt.player(event.chair)),
    )


def _outcome(end: events.HandEnd, hero_chair: int | None) -> HandOutcome:
    own = next((result for result in end.results if result.chair == hero_chair), None)
    return HandOutcome(
        net=own.net if own else None,
        winners=tuple(result.chair for result in end.results if result.won),
        total_pot=end.total_pot,
        cashed_out=bool(own and own.cash_out),
    )
