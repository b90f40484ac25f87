from django.db.models import Q
from django.http import HttpRequest, HttpResponse

from agl.core.admin.forms import GameFilterForm
from agl.core.admin.pages import render_page, staff_page
from emotion.models import Feedback
from emotion.services.unknown_types import EVENTS_COUNTED, unknown_types

TYPES_SHOWN = 100
FEEDBACK_SHOWN = 50


@staff_page(
    "admin/emotion/unknown/",
    name="unknown-events",
    permission="emotion.view_event",
    title="Unknown events",
    icon="psychology_alt",
)
def unknown_events(request: HttpRequest) -> HttpResponse:
    form = GameFilterForm(request.GET)
    game = form.chosen_game()
    types = unknown_types(game)
    by_cost = request.GET.get("order") == "cost"
    if by_cost:
        types.sort(key=lambda item: -item.cost)
    feedback = Feedback.objects.filter(Q(event__game=game) if game else Q())
    return render_page(
        request,
        "emotion/unknown.html",
        "Unknown events",
        form=form,
        types=types[:TYPES_SHOWN],
        by_cost=by_cost,
        events_counted=EVENTS_COUNTED,
        feedback=feedback.select_related("event__game").order_by("-created_at")[:FEEDBACK_SHOWN],
    )
