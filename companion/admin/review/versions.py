"""Retraining, and each game's model versions."""

from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse

from agl.core.admin.access import visible
from agl.core.admin.pages import staff_page
from agl.core.models import Game
from companion.admin.review.base import RETRAIN, Filters, render, whole_number
from companion.admin.review.paging import RowPage
from companion.models import ModelVersion, Verdict
from companion.services.review import retraining
from companion.services.review.verdicts import Refused


@staff_page("admin/review/retraining/", name="review-models", permission=RETRAIN)
def versions(request: HttpRequest) -> HttpResponse:
    filters = Filters(request, without=("character", "language", "reason"))
    game = filters.scope.game
    if request.method == "POST":
        if game:
            _act(request, game)
        return filters.redirect("review-models")
    if game is None:
        games = list(visible(request, Game.objects.all()))
        if len(games) == 1 and not filters.errors:
            return filters.redirect("review-models", game=games[0].slug)
        standing = Verdict.objects.standing().order_by()
        counts = dict(standing.values_list("item__game").annotate(Count("pk")))
        live = dict(ModelVersion.objects.filter(is_live=True).values_list("game", "number"))
        rows = [(each, counts.get(each.pk, 0), live.get(each.pk)) for each in games]
        return render(request, "games", "Retraining", filters, rows=rows)

    stored = ModelVersion.objects.filter(game=game).defer("weights").order_by("-number")
    page, in_use = RowPage.of(request, stored), stored.filter(is_live=True).first()
    verdicts = Verdict.objects.standing().filter(item__game=game)
    return render(
        request,
        "versions",
        "Retraining",
        filters,
        game=game,
        page=page,
        live=in_use,
        is_training=any(it.status == ModelVersion.Status.TRAINING for it in page.rows),
        new_verdicts=(
            verdicts.filter(created_at__gt=in_use.created_at) if in_use else verdicts
        ).count(),
    )


def _act(request: HttpRequest, game: Game) -> None:
    try:
        if "live" in request.POST:
            number = whole_number(request.POST["live"], default=-1)
            retraining.make_live(game, number)
            chosen = f"version {number}" if number else "the shipped models"
            messages.success(request, f"{game} now reads with {chosen}.")
        else:
            retraining.start(game, request.user.get_username())
    except Refused as refusal:
        messages.warning(request, str(refusal))
