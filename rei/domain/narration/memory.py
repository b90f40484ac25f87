"""What REI remembers of one player's live game from one request to the next."""

from dataclasses import dataclass, field, replace
from typing import Self

from rei.domain.facts import betting
from rei.domain.facts.reads import Read
from rei.domain.facts.spot import ENDINGS, Move, Spot
from rei.domain.hand import ActionType, Phase
from rei.domain.money import ZERO, Chips
from rei.domain.tape import EventType

MAX_HANDS = 6  # a player may sit at several tables
MAX_MOVES = 60
MAX_READS = 40

_STREETS = list(Phase)
_BETWEEN_HANDS = (*ENDINGS, EventType.POT_UPDATE, EventType.PHASE_CHANGE)
_CONNECTION = (EventType.CONNECT, EventType.DISCONNECT, EventType.SNAPSHOT)


@dataclass(frozen=True, slots=True)
class HandMemory:
    hand_id: str | None
    number: int  # tells hands apart when the client names none
    street: Phase = Phase.PREFLOP
    pot: Chips | None = None
    moves: tuple[Move, ...] = ()
    saw_every_move: bool = False
    hero_price: float | None = None
    watched: tuple[int, ...] = ()  # the chairs whose reads count this hand
    ended: bool = False
    reported: bool = False  # its result has become an emotion event
    spoken: int = 0
    decisions: tuple[str, ...] = ()  # those that REI has spoken about


@dataclass(frozen=True, slots=True)
class Stamp:
    server_ms: int
    client_ms: int | None = None


@dataclass(frozen=True, slots=True)
class NarratorMemory:
    hands: tuple[HandMemory, ...] = ()  # the current one last
    reads: dict[str, Read] = field(default_factory=dict)
    recent_lines: tuple[str, ...] = ()
    last_line: Stamp | None = None
    deciding_in: int | None = None  # the hand's number, if the last line was about a decision
    last_pause: Stamp | None = None

    @property
    def hand(self) -> HandMemory:
        return self.hands[-1]

    def with_hand(self, hand: HandMemory) -> Self:
        others = [each for each in self.hands if each.hand_id != hand.hand_id]
        return replace(self, hands=(*others, hand)[-MAX_HANDS:])

    def read_of(self, spot: Spot, chair: int) -> Read | None:
        return self.reads.get(_identity(spot, chair))

    def with_read(self, spot: Spot, chair: int, read: Read) -> Self:
        return replace(self, reads={**self.reads, _identity(spot, chair): read})


def observe(memory: NarratorMemory, spot: Spot, hand_id: str | None) -> tuple[NarratorMemory, Spot]:
    """Take in a context, and give it back with the earlier actions that still fit it."""
    hand = _hand_for(memory, spot, hand_id)
    move = spot.moves[-1] if spot.moves else None
    if move and hand.moves and spot.pot == hand.pot and _is_same(move, hand.moves[-1]):
        move = None

    grown = None if hand.pot is None else spot.pot - hand.pot
    explained = grown is not None and grown <= ((move and move.amount_to) or 0)
    if not (explained or spot.is_over):
        # Chips arrived unseen, so what is remembered of this street cannot be trusted.
        settled = tuple(each for each in hand.moves if each.street is not spot.street)
        hand = replace(hand, moves=settled, saw_every_move=_is_plain_deal(spot) and not hand.moves)

    reads = memory.reads
    if move:
        is_own = bool(spot.hero and move.chair == spot.hero.chair)
        move = _in_full(move, spot, hand) if explained and hand.saw_every_move else move
        move = replace(move, price=hand.hero_price) if is_own else move
        hand = replace(hand, moves=(*hand.moves, move)[-MAX_MOVES:])
        if not is_own:
            reads = _counted(
                reads, _identity(spot, move.chair), move, move.chair not in hand.watched
            )
            hand = replace(hand, watched=tuple({*hand.watched, move.chair}))

    known = replace(spot, moves=hand.moves, saw_every_move=hand.saw_every_move)
    if spot.event is EventType.ACTION_RESULT and not spot.moves:
        known = replace(known, event=EventType.POT_UPDATE)  # It does not say what was done.
    hand = replace(
        hand,
        street=spot.street,
        pot=spot.pot,
        hero_price=betting.pot_odds(known, spot.hero) if spot.hero else None,
        ended=hand.ended or spot.event in (EventType.HAND_END, EventType.WIN_BY_FOLD),
    )
    return replace(memory, reads=reads).with_hand(hand), known


def _hand_for(memory: NarratorMemory, spot: Spot, hand_id: str | None) -> HandMemory:
    hand = next((each for each in memory.hands if each.hand_id == hand_id), None)
    if hand and (hand_id is not None or not _starts_another(hand, spot)):
        return hand
    return HandMemory(hand_id, 1 + max((each.number for each in memory.hands), default=0))


def _starts_another(hand: HandMemory, spot: Spot) -> bool:
    if spot.event in (*_BETWEEN_HANDS, *_CONNECTION):
        return False
    went_back = _STREETS.index(spot.street) < _STREETS.index(hand.street)
    return spot.event is EventType.HAND_START or hand.ended or went_back


def _is_plain_deal(spot: Spot) -> bool:
    """Nothing is in but the blinds and antes: a straddle would be a bet that was not seen."""
    table = spot.table
    forced = table.sb + table.bb + table.ante * table.max_players
    return spot.event in (EventType.HAND_START, EventType.HOLE_CARDS) and spot.pot <= forced


def _is_same(move: Move, other: Move) -> bool:
    same_kind = move.type is other.type or (move.all_in and other.all_in)
    place = (move.street, move.chair, move.amount_to)
    return same_kind and place == (other.street, other.chair, other.amount_to)


def _in_full(move: Move, spot: Spot, hand: HandMemory) -> Move:
    bets = [each.amount_to or ZERO for each in hand.moves if each.street is move.street]
    faced, kind = max([spot.opening_bet, *bets]), move.type
    if kind is ActionType.ALLIN and move.amount_to:
        aggressive = ActionType.RAISE if faced else ActionType.BET
        kind = aggressive if move.amount_to > faced else ActionType.CALL
    added = spot.pot - (hand.pot or ZERO)
    return replace(move, type=kind, faced=faced, pot_before=hand.pot, added=max(added, ZERO))


def _identity(spot: Spot, chair: int) -> str:
    name = spot.player(chair).name
    return f"name:{name}" if name else f"chair:{chair}"


def _counted(reads: dict[str, Read], who: str, move: Move, new_hand: bool) -> dict[str, Read]:
    """Past the limit, the thinnest read of someone else is forgotten."""
    others = sorted((each for each in reads if each != who), key=lambda each: -reads[each].actions)
    kept = {each: reads[each] for each in others[: MAX_READS - 1]}
    return {**kept, who: reads.get(who, Read()).after(move, new_hand=new_hand)}
