from dataclasses import dataclass, field

from django.contrib import admin
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from agl.core.admin.base import ReadOnlyAdmin, pretty_json
from rei.domain.cards import Cards
from rei.domain.hand import ActionType, PostType
from rei.domain.money import Chips, format_chips, to_chips
from rei.domain.tape import (
    ActionResult,
    Board,
    Event,
    HandEnd,
    HandStart,
    PotUpdate,
    Showdown,
    Tape,
)
from rei.models import Hand

VERBS = {
    ActionType.FOLD: "folds",
    ActionType.CHECK: "checks",
    ActionType.CALL: "calls {amount}",
    ActionType.BET: "bets {amount}",
    ActionType.RAISE: "raises to {total}",
}


@admin.register(Hand)
class HandAdmin(ReadOnlyAdmin):
    icon = "playing_cards"
    list_display = ["__str__", "game", "player", "stakes", "seats", "pot", "hero_net", "created_at"]
    list_filter = ["game", "source"]
    list_select_related = ["game", "player"]
    search_fields = ["source_id__exact", "player__external_id__exact"]
    search_help_text = "Hand number or player id"
    fieldsets = [
        (None, {"fields": ["id", "game", "player", "stakes", "played_at", "created_at"]}),
        ("The hand", {"fields": ["table", "play"]}),
        ("As stored", {"fields": ["hero_view_only", "hand_spec"], "classes": ["collapse"]}),
    ]

    def stakes(self, hand: Hand) -> str:
        blinds = (format_chips(to_chips(hand.spec["table"][blind])) for blind in ("sb", "bb"))
        return f"{'/'.join(blinds)} {hand.currency}"

    def seats(self, hand: Hand) -> int:
        return len(hand.results)

    def pot(self, hand: Hand) -> str:
        return format_chips(hand.total_pot)

    @admin.display(description="hero's net")
    def hero_net(self, hand: Hand) -> str | None:
        net = next((seat["net"] for seat in hand.results if seat["chair"] == hand.hero_chair), None)
        return None if net is None else _signed(to_chips(net))

    def table(self, hand: Hand) -> SafeString:
        spec, tape = hand.to_spec(), hand.to_tape()
        nets = {result.chair: result.net for result in tape.end.results} if tape.end else {}
        seats = [
            {
                "seat": seat,
                "stack": format_chips(seat.stack),
                "net": _signed(nets[seat.chair]) if nets else "",
            }
            for seat in sorted(spec.seats, key=lambda seat: seat.chair)
        ]
        rake = format_chips(tape.end.rake) if tape.end and tape.end.rake else ""
        context = {"seats": seats, "tape": tape, "pot": self.pot(hand), "rake": rake}
        return render_to_string("rei/hand_table.html", context)

    def play(self, hand: Hand) -> SafeString:
        return render_to_string("rei/hand_play.html", {"streets": _streets(hand.to_tape())})

    @admin.display(description="HandSpec")
    def hand_spec(self, hand: Hand) -> SafeString:
        return pretty_json(hand.spec)


@dataclass
class Street:
    title: str
    cards: Cards
    pot: str
    lines: list[str] = field(default_factory=list)


def _streets(tape: Tape) -> list[Street]:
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


def _deeds(event: Event) -> list[tuple[int, str]]:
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
                (r.chair, f"cashes out for {_signed(r.cash_out)}")
                for r in event.results
                if r.cash_out
            ]
    return []


def _post_name(kind: PostType) -> str:
    return "dead money" if kind is PostType.DEAD else f"the {kind.replace('_', ' ').lower()}"


def _signed(amount: Chips) -> str:
    return ("+" if amount > 0 else "") + format_chips(amount)
