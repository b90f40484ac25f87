from django.contrib import admin
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

from agl.core.admin.base import ReadOnlyAdmin, pretty_json
from rei.admin.streets import streets_of
from rei.domain.money import format_chips, format_net, to_chips
from rei.models import Hand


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
        ("The hand", {"fields": ["table", "play", "narration_log"]}),
        (
            "As stored",
            {"fields": ["hero_view_only", "is_example", "hand_spec"], "classes": ["collapse"]},
        ),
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
        return None if net is None else format_net(to_chips(net))

    def table(self, hand: Hand) -> SafeString:
        spec, tape = hand.to_spec(), hand.to_tape()
        nets = {result.chair: result.net for result in tape.end.results} if tape.end else {}
        seats = [
            {
                "seat": seat,
                "stack": format_chips(seat.stack),
                "net": format_net(nets[seat.chair]) if nets else "",
            }
            for seat in sorted(spec.seats, key=lambda seat: seat.chair)
        ]
        rake = format_chips(tape.end.rake) if tape.end and tape.end.rake else ""
        context = {"seats": seats, "tape": tape, "pot": self.pot(hand), "rake": rake}
        return render_to_string("rei/hand_table.html", context)

    def play(self, hand: Hand) -> SafeString:
        return render_to_string("rei/hand_play.html", {"streets": streets_of(hand.to_tape())})

    @admin.display(description="Narrations")
    def narration_log(self, hand: Hand) -> SafeString:
        url = reverse("admin:rei_narration_changelist", query={"hand__id__exact": hand.pk})
        link = '<a class="agl-link" href="{}">What REI said about this hand ({})</a>'
        return format_html(link, url, hand.narrations.count())

    @admin.display(description="HandSpec")
    def hand_spec(self, hand: Hand) -> SafeString:
        return pretty_json(hand.spec)
