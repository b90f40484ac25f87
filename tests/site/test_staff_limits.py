"""Every staff route, found from the URL patterns, for someone who is limited to another game."""

import re
from types import SimpleNamespace

import pytest
import time_machine
from django.apps import apps
from django.conf import settings
from django.contrib import admin
from django.contrib.admindocs.views import extract_views_from_urlpatterns
from django.contrib.auth.models import Permission, User
from django.db import models
from django.test import Client
from django.urls import get_resolver
from django.utils import timezone

from agl.core import players
from agl.core.models import Game, Player
from agl.core.relations import path_to
from companion.models import Character, ReviewItem, Verdict
from emotion.models import EventRule
from rei.models import CreditEntry, Plan
from tests.companion.review.staff import CRISIS, Desk, report
from tests.support.api import Api
from tests.support.samples import play_everything

#: In the hidden game's name, its player's id, its chat and its rows' text. Never in a request.
SECRET = "classified"
HIDDEN_SLUG = "hidden"
NOT_FOR_STAFF = ("api/", "metrics", "admin/logout/", "admin/(?P<url>")
PARAMETER = re.compile(r"<(?:\w+:)?(\w+)>")
#: For a route's parameters that name no row. A new one must be added here.
VALUES = {"slug": HIDDEN_SLUG, "kind": "csv", "ending": "json"}
ROW_PARAMETERS = {"object_id", "pk", "id"}
CSRF_TOKEN = re.compile(r"\b[a-zA-Z0-9]{64}\b")


def staff_routes():
    every = [route for _, route, *_ in extract_views_from_urlpatterns(get_resolver().url_patterns)]
    return [
        route
        for route in dict.fromkeys(every)
        if not (re.match(settings.AGL_API_PATHS, f"/{route}") or route.startswith(NOT_FOR_STAFF))
        and "(?P<app_label>" not in route
    ]


def plain_paths():
    apps_pages = {f"/admin/{model._meta.app_label}/" for model in admin.site._registry}
    return [f"/{route}" for route in staff_routes() if "<" not in route] + sorted(apps_pages)


def rows_of(game, model):
    return model._base_manager.filter(**{path_to(model, Game): game.pk})


def some_row(game, model):
    """One of the game's, made up if play has left none, so that a new table is covered too."""
    if row := rows_of(game, model).first():
        return row
    blanks = {models.JSONField: {}, models.DateField: timezone.now(), models.BooleanField: False}
    blanks |= {models.CharField: SECRET, models.TextField: SECRET, models.Field: 1}
    values = {}
    for field in model._meta.concrete_fields:
        if field.is_relation and (field.related_model is Game or not field.null):
            values[field.name] = some_row(game, field.related_model)
        elif not (field.null or field.blank or field.has_default() or field.primary_key):
            value = next(blank for kind, blank in blanks.items() if isinstance(field, kind))
            values[field.name] = value[: field.max_length] if value is SECRET else value
    return model._base_manager.bulk_create([model(**values)])[0]


def state_of(game):
    owned = [model for model in apps.get_models() if path_to(model, Game)]
    return {model: list(rows_of(game, model).order_by("pk").values()) for model in owned}


def read(response):
    return f"{response.status_code} {CSRF_TOKEN.sub('', response.getvalue().decode('latin-1'))}"


@pytest.fixture
def limited(game):
    """Holds every permission there is."""
    user = User.objects.create(username="contractor", is_staff=True)
    user.user_permissions.set(Permission.objects.all())
    user.games.add(game)
    client = Client()
    client.force_login(user)
    client.user = user
    return client


@pytest.fixture
def make_hidden_game(claude, run_jobs, admin_user):
    def make():
        hidden = Game.objects.create(slug=HIDDEN_SLUG, name=SECRET)
        api = Api.for_game(hidden)
        play_everything(api, SECRET)
        api.post("/api/v1/emotion/analyze", {"type": f"game.{SECRET}"})
        run_jobs()
        report(api, f"This is {SECRET}", SECRET)
        desk = Desk(admin_user)
        desk.judge(card=desk.card(game=HIDDEN_SLUG))
        report(api, f"{CRISIS}, it is {SECRET}", SECRET)
        for model in admin.site._registry:
            if path_to(model, Game):
                some_row(hidden, model)
        return hidden

    return make


def test_no_page_changes_when_another_game_is_played(limited, footprint, make_hidden_game):
    def pages():
        paths = [*plain_paths(), "/admin/review/verdicts.csv", "/admin/review/verdicts.jsonl"]
        return {path: read(limited.get(path, follow=True)) for path in paths}

    with time_machine.travel(timezone.now(), tick=False):
        before = pages()
        make_hidden_game()
        after = pages()
    assert [path for path in before if before[path] != after[path]] == []
    assert sum(page.startswith("200") for page in after.values()) > 40


def test_no_query_or_form_reaches_another_game(limited, make_hidden_game):
    hidden = make_hidden_game()
    seen = Desk(User.objects.get(is_superuser=True)).card().seen
    player, rule = some_row(hidden, Player), some_row(hidden, EventRule)
    query = {"game": HIDDEN_SLUG, "item": seen.item_id, "rule": rule.pk, "player": player.pk}
    form = {"seen": seen, "undo": Verdict.objects.get().pk, "type": f"{HIDDEN_SLUG} game.won"}
    form |= {"game": hidden.pk, "player": player.pk, "amount": 5, "note": "Gift", "live": 0}
    before = state_of(hidden)
    for path in plain_paths():
        pages = [
            limited.get(path, query, follow=True),
            limited.post(f"{path}?game={HIDDEN_SLUG}", form, follow=True),
        ]
        assert not any(SECRET in read(page) for page in pages), path
    for model, model_admin in admin.site._registry.items():
        if path_to(model, Game):
            path = f"/admin/{model._meta.app_label}/{model._meta.model_name}/"
            chosen = {"_selected_action": some_row(hidden, model).pk, "post": 1, "confirmed": 1}
            for action in ["delete_selected", *(model_admin.actions or [])]:
                assert SECRET not in read(limited.post(path, {"action": action, **chosen})), path
    assert state_of(hidden) == before


def test_no_route_opens_another_games_row(limited, admin_user, make_hidden_game):
    hidden = make_hidden_game()
    before = state_of(hidden)
    for route in staff_routes():
        names = set(PARAMETER.findall(route))
        if not names or route.startswith("admin/r/"):  # "view on site", which no model has
            continue
        values = dict(VALUES)
        if names & ROW_PARAMETERS:
            model = apps.get_model(*route.split("/")[1:3])
            row = some_row(hidden, model) if path_to(model, Game) else model.objects.first()
            values |= dict.fromkeys(ROW_PARAMETERS, row.pk)
        path = "/" + PARAMETER.sub("{\\1}", route).format(**values)
        for send in (limited.get, limited.post):
            response = send(path, {"post": "yes"})
            assert SECRET not in read(response), path
            assert response.status_code != 200 or names == {"kind"}, path
    assert state_of(hidden) == before


def test_every_list_and_picker_starts_from_their_own_rows(limited, admin_user, make_hidden_game):
    hidden = make_hidden_game()
    for model, model_admin in admin.site._registry.items():
        if path_to(model, Game):
            theirs, everyones = (
                model_admin.get_queryset(SimpleNamespace(user=user, META={})).filter(
                    pk__in=rows_of(hidden, model)
                )
                for user in (limited.user, admin_user)
            )
            assert (theirs.exists(), everyones.exists()) == (False, True), model
    picker = {"app_label": "rei", "model_name": "creditentry", "field_name": "player"}
    assert limited.get("/admin/autocomplete/", picker).json()["results"] == []


def test_they_can_work_in_their_own_game(limited, game, api):
    player = players.get_or_create(game, "p1")
    limited.post("/admin/rei/creditentry/add/", {"player": player.pk, "amount": 5, "note": "Gift"})
    assert CreditEntry.objects.get().purchased == 5
    report(api, "Hello there")
    assert Desk(limited.user).judge().startswith("Confirmed")
    assert limited.post("/playground/arena/session").status_code == 200
    assert limited.get(f"/admin/core/player/{player.pk}/export.json").status_code == 200


def test_what_every_game_shares_is_read_only_and_staff_are_out_of_reach(limited):
    plan, mari = Plan.objects.get(), Character.objects.get()
    for path in (f"/admin/rei/plan/{plan.pk}", f"/admin/companion/character/{mari.pk}"):
        assert limited.get(f"{path}/change/").status_code == 200
        assert limited.post(f"{path}/change/").status_code == 403
        assert limited.post(f"{path}/delete/", {"post": "yes"}).status_code == 403
    deleting = {"action": "delete_selected", "_selected_action": mari.pk, "post": "yes"}
    limited.post("/admin/companion/character/", deleting)
    assert Character.objects.exists()
    assert "game" in limited.post("/admin/rei/plan/add/").context["adminform"].form.errors
    for path in ("auth/user/", "auth/user/add/", "auth/group/", "core/game/add/"):
        page = limited.get(f"/admin/{path}")
        assert (page.status_code, "limited to Arena" in page.text) == (403, True)


def test_a_limit_is_set_and_lifted_on_the_users_page(admin_client, limited, game, other_api):
    report(other_api, "Hello there")
    page = f"/admin/auth/user/{limited.user.pk}/change/"
    form = {"username": "contractor", "is_active": "on", "is_staff": "on"}
    form |= {"date_joined_0": "2026-01-01", "date_joined_1": "00:00"}
    form |= {"user_permissions": Permission.objects.get(codename="review_lines").pk}

    def save(**fields):
        assert admin_client.post(page, form | fields).status_code == 302
        return Desk(limited.user).waiting()

    assert save(games=game.pk) == []
    assert admin_client.get(page).context["adminform"].form["games"].value() == [game.pk]
    assert save() == save(games=ReviewItem.objects.get().game_id) == ["Hello there"]
    as_superuser = admin_client.post(page, form | {"games": game.pk, "is_superuser": "on"})
    assert "A superuser sees every game" in as_superuser.text
