"""Side pots, who wins them, and whether a source's own result agrees."""

from collections import defaultdict

from phevaluator import evaluate_cards

from rei.domain.cards import Cards
from rei.domain.engine.players import SeatedPlayer
from rei.domain.hand import HandError, HandSpec, StatedResult
from rei.domain.money import CENT, ZERO, Chips, format_chips
from rei.domain.tape import Pot, SeatResult


def gather_pots(players: list[SeatedPlayer], house_chips: Chips) -> tuple[Pot, ...]:
    """The main pot, then a side pot above each all-in."""
    live = [player for player in players if not player.folded]
    levels = sorted({player.stake for player in live})
    dead = house_chips + sum(player.dead for player in players)
    pots, gathered = [], ZERO
    for level in levels:
        is_top = level == levels[-1]
        total = dead + sum(p.stake if is_top else min(p.stake, level) for p in players)
        if total > gathered:
            pots.append(Pot(total - gathered, tuple(p.chair for p in live if p.stake >= level)))
        gathered = total
    return tuple(pots)


def settle(
    spec: HandSpec, players: list[SeatedPlayer], pots: tuple[Pot, ...]
) -> tuple[SeatResult, ...] | None:
    """Each seat's result, or None when that depends on cards that nobody recorded."""
    chip = spec.table.chip or _smallest_chip(spec)
    by_chair = {player.chair: player for player in players}
    boards = (spec.board, *spec.extra_boards)
    won: dict[int, Chips] = defaultdict(Chips)
    undecided: dict[int, Chips] = defaultdict(Chips)
    for pot in pots:
        eligible = [by_chair[chair] for chair in pot.chairs]
        claimants = [player for player in eligible if not player.seat.mucks] or eligible
        if len(claimants) == 1:
            won[claimants[0].chair] += pot.amount
        elif not spec.unknown_board_cards and all(player.seat.hole for player in claimants):
            for board, run in zip(boards, _split(pot.amount, len(boards), chip), strict=True):
                winners = _best_hands(claimants, board)
                for winner, share in zip(winners, _split(run, len(winners), chip), strict=True):
                    won[winner.chair] += share
        else:
            for player in claimants:
                undecided[player.chair] += pot.amount

    by_seat = sorted(players, key=lambda player: player.chair)
    if spec.result is None:
        results = (
            SeatResult(p.chair, won[p.chair], ZERO, won[p.chair] - p.committed) for p in by_seat
        )
        return None if undecided else tuple(results)

    stated = _stated_results(spec.result, by_seat, sum((pot.amount for pot in pots), ZERO))
    # Sites differ in which pot pays the rake, and in who gets an odd chip or a disputed one.
    disputed = _disputed_chips(spec, players)
    odd_chips = chip * len(pots) * len(boards) * len(players)
    for player, result in zip(by_seat, stated, strict=True):
        due, open_to = won[player.chair], undecided[player.chair]
        slack = disputed + (odd_chips if due or open_to else ZERO)
        if not max(due - spec.result.rake - slack, ZERO) <= result.won <= due + open_to + slack:
            detail = (
                f"The record pays {player.seat.name} {format_chips(result.won)}, "
                f"but the play gives them {format_chips(due + open_to)} before rake."
            )
            raise HandError("result_mismatch", detail, "result")
    return stated


def _disputed_chips(spec: HandSpec, players: list[SeatedPlayer]) -> Chips:
    """A side pot whose players all folded, and the antes that a shorter stack could not match."""
    top = max(player.stake for player in players if not player.folded)
    abandoned = sum((max(player.stake - top, ZERO) for player in players), ZERO)
    shortest = min(player.limit for player in players)
    return abandoned + max(spec.table.ante - shortest, ZERO) * len(players)


def _stated_results(
    result: StatedResult, players: list[SeatedPlayer], total_pot: Chips
) -> tuple[SeatResult, ...]:
    nets = {stated.chair: stated for stated in result.nets}
    if len(result.nets) != len(players) or nets.keys() != {player.chair for player in players}:
        raise HandError("result_mismatch", "The result must list every seat once.", "result")
    results = []
    for player in players:
        stated = nets[player.chair]
        won = stated.net + player.committed
        results.append(SeatResult(player.chair, won, stated.cash_out, stated.net + stated.cash_out))
    paid = sum((seat.won for seat in results), result.rake)
    if paid != total_pot:
        detail = (
            f"The bets make a pot of {format_chips(total_pot)}, "
            f"but winnings and rake come to {format_chips(paid)}."
        )
        raise HandError("pot_mismatch", detail, "result")
    return tuple(results)


def _best_hands(players: list[SeatedPlayer], board: Cards) -> list[SeatedPlayer]:
    ranks = [evaluate_cards(*map(str, player.seat.hole + board)) for player in players]
    return [player for player, rank in zip(players, ranks, strict=True) if rank == min(ranks)]


def _split(amount: Chips, ways: int, chip: Chips) -> list[Chips]:
    """Equal shares; odd chips go out one at a time from the button's left."""
    each, odd = divmod(amount // chip, ways)
    shares = [(each + (place < odd)) * chip for place in range(ways)]
    shares[0] += amount % chip
    return shares


def _smallest_chip(spec: HandSpec) -> Chips:
    table = spec.table
    amounts = [table.sb, table.bb, table.ante, *(seat.stack for seat in spec.seats)]
    amounts += [action.amount_to for action in spec.actions if action.amount_to]
    return CENT if any(amount % 1 for amount in amounts) else Chips(1)
