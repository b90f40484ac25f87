import pytest
from django.contrib.auth.models import Permission
from django.test import Client

from agl.core.models import Game, Player
from agl.site.demo.game import DEMO_SLUG
from rei.models import Plan
from tests.support.api import Api

ACTIONS = ["session", "subscribe", "gift", "reset"]
KILL = {"type": "player.kill"}


def test_the_playground_needs_a_staff_login(client, game):
    assert client.get("/playground/").url.startswith("/admin/login/")
    assert {client.post(f"/playground/arena/{action}").status_code for action in ACTIONS} == {302}


def test_only_staff_who_could_make_a_key_get_in(client, game, django_user_model):
    user = django_user_model.objects.create_user("reviewer", is_staff=True)
    user.user_permissions.set(Permission.objects.filter(content_type__app_label="companion"))
    client.force_login(user)
    assert client.get("/playground/").status_code == 403
    assert {client.post(f"/playground/arena/{action}").status_code for action in ACTIONS} == {403}

    user.user_permissions.add(Permission.objects.get(codename="add_apikey"))
    assert client.get("/playground/").status_code == 200


@pytest.mark.parametrize("action", ACTIONS)
def test_another_site_cannot_act_for_signed_in_staff(admin_user, game, action):
    client = Client(enforce_csrf_checks=True)
    client.force_login(admin_user)
    assert client.post(f"/playground/arena/{action}").status_code == 403
    assert client.get(f"/playground/arena/{action}").status_code == 405


def test_the_default_is_the_demo_game_which_is_made_when_first_played(admin_client, game):
    assert admin_client.get("/playground/").context["slug"] == DEMO_SLUG
    assert Game.objects.count() == 1

    Api(admin_client.post(f"/playground/{DEMO_SLUG}/session").json()["token"]).post(
        "/api/v1/emotion/analyze", KILL
    )
    assert Player.objects.get().game.slug == DEMO_SLUG


def test_it_opens_on_the_game_that_the_first_run_made(admin_client, game):
    Game.objects.create(slug="demo", name="Demo")
    assert admin_client.get("/playground/").context["slug"] == "demo"


def test_an_unknown_game_is_not_found(admin_client):
    assert admin_client.get("/playground/?game=nowhere").status_code == 404
    assert admin_client.post("/playground/nowhere/session").status_code == 404


def test_the_token_and_the_reset_reach_the_playground_player_alone(admin_client, api):
    api.post("/api/v1/emotion/analyze", KILL | {"player_id": "real"})
    playing = Api(admin_client.post("/playground/arena/session").json()["token"])
    playing.post("/api/v1/emotion/analyze", KILL)
    playing.get("/api/v1/emotion/players/real/mood", status=403)
    assert Player.objects.filter(external_id="playground-admin").exists()

    admin_client.post("/playground/arena/reset")
    assert Player.objects.get().external_id == "real"


def test_subscribing_twice_grants_the_monthly_credits_once(admin_client, game):
    balances = {admin_client.post("/playground/arena/subscribe").json()["balance"] for _ in "12"}
    assert balances == {Plan.objects.get().monthly_credits}


def test_subscribing_without_the_standard_plan_says_so(admin_client, game):
    Plan.objects.all().delete()
    response = admin_client.post("/playground/arena/subscribe")
    assert response.status_code == 409
    assert "standard" in response.json()["detail"]


def test_a_gift_counts_once_and_needs_a_known_character(admin_client, api):
    gift = {"character": "mari", "reference": "g1"}
    for _ in range(2):
        assert admin_client.post("/playground/arena/gift", gift).json() == {"delta": 5}
    assert api.get("/api/v1/companion/players/playground-admin/affection")["level"] == 30
    refusal = admin_client.post("/playground/arena/gift", gift | {"character": "nobody"})
    assert (refusal.status_code, "no such character" in refusal.json()["detail"]) == (400, True)
