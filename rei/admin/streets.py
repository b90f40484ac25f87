"""A hand in words, street by street, for its admin page."""

from dataclasses import dataclass, field

from rei.domain.cards import Cards
from rei.domain.hand import ActionType, PostType
from rei.domain.money import format_chips, format_net
from rei.domain.tape import (
    ActionResult,
    Board,
    HandEnd,
    HandEvent,
    HandStart,
    PotUpdate,
    Showdown,
    Tape,
)

VERBS = {
    ActionType.FOLD: "folds",
    ActionType.CHECK: "checks",
    ActionType.CALL: "calls {amount}",
    ActionType.BET: "bets {amount}",
    ActionType.RAISE: "raises to {total}",
}


@dataclass
class Street:
    title: str
    cards: Cards
    pot: str
    lines: list[str] = field(default_factory=list)


def streets_of(tape: Tape) -> list[Street]:
    streets = []
    for event in tape.events:
        if isinstance(event, HandStart | Board | Showdown):
            title = event.state.phase.title()
            if isinstance(event, Board) and event.run:
                title = f"Run {event.run + 1}"
            cards = event.cards if isinstance(event, Board) else ()
            streets.append(Street(title, cards, format_chips(event.state.pot)))
        streets[-1].lines += [
            f"{event.state.seat(chair).name} {did}" for chair, did in _deeds(event)
        ]
    return streets


def _deeds(event: HandEvent) -> list[tuple[int, str]]:
    match event:
        case HandStart():
            return [
                (post.chair, f"posts {_post_name(post.type)} of {format_chips(post.amount)}")
                for post in event.posts
            ]
        case ActionResult():
            sizes = {"amount": format_chips(event.amount), "total": format_chips(event.amount_to)}
            verb = VERBS[event.action_type].format(**sizes)
            return [(event.chair, f"{verb}, all-in" if event.all_in else verb)]
        case PotUpdate():
            return [(event.chair, f"takes back {format_chips(event.returned)} uncalled")]
        case Showdown():
            return [(c, "shows") for c in event.shown] + [(c, "mucks") for c in event.mucked]
        case HandEnd():
            return [(r.chair, f"wins {format_chips(r.won)}") for r in event.results if r.won] + [
                (r.chair, f"cashes out for {format_net(r.cash_out)}")
                for r in event.results
                if r.cash_out
            ]
    return []


def _post_name(kind: PostType) -> str:
    return "dead money" if kind is PostType.DEAD else f"the {kind.replace('_', ' ').lower()}"
