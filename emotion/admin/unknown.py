from collections import defaultdict

from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.http import require_POST

from agl.core.admin.forms import GameFilterForm
from agl.core.admin.pages import render_page, staff_page
from emotion.models import Feedback
from emotion.services.drafts import accept_guesses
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
    form = GameFilterForm(request.GET, request=request)
    games = form.chosen_games()
    types = unknown_types(games)
    by_cost = request.GET.get("order") == "cost"
    if by_cost:
        types.sort(key=lambda item: -item.cost)
    feedback = Feedback.objects.filter(Q(event__game__in=games) if games else Q())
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


@staff_page(
    "admin/emotion/unknown/accept/", name="accept-guesses", permission="emotion.add_eventrule"
)
@require_POST
def accept(request: HttpRequest) -> HttpResponse:
    """Each `type` is a game's slug, a space and an event type."""
    by_game = defaultdict(list)
    for value in request.POST.getlist("type")[:TYPES_SHOWN]:
        slug, _, event_type = value.partition(" ")
        by_game[slug].append(event_type)
    made = [
        rule
        for slug, event_types in by_game.items()
        if (game := GameFilterForm({"game": slug}, request=request).chosen_game())
        for rule in accept_guesses(game, event_types)
    ]
    if by_game:
        messages.success(request, f"Made {len(made)} rule{pluralize(made)}.")
    else:
        messages.warning(request, "Tick the guesses to accept.")
    return redirect(reverse("unknown-events", query=request.GET))
