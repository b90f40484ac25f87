"""The playground's page, and the few things that a player token cannot do for itself."""

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST, require_safe
from rest_framework.exceptions import ValidationError

from agl.core.admin.access import game_limit, visible
from agl.core.admin.pages import staff_page
from agl.core.api.errors import error_items
from agl.core.api.parsing import parse
from agl.core.api.schemas import ExternalId, RequestSchema
from agl.core.models import Game
from agl.site.demo.game import DEMO_NAME, DEMO_SLUG, demo_game
from agl.site.first_run import GAME_SLUG as FIRST_GAME_SLUG
from agl.site.playground import sessions
from companion.schemas import CharacterSlug
from rei.samples import samples

# Its tokens can spend a game's budget, so it is for those who could make a key or raise it.
PERMISSION = ("core.add_apikey", "llm.change_budget")


@staff_page(
    "playground/",
    name="playground",
    permission=PERMISSION,
    title="Playground",
    icon="sports_esports",
)
@require_safe
def playground(request: HttpRequest) -> HttpResponse:
    games = dict(visible(request, Game.objects.all()).values_list("slug", "name"))
    if game_limit(request) is None:
        games = {DEMO_SLUG: DEMO_NAME, **games}
    first = FIRST_GAME_SLUG if FIRST_GAME_SLUG in games else next(iter(games))
    slug = request.GET.get("game") or first
    if slug not in games:
        raise Http404("There is no such game.")
    hands = [{"slug": s.slug, "title": s.title, "text": s.text} for s in samples().values()]
    context = {"games": games, "slug": slug, "samples": hands}
    return render(request, "playground/page.html", context)


@staff_page("playground/<slug:slug>/session", name="playground-session", permission=PERMISSION)
@require_POST
def session(request: HttpRequest, slug: str) -> HttpResponse:
    return JsonResponse(sessions.open_session(*_seat(request, slug)))


@staff_page("playground/<slug:slug>/subscribe", name="playground-subscribe", permission=PERMISSION)
@require_POST
def subscribe(request: HttpRequest, slug: str) -> HttpResponse:
    try:
        return JsonResponse({"balance": sessions.subscribe(*_seat(request, slug))})
    except ValidationError:
        return JsonResponse({"detail": "Add a plan named “standard” in the admin."}, status=409)


class Gift(RequestSchema):
    character: CharacterSlug
    reference: ExternalId


@staff_page("playground/<slug:slug>/gift", name="playground-gift", permission=PERMISSION)
@require_POST
def gift(request: HttpRequest, slug: str) -> HttpResponse:
    game, player_id = _seat(request, slug)
    try:
        given = parse(Gift, request.POST.dict())
        delta = sessions.give_gift(game, player_id, given.character, given.reference)
    except ValidationError as error:
        return JsonResponse({"detail": error_items(error)[0].detail}, status=400)
    return JsonResponse({"delta": delta})


@staff_page("playground/<slug:slug>/reset", name="playground-reset", permission=PERMISSION)
@require_POST
def reset(request: HttpRequest, slug: str) -> HttpResponse:
    sessions.start_over(*_seat(request, slug))
    return JsonResponse({})


def _seat(request: HttpRequest, slug: str) -> tuple[Game, str]:
    if slug == DEMO_SLUG and game_limit(request) is None:
        game = demo_game()
    else:
        game = get_object_or_404(visible(request, Game.objects.all()), slug=slug)
    return game, sessions.player_id_for(request.user.get_username())
