"""A player's review."""

from collections.abc import Iterator, Mapping

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from rei.domain.money import format_net
from rei.domain.narration.wording import MAX_NAME, Vocabulary, percent, printable
from rei.domain.review.leaks import Leak
from rei.domain.review.results import GraphPoint, Winnings
from rei.domain.review.seats import Statistic
from rei.services.reviews import Review, SeatTotals

GRAPH_HEIGHT, GRAPH_WIDTH = 9, 64
HANDS_PER_LEAK = 3
_HEADINGS = {
    Statistic.VPIP: "VPIP",
    Statistic.PFR: "PFR",
    Statistic.THREE_BET: "3-bet",
    Statistic.CONTINUATION_BET: "C-bet",
    Statistic.WENT_TO_SHOWDOWN: "WTSD",
    Statistic.WON_AT_SHOWDOWN: "W$SD",
}


def print_review(console: Console, say: Vocabulary, review: Review, player_id: str) -> None:
    console.rule(Text(printable(f"REI // REVIEW // {player_id}")))
    for part in _parts(say, review):
        console.print(part)


def _parts(say: Vocabulary, review: Review) -> Iterator[RenderableType]:
    if skipped := review.progress.skipped:
        yield f"Left out, with no hero: {skipped:,} hands. Import them again with --hero NAME."
    if not review.overall.hands:
        yield "There are no hands to review."
        return
    yield _results(review.winnings)
    yield _graph(review.winnings.graph)
    yield "\n[bold]By position[/], each share over its sample"
    positions = {position.value: totals for position, totals in review.positions.items()}
    yield _statistics(positions | {"All": review.overall})
    decisions = review.progress.decisions
    yield f"[bold]Leaks[/]: {review.misplays:,} of {decisions:,} decisions are questionable"
    for place, leak in enumerate(review.leaks, 1):
        yield from _leak(place, leak, say)
    if review.opponents:
        yield "\n[bold]Regular opponents[/]"
        yield _statistics(review.opponents)


def _results(winnings: Winnings) -> Text:
    rate = "" if winnings.bb_per_100 is None else f", {winnings.bb_per_100:+,.1f} bb/100"
    totals = [
        f"{format_net(each.net)} "
        + (each.currency or ("tournament chips" if each.tournament else "chips"))
        for each in winnings.totals
    ]
    summary = f": {winnings.net_bb:+,.1f} bb in {winnings.hands:,} hands{rate}"
    return Text.assemble(("Results", "bold"), printable("; ".join([summary, *totals])))


def _graph(points: list[GraphPoint]) -> Text:
    """Each column is filled from zero to the running total."""
    last = len(points) - 1
    values = [points[round(last * x / GRAPH_WIDTH)].net_bb for x in range(1, GRAPH_WIDTH + 1)]
    low, high = min(0, *values), max(0, *values)
    if low == high:
        return Text()
    step = (high - low) / (GRAPH_HEIGHT - 1)
    levels, lines = [round(value / step) for value in values], []
    for row in range(round(high / step), round(low / step) - 1, -1):
        filled = (min(level, 0) <= row <= max(level, 0) for level in levels)
        bars = "".join("█" if each else " " for each in filled) if row else "─" * GRAPH_WIDTH
        style = "green" if row > 0 else "red" if row else "dim"
        lines.append(Text.assemble((f"{row * step:>9,.1f} │", "dim"), (bars.rstrip(), style)))
    return Text("\n").join(lines)


def _statistics(rows: Mapping[str, SeatTotals]) -> Table:
    table = Table("", box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for heading in ("Hands", "bb/100", *_HEADINGS.values()):
        table.add_column(heading, justify="right", no_wrap=True)
    for name, totals in rows.items():
        shares = (totals.frequencies[statistic] for statistic in _HEADINGS)
        table.add_row(
            Text(printable(name)[:MAX_NAME]),
            f"{totals.hands:,}",
            "–" if totals.bb_per_100 is None else f"{totals.bb_per_100:+,.0f}",
            *(f"{percent(each.share) or '–'}\n[dim]{each.sample:,}[/]" for each in shares),
        )
    return table


def _leak(place: int, leak: Leak, say: Vocabulary) -> Iterator[Text]:
    title = f"{say.term('leak', leak.kind)} ({say.term('street', leak.street)})"
    cost = f"-{leak.cost_bb:,.1f} bb" if leak.priced else "cost not known"
    partly = f" in {leak.priced:,} of them" if 0 < leak.priced < leak.count else ""
    yield Text(f"{place}. {title[:1].upper()}{title[1:]}: {leak.count:,}×, {cost}{partly}")
    for hand in leak.hands[:HANDS_PER_LEAK]:
        cards = " on ".join(" ".join(each) for each in (hand.cards, hand.board) if each)
        lost = f", -{hand.cost_bb:,.1f} bb" if hand.cost_bb else ""
        name = printable(hand.source_id) or hand.hand_id
        yield Text(f"   hand {name}, step {hand.step}: {cards}{lost}", "dim")
