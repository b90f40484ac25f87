"""Turns a hand's log into a `HandSpec`, once its sums agree with its own stated pot."""

from dataclasses import replace

from rei.domain.hand import (
    HandError,
    HandSpec,
    Phase,
    Post,
    PostType,
    Seat,
    StatedNet,
    StatedResult,
    Table,
)
from rei.domain.money import ZERO, Chips, format_chips
from rei.domain.readers.log import HandLog, SeatRecord


def assemble(hand: HandLog) -> HandSpec:
    if hand.total_pot is None:
        raise HandError("incomplete_hand", "The hand is cut off before its summary and total pot.")
    if hand.button is None:
        raise HandError("malformed", "No line says which seat is the button.")
    entries = [entry for entry in hand.entries.values() if _is_dealt_in(entry)]
    if len(entries) < 2:
        raise HandError("invalid_seats", "A hand needs at least two players.")

    result = _result(hand, entries, hand.total_pot)
    button = _button(hand, entries, hand.button)
    face_up = [entry for entry in entries if entry.dealt_face_up]
    hero = face_up[0] if len(face_up) == 1 else hand.entries.get("Hero")
    seats = tuple(
        Seat(e.chair, e.name, e.stack, e.hole, is_hero=e is hero, mucks=_mucks(e)) for e in entries
    )
    return HandSpec(
        table=_table(hand, entries, button),
        dealer_chair=button,
        seats=seats,
        actions=tuple(hand.actions),
        board=hand.boards.get(0, ()),
        extra_boards=tuple(board for run, board in sorted(hand.boards.items()) if run),
        posts=(*hand.posts, *_unprinted_big_blind(hand, entries, button)),
        result=result,
    )


def _is_dealt_in(entry: SeatRecord) -> bool:
    # In a tournament, players who sit out are dealt in and folded, so they take part.
    return entry.takes_part or (entry.in_summary and entry.stack > 0 and not entry.sits_out)


def _mucks(entry: SeatRecord) -> bool:
    return not (entry.folded or entry.showed or entry.collected or entry.won_in_summary)


def _table(hand: HandLog, entries: list[SeatRecord], button: int) -> Table:
    antes = [post.amount for post in hand.posts if post.type is PostType.ANTE]
    last_chair = max(button, *(entry.chair for entry in entries))
    # The blind that was posted in full is the one that was played, whatever the header says.
    with_chips = {entry.chair for entry in entries if entry.staked < entry.stack}
    posted = {post.type: post.amount for post in hand.posts if post.chair in with_chips}
    bb = posted.get(PostType.BIG_BLIND, hand.table.bb)
    return replace(
        hand.table,
        max_players=max(hand.table.max_players, last_chair + 1),
        sb=min(posted.get(PostType.SMALL_BLIND, hand.table.sb), bb),
        bb=bb,
        ante=max(antes) if len(antes) > 1 else ZERO,
        bb_ante=antes[0] if len(antes) == 1 else ZERO,
        house_chips=hand.house_chips,
    )


def _button(hand: HandLog, entries: list[SeatRecord], stated: int) -> int:
    """When a table has just shrunk or grown, the stated button may not be the last to act."""
    small = [post.chair for post in hand.posts if post.type is PostType.SMALL_BLIND]
    chairs = [entry.chair for entry in entries]
    first = next((action.chair for action in hand.actions if action.phase is Phase.FLOP), None)
    is_in_doubt = stated not in small if len(chairs) == 2 else [stated] == small == [first]
    if is_in_doubt and first is not None:
        return max(chairs, key=lambda chair: (chair < first, chair))
    return stated


def _unprinted_big_blind(hand: HandLog, entries: list[SeatRecord], button: int) -> list[Post]:
    """A big blind who is all-in for the ante posts nothing, but the action still starts there."""
    blinds = {post.type: post.chair for post in hand.posts}
    if PostType.BIG_BLIND in blinds:
        return []
    after = blinds.get(PostType.SMALL_BLIND, button)
    in_order = sorted(entries, key=lambda entry: (entry.chair <= after, entry.chair))
    candidates = in_order[:1] if PostType.SMALL_BLIND in blinds else in_order[1::-1]
    antes = {post.chair: post.amount for post in hand.posts if post.type is PostType.ANTE}
    all_in = [entry for entry in candidates if antes.get(entry.chair) == entry.stack]
    return [Post(entry.chair, PostType.BIG_BLIND, ZERO) for entry in all_in[:1]]


def _result(hand: HandLog, entries: list[SeatRecord], total_pot: Chips) -> StatedResult:
    paid = {entry.chair: entry.staked - entry.returned for entry in entries}
    if sum(paid.values(), hand.house_chips) > total_pot and not any(e.returned for e in entries):
        chair, uncalled = _uncalled_bet(hand, paid)
        paid[chair] -= uncalled
    if (pot := sum(paid.values(), hand.house_chips)) != total_pot:
        detail = f"The bets add up to {format_chips(pot)}, but the hand states a pot of "
        raise HandError("pot_mismatch", f"{detail}{format_chips(total_pot)}.")

    only_summary = not any(entry.collected for entry in entries)
    nets, rake = [], total_pot
    for entry in entries:
        won = entry.won_in_summary if only_summary or entry.sold_pot else entry.collected
        forfeited = won - entry.collected if entry.sold_pot else ZERO
        nets.append(StatedNet(entry.chair, won - paid[entry.chair], entry.cash_out - forfeited))
        rake -= won
    # GGPoker's jackpot drop is not always part of the pot, and its tax can be part of the rake.
    if not {rake, rake - hand.tax} & {sum(hand.fees), sum(hand.fees[:1])}:
        detail = (
            f"Winnings of {format_chips(total_pot - rake)} and rake of "
            f"{format_chips(sum(hand.fees, ZERO))} do not make the stated pot of "
        )
        raise HandError("pot_mismatch", f"{detail}{format_chips(total_pot)}.")
    return StatedResult(tuple(nets), rake)


def _uncalled_bet(hand: HandLog, paid: dict[int, Chips]) -> tuple[int, Chips]:
    """Open Hand History and older text leave it out of the pot without saying so."""
    live = dict(paid)
    all_ante = {post.chair for post in hand.posts if post.type is PostType.ANTE} == paid.keys()
    for post in hand.posts:
        if post.type is PostType.DEAD or (post.type is PostType.ANTE and not all_ante):
            live[post.chair] -= post.amount
    second, top = sorted(live, key=live.__getitem__)[-2:]
    return top, live[top] - live[second]
