"""What a site's record says about one hand, taken down before anyone checks that it adds up."""

from dataclasses import dataclass, field

from rei.domain.cards import Cards
from rei.domain.hand import (
    MAX_SEATS,
    ActionType,
    HandAction,
    HandError,
    Phase,
    Post,
    PostType,
    Table,
)
from rei.domain.money import ZERO, Chips
from rei.domain.readers.records import MAX_NAME_LENGTH


@dataclass(slots=True)
class SeatRecord:
    """All that the hand says about one seat."""

    chair: int
    name: str
    stack: Chips
    sits_out: bool = False
    takes_part: bool = False
    in_summary: bool = False
    hole: Cards = ()
    dealt_face_up: bool = False
    showed: bool = False
    folded: bool = False
    bet: Chips = ZERO
    staked: Chips = ZERO  # antes, blinds and bets, before anything is returned
    returned: Chips = ZERO
    collected: Chips = ZERO
    won_in_summary: Chips = ZERO
    cash_out: Chips = ZERO
    sold_pot: bool = False  # PokerStars keeps whatever a cashed-out hand goes on to win

    def see(self, cards: Cards) -> None:
        if self.hole and not set(cards) <= set(self.hole):
            raise ValueError(f"{self.name} was dealt other cards.")
        if len(cards) > 1:
            self.hole = self.hole or cards


@dataclass(slots=True)
class HandLog:
    table: Table  # as the record's header states it
    button: int | None = None
    entries: dict[str, SeatRecord] = field(default_factory=dict)
    posts: list[Post] = field(default_factory=list)
    actions: list[HandAction] = field(default_factory=list)
    boards: dict[int, Cards] = field(default_factory=dict)  # by run
    house_chips: Chips = ZERO
    total_pot: Chips | None = None
    fees: list[Chips] = field(default_factory=list)  # the rake first
    tax: Chips = ZERO
    phase: Phase = Phase.PREFLOP

    def seat(self, key: str, entry: SeatRecord) -> None:
        if key in self.entries:
            raise HandError("invalid_seats", f"{entry.name:.100} has two seats.")
        if len(self.entries) == MAX_SEATS or not 0 < len(entry.name) <= MAX_NAME_LENGTH:
            detail = f"A hand has up to {MAX_SEATS} names, of up to {MAX_NAME_LENGTH} characters."
            raise HandError("invalid_seats", detail)
        self.entries[key] = entry

    def deal(self, phase: Phase, cards: Cards, run: int = 0) -> None:
        """`cards` is the street's new cards, or the whole board so far in any order."""
        first = self.boards.get(0, ())
        if phase is not Phase.FLOP and len(cards) == 1:
            shared = first[: 3 if phase is Phase.TURN else 4]
            cards = self.boards.get(run, shared) + cards
        before = self.boards.get(run, tuple(card for card in first if card in cards))
        if not set(before) <= set(cards):
            raise ValueError("the board has changed since the last street.")
        new = list(cards)
        for card in before:
            new.remove(card)
        self.boards[run] = (*before, *new)
        self.phase = phase
        for entry in self.entries.values():
            entry.bet = ZERO

    def post(self, entry: SeatRecord, kind: PostType, amount: Chips) -> None:
        blinds = {post.type: post.chair for post in self.posts if post.type.is_live}
        if kind is PostType.BIG_BLIND and kind in blinds:
            kind = PostType.EXTRA_BLIND
        elif kind is PostType.SMALL_BLIND and not self._is_small_blind(entry, blinds):
            kind = PostType.DEAD
        self.posts.append(Post(entry.chair, kind, amount))
        entry.takes_part = True
        entry.staked += amount
        entry.bet += amount if kind.is_live else ZERO

    def post_both_blinds(self, entry: SeatRecord, amount: Chips) -> None:
        """Only the big blind of the two counts toward the player's bet."""
        self.post(entry, PostType.EXTRA_BLIND, min(amount, self.table.bb))
        self.post(entry, PostType.DEAD, max(amount - self.table.bb, ZERO))

    def act(self, entry: SeatRecord, kind: ActionType, amount_to: Chips | None = None) -> None:
        self.actions.append(HandAction(self.phase, entry.chair, kind, amount_to))
        entry.takes_part = True
        entry.folded |= kind is ActionType.FOLD
        if amount_to is not None:
            entry.staked += amount_to - entry.bet
            entry.bet = amount_to

    def _is_small_blind(self, entry: SeatRecord, blinds: dict[PostType, int]) -> bool:
        """A returning player's missed small blind is recorded like the real one."""
        if PostType.SMALL_BLIND in blinds:
            return False
        if (big := blinds.get(PostType.BIG_BLIND)) is None:
            return True
        before_big = max(self.entries.values(), key=lambda e: (e.chair < big, e.chair))
        return entry is before_big and (entry.chair != self.button or len(self.entries) == 2)
