"""What must hold before a card is dealt."""

from collections.abc import Iterator

from rei.domain.cards import Card
from rei.domain.hand import (
    BOARD_SIZES,
    MAX_ACTIONS,
    MAX_POSTS,
    MAX_SEATS,
    HandError,
    HandSpec,
    Table,
)
from rei.domain.money import MAX_CHIPS


def check_deal(spec: HandSpec) -> None:
    _check_size(spec)
    _check_table(spec.table)
    _check_seats(spec)
    _check_cards(spec)


def _check_size(spec: HandSpec) -> None:
    posts, runs = len(spec.posts or ()), len(spec.extra_boards)
    if len(spec.actions) > MAX_ACTIONS or posts > MAX_POSTS or runs > MAX_SEATS:
        detail = f"A hand has at most {MAX_ACTIONS} actions and {MAX_POSTS} forced bets."
        raise HandError("hand_too_large", detail, "actions")
    cash_outs = [abs(seat.cash_out) for seat in spec.result.nets] if spec.result else []
    if sum([spec.table.house_chips, *cash_outs, *(s.stack for s in spec.seats)]) > MAX_CHIPS:
        raise HandError("hand_too_large", f"A table holds at most {MAX_CHIPS:,} chips.", "seats")


def _check_table(table: Table) -> None:
    if not 2 <= table.max_players <= MAX_SEATS:
        raise HandError("invalid_table", f"A table has 2 to {MAX_SEATS} chairs.", "table")
    if table.bb <= 0 or not 0 <= table.sb <= table.bb:
        detail = "The big blind must be above zero, and at least the small blind."
        raise HandError("invalid_table", detail, "table")
    if table.cap is not None and table.cap <= table.bb:
        raise HandError("invalid_table", "The cap must be above the big blind.", "table.cap")


def _check_seats(spec: HandSpec) -> None:
    chairs = range(spec.table.max_players)
    in_range = f"Chairs at this table run from 0 to {chairs[-1]}."
    if len(spec.seats) < 2:
        raise HandError("invalid_seats", "A hand needs at least two players.", "seats")
    if spec.dealer_chair not in chairs:
        raise HandError("invalid_chair", in_range, "dealer_chair")
    taken: set[int] = set()
    for index, seat in enumerate(spec.seats):
        attr = f"seats.{index}"
        if seat.chair not in chairs:
            raise HandError("invalid_chair", in_range, f"{attr}.chair")
        if seat.chair in taken:
            raise HandError("duplicate_chair", f"Chair {seat.chair} is taken.", f"{attr}.chair")
        if seat.stack <= 0:
            raise HandError("invalid_stack", f"{seat.name} has no chips.", f"{attr}.stack")
        if len(seat.hole) not in (0, 2):
            raise HandError("invalid_cards", "Give both hole cards, or neither.", f"{attr}.hole")
        taken.add(seat.chair)
    if sum(seat.is_hero for seat in spec.seats) > 1:
        raise HandError("invalid_seats", "Only one seat can be the hero.", "seats")
    for attr, posts in (("posts", spec.posts or ()), ("straddles", spec.straddles)):
        for index, post in enumerate(posts):
            if post.chair not in taken:
                detail = f"Nobody sits in chair {post.chair}."
                raise HandError("invalid_chair", detail, f"{attr}.{index}")


def _check_cards(spec: HandSpec) -> None:
    sizes = {len(spec.board), len(spec.board) + spec.unknown_board_cards}
    if not sizes <= set(BOARD_SIZES.values()):
        raise HandError("invalid_cards", "A board has three, four or five cards.", "board")
    if spec.extra_boards and any(len(board) != 5 for board in (spec.board, *spec.extra_boards)):
        detail = "When a hand is run more than once, every board has five cards."
        raise HandError("invalid_cards", detail, "extra_boards")
    seen: set[Card] = set()
    for attr, card in _dealt_cards(spec):
        if card in seen:
            raise HandError("duplicate_cards", f"{card} is dealt twice.", attr)
        seen.add(card)


def _dealt_cards(spec: HandSpec) -> Iterator[tuple[str, Card]]:
    for index, seat in enumerate(spec.seats):
        yield from ((f"seats.{index}.hole", card) for card in seat.hole)
    yield from (("board", card) for card in spec.board)
    for board in spec.extra_boards:
        # The runs share whatever was dealt before the all-in.
        pairs = zip(board, spec.board, strict=True)
        yield from (("extra_boards", card) for card, first in pairs if card != first)
